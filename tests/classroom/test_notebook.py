"""The notebook that students get from the real `nbgrader generate_assignment`."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from schedlab.classroom.lms.nbgrader import is_untouched
from schedlab.classroom.nbgrader.cells import LabCells, for_further_tests
from schedlab.classroom.nbgrader.course_settings import configure
from schedlab.classroom.nbgrader.notebook import write_notebook
from schedlab.classroom.releasing.course import assign_labs
from schedlab.scenario.loading import load_scenario

from ..running import FIX, schedlab
from .handing_in import LAB, graded
from .nbgrader_course import NOTEBOOK, TASK, cell_of, copy_of_release, editing, generate, place_of, with_role

STORED = Path(__file__).parents[1] / "released/format-1/course"


def assigned(course, *, ask_id=False):
    assign_labs(course, "ps1", [LAB], hints=0, ask_id=ask_id, hide_names=True)
    return course / "source/ps1" / NOTEBOOK


def test_a_tried_fix_is_not_released(home, tmp_path):
    course = tmp_path / "k8s"
    with editing(source := assigned(course, ask_id=True)) as cells:
        cell_of(cells, "fix").source = f"%%bash\n{FIX}"
    generate(course)
    path = copy_of_release(course, tmp_path / "ps1") / NOTEBOOK
    assert "kubectl" not in path.read_text() and "NotImplemented" not in path.read_text()
    assert is_untouched(path.read_bytes()) and not is_untouched(source.read_bytes())
    assert [(row["lab"], row["status"]) for row in graded(path, "--course", course, cwd=tmp_path)] == [
        (TASK, "missing")
    ]
    assert "needs your student id" in schedlab("start", path.parent / "labs" / TASK, expect=2).stderr


@pytest.mark.parametrize("heading", ["## Your fix", "## Deine Lösung"])
def test_what_was_added_under_your_fix_stays_with_the_instructor_and_the_rest_is_released(tmp_path, heading):
    ran = new_code_cell("!SECRET", outputs=[new_output("stream", text="SECRET")])
    with editing(source := assigned(tmp_path)) as cells:
        cells[place_of(cells, "fix") - 1].source = heading
        before_fix, before_test = place_of(cells, "fix"), place_of(cells, "cluster")
        cells += [new_markdown_cell("KEPT at the end"), new_code_cell("'KEPT code at the end'")]
        cells[before_test + 1 : before_test + 1] = [new_code_cell("!SECRET"), new_markdown_cell("It was SECRET.")]
        cells[before_test:before_test] = [
            ran,
            new_markdown_cell("## SECRET, the second step"),
            new_raw_cell("SECRET"),
            with_role(new_markdown_cell("KEPT, as it is read-only"), "advice"),
            new_code_cell("!SECRET"),
        ]
        cells.insert(before_fix, new_code_cell("!SECRET"))
        cells.insert(before_fix - 1, new_code_cell("'KEPT above the heading'"))
    written = source.read_text()
    assert 'Not released, as it is under "Your fix": It was SECRET.' in generate(tmp_path)
    released = (tmp_path / "release/ps1" / NOTEBOOK).read_text()
    assert "SECRET" not in released and released.count("KEPT") == 4 and "What was the cause?" in released
    assert source.read_text() == written


def test_a_question_between_the_fix_and_the_test_cell_is_released_and_does_not_uncover_the_rest(tmp_path):
    with editing(assigned(tmp_path)) as cells:
        test = place_of(cells, "cluster")
        cells[test:test] = [
            new_code_cell("!SECRET"),
            new_markdown_cell("## KEPT question"),
            new_code_cell("'KEPT data'"),
            with_role(new_code_cell("answer = 'SECRET'"), "answer", is_answer=True),
            with_role(new_code_cell("assert answer, 'KEPT test'"), "test", points=1),
            new_markdown_cell("KEPT prompt"),
            with_role(new_markdown_cell("SECRET"), "why", points=1, is_answer=True),
        ]
    generate(tmp_path)
    released = (tmp_path / "release/ps1" / NOTEBOOK).read_text()
    assert "SECRET" not in released and released.count("KEPT") == 4


def test_a_notebook_of_the_first_release_is_emptied_and_says_what_to_hand_in(tmp_path):
    """It has been collected, so its fix cell cannot become an answer cell."""
    course = shutil.copytree(STORED, tmp_path / "course")
    with editing(course / "source/ps1/wrong-disk.ipynb") as cells:
        next(cell for cell in cells if "your-fix" in cell.metadata.get("tags", [])).source = "!SECRET"
    write_notebook(load_scenario(course / "schedlab-answers/ps1/wrong-disk"), course / "source/ps1", False)
    generate(course)
    cells = json.loads((course / "release/ps1/wrong-disk.ipynb").read_text())["cells"]
    released = " ".join("".join(line for cell in cells for line in cell["source"]).split())
    assert "SECRET" not in released
    assert "the notebook alone earns no points" in released and "only your cells count" not in released


def test_further_tests_that_have_no_answer_in_code_run_nothing_of_the_students(tmp_path):
    cells = nbformat.read(assigned(tmp_path), 4).cells
    test = with_role(new_code_cell("assert given"), "more", points=1)
    test.metadata.tags = ["your-fix"]
    cells += [new_code_cell("given = 1"), new_code_cell("students = 1"), test, new_code_cell("given = 1")]
    chosen = for_further_tests(cells, LabCells.of(cells), {"given = 1"})
    assert [cell.source for cell in chosen] == ["lab", "given = 1", "assert given"]


def test_assign_warns_if_the_plug_ins_are_not_installed(tmp_path, monkeypatch):
    assert not any("Warning" in line for line in configure(tmp_path))
    monkeypatch.setenv("JUPYTER_NO_CONFIG", "1")
    assert "Install schedlab again" in configure(tmp_path)[-1]
