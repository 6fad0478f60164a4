import re

import nbformat
import pytest

from schedlab.scenario.catalog import labs_folder, list_labs
from schedlab.scenario.loading import load_scenario

from .jupyter import execute, run_cells, shown

JOURNEY = "missing-toleration"
COMMAND_FAILED = re.compile(r"^(error|Error from server|An error occurred|.*command not found)", re.MULTILINE)


def run_notebook(lab, folder, fix=None):
    """Returns what it showed of the grade: just before the learner's cell, and at its own check."""
    notebook = nbformat.read(lab.folder / "lab.ipynb", 4)
    [answer] = [cell for cell in notebook.cells if "your-fix" in cell.metadata.get("tags", [])]
    if fix:
        answer.source = fix.text if fix.path.suffix == ".py" else f"%%bash\n{fix.text}"
    notebook.cells.insert(notebook.cells.index(answer), before := nbformat.v4.new_code_cell("print(lab.check())"))
    cells = [cell for cell in execute(notebook, folder).cells if cell.cell_type == "code"]
    # A failing `!command` does not stop a notebook.
    meant_to_work = [cell for cell in cells if "shows-an-error" not in cell.metadata.get("tags", [])]
    assert [shown(cell) for cell in meant_to_work if COMMAND_FAILED.search(shown(cell))] == []
    assert [
        cell.source for cell in cells if "kubectl" in cell.source and cell != answer and not shown(cell).strip()
    ] == []
    [panel] = [cell for cell in cells if cell.source == "lab"]
    still = "".join(output.data.get("text/html", "") for output in panel.outputs)
    assert 'class="sl-node' in still and "<button" not in still
    assert ("100 of 100 points" in still) == bool(fix)
    return shown(before), next(shown(cell) for cell in cells if cell.source == "lab.check()")


@pytest.mark.parametrize("lab", [pytest.param(lab, marks=pytest.mark.exhaustive, id=lab.name) for lab in list_labs()])
def test_an_untouched_notebook_runs_to_its_end_and_does_not_pass(lab, home, tmp_path):
    assert "Not yet: 0 of 100 points." in run_notebook(lab, tmp_path)[1]


@pytest.mark.parametrize(
    "lab",
    [
        pytest.param(lab, marks=pytest.mark.journey if lab.name == JOURNEY else pytest.mark.slow, id=lab.name)
        for lab in list_labs()
    ],
)
def test_a_notebook_passes_with_a_fix_and_not_before(lab, home, tmp_path):
    before, after = run_notebook(lab, tmp_path, load_scenario(lab.folder).fixes()[0])
    assert "Not yet: 0 of 100 points." in before
    assert "Passed: 100 of 100 points." in after


def test_start_here_links_to_every_lab(home, tmp_path):
    notebook = execute(nbformat.read(labs_folder() / "start-here.ipynb", 4), tmp_path)
    [listing] = [cell.outputs[0].data["text/html"] for cell in notebook.cells if cell.cell_type == "code"]
    links = re.findall(r'href="([^"]+)"', listing)
    assert sorted(labs_folder() / link for link in links[1:]) == [lab.folder / "lab.ipynb" for lab in list_labs()]
    assert labs_folder() / links[0] == list_labs()[0].folder / "lab.ipynb"


@pytest.mark.parametrize("path", sorted(labs_folder().rglob("*.ipynb")), ids=lambda path: path.parent.name)
def test_a_notebook_is_saved_clean_for_our_kernel_and_its_links_lead_somewhere(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "schedlab"
    assert not any(cell.get("outputs") for cell in notebook.cells)
    for cell in notebook.cells:
        assert all((path.parent / link).exists() for link in re.findall(r"\]\((\.\.[^)]+)\)", cell.source))


def test_work_outlives_the_kernel_and_a_left_notebook_touches_no_other_lab(home, tmp_path):
    start = 'from schedlab import Lab, SchedlabError\nlab = Lab.start("selector-mismatch")'
    *_, edit = run_cells(start, "!kubectl label node node-01 mine=yes", "!kubectl edit node node-01", folder=tmp_path)
    assert "kubectl edit needs a terminal" in edit

    refused = "try:\n    {}\nexcept SchedlabError as error:\n    print(error)".format
    resumed, labelled, _, *left, back, after_reset = run_cells(
        start,
        "!kubectl get nodes -l mine=yes -o name",
        "!schedlab start missing-toleration",
        *map(refused, ["lab.check()", "lab.reset()", "lab.core.list_node()", 'lab.fail_node("node-01")']),
        "!kubectl get nodes",
        f"{start}\n!kubectl get nodes -l mine=yes -o name",
        "lab.reset()\n!kubectl get nodes -l mine=yes -o name",
        folder=tmp_path,
    )
    assert "Resumed" in resumed and "node/node-01" in labelled
    assert all("the cluster now runs missing-toleration" in message for message in left)
    assert "done again on a fresh cluster" in back and "node/node-01" in back
    assert (
        "node/node-01" not in after_reset
        and '"steps": [\n ]' in (tmp_path / "selector-mismatch.journal.json").read_text()
    )


@pytest.mark.slow
def test_a_kernel_withdraws_the_results_of_work_that_was_reset_or_replaced(home, tmp_path):
    _, before_reset, _, still, of_last_drill, new, of_kept_drill, _, of_other_variant, _, present = run_cells(
        "from schedlab import Lab\nlab = Lab.drill(level=1, seed=7)",
        "lab.check()",
        "lab.reset()",
        "lab",
        "lab.check()",
        "lab = Lab.drill(level=1, seed=8)",
        "lab.check()",
        'lab = Lab.start("selector-mismatch")',
        "lab.check()",
        'lab = Lab.start("selector-mismatch", seed=1)',
        "lab.check()",
        folder=tmp_path,
    )
    assert all("reset or replaced" in each for each in (before_reset, still, of_last_drill, of_other_variant))
    assert "Not yet: 0 of 100" in of_kept_drill and "Not yet: 0 of 100" in present
    assert "Lab.drill(level=1, seed=7)" in new


def test_a_command_that_ends_between_two_reads_still_shows_its_output(home, tmp_path):
    # Each wait for output comes back empty, and only once the command has printed and gone.
    late = """
import os, pexpect.pty_spawn as spawning
select = spawning.select_ignore_interrupts
def too_late(reading, writing, errors, timeout):
    if not timeout:
        return select(reading, writing, errors, 0)
    os.write(reading[0], b"\\n")
    os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)
    return [], [], []
spawning.select_ignore_interrupts = too_late
"""
    assert "last words" in run_cells(late, "!read line; echo last words", folder=tmp_path)[1]
