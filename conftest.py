"""One running simulator for each test process, shared by its tests."""

import os

import pytest
from hypothesis import settings

from schedlab_clusters.backends import open_cluster
from schedlab_clusters.controlplane import conda

pytest_plugins = ["tests.tiers"]

# The same examples in every run. For a long search among others: --hypothesis-profile=fuzz
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.register_profile("fuzz", derandomize=False, database=None, deadline=None, max_examples=10_000)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_state(home_folder):
    with pytest.MonkeyPatch.context() as patch:
        # Tests that change HOME still share the downloaded programs.
        patch.setenv("SCHEDLAB_CACHE", str(conda.cache_folder()))
        patch.setenv("SCHEDLAB_HOME", str(home_folder))
        for setting in ("CLUSTER", "BOARD", "IDLE_MINUTES", "START_QUEUE", "STUDENT", "LABS"):
            patch.delenv(f"SCHEDLAB_{setting}", raising=False)
        yield


@pytest.fixture(autouse=True)
def _environment_is_put_back():
    """Starting a lab from Python changes this process's environment."""
    before = dict(os.environ)
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture(scope="session")
def home_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    yield folder
    open_cluster("sim", folder).stop()


@pytest.fixture
def cluster(home_folder, may_start_a_cluster):
    simulator = open_cluster("sim", home_folder)
    simulator.start(lambda done, total: None)
    # Whatever lab an earlier test left here is about to be overwritten.
    (home_folder / "session.json").unlink(missing_ok=True)
    return simulator
