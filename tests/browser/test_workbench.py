"""JupyterLab at 1280x800, used in the order that the notebooks suggest."""

import re

import pytest

from clusters.tests.sim.rig import eventually
from schedlab.scenario.loading import load_scenario

from ..running import FIX, in_lab_shell, picture, schedlab
from .driving import (
    FIRST_LAB,
    assert_all_in_view,
    button,
    choose,
    expect,
    expect_score,
    listed,
    newest_notebook,
    run_cell,
    start_first_lab,
    wait_for_kernel,
)

pytestmark = pytest.mark.browser


def test_from_start_here_through_a_lab_to_the_next(own_home, jupyter, page):
    page.goto(jupyter.url(""))
    wait_for_kernel(page, 1)
    expect(page.locator("#filebrowser")).to_be_hidden()
    run_cell(page, "schedlab.labs()")
    page.locator(".sl-labs a", has_text="Three replicas, none running").click()
    expect(page.get_by_role("tab", name="selector-mismatch")).to_be_visible()
    wait_for_kernel(page, 2)
    run_cell(page, "Lab.start")

    expect_score(panel := page.locator("#schedlab-panel"), 0)
    (terminal := page.locator(".jp-Terminal .xterm-screen")).wait_for()
    expect(panel.locator(".sl-lane button.sl-pod")).to_have_count(3)
    assert_all_in_view(panel)
    run_cell(page, re.compile("^lab$"))
    expect(newest_notebook(page)).to_contain_text("The live panel is at the right.")
    run_cell(page, "kubectl get nodes --show-labels")
    wide = newest_notebook(page).locator("pre", has_text="kubernetes.io/arch")
    assert wide.evaluate("pre => pre.clientWidth > 2 * pre.parentNode.clientWidth && pre.clientHeight < 120")

    (pod := panel.locator("button.sl-pod").first).click()
    expect(why := panel.locator(".sl-explain")).to_contain_text("NodeAffinity")
    box, chip = panel.locator("[data-part=answer]").bounding_box(), pod.bounding_box()
    assert min(abs(box["y"] - chip["y"] - chip["height"]), abs(chip["y"] - box["y"] - box["height"])) < 10
    assert why.locator("td", has_text="wants").first.bounding_box()["height"] < 45
    picture(page, "explained")

    button(panel, "Hint 1").dblclick()
    expect(panel).to_contain_text("Hint 1 of 3")
    for number in (2, 3):
        button(panel, f"Hint {number}").click()
    button(panel, "Solution").click()
    expect(panel).to_contain_text("Run it in a lab terminal")

    panel.get_by_text("rules kept").click()
    terminal.click()
    page.keyboard.type(f"touch typed-here{FIX}")
    expect_score(panel, 100)
    assert (own_home.folder / "workspace" / FIRST_LAB).with_name("typed-here").exists()
    assert (listed("selector-mismatch")["status"], listed("selector-mismatch")["hints"]) == ("passed", 3)
    expect(panel.locator("details.sl-rules")).to_have_attribute("open", "")
    expect(panel.get_by_role("img", name="payments-api: 0, 1")).to_be_visible()
    expect(panel.locator(".sl-change")).to_contain_text(["nodes/node-02", "deployments/payments-api"])
    picture(page, "passed")

    page.get_by_role("tab", name="selector-mismatch").click()
    choose(page, "File", "Save Notebook")
    saved = own_home.folder / "workspace" / FIRST_LAB
    eventually(lambda: "100 of 100 points" in saved.read_text())
    assert "jupyter.widget" not in saved.read_text()

    choose(page, "Settings", "Theme", "JupyterLab Dark")
    page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
    page.set_viewport_size({"width": 1024, "height": 768})
    button(panel, "Next lab").click()
    expect(panel).to_contain_text("missing-toleration")
    expect_score(panel, 0)
    expect(page.locator(".jp-Terminal")).to_have_count(1)
    assert 450 < panel.bounding_box()["width"] < 520
    picture(page, "dark-1024")

    page.get_by_role("tab", name="start-here.ipynb").click()
    expect(page.locator(".sl-labs")).to_contain_text("best score 100, 1 attempt, 3 hints")


def test_from_start_here_through_a_drill_to_mastery_and_another(own_home, jupyter, page):
    page.goto(jupyter.url(""))
    wait_for_kernel(page, 1)
    run_cell(page, "schedlab.labs()")
    page.get_by_role("link", name="the drills").click()
    expect(page.get_by_role("tab", name="drills")).to_be_visible()
    wait_for_kernel(page, 2)
    run_cell(page, "Lab.drill()")
    expect_score(panel := page.locator("#schedlab-panel"), 0)
    picture(page, "drill")

    (folder,) = own_home.drills.iterdir()
    in_lab_shell(load_scenario(folder).fixes()[0].text)
    expect(panel).to_contain_text("The lab that teaches this")
    page.get_by_role("tab", name="start-here.ipynb").click()
    expect(page.locator(".sl-meter:not([aria-valuenow='0'])")).to_have_count(1)
    button(panel, "Drill").click()
    expect_score(panel, 0)
    assert len(list(own_home.drills.iterdir())) == 2


def test_each_core_lab_fits_the_window_and_an_exam_takes_the_panel_over(jupyter, page):
    panel = start_first_lab(page, jupyter)
    for lab in ("missing-toleration", "single-node-replicas", "asg-limit"):
        schedlab("start", lab)
        expect(panel.locator("[data-part=top]")).to_contain_text(lab)
        expect_score(panel, 0)
        assert_all_in_view(panel)
        picture(page, lab)

    schedlab("exam", "--short", "--lab=selector-mismatch", "--lab=missing-toleration")
    expect(panel.get_by_role("timer")).to_have_text(re.compile(r"2\d:\d\d left"))
    expect(panel).to_contain_text("Task 1 of 2")
    expect(panel.locator("[data-node], .sl-score")).to_have_count(0)
    button(panel, "Flag").click()
    button(panel, "Next task").click()
    expect(panel).to_contain_text("Task 2 of 2")
    expect(button(panel, "Task 1, seen, flagged")).to_be_enabled()
    assert "flagged" in schedlab("exam", "tasks").stdout
    picture(page, "exam")
    button(panel, "Finish").click()
    button(panel, "Yes, end the exam").click()
    expect(panel.get_by_text("Not passed: 0%")).to_be_in_viewport()
