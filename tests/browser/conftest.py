import pytest

from clusters.tests.sim.rig import eventually, processes_in

from .driving import schedlabs_jupyter


@pytest.fixture
def jupyter(own_home, tmp_path):
    """Nothing outlives it."""
    with schedlabs_jupyter(tmp_path) as server:
        yield server
    eventually(lambda: not processes_in(own_home.folder))
