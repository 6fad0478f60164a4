"""`schedlab grade` on a course gives what Formgrader shows."""

import json
import shutil
from datetime import datetime, timedelta

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from schedlab.classroom.grading.batch import grade_batch
from schedlab.classroom.grading.lateness import LatePolicy
from schedlab.classroom.grading.request import Request
from schedlab.classroom.releasing.course import assign_labs
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..running import in_lab_shell, nbgrader, schedlab
from .handing_in import LAB
from .nbgrader_course import (
    JOURNAL,
    NOTEBOOK,
    TASK,
    WHOLE_FIX,
    cell_of,
    copy_of_release,
    editing,
    generate,
    gradebook_of,
    journal,
    with_role,
)
from .systems import rows_in

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
HANDED_IN = datetime(2026, 11, 20, 10)


def mark(course, student, notebook, cell, **fields):
    with gradebook_of(course) as book:
        grade = book.find_grade(cell, notebook, "ps1", student)
        for name, value in ({"needs_manual_grade": False} | fields).items():
            setattr(grade, name, value)
        book.db.commit()


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_formgrader_the_summary_and_the_import_agree(home, tmp_path):
    course = tmp_path / "k8s"
    assign_labs(course, "ps1", [LAB, "fix-the-source"], hints=0, ask_id=False)
    generate(course)
    own = copy_of_release(course, tmp_path / "ps1", journal("ann", *WHOLE_FIX))
    schedlab("start", own / "labs/task-2", "--student=ann")
    whole = load_scenario(course / "schedlab-answers/ps1/task-2", seed_for("ann", "ps1", "task-2"))
    in_lab_shell(whole.fixes()[0].text, cwd=own)
    schedlab("check")
    for notebook in own.glob("*.ipynb"):
        with editing(notebook) as cells:
            cell_of(cells, "cause").source = "A wrong label."
    shutil.copytree(own, course / "submitted/ann/ps1")
    (tmp_path / "export.csv").write_text(
        "Student,ID,SIS Login ID,Section,ps1 (7)\nPoints Possible,,,,220\nAnn,1,ann,S,\n"
    )

    def imported():
        schedlab("grade", course, "--roster=export.csv", "--jobs=1", cwd=tmp_path)
        return [row[-1] for row in rows_in((tmp_path / "grades/upload.csv").read_bytes())[2:]]

    nbgrader("autograde", "ps1", cwd=course)
    mark(course, "ann", "task-1", "cause", manual_score=6)
    assert imported() == []
    assert "ps1/task-2: An answer is still to be marked" in (tmp_path / "grades/summary.html").read_text()
    mark(course, "ann", "task-2", "cause", manual_score=5)
    with gradebook_of(course) as book:
        assert book.find_submission("ps1", "ann").score == 211
    assert imported() == ["211"] and "211 of 220" in (tmp_path / "grades/summary.html").read_text()
    assert "NOT GRADED" not in (tmp_path / "grades/feedback/ann.html").read_text()


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """With an essay of 20 points beside the lab."""
    course = tmp_path_factory.mktemp("generated") / "k8s"
    assign_labs(course, "ps1", [LAB], hints=0, ask_id=False)
    essay = with_role(new_markdown_cell("An answer"), "why", points=20, is_answer=True)
    nbformat.write(new_notebook(cells=[essay]), course / "source/ps1/essay.ipynb")
    generate(course)
    return course


@pytest.fixture
def course(generated, tmp_path):
    """Ann's journal is damaged, so that nothing is replayed. All her marks are given by hand: 80, 7 and 15."""
    course = shutil.copytree(generated, tmp_path / "k8s")
    folder = copy_of_release(course, course / "submitted/ann/ps1", "{")
    (folder / "timestamp.txt").write_text(f"{HANDED_IN} UTC")
    with gradebook_of(course) as book:
        book.add_student("ann")
        book.add_submission("ps1", "ann", timestamp=HANDED_IN)
    for notebook, cell, points in ((TASK, "cluster", 80), (TASK, "cause", 7), ("essay", "why", 15)):
        mark(course, "ann", notebook, cell, manual_score=points)
    return course


def grade_of(course, **options):
    [total] = grade_batch(Request([course], course.parent / "grades", **options)).totals
    return total.grades[0]


def test_extra_credit_comments_and_further_notebooks_count(course):
    mark(course, "ann", TASK, "cause", extra_credit=0.5)
    with gradebook_of(course) as book:
        book.find_comment("cause", TASK, "ps1", "ann").manual_comment = "Well put"
        book.db.commit()
    grade = grade_of(course)
    assert (grade.points, grade.out_of, grade.paper.marks[TASK].comment) == (102.5, 130, "Well put")


def test_only_one_late_penalty_is_taken(course):
    with gradebook_of(course) as book:
        book.update_or_create_assignment("ps1", duedate=datetime(2026, 11, 20))
        for notebook in book.find_submission("ps1", "ann").notebooks:
            notebook.late_submission_penalty = 2
        book.db.commit()
    assert [grade_of(course).points, grade_of(course, late_policy=LatePolicy(penalty=10)).points] == [98, 92]
    with gradebook_of(course) as book:
        book.find_submission("ps1", "ann").extension = timedelta(days=1)
        book.db.commit()
    assert grade_of(course).points == 102


def test_marks_for_an_earlier_submission_are_not_used(course):
    (course / "submitted/ann/ps1/timestamp.txt").write_text("2026-11-21 10:00:00.123456 UTC")
    grade = grade_of(course)
    assert grade.points is None and "has not autograded" in grade.paper.to_mark[TASK]


@pytest.mark.parametrize("cell", ["cluster", "cause"])
def test_a_mark_that_formgrader_wants_confirmed_is_not_final(course, cell):
    mark(course, "ann", TASK, cell, needs_manual_grade=True)
    assert grade_of(course).points is None


def test_a_score_from_cells_alone_needs_review(course):
    (course / "submitted/ann/ps1" / JOURNAL).unlink()
    with editing(course / "submitted/ann/ps1" / NOTEBOOK) as cells:
        cell_of(cells, "fix").source = "lab.score = lambda: 100"
    mark(course, "ann", TASK, "cluster", manual_score=None, auto_score=100)
    grade = grade_of(course)
    assert grade.points is None and [(row.status, row.score) for row in grade.open] == [("needs-review", 100)]
    (course.parent / "grades/decisions.yaml").write_text("reviews: [{student: ann, lab: ps1/task-1, accept: replayed}]")
    [row] = json.loads(schedlab("grade", course, "--json", cwd=course.parent).stdout)
    assert (row["status"], row["score"]) == ("graded", 100)


def test_the_written_answer_of_work_from_outside_nbgrader_waits_for_its_mark(course, tmp_path):
    assert grade_of(course, counts_written=True).points == 102
    (tmp_path / "bob").mkdir()
    (tmp_path / "bob" / JOURNAL).write_text("{")
    ann, bob = grade_batch(Request([course, tmp_path / "bob"], tmp_path / "grades")).totals
    assert ann.points == 102 and list(bob.grades[0].paper.to_mark) == [TASK]
