"""A course of the second release keeps its hidden names, revisions, pool and decisions."""

import csv
import json
import shutil

import pytest

from schedlab.session_factory import lab_session

from ..running import schedlab
from . import surface
from .stored import SECOND

RELEASED = SECOND.read("course.json")


@pytest.fixture
def course(tmp_path):
    return SECOND.restore("course", tmp_path / "course")


def graded(course, assignment, out):
    options = ("--assignment", assignment, "--roster", course / "roster.csv", "--out", out, "--jobs=1", "--json")
    return json.loads(schedlab("grade", course, *options).stdout)


def outcomes(rows):
    return [[row[key] for key in ("student", "lab", "status", "score")] for row in rows]


def columns(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return next(csv.reader(file))


@pytest.mark.slow
def test_it_is_graded_again_into_its_old_folder_and_each_decision_applies(course, tmp_path):
    """Ada's task-1 fits only an earlier revision, Bob's needs the alias and the review, and Cy has the override."""
    out = SECOND.restore("grades", tmp_path / "grades")
    sheets = {name: columns(out / name) for name in ("gradebook.csv", "students.csv")}
    for name in sheets:
        (out / name).unlink()
    rows = graded(course, "ps1", out)
    assert outcomes(rows) == RELEASED["rows"]["ps1"]
    assert not set(RELEASED["fields"]) - surface.shape(rows), "the JSON of grade has lost these"
    assert (out / "decisions.yaml").read_bytes() == (SECOND / "grades/decisions.yaml").read_bytes()
    # A spreadsheet's formulas name columns by their place. Those of students.csv move with the number of labs.
    assert columns(out / "gradebook.csv")[: len(sheets["gradebook.csv"])] == sheets["gradebook.csv"]
    assert set(columns(out / "students.csv")) >= set(sheets["students.csv"])


@pytest.mark.slow
def test_work_on_a_pool_is_graded_on_the_students_own_drill(course, tmp_path):
    assert outcomes(graded(course, "ps2", tmp_path / "grades")) == RELEASED["rows"]["ps2"]


def test_an_id_gets_the_same_drill_of_the_pool(own_home):
    lab = str(SECOND / "course/source/ps2/labs/drill")
    members = {each: lab_session(own_home, lab, None, None, each).scenario.member for each in RELEASED["members"]}
    assert members == RELEASED["members"]


def test_a_lab_keeps_its_hidden_name_when_it_is_assigned_again(course):
    names = course / "schedlab-answers/ps1/.names.json"
    schedlab("assign", "kubelet-will-not-start", "--name=ps1", "--course", course, "--hide-names")
    assert json.loads(names.read_text())["names"] == {"wrong-disk": "task-1", "kubelet-will-not-start": "task-2"}
    assert sorted(path.name for path in (course / "source/ps1/labs").iterdir()) == ["task-1", "task-2"]
    assert "serving" in surface.requirements(course / "schedlab-answers/ps1/task-1")["goals"]


def test_a_released_copy_decodes_to_the_lab_that_the_course_holds(own_home):
    """The revision is a digest of the steps and checks, so it also covers the encoded ones."""
    for lab in ("task-1", "task-2"):
        released = SECOND / f"course/source/ps1/labs/{lab}"
        assert "encoded" in (released / "scenario.yaml").read_text()
        revision = lab_session(own_home, str(released), None, None, "ada").scenario.revision
        assert (SECOND / f"course/schedlab-answers/.revisions/ps1/{lab}/{revision}").is_dir()


def test_a_student_starts_a_copy_with_an_encoded_step_and_finds_their_work(home, tmp_path):
    fetched = SECOND.restore("course/source/ps1", tmp_path / "ps1")
    shutil.copy(SECOND / "course/submitted/ada/ps1/task-2.journal.json", fetched)
    assert "Resumed" in schedlab("start", "labs/task-2", "--student", "ada", cwd=fetched).stdout
    assert json.loads(schedlab("check", "--json").stdout)["score"] == 100
