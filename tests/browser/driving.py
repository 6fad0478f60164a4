"""Uses JupyterLab as a learner does. SCHEDLAB_SCREENSHOTS=DIR keeps pictures."""

import json
import re
from contextlib import contextmanager

import pytest

from ..jupyter import jupyter_server
from ..running import SCHEDLAB, schedlab

FIRST_LAB = "01-selector-mismatch/lab.ipynb"


@contextmanager
def schedlabs_jupyter(folder):
    """What `schedlab` opens, for a user who has no saved layout."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(folder / "layouts"))
        patch.setenv("JUPYTERLAB_SETTINGS_DIR", str(folder / "settings"))
        patch.setenv("SHELL", "bash")
        with jupyter_server([*SCHEDLAB, "--no-browser", "--port=0"], folder) as server:
            yield server


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def choose(page, menu, *items):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def open_file(page, path):
    choose(page, "File", "Open from Path…")
    page.locator(".jp-Dialog input").fill(path)
    page.keyboard.press("Enter")


def newest_notebook(page):
    return page.locator(".jp-NotebookPanel").last


def run_cell(page, text):
    newest_notebook(page).locator(".jp-CodeCell .cm-content").filter(has_text=text).first.click()
    page.keyboard.press("Shift+Enter")


def run_new_cell(page, source):
    newest_notebook(page).locator(".jp-CodeCell .cm-content").filter(has_text="Lab.start").click()
    for key in ("Escape", "a", "Enter"):
        page.keyboard.press(key)
    page.keyboard.insert_text(source)
    page.keyboard.press("Control+Enter")


def wait_for_kernel(page, number):
    """JupyterLab drops a cell that is run before its kernel is there."""
    page.get_by_title(re.compile(f"{number} Kernel", re.IGNORECASE)).wait_for()
    page.get_by_text("schedlab | Idle").wait_for()


def restart_kernel(page):
    choose(page, "Kernel", "Restart Kernel…")
    page.get_by_role("button", name="Confirm Kernel Restart").click()


def start_first_lab(page, jupyter):
    """Returns the docked panel."""
    page.goto(jupyter.url(f"lab/tree/{FIRST_LAB}"))
    wait_for_kernel(page, 1)
    run_cell(page, "Lab.start")
    expect_score(panel := page.locator("#schedlab-panel"), 0)
    page.locator(".jp-Terminal .xterm-screen").wait_for()
    return panel


def button(panel, name):
    return panel.get_by_role("button", name=name, exact=True)


def expect_score(panel, points):
    expect(panel.locator(".sl-score")).to_have_text(f"{'✓ ' * (points == 100)}{points} of 100 points")


def assert_all_in_view(panel):
    for each in panel.locator("[data-node], .sl-lane, .sl-goals > .sl-check, [data-part=toolbar] button").all():
        expect(each).to_be_in_viewport(ratio=0.99)


def listed(lab):
    return next(row for row in json.loads(schedlab("list", "--json").stdout) if row["name"] == lab)
