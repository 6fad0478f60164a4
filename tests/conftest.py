import shutil
from contextlib import contextmanager

import pytest

from schedlab.home import Home
from schedlab_clusters.backends import open_cluster

from .running import picture, stop_saving

NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def home(home_folder, may_start_a_cluster):
    """The test process's home, whose cluster stays up. No lab counts as running, and none has been tried."""
    stop_saving(Home(home_folder))
    for name in ("session.json", "progress.json"):
        (home_folder / name).unlink(missing_ok=True)
    for name in ("work", "exams", "drills", "tools/namespaces"):
        shutil.rmtree(home_folder / name, ignore_errors=True)
    return Home(home_folder)


@pytest.fixture
def own_home(tmp_path, monkeypatch, may_start_a_cluster):
    """A home that has never been used, at an awkward path."""
    folder = tmp_path / "Zoë's $home"
    monkeypatch.setenv("SCHEDLAB_HOME", str(folder))
    yield Home(folder)
    open_cluster("sim", folder).stop()


@pytest.fixture
def page():
    with chromium_page() as page:
        yield page


@contextmanager
def chromium_page():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "install chromium"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *NO_BACKGROUND_TRAFFIC])
        page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
        page.context.set_default_timeout(60_000)
        yield page
        picture(page, "last")
        browser.close()
