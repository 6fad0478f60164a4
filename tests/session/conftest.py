import pytest

from schedlab.home import Home


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, in which no cluster is ever started."""
    monkeypatch.setenv("SCHEDLAB_HOME", str(tmp_path / "home"))
    for setting in ("JUPYTERHUB_USER", "NBGRADER_EXECUTION"):
        monkeypatch.delenv(setting, raising=False)
    empty = Home.default()
    empty.create()
    return empty
