"""What students get from `assign` and `nbgrader generate_assignment`, and what they and other accounts do not."""

import base64
import json
import os
import re
import shutil
import stat
import zlib

import pytest
import yaml

from schedlab.authoring.notebooks import objection_to_notebooks
from schedlab.classroom.folders import make_private
from schedlab.classroom.names import hidden_names
from schedlab.classroom.releasing.course import assign_labs
from schedlab.scenario.catalog import entry_of, find_lab, lab_folders
from schedlab.scenario.loading import load_scenario
from schedlab.session.progress import read_progress
from schedlab.session.spec import spec_for
from schedlab_clusters.errors import SchedlabError

from ..running import nbgrader, run, schedlab

LAB = "selector-mismatch"


def assign(course, *labs, **options):
    return assign_labs(course, "ps1", list(map(str, labs)), **{"hints": 0, "ask_id": False} | options)


def test_every_released_lab_stages_and_checks_the_same_and_none_of_it_can_be_read(tmp_path):
    assign(tmp_path, *lab_folders())
    nbgrader("generate_assignment", "ps1", cwd=tmp_path)
    release = tmp_path / "release/ps1"
    for number, folder in enumerate(lab_folders(), 1):
        released = release / f"labs/task-{number}"
        lab, copy = load_scenario(folder, 7), load_scenario(released, 7)
        assert (copy.revision, copy.stage, copy.files, copy.story) == (lab.revision, lab.stage, lab.files, lab.story)
        # A `python` check also holds the place that its code was loaded from.
        assert [list(map(dict, goal.checks)) for goal in copy.goals] == [
            list(map(dict, goal.checks)) for goal in lab.goals
        ]
        assert not copy.hints and not copy.debrief and not copy.questions
        assert entry_of(released).title == copy.title == f"Task {number}"

        # Whatever is right in this lab, it is not among the few values that can be read.
        assert sorted(path.name for path in released.iterdir()) == ["lab.encoded", "scenario.yaml"]
        assert re.fullmatch(r"[A-Za-z0-9+/=\n]+", (released / "lab.encoded").read_text())
        head = yaml.safe_load((released / "scenario.yaml").read_text())
        assert head.pop("simulator-only", None) != lab.simulator_only
        plain = {"format": 2, "title": copy.title, "topics": ["assignment"], "assignment": "ps1"}
        assert {key: head[key] for key in head.keys() - {"minutes", "style", "level", "cka"}} == plain

        titles = [each.title for each in (*copy.goals, *copy.guards, *copy.actions.values())]
        seen = "\n".join([(release / f"task-{number}.ipynb").read_text(), copy.story, *titles, *copy.files.values()])
        assert lab.name not in seen and lab.title not in seen
        whole = load_scenario(tmp_path / f"schedlab-answers/ps1/task-{number}")
        assert not any(f"{lab.name}-files" in answer.text for answer in whole.fixes() + whole.non_fixes())


def test_a_lab_keeps_the_name_that_it_has_in_an_assignment(tmp_path):
    answers, namesake = tmp_path / "schedlab-answers/ps1", shutil.copytree(find_lab("roll-back"), tmp_path / "task-1")
    assign(tmp_path, LAB, hide_names=False)
    assert "keeps the name" in assign(tmp_path, LAB, "asg-limit")
    assert "Students know asg-limit as task-1." in assign(tmp_path, "asg-limit", hide_names=False)
    assign(tmp_path, answers / "task-1")
    assign(tmp_path, namesake, hide_names=False)
    assert hidden_names(answers) == {"asg-limit": "task-1", "task-1": "task-2"}
    titles = {lab.name: load_scenario(lab).title for lab in (tmp_path / "source/ps1/labs").iterdir()}
    assert titles == {LAB: load_scenario(find_lab(LAB)).title, "task-1": "Task 1", "task-2": "Task 2"}
    assert load_scenario(answers / "task-1").revision == load_scenario(find_lab("asg-limit")).revision


def test_a_story_names_the_folder_that_the_student_has(tmp_path):
    path = shutil.copytree(find_lab("fix-the-source"), tmp_path / "mine") / "scenario.yaml"
    path.write_text(path.read_text().replace("story: |\n", "story: |\n  See mine-files/preflight.py.\n"))
    assign(tmp_path / "k8s", path.parent)
    assert load_scenario(tmp_path / "k8s/source/ps1/labs/task-1").story.startswith("See task-1-files/preflight.py.")


def test_an_authors_own_check_is_encoded_and_still_runs(tmp_path):
    lab = shutil.copytree(find_lab(LAB), tmp_path / "mine")
    (lab / "checks.py").write_text("def right(*_):\n    return 8443\n")
    data = yaml.safe_load((lab / "scenario.yaml").read_text())
    data["goals"][0]["checks"].append({"check": "python", "call": "checks.py:right"})
    (lab / "scenario.yaml").write_text(yaml.safe_dump(data))
    assign(tmp_path / "k8s", lab)
    released = tmp_path / "k8s/source/ps1/labs/task-1"
    assert not list(released.rglob("*.py"))
    assert load_scenario(released).goals[0].checks[-1]._function() == 8443


def test_a_copy_in_which_only_single_checks_are_encoded_opens(tmp_path):
    lab = shutil.copytree(find_lab(LAB), tmp_path / LAB)
    data = yaml.safe_load((lab / "scenario.yaml").read_text()) | {"assignment": "ps1"}
    checks = data["goals"][0]["checks"]
    checks[0] = {"encoded": base64.b64encode(json.dumps(checks[0]).encode()).decode()}
    (lab / "scenario.yaml").write_text(yaml.safe_dump(data))
    assert load_scenario(lab).revision == load_scenario(find_lab(LAB)).revision


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[:770]),
        lambda path: path.write_text("not encoded"),
        lambda path: path.write_bytes(base64.b64encode(zlib.compress(b'{"scenario.yaml": 1}'))),
        lambda path: path.write_bytes(base64.b64encode(zlib.compress(b" " * 2**26 + b"{}"))),
    ],
    ids=["missing", "cut short", "other text", "no lab", "too large"],
)
def test_a_damaged_copy_is_to_be_fetched_again(tmp_path, damage):
    assign(tmp_path, LAB)
    damage(tmp_path / "source/ps1/labs/task-1/lab.encoded")
    with pytest.raises(SchedlabError, match=r"lab\.encoded: .* Fetch the assignment again"):
        load_scenario(tmp_path / "source/ps1/labs/task-1")


@pytest.mark.slow
def test_a_student_sees_no_name_and_each_task_1_counts_its_own_hints(home, tmp_path):
    lab = "scheduler-down"
    for name in ("ps1", "ps2"):
        assign_labs(tmp_path / "k8s", name, [lab], hints=1, ask_id=False)
        shutil.copytree(tmp_path / "k8s/source" / name, tmp_path / name, ignore=shutil.ignore_patterns("*.ipynb"))
    said = schedlab("start", tmp_path / "ps1/labs/task-1", "--student", "ann").stdout + schedlab("hint").stdout
    said += schedlab("check", "--json", expect=1).stdout + schedlab("reset").stdout + home.running_lab.read_text()
    said += "".join(f"{path} {path.read_text()}" for path in (tmp_path / "ps1").rglob("*") if path.is_file())
    assert "Task 1" in said and lab not in said and load_scenario(find_lab(lab)).title not in said
    schedlab("start", tmp_path / "ps2/labs/task-1", "--student", "ann")
    schedlab("check", expect=1)
    journals = [json.loads((tmp_path / name / "task-1.journal.json").read_text()) for name in ("ps1", "ps2")]
    assert [journal["help"]["hints"] for journal in journals] == [1, 0]
    assert {lab: entry.hints for lab, entry in read_progress(home).items()} == {"ps1/task-1": 1, "ps2/task-1": 0}


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to(others, folder):
    """The files in it that an account with these bits of a mode can reach and read."""
    if not folder.stat().st_mode & others:
        return []
    return [folder] if folder.is_file() else [file for path in folder.iterdir() for file in open_to(others, path)]


def test_a_new_course_is_private_and_one_from_an_earlier_release_becomes_so(tmp_path, usual_umask):
    assign(course := tmp_path / "k8s", LAB)
    assert stat.S_IMODE(course.stat().st_mode) == 0o700
    for name in ("gradebook.db", "gradebook.db.2026-01-01", "grades.csv", "feedback/ann/ps1/task-1.html", "notes.txt"):
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).touch()
    run(["chmod", "-R", "go+rX", course])
    make_private(course)
    assert open_to(0o077, course) == [course / "notes.txt"]


def test_a_course_that_nbgrader_shares_with_a_group_stays_open_to_it(tmp_path, usual_umask):
    (course := tmp_path / "k8s").mkdir()
    (course / "nbgrader_config.py").write_text("c.CourseDirectory.groupshared = True\n")
    assign(course, LAB)
    assert course / "schedlab-answers/ps1/task-1/scenario.yaml" in open_to(0o070, course)
    assert open_to(0o007, course) == []


@pytest.mark.slow
def test_in_an_open_folder_nbgrader_writes_nothing_readable_but_the_release(tmp_path, usual_umask, monkeypatch):
    course, exchange = tmp_path / "home", tmp_path / "exchange"
    for folder in (course, exchange):
        folder.mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    schedlab("assign", LAB, "--name", "ps1", cwd=course)
    nbgrader("generate_assignment", "ps1", cwd=course)
    nbgrader("release_assignment", "ps1", f"--Exchange.root={exchange}", cwd=course)
    shutil.copytree(course / "release/ps1", course / "submitted/ann/ps1")
    nbgrader("autograde", "ps1", "--no-execute", cwd=course)
    nbgrader("generate_feedback", "ps1", cwd=course)
    nbgrader("export", cwd=course)
    assert (course / "feedback/ann/ps1/task-1.html").is_file() and "ann" in (course / "grades.csv").read_text()
    assert stat.S_IMODE(course.stat().st_mode) == 0o755
    assert {path.relative_to(course).parts[0] for path in open_to(0o077, course)} == {"release"}
    readable = {path.name for path in open_to(0o004, exchange / "home/outbound")}
    assert readable == {"task-1.ipynb", "scenario.yaml", "lab.encoded"}


def test_the_test_cell_follows_the_labs_points_and_the_instructors_text_stays(tmp_path):
    lab, path = shutil.copytree(find_lab(LAB), tmp_path / "mine"), tmp_path / "k8s/source/ps1/task-1.ipynb"
    assign_labs(tmp_path / "k8s", "ps1", [str(lab)], hints=0, ask_id=False)
    path.write_text(path.read_text().replace("Run the cells in order.", "Good luck."))
    (lab / "scenario.yaml").write_text((lab / "scenario.yaml").read_text().replace("points: 40", "points: 60"))
    assert "now worth 120" in assign_labs(tmp_path / "k8s", "ps1", [str(lab)], hints=0, ask_id=False)
    assert '"points": 120' in path.read_text() and "Good luck." in path.read_text()


@pytest.mark.parametrize("hints", [0, 3])
def test_explain_suggests_a_fix_only_where_the_last_hint_is_given(home, tmp_path, hints):
    schedlab("assign", LAB, "--name", "ps1", "--course", tmp_path, "--hints", hints)
    lab = tmp_path / "source/ps1/labs/task-1"
    schedlab("start", lab, "--student", "ann")
    varied = load_scenario(lab, spec_for(load_scenario(lab), "sim", None, "ann").seed).variant.text
    shown = schedlab("explain", varied("deployment/payments-api"), "-n", varied("payments-prod")).stdout
    assert "platform.test/node-pool" in shown and ("kubectl patch" in shown) == bool(hints)


def test_a_notebook_names_only_questions_and_actions_that_its_lab_has(tmp_path):
    assert not any(objection_to_notebooks(load_scenario(folder)) for folder in lab_folders())
    lab = shutil.copytree(find_lab("claim-never-binds"), tmp_path / "mine")
    (lab / "scenario.yaml").write_text((lab / "scenario.yaml").read_text().replace("  released:", "  retained:"))
    assert "question 'released', which the lab does not have" in objection_to_notebooks(load_scenario(lab))
