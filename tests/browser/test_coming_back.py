"""What the screen says after a learner has gone on to other work, and when they come back."""

import re
import time

import pytest

from clusters.tests.sim.rig import eventually
from schedlab.drills.origin import Origin
from schedlab.session.progress import updating
from schedlab.session_factory import latest_session

from ..running import FIX, in_lab_shell, picture, schedlab
from .driving import (
    FIRST_LAB,
    button,
    choose,
    expect,
    expect_score,
    newest_notebook,
    restart_kernel,
    run_cell,
    run_new_cell,
    start_first_lab,
    wait_for_kernel,
)

pytestmark = pytest.mark.browser
CHECK_CELL = re.compile(r"^lab\.check")
CLOCK = re.compile(r"2\d:\d\d left")


def mastery():
    return schedlab("list").stdout.partition("Mastery")[2].partition("Next:")[0]


def test_a_reset_can_be_undone_after_a_reload_and_leaves_no_old_result(jupyter, page):
    panel, notebook = start_first_lab(page, jupyter), newest_notebook(page)
    button(panel, "Hint 1").click()
    in_lab_shell(FIX)
    run_new_cell(page, "!schedlab check")
    expect(notebook).to_contain_text("Passed: 100")
    expect(button(panel, "Next lab")).to_have_attribute("title", re.compile("Idle GPUs"))
    assert schedlab("list").stdout.endswith("Next: schedlab start missing-toleration\n")

    choose(page, "File", "Save Notebook")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.reload()
    expect_score(panel, 100)
    expect(notebook).to_contain_text("Passed: 100")
    button(panel, "Reset").click()
    button(panel, "Yes, discard my work").click()
    expect(notebook).to_contain_text("since been reset or replaced")
    expect(notebook).not_to_contain_text("Passed: 100")

    in_lab_shell("kubectl label node node-01 later=work")
    button(panel, "Hint 1").click()
    page.reload()
    expect(button(panel, "Undo the reset")).to_be_in_viewport(ratio=0.99)
    picture(page, "undo-offered")
    button(panel, "Undo the reset").click()
    expect_score(panel, 100)


def test_a_new_drill_clears_the_last_and_only_a_pass_leads_to_one(own_home, jupyter, page):
    page.goto(jupyter.url("lab/tree/drills/lab.ipynb"))
    wait_for_kernel(page, 1)
    run_cell(page, "Lab.drill()")
    expect_score(panel := page.locator("#schedlab-panel"), 0)
    assert mastery() == ""
    drill = latest_session(own_home).scenario
    older_lab = Origin.of(drill.folder).lab
    for history in ({"saw_solution": True}, {"result_at": int(time.time()) - 60}):
        with updating(own_home, older_lab) as entry:
            vars(entry).update(history)
    in_lab_shell(drill.fixes()[0].text)
    for cell in (re.compile("^lab$"), "kubectl get pods", CHECK_CELL):
        run_cell(page, cell)
    expect(notebook := newest_notebook(page)).to_contain_text("Passed: 100")
    after_the_pass = mastery()
    assert re.search(r"[1-9]\d*%", after_the_pass)

    restart_kernel(page)
    wait_for_kernel(page, 1)
    button(panel, "Drill").click()
    expect(notebook).to_contain_text("Your last one is passed")
    expect_score(panel, 0)
    picture(page, "next-drill")
    second = latest_session(own_home).spec.lab
    choose(page, "File", "Save Notebook")
    saved = own_home.folder / "workspace/drills/lab.ipynb"
    eventually(lambda: "Your last one" in saved.read_text())
    assert "100 of 100" not in saved.read_text() and "NOMINATED NODE" not in saved.read_text()
    schedlab("start", older_lab)
    expect(panel.locator("[data-part=top]")).to_contain_text(older_lab)
    expect_score(panel, 0)
    assert mastery() == after_the_pass

    with updating(own_home, second) as entry:
        entry.saw_solution = True
    run_cell(page, "Lab.drill()")
    expect(notebook).to_contain_text("This is your unfinished drill")
    assert latest_session(own_home).spec.lab == second


def test_an_exam_stays_in_sight_whatever_runs(jupyter, page):
    schedlab("exam", "--short", "--lab=missing-toleration")
    # As after a restart of Jupyter, the page opens with no cluster running.
    schedlab("stop")
    page.goto(jupyter.url(f"lab/tree/{FIRST_LAB}"))
    expect(clock := (panel := page.locator("#schedlab-panel")).get_by_role("timer")).to_be_in_viewport()

    wait_for_kernel(page, 1)
    run_cell(page, "Lab.start")
    expect_score(panel, 0)
    expect(clock).to_have_text(CLOCK)
    expect(clock).not_to_have_text(clock.text_content())
    picture(page, "exam-beside-a-lab")
    schedlab("stop")
    page.reload()
    expect(panel).to_contain_text("No cluster is running")
    expect(clock).to_be_in_viewport()
    picture(page, "exam-with-no-cluster")

    button(panel, "Back to the exam").click()
    expect(panel).to_contain_text("Task 1 of 1")
    expect(clock).to_have_text(CLOCK)
