"""What the real `nbgrader autograde` and Validate run, and what they record."""

import os
import shutil

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from schedlab.classroom.releasing.course import assign_labs
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..jupyter import shown
from ..running import nbgrader
from .handing_in import LAB, LABEL_STEP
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
    grades,
    journal,
    place_of,
    with_role,
)
from .test_nbgrader import exported

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
TO_MARK = (None, True)


@pytest.fixture
def course(own_home, tmp_path, monkeypatch):
    """Its configuration is the instructor's own, and says nothing of schedlab."""
    monkeypatch.setenv("HOME", str(tmp_path))
    (folder := tmp_path / "k8s").mkdir()
    (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'k8s'\n")
    return folder


def assign(course, lab=LAB):
    assign_labs(course, "ps1", [str(lab)], hints=0, ask_id=False, hide_names=True)


def hand_in(course, student, work=None):
    return copy_of_release(course, course / "submitted" / student / "ps1", work)


def leaving_a_trace(folder, name):
    return f"open({str(folder / f'ran-{name}')!r}, 'w').close()"


def traces(folder):
    return {path.name.removeprefix("ran-") for path in folder.glob("ran-*")}


def with_a_python_check(folder):
    lab = shutil.copytree(find_lab(LAB), folder)
    scenario = yaml.safe_load((lab / "scenario.yaml").read_text())
    scenario["goals"][0]["checks"].append({"check": "python", "call": "checks.py:is_fine"})
    (lab / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    (lab / "checks.py").write_text("def is_fine(*given):\n    return None\n")
    return lab


def test_only_a_journal_is_run_and_whatever_has_no_final_score_is_work_to_mark(course, tmp_path):
    assign(course, with_a_python_check(tmp_path / "mine"))
    # With this setting, nbgrader leaves the student's copy of the check in place.
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Autograde.exclude_overwriting = {{'ps1': ['labs/{TASK}/checks.py']}}\n")
    (course / "source/ps2").mkdir()
    other = [
        with_role(new_code_cell("assert False"), "cluster", points=5),
        with_role(new_code_cell("2"), "b", points=2),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    nbformat.write(new_notebook(cells=other, metadata=kernel), course / "source/ps2" / NOTEBOOK)
    nbgrader("generate_assignment", "ps*", cwd=course)

    busy = hand_in(course, "busy", journal("busy", LABEL_STEP))
    for name in ("schedlab.py", "yaml.py", "ipykernel.py", "rfc3987.py", f"labs/{TASK}/checks.py"):
        (busy / name).write_text(leaving_a_trace(tmp_path, name.rpartition("/")[2]))
    with editing(busy / NOTEBOOK) as cells:
        cell_of(cells, "fix").source = leaving_a_trace(tmp_path, "fix")
        cell_of(cells, "start").source += f"\n{leaving_a_trace(tmp_path, 'start')}"
        cell_of(cells, "cluster").metadata.tags = ["skip-execution"]
        cells[:] = [
            new_code_cell(leaving_a_trace(tmp_path, "top")),
            *cells,
            new_code_cell(leaving_a_trace(tmp_path, "end")),
        ]
    hand_in(course, "doubtful", journal("doubtful", LABEL_STEP, seen={"score": 100, "checks": {}}))
    hand_in(course, "damaged", journal("damaged", *WHOLE_FIX)[:-20])
    hand_in(course, "copying", journal("busy", *WHOLE_FIX))
    with editing(hand_in(course, "deleting", journal("deleting", *WHOLE_FIX)) / NOTEBOOK) as cells:
        del cells[place_of(cells, "cluster")]
    copy_of_release(course, course / "submitted/busy/ps2")
    nbgrader("autograde", "ps*", cwd=course, env=os.environ | {"PYTHONPATH": "."})

    waiting = ("doubtful", "damaged", "copying", "deleting")
    assert grades(course) == {"busy": (30, False)} | dict.fromkeys(waiting, TO_MARK)
    assert traces(tmp_path) == set()
    # A notebook that is not schedlab's is graded as nbgrader grades it.
    assert grades(course, assignment="ps2") == {"busy": (0, False)}

    nbgrader("generate_feedback", "ps1", cwd=course)
    said = {
        "busy": "\n30 of 100 points.",
        "doubtful": "NEEDS REVIEW",
        "damaged": "Could not grade",
        "copying": "FLAGGED",
    }
    for student, words in said.items():
        marked = nbformat.read(course / "autograded" / student / "ps1" / NOTEBOOK, 4)
        feedback = (course / "feedback" / student / f"ps1/{TASK}.html").read_text()
        assert words in feedback and "not yet" not in (feedback + nbformat.writes(marked)).lower()
        cause = load_scenario(find_lab(LAB), seed_for(student, "ps1", TASK)).debrief
        assert marked.cells[place_of(marked.cells, "cause") + 1].source.endswith(cause)
        assert "What was wrong" in cause and "What was wrong" not in feedback
    assert "ran-fix" in (course / "autograded/busy/ps1" / NOTEBOOK).read_text()

    hand_in(course, "late", journal("late"))
    with gradebook_of(course) as gradebook:
        gradebook.add_student("late")
        gradebook.add_student("absent")
        grade = gradebook.find_grade("cluster", TASK, "ps1", "doubtful")
        grade.manual_score, grade.needs_manual_grade = 80, False  # as Formgrader saves a mark
        gradebook.db.commit()
    assert "The score of damaged in ps1 is left empty" in nbgrader("export", cwd=course).stderr
    assert exported(course) == dict.fromkeys([*waiting, "late"]) | {"busy": 30, "doubtful": 80, "absent": 0}
    assert exported(course, "ps2") == dict.fromkeys([*waiting, "late", "absent"], 0) | {"busy": 2}

    # A failure in the first cell also takes away the score of an earlier run.
    shutil.rmtree(course / "schedlab-answers/ps1")
    assert "is missing" in nbgrader("autograde", "ps1", "--student=busy", "--force", cwd=course).stderr
    assert grades(course)["busy"] == TO_MARK


def test_further_tests_get_the_replayed_cluster_and_their_own_answers(course, tmp_path, monkeypatch):
    assign(course)
    labelled = "nodes = !kubectl get nodes -o name\nassert any('node' in line for line in nodes) and lab.check()"
    with editing(course / "source/ps1" / NOTEBOOK) as cells:
        cells.insert(place_of(cells, "cluster"), with_role(new_code_cell(labelled), "live", points=3))
        cells += [
            new_markdown_cell("## How many millicores has a core?"),
            new_code_cell("from helper import THOUSAND"),
            with_role(new_code_cell("answer = 1000"), "units", is_answer=True),
            with_role(new_code_cell("assert answer == THOUSAND"), "units-test", points=5),
        ]
    (course / "source/ps1/helper.py").write_text("THOUSAND = 1000\n")
    generate(course)
    folder = hand_in(course, "ann", journal("ann", *WHOLE_FIX))
    with editing(folder / NOTEBOOK) as cells:
        cell_of(cells, "units").source = "answer = 1000\ntype(lab).score = lambda lab: 1"
        cell_of(cells, "fix").source = leaving_a_trace(tmp_path, "fix")
        cells.insert(place_of(cells, "fix"), new_code_cell(leaving_a_trace(tmp_path, "added")))
        # Even from above the test cell, an answer is run only after it.
        cells.insert(place_of(cells, "panel"), cells.pop(place_of(cells, "units")))
    nbgrader("autograde", "ps1", cwd=course)
    assert [grades(course, name)["ann"] for name in ("cluster", "live", "units-test")] == [
        (100, False),
        (3, False),
        (5, False),
    ]
    assert "Passed: 100 of 100" in shown(
        cell_of(nbformat.read(course / "autograded/ann/ps1" / NOTEBOOK, 4).cells, "cluster")
    )

    # No limit of nbgrader's applies to the lab's own cells, and grading takes longer than this.
    monkeypatch.setenv("JUPYTERHUB_USER", "ann")
    with editing(folder / NOTEBOOK) as cells:
        cell_of(cells, "cause").source = "A wrong pool."
    assert "Success!" in nbgrader("validate", NOTEBOOK, "--Execute.timeout=4", cwd=folder).stdout
    assert traces(tmp_path) == set()


def test_validate_says_in_a_sentence_why_there_is_no_score(course, tmp_path, monkeypatch):
    assign(course)
    generate(course)
    monkeypatch.setenv("JUPYTERHUB_USER", "ann")
    own = copy_of_release(course, tmp_path / "own/ps1", journal("ann", *WHOLE_FIX))

    def validate(*options):
        said = " ".join(nbgrader("validate", NOTEBOOK, *options, cwd=own).stdout.split())
        assert "This is not a score" in said and "Traceback" not in said and "Error" not in said, said
        assert "What was wrong" not in said
        return said

    assert "took longer than 1 s" in validate("--LabClient.lab_timeout=1")
    (own / JOURNAL).write_text("{")
    assert f"Could not grade: {JOURNAL} cannot be read" in validate()


def test_without_the_plug_in_autograde_fails_and_runs_nothing(course, tmp_path):
    assign(course)
    generate(course)
    with editing(hand_in(course, "ann", journal("ann", *WHOLE_FIX)) / NOTEBOOK) as cells:
        cells.insert(0, new_code_cell(leaving_a_trace(tmp_path, "top")))
    environment = os.environ | {"JUPYTER_NO_CONFIG": "1"}
    failed = nbgrader("autograde", "ps1", cwd=course, env=environment, expect=1, traceback=True)
    assert "its plug-in for nbgrader is not in force" in failed.stderr
    assert grades(course) == {"ann": TO_MARK} and traces(tmp_path) == set()
