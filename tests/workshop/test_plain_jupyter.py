"""What a hub's learner gets: a workspace from `prepare`, in a JupyterLab that schedlab has not opened."""

import re

import pytest
import urllib3

from ..jupyter import PLAIN_JUPYTER_LAB, jupyter_server
from ..running import schedlab

NEWS_SETTINGS = "lab/api/settings/@jupyterlab/apputils-extension:notification"


def test_each_notebook_that_a_prepared_workspace_links_to_is_there(own_home, tmp_path):
    schedlab("prepare", "--workspace", tmp_path / "labs")
    linked = {
        (notebook.parent / link).resolve()
        for notebook in (tmp_path / "labs").rglob("*.ipynb")
        for link in re.findall(r"\]\(([^:)]+\.ipynb)\)", notebook.read_text(encoding="utf-8"))
    }
    assert tmp_path.resolve() / "labs/drills/lab.ipynb" in linked
    assert [path for path in linked if not path.is_file()] == []


@pytest.mark.browser
def test_no_question_about_news_covers_the_page(own_home, tmp_path, monkeypatch, page):
    monkeypatch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(tmp_path / "layouts"))
    monkeypatch.setenv("JUPYTERLAB_SETTINGS_DIR", str(tmp_path / "settings"))
    with jupyter_server(PLAIN_JUPYTER_LAB, tmp_path) as server:
        # The question comes at no fixed time, so its absence alone would prove little.
        settings = urllib3.request("GET", server.url(NEWS_SETTINGS), timeout=60).json()
        assert settings["schema"]["properties"]["fetchNews"]["default"] == "false"
        page.goto(server.url("lab"))
        page.locator(".jp-Launcher").wait_for()
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        assert page.get_by_text("Jupyter news").count() == 0
