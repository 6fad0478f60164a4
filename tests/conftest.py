import shutil

import pytest

from schedlab.home import Home
from schedlab_clusters.cluster import open_cluster


@pytest.fixture
def home(home_folder):
    """The test process's home, whose cluster stays up. No lab counts as running, and none has been tried."""
    for name in ("session.json", "progress.json"):
        (home_folder / name).unlink(missing_ok=True)
    shutil.rmtree(home_folder / "work", ignore_errors=True)
    return Home(home_folder)


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """A home that has never been used, at an awkward path."""
    folder = tmp_path / "Zoë's $home"
    monkeypatch.setenv("SCHEDLAB_HOME", str(folder))
    yield Home(folder)
    open_cluster("sim", folder).stop()
