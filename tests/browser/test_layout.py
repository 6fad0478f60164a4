"""Every page and every lab's notebook, beside the panel on a laptop: no text overflows, and none is squeezed.

The tests share one server, one cluster and one page, whose first tab is start-here.
"""

import re
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
import urllib3

from clusters.tests.sim.rig import eventually
from schedlab.home import Home
from schedlab.scenario.catalog import labs_folder, list_labs
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.backends import open_cluster

from ..conftest import chromium_page
from ..released.stored import SECOND
from ..running import in_lab_shell, picture, schedlab
from .driving import button, choose, expect, expect_score, open_file, run_cell, schedlabs_jupyter, wait_for_kernel
from .legibility import illegible_text, laptop_windows

pytestmark = pytest.mark.browser


# Goals and buttons must show with no scrolling.
OUT_OF_SIGHT = """(all) => all.filter((each) => {
    const box = each.getBoundingClientRect();
    return !each.contains(document.elementFromPoint(box.left + box.width / 2, box.bottom - 3));
}).map((each) => `"${each.innerText.replace(/\\s+/g, " ").slice(0, 60)}" is out of sight`)"""


class Screen:
    def __init__(self, page, jupyter, home):
        self.page, self.jupyter, self.home = page, jupyter, home
        self.panel = page.locator("#schedlab-panel")
        self.workspace = home.folder / "workspace"
        self.faults = []

    def look(self, name, *parts):
        """Notes what is wrong, at each width, in the panel and in these parts of the page."""
        for width in laptop_windows(self.page):
            expect(self.panel).to_be_visible()
            faults = [fault for part in (self.panel, *parts) for fault in illegible_text(part)]
            faults += self.panel.locator(".sl-goals > .sl-check, [data-part=toolbar] button").evaluate_all(OUT_OF_SIGHT)
            self.faults += [f"{name}, at {width} px: {fault}" for fault in faults]
            picture(self.page, f"{name}-{width}")

    def look_at_file(self, path):
        """A page that schedlab wrote, in JupyterLab's viewer, with every folded part open."""
        open_file(self.page, path)
        body = self.page.get_by_role("tabpanel", name=Path(path).name).frame_locator("iframe").locator("body.sl")
        body.evaluate("body => body.querySelectorAll('details').forEach((each) => (each.open = true))")
        self.look(Path(path).stem, body)

    def toggle_file_browser(self):
        width = self.panel.bounding_box()["width"]
        self.page.get_by_role("tab", name="File Browser").click()
        eventually(lambda: self.panel.bounding_box()["width"] != width)

    def show_start_here(self):
        self.page.get_by_role("tab", name="start-here.ipynb").click()
        return self.page.get_by_role("tabpanel", name="start-here.ipynb").locator(".jp-Notebook")

    @contextmanager
    def notebook_run(self, folder):
        """Opens it from start-here and runs every cell. Afterwards it is closed, and its kernel ends."""
        page = self.page
        self.show_start_here().locator(f'a[href*="{folder}/lab.ipynb"]').first.click()
        tab = page.get_by_role("tabpanel", name=re.sub(r"^\d+-", "", folder), exact=True)
        try:
            tab.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached")
            choose(page, "Run", "Run All Cells")
            expect(tab.locator(".sl-prose").first).to_be_attached()
            expect(tab.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=240_000)
            notebook = nbformat.read(labs_folder() / folder / "lab.ipynb", 4)
            expect(tab.locator(".jp-Cell .jp-InputPrompt")).to_have_count(len(notebook.cells))
            expect(tab.locator(".jp-InputPrompt", has_text="[ ]")).to_have_count(count_empty(notebook))
            yield tab.locator(".jp-Notebook")
        finally:
            self._close(folder, tab)

    def _close(self, folder, tab):
        self.page.locator(f"#{tab.get_attribute('aria-labelledby')} .lm-TabBar-tabCloseIcon").click()
        self.page.get_by_role("button", name="Discard").click()
        for session in urllib3.request("GET", self.jupyter.url("api/sessions")).json():
            if session["path"] == f"{folder}/lab.ipynb":
                urllib3.request("DELETE", self.jupyter.url(f"api/sessions/{session['id']}"))


def count_empty(notebook):
    return sum(cell.cell_type == "code" and not cell.source for cell in notebook.cells)


@pytest.fixture(scope="module")
def shared_screen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layout")
    home = Home(folder / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCHEDLAB_HOME", str(home.folder))
        try:
            with schedlabs_jupyter(folder) as jupyter, chromium_page() as page:
                page.goto(jupyter.url(""))
                wait_for_kernel(page, 1)
                run_cell(page, "schedlab.labs()")
                page.locator(".sl-labs").wait_for()
                yield Screen(page, jupyter, home)
        finally:
            open_cluster("sim", home.folder).stop()


@pytest.fixture
def screen(shared_screen, may_start_a_cluster):
    shared_screen.faults = []
    return shared_screen


@pytest.mark.parametrize("lab", list_labs(), ids=lambda lab: lab.name)
def test_a_labs_notebook(screen, lab):
    with screen.notebook_run(lab.folder.name) as notebook:
        expect(screen.panel.locator("[data-part=top]")).to_contain_text(lab.name)
        screen.look(lab.name, notebook)
    assert not screen.faults, "\n".join(screen.faults)


def test_every_other_page(screen, tmp_path):
    look_at_drills(screen)
    look_at_start_here(screen)
    look_at_playgrounds(screen)
    look_at_an_exam(screen)
    look_at_grades(screen, SECOND.restore("course", tmp_path / "course"))
    assert not screen.faults, "\n".join(screen.faults)


def look_at_drills(screen):
    panel = screen.panel
    with screen.notebook_run("drills") as notebook:
        expect_score(panel, 0)
        screen.look("drill", notebook)
        button(panel, "Hint 1").click()
        expect(panel).to_contain_text("Hint 1 of 3")
        screen.look("hint")
        (drill,) = screen.home.drills.iterdir()
        in_lab_shell(load_scenario(drill).fixes()[0].text)
        expect(panel).to_contain_text("Passed: 100")
        run_cell(screen.page, re.compile(r"^lab\.check\(\)$"))
        expect(notebook).to_contain_text("Passed: 100")
        screen.look("result", notebook)
    schedlab("drill", "--level=3", "--seed=1")
    expect(panel.locator("[data-part=top]")).to_contain_text("drill-3-1")
    screen.look("hardest-drill")


def look_at_start_here(screen):
    notebook = screen.show_start_here()
    notebook.locator(".sl-mastery").scroll_into_view_if_needed()
    screen.look("start-here", notebook)
    screen.toggle_file_browser()
    screen.look("start-here-and-files", notebook)
    screen.toggle_file_browser()


def look_at_playgrounds(screen):
    panel = screen.panel
    for workers in (12, 4):
        schedlab("playground", f"--nodes={workers}", "--zones=3")
        expect(panel.locator("[data-node]")).to_have_count(workers + 1)
        screen.look(f"playground-{workers}")
    in_lab_shell(
        "kubectl run placed --image=nginx\n"
        """kubectl run waiting --image=nginx --overrides='{"spec": {"nodeSelector": {"disk": "none"}}}'"""
    )
    panel.locator("[data-node] [data-pod='default/placed']").wait_for()
    for pod, said in {"placed": "chosen", "waiting": "NodeAffinity"}.items():
        panel.locator(f"[data-pod='default/{pod}']").click()
        expect(panel.locator(".sl-explain")).to_contain_text(said)
        schedlab("explain", pod, "--html", screen.workspace / f"{pod}.html")
        screen.look(f"why-{pod}")
        button(panel, "Close").click()
        screen.look_at_file(f"{pod}.html")
    schedlab("stop")
    expect(panel).to_contain_text("No cluster is running")
    screen.look("stopped")


def look_at_an_exam(screen):
    panel = screen.panel
    schedlab("exam", "--seed=1")
    expect(panel).to_contain_text("Task 1 of 16")
    screen.look("exam")
    button(panel, "Finish").click()
    button(panel, "Yes, end the exam").click()
    expect(panel).to_contain_text("Not passed: 0%")
    screen.look("exam-result")


def look_at_grades(screen, course):
    out = screen.workspace / "grades"
    schedlab("grade", course, "--assignment=ps1", "--roster", course / "roster.csv", "--out", out, "--jobs=1")
    for file in (out / "summary.html", *sorted(out.glob("feedback/*.html"))[:2]):
        screen.look_at_file(str(file.relative_to(screen.workspace)))
