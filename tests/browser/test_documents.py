"""Open editors and notebooks follow the disk, open where there is room, and lose no typing."""

import pytest

from clusters.tests.sim.rig import eventually

from ..running import FIX, in_lab_shell, picture, schedlab
from .driving import (
    FIRST_LAB,
    button,
    choose,
    expect,
    expect_score,
    open_file,
    run_cell,
    run_new_cell,
    start_first_lab,
    wait_for_kernel,
)
from .legibility import assert_legible

pytestmark = pytest.mark.browser
UNSAVED = ".lm-DockPanel-tabBar .jp-mod-dirty"


def type_at_the_end(editor, text):
    editor.click()
    editor.page.keyboard.press("Control+End")
    editor.page.keyboard.insert_text(text)


def save(page, name):
    expect(unsaved := page.locator(UNSAVED, has_text=name)).to_be_visible()
    page.keyboard.press("Control+s")
    expect(unsaved).to_have_count(0)


def test_an_editor_follows_a_reset_and_its_undo(own_home, jupyter, page):
    page.goto(jupyter.url("lab/tree/28-fix-the-source/lab.ipynb"))
    wait_for_kernel(page, 1)
    run_cell(page, "Lab.start")
    expect_score(panel := page.locator("#schedlab-panel"), 0)
    folder = own_home.folder / "workspace/28-fix-the-source"
    file = folder / "fix-the-source-files/deployment.yaml"

    (terminal := page.locator(".jp-Terminal .xterm-screen")).click()
    open_file(page, str(file.relative_to(folder.parent)))
    (editor := page.locator(".jp-FileEditor .cm-content").first).wait_for()
    eventually(lambda: page.locator(".jp-FileEditor").bounding_box()["y"] < terminal.bounding_box()["y"] - 200)
    expect(terminal).to_be_in_viewport()

    type_at_the_end(editor, "# saved")
    save(page, file.name)
    assert file.read_text().endswith("# saved")
    button(panel, "Reset").click()
    button(panel, "Yes, discard my work").click()
    expect(editor).not_to_contain_text("# saved")

    type_at_the_end(editor, "# not saved")
    button(panel, "Undo the reset").first.click()
    expect(dialog := page.locator(".jp-Dialog")).to_contain_text("Your unsaved typing is kept")
    picture(page, "typing-kept")
    button(dialog, "Close").last.click()
    # Until then, the lab gives back any file that is missing.
    expect(panel).to_contain_text("is undone")
    (copy,) = folder.glob("deployment.yaml.unsaved-*.txt")
    assert copy.read_text().endswith("# not saved")
    type_at_the_end(editor, " again")
    save(page, file.name)
    assert file.read_text().endswith("# saved again")

    file.write_text("")
    expect(editor).to_have_text("")
    type_at_the_end(editor, "# last words")
    file.unlink()
    expect(dialog).to_contain_text("was deleted")
    button(dialog, "Open it").click()
    expect(page.locator(".jp-FileEditor .cm-content")).to_have_text(["# last words"])
    assert not file.exists()


def test_a_second_tab_follows_the_first_and_each_page_opens_in_its_place(own_home, jupyter, page):
    panel = start_first_lab(page, jupyter)
    run_new_cell(page, "lab")
    expect(page.locator(".sl-pointer")).to_be_visible()
    saved = own_home.folder / "workspace" / FIRST_LAB
    choose(page, "File", "Save Notebook")
    eventually(lambda: "0 of 100 points" in saved.read_text())

    second = page.context.new_page()
    second.goto(jupyter.url(f"lab/workspaces/other/tree/{FIRST_LAB}"))
    expect_score(other := second.locator("#schedlab-panel"), 0)
    in_lab_shell(FIX)
    expect_score(other, 100)
    expect(page.locator(UNSAVED)).to_have_count(1)
    assert second.locator(UNSAVED).count() == 0
    run_new_cell(page, "# from the first tab")
    choose(page, "File", "Save Notebook")
    expect(second.locator(".jp-Notebook")).to_contain_text("# from the first tab")
    assert second.locator(UNSAVED).count() == 0
    run_new_cell(second, "# from the second tab")
    expect(second.locator(UNSAVED)).to_have_count(1)
    choose(second, "File", "Save Notebook")
    eventually(lambda: "# from the second tab" in saved.read_text())
    assert "# from the first tab" in saved.read_text()
    expect(page.locator(".jp-Notebook")).to_contain_text("# from the second tab")
    second.close()

    schedlab("exam", "--short", "--seed=1")
    page.set_viewport_size({"width": 1024, "height": 400})
    expect(panel).to_contain_text("Task 1 of 4")
    body = panel.locator("[data-part=body]")
    assert body.evaluate("body => (body.scrollTop = 99, body.scrollTop)") > 0
    button(panel, "Next task").click()
    expect(body.get_by_text("Task 2 of 4")).to_be_in_viewport()

    page.set_viewport_size({"width": 1024, "height": 768})
    expect(button(panel, "Flag")).to_be_enabled()
    run_new_cell(page, "!kubectl get nodes\nlab.check()")
    expect(refusals := page.locator(".jp-RenderedText", has_text="the cluster now runs")).to_have_count(2)
    assert_legible(*refusals.all())
    picture(page, "refusals")

    page.locator(".jp-Terminal .xterm-screen").click()
    open_file(page, "02-missing-toleration/lab.ipynb")
    bar = page.locator(".lm-DockPanel-tabBar", has_text="missing-toleration")
    expect(bar).to_contain_text("selector-mismatch")
    expect(bar).not_to_contain_text("Terminal")
    picture(page, "lifted")
