import pytest

from .rig import Rig

TWO_WORKERS = {
    "nodes": [
        {"name": "control-plane", "control-plane": True},
        {"name": "node-01", "cpu": 2},
        {"name": "node-02", "cpu": 2},
    ]
}


@pytest.fixture
def rig(cluster, tmp_path):
    return Rig(cluster, tmp_path, TWO_WORKERS)
