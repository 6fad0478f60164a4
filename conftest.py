"""One running simulator for each test process, shared by its tests."""

import pytest

from schedlab_clusters.cluster import open_cluster


@pytest.fixture(scope="session")
def home_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def _simulator(home_folder):
    simulator = open_cluster("sim", home_folder)
    yield simulator
    simulator.stop()


@pytest.fixture
def cluster(_simulator):
    _simulator.start(lambda done, total: None)
    return _simulator
