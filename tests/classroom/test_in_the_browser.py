"""An instructor and a student each open their JupyterLab with one command, and work only in the browser."""

import pytest

from clusters.tests.sim.rig import eventually

from ..jupyter import jupyter_server
from ..running import SCHEDLAB, picture, schedlab
from .handing_in import LAB, LABEL_STEP
from .nbgrader_course import JOURNAL, NOTEBOOK, TASK, journal

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]


def choose(page, item):
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name=item).click()


def test_from_release_to_summary(own_home, page, tmp_path, monkeypatch):
    from playwright.sync_api import expect

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("JUPYTERHUB_USER", "ann")
    course, own = tmp_path / "k8s", tmp_path / "own"
    own.mkdir()
    options = ["--exchange", str(tmp_path / "exchange"), "--port=0", "--no-browser"]
    schedlab("assign", LAB, "--name", "ps1", "--course", course, "--hide-names")
    assert "no exchange folder" in schedlab("assignments", own, *options, expect=2).stderr

    with jupyter_server([*SCHEDLAB, "formgrader", *options], course) as instructor:
        page.goto(instructor.url("lab"))
        choose(page, "Formgrader")
        formgrader = page.frame_locator("iframe").first
        for action in ("assign", "release"):
            formgrader.locator(f"td.{action} a").click()
            formgrader.locator("#success-modal").get_by_role("button", name="Close").last.click()
        expect(formgrader.locator("td.status")).to_have_text("released")
        picture(page, "formgrader")

        with jupyter_server([*SCHEDLAB, "assignments", *options], own) as student:
            with student.terminal() as terminal:
                assert str(own_home.folder) in terminal.run("command -v kubectl")
            page.goto(student.url("lab"))
            choose(page, "Assignment List")
            page.get_by_role("button", name="Fetch", exact=True).click()
            eventually((own / "ps1" / NOTEBOOK).exists, 120)
            (own / "ps1" / JOURNAL).write_text(journal("ann", LABEL_STEP))
            page.locator(".assignment-notebooks-link").click()
            page.get_by_role("button", name="Validate").click()
            expect(page.locator(".jp-Dialog")).to_contain_text("Not yet: 30 of 100 points", timeout=240_000)
            picture(page, "validate")
            page.get_by_role("button", name="OK").click()
            page.get_by_role("button", name="Submit", exact=True).click()
            expect(page.locator("#submitted_assignments_list")).to_contain_text("ps1")

        page.goto(instructor.url("lab"))
        with instructor.terminal() as terminal:
            terminal.run("nbgrader collect ps1")
        assert [folder.name for folder in (course / "submitted").iterdir()] == ["ann"]
        schedlab("grade", ".", "--jobs=1", cwd=course)
        page.goto(instructor.url("lab/tree/grades/summary.html") + "&reset")
        summary = page.frame_locator(".jp-HTMLViewer iframe")
        summary.get_by_text(f"ps1/{TASK}: 30 of 100").click()
        expect(summary.get_by_text("you: change nodes/")).to_be_visible()
        picture(page, "summary")
