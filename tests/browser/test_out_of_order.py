"""The panel stays true through restarts, reloads, a second tab and a switch of lab."""

import re

import pytest

from ..running import FIX, in_lab_shell, picture, schedlab
from ..workshop.boards import RunningBoard
from .driving import (
    FIRST_LAB,
    button,
    expect,
    expect_score,
    listed,
    restart_kernel,
    run_cell,
    run_new_cell,
    start_first_lab,
    wait_for_kernel,
)

pytestmark = pytest.mark.browser
ENDLESS_CELL = "import threading; print('started', 'waiting'); threading.Event().wait()"


def test_the_docked_panel_needs_no_kernel_and_keeps_no_old_answer(jupyter, page, tmp_path):
    panel = start_first_lab(page, jupyter)
    run_new_cell(page, ENDLESS_CELL)
    page.get_by_text("started waiting").wait_for()
    button(panel, "Check").click()
    expect(panel).to_contain_text("Not yet: 0 of 100 points.")
    restart_kernel(page)
    button(panel, "Hint 1").click()
    expect(panel).to_contain_text("Hint 1 of 3")

    schedlab("playground")
    expect(button(panel, "Check")).to_have_count(0)
    schedlab("start", "selector-mismatch")
    expect(button(panel, "Hint 2")).to_be_visible()
    assert listed("selector-mismatch")["attempts"] == 1

    page.reload()
    expect_score(panel, 0)
    expect(page.locator(".jp-Terminal")).to_have_count(1)
    second = page.context.new_page()
    second.goto(jupyter.url(f"lab/workspaces/other/tree/{FIRST_LAB}"))
    expect_score(other := second.locator("#schedlab-panel"), 0)
    in_lab_shell(FIX)
    expect(panel).to_contain_text("Passed: 100")
    button(other, "Reset").click()
    button(other, "Yes, discard my work").click()
    expect_score(panel, 0)
    expect(panel).not_to_contain_text("Passed")
    button(other, "Undo the reset").click()
    expect_score(panel, 100)
    second.close()

    button(panel, "Fail node").click()
    expect(panel).to_contain_text("node-01 is down")
    schedlab("restore-node", "node-01")
    expect(panel.locator("[data-node=node-01]")).to_contain_text("✓ Ready")
    expect(panel).not_to_contain_text("node-01 is down")

    schedlab("stop")
    expect(panel).to_contain_text("No cluster is running")
    picture(page, "stopped")
    button(panel, "Start selector-mismatch again, with your work").click()
    expect_score(panel, 100)

    board = RunningBoard(tmp_path / "board.sqlite")
    try:
        schedlab("join", board.link, "--name=Example")
        button(panel, "Raise hand").click()
        expect(panel).to_contain_text("Your hand is up")
        button(panel, "Lower hand").click()
        expect(button(panel, "Raise hand")).to_be_enabled()
        # Otherwise the agent would go on trying to tell the dead board that the lab has stopped.
        schedlab("leave")
    finally:
        board.kill()

    jupyter.process.terminate()
    expect(panel).to_contain_text("Not connected")
    expect(panel.locator("button:enabled")).to_have_count(0)


def test_jupyter_notebook_has_the_panel_in_its_cell(jupyter, page):
    page.goto(jupyter.url(f"notebooks/{FIRST_LAB}"))
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached")
    run_cell(page, "Lab.start")
    run_cell(page, re.compile("^lab$"))
    expect_score(panel := page.locator(".jp-OutputArea .sl-live"), 0)
    button(panel, "Hint 1").click()
    expect(panel).to_contain_text("Hint 1 of 3")
    picture(page, "notebook")
    schedlab("playground")
    expect(page.locator(".sl-still")).to_contain_text("A still picture from")


def test_the_widgets_for_other_editors_say_when_they_wait_and_when_they_are_dead(jupyter, page):
    page.set_viewport_size({"width": 1600, "height": 1600})
    page.goto(jupyter.url(f"lab/tree/{FIRST_LAB}"))
    wait_for_kernel(page, 1)
    run_new_cell(page, "__vsc_ipynb_file__ = 'as VS Code sets it'")
    run_cell(page, "Lab.start")
    page.locator(".jp-Terminal .xterm-screen").wait_for()
    run_cell(page, re.compile("^lab$"))
    expect_score(panel := page.locator(".sl-widget"), 0)
    expect(still := page.locator(".sl-still")).to_be_hidden()
    panel.locator("button.sl-pod").first.click()
    expect(panel).to_contain_text("NodeAffinity")
    picture(page, "widgets")
    in_lab_shell(FIX)
    expect_score(panel, 100)
    expect(still).to_contain_text("100 of 100 points")

    schedlab("exam", "--short", "--lab=missing-toleration")
    expect(panel).to_contain_text("Task 1 of 1")
    expect(panel.get_by_role("timer")).to_be_visible()

    restart_kernel(page)
    expect(panel).to_contain_text("the kernel has stopped or restarted")
    expect(panel.locator("button:enabled")).to_have_count(0)
    expect(still).to_be_visible()
