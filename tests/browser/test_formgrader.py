"""An instructor's Formgrader, in Chromium."""

import re
import shutil

import pytest

from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..classroom.nbgrader_course import TASK
from ..jupyter import PLAIN_JUPYTER_LAB, jupyter_server
from ..running import FIX, in_lab_shell, picture, schedlab

pytestmark = pytest.mark.browser


@pytest.mark.exhaustive
def test_formgrader_generates_and_autogrades(own_home, tmp_path, monkeypatch, page):
    from playwright.sync_api import expect

    monkeypatch.setenv("HOME", str(tmp_path))
    lab, course = "selector-mismatch", tmp_path / "k8s"
    schedlab("assign", lab, "--name", "ps1", "--course", course, "--hide-names")
    with jupyter_server(PLAIN_JUPYTER_LAB, course) as jupyter:
        page.goto(jupyter.url("formgrader/manage_assignments"))
        page.locator("td.assign a").click()
        page.get_by_text("Successfully created the student version").wait_for()

        fetched = shutil.copytree(course / "release/ps1", tmp_path / "ann/ps1")
        schedlab("start", fetched / "labs" / TASK, "--student", "ann")
        in_lab_shell(load_scenario(find_lab(lab), seed_for("ann", "ps1", TASK)).variant.text(FIX))
        schedlab("stop")
        shutil.copytree(fetched, course / "submitted/ann/ps1")

        page.goto(jupyter.url("formgrader/manage_submissions/ps1"))
        page.locator("td.autograde a").click()
        page.get_by_text("Successfully autograded").wait_for()
        page.goto(jupyter.url(f"formgrader/gradebook/ps1/{TASK}"))
        page.get_by_role("link", name="Submission #1").click()
        expect(page.locator("input#cluster")).to_have_attribute("placeholder", "100")
        expect(page.locator("input#cause")).to_be_editable()
        expect(page.get_by_text("For the marker: the cause")).to_be_visible()
        picture(page, "formgrader")

        shutil.copytree(fetched, course / "submitted/bob/ps1")
        page.goto(jupyter.url("formgrader/manage_submissions/ps1"))
        page.get_by_role("row", name="bob").locator("td.autograde a").click()
        page.get_by_text("Successfully autograded").wait_for()
        page.goto(jupyter.url("formgrader/manage_submissions/ps1"))
        expect(page.get_by_role("row", name="bob")).to_contain_text("needs manual grading")
        picture(page, "to-mark")
        page.goto(jupyter.url("formgrader/manage_students/bob/ps1"))
        page.get_by_role("link", name=TASK).click()
        expect(page.get_by_text("FLAGGED: the journal was recorded by ann")).to_be_visible()
        expect(page.locator("input#cluster")).to_have_class(re.compile("needs_manual_grade"))
        page.locator("input#cluster").scroll_into_view_if_needed()
        picture(page, "flagged")
        with page.expect_response(lambda response: "/api/grade/" in response.url):
            page.locator("input#cluster").fill("40")
            page.keyboard.press("Tab")
        page.goto(jupyter.url("formgrader/manage_submissions/ps1"))
        expect(page.get_by_role("row", name="bob")).to_contain_text("40 / 110")
        expect(page.get_by_role("row", name="bob")).not_to_contain_text("needs manual grading")
