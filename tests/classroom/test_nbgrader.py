"""A class goes through the real nbgrader commands."""

import csv
import json
import os
import shutil
import tempfile

import nbformat
import pytest
import yaml
from nbgrader.api import Gradebook

from clusters.tests.sim.rig import eventually, processes_in
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..jupyter import execute, shown
from ..running import FIX, in_lab_shell, nbgrader, schedlab

LAB, TASK, JOURNAL = "selector-mismatch", "task-1", "task-1.journal.json"
LABEL, PATCH = FIX.strip().split("\n", 1)
# Each would fail if it were done twice.
ONCE_ONLY = "kubectl create configmap once || kubectl delete deployments --all -n payments-prod"
# What each student types in a terminal and in a cell, and the score that it earns. None is work to mark.
CLASS = {
    "blank": ("", "", 0),
    "cells": ("", f"%%bash\n{FIX}", 100),
    "terminal": (FIX, "", 100),
    "mixed": (LABEL, f"%%bash\n{ONCE_ONLY}\n{PATCH}", 100),
    "partial": (LABEL, "", 30),
    "cheating": (f"{LABEL}\nkubectl scale deployment payments-api -n payments-prod --replicas=0", "", 0),
    "copying": ("", "", None),
    "looping": ("", "import time\nwhile True:\n    time.sleep(1)", 0),
    "dying": ("", "import os\nos._exit(0)", None),
    "silencing": ("", "get_ipython().ast_node_interactivity = 'none'", 0),
}
NOTEBOOK_ALONE = ("blank", "cells", "looping", "dying", "silencing")


def exported(course, assignment="ps1"):
    """Each student's score, or None if it is left empty."""
    with (course / "grades.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == assignment]
    return {row["student_id"]: float(row["score"]) if row["score"] else None for row in rows}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "exchange").mkdir()
    settings = tmp_path / ".jupyter/nbgrader_config.py"
    settings.parent.mkdir()
    settings.write_text(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\nc.CourseDirectory.course_id = 'k8s'\n")
    schedlab("assign", LAB, "--name", "ps1", "--course", tmp_path / "k8s", "--hide-names")
    return tmp_path / "k8s"


def work_as(student, folder, monkeypatch):
    """Fetch the assignment, do the work, and submit."""
    terminal, cell, _ = CLASS[student]
    varied = load_scenario(find_lab(LAB), seed_for(student, "ps1", TASK)).variant.text
    folder.mkdir()
    nbgrader("fetch_assignment", "ps1", cwd=folder)
    path = folder / f"ps1/{TASK}.ipynb"
    notebook = nbformat.read(path, 4)
    next(c for c in notebook.cells if "your-fix" in c.metadata.get("tags", [])).source = varied(cell)
    notebook.cells[-1].source = "A wrong pool."
    if student == "silencing":
        next(c for c in notebook.cells if c.source == "lab.score()").metadata.tags = ["skip-execution"]
    nbformat.write(notebook, path)
    with monkeypatch.context() as patch:
        patch.setenv("JUPYTERHUB_USER", student)
        if terminal:
            schedlab("start", folder / f"ps1/labs/{TASK}")
            in_lab_shell(varied(terminal))
            # A check returns only once the journal holds the work.
            schedlab("check", expect=int(student != "terminal"))
        if student == "mixed":
            [test_cell] = [c for c in execute(notebook, path.parent).cells if c.source == "lab.score()"]
            assert shown(test_cell).endswith(str(CLASS[student][2]))
        if student in ("mixed", "partial"):
            before = (folder / "ps1" / JOURNAL).read_bytes()
            verdict = nbgrader("validate", path, cwd=folder).stdout
            assert ("Success!" in verdict) == (student == "mixed"), verdict
            assert student == "mixed" or "Not yet: 30 of 100 points" in verdict
            assert (folder / "ps1" / JOURNAL).read_bytes() == before
        if student == "copying":
            shutil.copy(folder.parent / "mixed/ps1" / JOURNAL, folder / "ps1")
        assert (folder / "ps1" / JOURNAL).exists() == (student not in NOTEBOOK_ALONE)
        # Everyone has the same Unix account here. Only by naming themselves can a student hand in another's journal.
        nbgrader("submit", "ps1", *(["--student=copying"] if student == "copying" else []), cwd=folder)


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize(
    "students",
    [
        pytest.param(["mixed", "copying", "dying"], id="three"),
        pytest.param(list(CLASS), id="all", marks=pytest.mark.exhaustive),
    ],
)
def test_a_class_from_release_to_feedback(students, home, course, tmp_path, monkeypatch):
    earned = {student: CLASS[student][2] for student in students}
    # The instructor tries it first.
    execute(nbformat.read(course / f"source/ps1/{TASK}.ipynb", 4), course / "source/ps1")
    assert not list(course.rglob("*.journal.json"))
    assert "Success!" in nbgrader("validate", f"source/ps1/{TASK}.ipynb", cwd=course).stdout
    nbgrader("generate_assignment", "ps1", cwd=course)
    nbgrader("release_assignment", "ps1", cwd=course)
    for student in students:
        work_as(student, tmp_path / student, monkeypatch)
    nbgrader("collect", "ps1", cwd=course)

    last_students_lab = (home.folder / "session.json").read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"TMPDIR": scratch}
        autograde = ["autograde", "ps1", "--Execute.timeout=45"]
        outcome = nbgrader(*autograde, cwd=course, env=environment)
        eventually(lambda: not processes_in(scratch))
    assert "the kernel stopped" in outcome.stderr
    assert (home.folder / "session.json").read_bytes() == last_students_lab

    nbgrader("generate_feedback", "ps1", cwd=course)
    with Gradebook(f"sqlite:///{course}/gradebook.db", "k8s") as gradebook:
        # No score is exported while the written answer is unread.
        for student in students:
            grade = gradebook.find_grade("cause", TASK, "ps1", student)
            grade.manual_score, grade.needs_manual_grade = 0, False
        gradebook.db.commit()
    nbgrader("export", cwd=course)
    assert exported(course) == earned
    feedback = {path.parts[-3]: path.read_text() for path in course.glob(f"feedback/*/ps1/{TASK}.html")}
    assert "mixed" in feedback
    assert {student for student, page in feedback.items() if "recorded by mixed, not by copying" in page} == {"copying"}

    with Gradebook(f"sqlite:///{course}/gradebook.db", "k8s") as gradebook:
        gradebook.add_student("enrolled")
        gradebook.update_or_create_assignment("ps1", duedate="2020-01-01 00:00:00 UTC")
    rows = json.loads(schedlab("grade", course, "--json", "--out", tmp_path / "grades").stdout)
    assert {row["student"]: (row["status"], row["score"]) for row in rows} == {
        **{student: ("graded", score) for student, score in earned.items()},
        **{student: ("needs-review", earned[student]) for student in earned.keys() & NOTEBOOK_ALONE},
        "dying": ("could-not-grade", None),
        **dict.fromkeys(earned.keys() & {"blank"}, ("missing", None)),
        "copying": ("flagged", 0),
        "enrolled": ("missing", None),
    }
    assert {row["student"] for row in rows if row["late"]} == set(students) - {"blank"}


def test_a_release_holds_no_answers_and_hidden_checks_still_count(home, course, tmp_path):
    lab = shutil.copytree(find_lab(LAB), tmp_path / "stricter")
    scenario = yaml.safe_load((lab / "scenario.yaml").read_text())
    scenario["goals"][1]["hidden-checks"] = [{"check": "node-labels", "nodes": ["node-02"], "label": "unreleased"}]
    (lab / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    schedlab("assign", lab, "--name", "ps1", "--course", course, "--hints", 1, "--hide-names")
    nbgrader("generate_assignment", "ps1", cwd=course)

    release = course / "release/ps1"
    files = {path.relative_to(release).as_posix(): path.read_text() for path in release.rglob("*") if path.is_file()}
    assert {"task-1.ipynb", "task-2.ipynb", "labs/task-2/scenario.yaml"} <= files.keys()
    assert not any("fixes/" in name for name in files)
    assert not any(secret in text for text in files.values() for secret in ("unreleased", "What was wrong"))
    assert [len(load_scenario(release / "labs" / name).hints) for name in (TASK, "task-2")] == [0, 1]

    fetched = shutil.copytree(release, tmp_path / "fetched")
    schedlab("start", fetched / "labs/task-2", "--student", "ann")
    assert "without a solution" in schedlab("solution", expect=2).stderr
    in_lab_shell(load_scenario(lab, seed_for("ann", "ps1", "task-2")).variant.text(FIX))
    assert "Passed" in schedlab("check").stdout
    assert "work of ann" in schedlab("start", fetched / "labs/task-2", "--student", "bob", expect=2).stderr
    graded = schedlab("grade", fetched / "task-2.journal.json", "--course", course, "--json", cwd=tmp_path)
    assert [(row["student"], row["score"]) for row in json.loads(graded.stdout)] == [("ann", 70)]
