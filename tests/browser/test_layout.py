"""Every page and every lab's notebook, beside the panel on a laptop: no text overflows, and none is squeezed.

The tests share one server, one cluster and one page, whose first tab is start-here.
"""

import re
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
import urllib3
from nbformat.sign import NotebookNotary

from schedlab.home import Home
from schedlab.scenario.catalog import labs_folder, list_labs
from schedlab.scenario.loading import load_scenario
from schedlab.views.prediction import Prediction
from schedlab.views.text import Text
from schedlab_clusters.backends import open_cluster

from ..conftest import chromium_page
from ..released.stored import SECOND
from ..running import in_lab_shell, picture, schedlab
from .driving import button, choose, expect, expect_score, open_file, run_cell, schedlabs_jupyter, wait_for_kernel
from .legibility import illegible_text, laptop_windows

pytestmark = pytest.mark.browser


# Goals and buttons must show with no scrolling. They are found and measured in one step, between two redraws.
OUT_OF_SIGHT = """(panel) => [
    ...panel.querySelectorAll(".sl-goals > .sl-check, [data-part=toolbar] button"),
].filter((each) => {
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
            faults += self.panel.evaluate(OUT_OF_SIGHT)
            self.faults += [f"{name}, at {width} px: {fault}" for fault in faults]
            picture(self.page, f"{name}-{width}")

    def look_at_file(self, path):
        """A page that schedlab wrote, in JupyterLab's viewer, with every folded part open."""
        open_file(self.page, path)
        body = self.page.get_by_role("tabpanel", name=Path(path).name).frame_locator("iframe").locator("body.sl")
        body.evaluate("body => body.querySelectorAll('details').forEach((each) => (each.open = true))")
        self.toggle_file_browser()
        self.look(Path(path).stem, body)

    def toggle_file_browser(self):
        self.page.locator(".jp-SideBar [data-id=filebrowser]").click()

    def show_start_here(self):
        self.page.get_by_role("tab", name="start-here.ipynb").click()
        return self.page.get_by_role("tabpanel", name="start-here.ipynb").locator(".jp-Notebook")

    @contextmanager
    def notebook_open(self, path, label):
        """Afterwards it is closed, and its kernel ends."""
        page = self.page
        # This also shows the file browser.
        open_file(page, path)
        tab = page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has=page.get_by_text(label, exact=True))
        document = page.locator(f"#{tab.get_attribute('data-id')}")
        try:
            self.toggle_file_browser()
            yield document
        finally:
            is_unsaved = "jp-mod-dirty" in tab.get_attribute("class")
            tab.locator(".lm-TabBar-tabCloseIcon").click()
            if is_unsaved:
                page.locator(".jp-Dialog button", has_text="Discard").click()
            for session in urllib3.request("GET", self.jupyter.url("api/sessions")).json():
                if session["path"] == path:
                    urllib3.request("DELETE", self.jupyter.url(f"api/sessions/{session['id']}"))

    @contextmanager
    def notebook_run(self, folder):
        """With every cell run."""
        cells = nbformat.read(labs_folder() / folder / "lab.ipynb", 4).cells
        # In a narrow window, the toolbar has no room for the kernel's state.
        self.page.set_viewport_size({"width": 1600, "height": 900})
        with self.notebook_open(f"{folder}/lab.ipynb", re.sub(r"^\d+-", "", folder)) as document:
            document.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached")
            choose(self.page, "Run", "Run All Cells")
            have_run = document.locator(".jp-InputPrompt", has_text=re.compile(r"\d"))
            unfolded = [cell for cell in cells if not cell.metadata.get("jupyter", {}).get("source_hidden")]
            with_code = sum(cell.cell_type == "code" and bool(cell.source) for cell in unfolded)
            expect(have_run).to_have_count(with_code, timeout=240_000)
            expect(document.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
            yield document.locator(".jp-Notebook")


@pytest.fixture(scope="module")
def shared_screen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layout")
    home = Home(folder / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCHEDLAB_HOME", str(home.folder))
        # Where Jupyter notes which notebooks it trusts.
        patch.setenv("JUPYTER_DATA_DIR", str(folder / "data"))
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


def notebook_of_all_labs():
    """One cell has the prose of all notebooks. One output has every story, hint, debrief and question."""
    prose, views = [], []
    for lab in list_labs():
        notebook, scenario = nbformat.read(lab.folder / "lab.ipynb", 4), load_scenario(lab.folder)
        prose += [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
        views.append(Text("\n\n".join([scenario.story, *scenario.hints, scenario.debrief])))
        views += [Prediction(scenario, name, "a") for name in scenario.questions]
    styles, _, bodies = zip(*(view._repr_html_().partition("</style>") for view in views), strict=True)
    html = "".join(f"{style}</style>" for style in set(styles)) + "".join(bodies)
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    notebook.cells = [nbformat.v4.new_code_cell(outputs=[output]), nbformat.v4.new_markdown_cell("\n\n".join(prose))]
    return notebook


def test_the_text_of_all_labs_at_once(screen):
    """It runs no lab, so it is quick enough for every run. The test above takes turns."""
    nbformat.write(notebook_of_all_labs(), file := screen.workspace / "all.ipynb")
    NotebookNotary().sign(nbformat.read(file, 4))
    schedlab("playground")
    expect(screen.panel.locator("[data-part=top]")).to_contain_text("Playground")
    with screen.notebook_open(file.name, file.name) as document:
        expect(document.locator(".jp-OutputArea-output style")).to_have_count(1)
        document.locator(".jp-Cell").last.scroll_into_view_if_needed()
        expect(document.locator(".jp-MarkdownOutput h1")).to_have_count(len(list_labs()))
        screen.look("all", document.locator(".jp-Notebook"))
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
