"""What users stored with each release opens whole."""

import csv
import hashlib
import json
import shutil
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from schedlab import Lab
from schedlab.runner.journal import read_journal

from ..running import in_lab_shell, run, schedlab
from . import surface
from .stored import FIRST, SECOND, assert_holds, each_release


def printed(*arguments, **options):
    return json.loads(schedlab(*arguments, "--json", **options).stdout)


def kubectl_get(what):
    return json.loads(in_lab_shell(f"kubectl get {what} -o json").stdout)


@each_release
def test_the_stored_files_are_as_the_release_wrote_them(release):
    digest = hashlib.sha256()
    folder = release / ""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    for name in names:
        if name not in ("README.md", "ruff.toml", "write.py") and "cache" not in name:
            digest.update(name.encode() + (release / name).read_bytes())
    assert digest.hexdigest() == release.digest, "Users have files like these, and cannot edit theirs. Undo the edit."


def test_own_labs_are_listed_and_keep_their_variants(home, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_LABS", str(FIRST / "labs"))
    rows = {row["name"]: row for row in surface.listed()}
    head = {"title": "Every field", "topics": ["first topic", "second topic"], "minutes": 12, "style": "task"}
    head |= {"level": "advanced", "cka": True, "simulator_only": "It stops the scheduler."}
    assert {key: rows["every-field"][key] for key in head} == head
    assert surface.requirements(FIRST / "labs/wrong-disk") == {
        "goals": {"serving": 60, "by-rule": 40},
        "guards": ["same-service", "true-labels"],
    }
    assert surface.swaps("wrong-disk", 3) == {"shop": "store-7kn8", "web": "frontend"}


@pytest.mark.slow
def test_the_lab_that_new_wrote_verifies():
    schedlab("verify", FIRST / "labs/wrong-disk", "--quick", "--seed=1", "--jobs=1")


@pytest.mark.slow
def test_every_field_and_check_of_a_scenario_means_what_it_meant(home):
    lab = Lab.start(FIRST / "labs/every-field", seed=3)
    assert_holds(lab.check().to_json(), FIRST.read("every-field.check.json"))
    nodes = {node.metadata.name: node for node in lab.core.list_node().items}
    sizes = {key: nodes["node-01"].status.allocatable[key] for key in ("cpu", "memory", "pods")}
    assert sizes == {"cpu": "5500m", "memory": "15Gi", "pods": "30"}
    assert nodes["node-02"].metadata.labels["topology.kubernetes.io/zone"] == "zone-b"
    namespace = surface.swaps(str(FIRST / "labs/every-field"), 3)["shop"]
    assert "A line of the log." in in_lab_shell(f"kubectl logs solo -n {namespace}").stdout
    assert "Hint one." in str(lab.hint())
    assert "The debrief." in str(lab.solution())
    assert "Green is right." in str(lab.ask("colour", "b"))
    # Its `when` does not hold, so the Job runs on.
    lab.act("end-job")
    assert lab.batch.read_namespaced_job("batch", namespace).status.active == 1
    lab.act("deploy")
    assert {check["id"]: check["passed"] for check in lab.check().to_json()["checks"]}["played"]


# Each student's lab, status, score and number of notes. A skipped step would add a note.
GRADES = {
    FIRST: {
        "self-study": ("selector-mismatch", "graded", 100, 0),
        "s1234": ("missing-toleration", "graded", 100, 0),
        "static-pod": ("static-pod", "graded", 100, 0),
        "drain-blocked": ("drain-blocked", "graded", 100, 0),
        "asg-limit": ("asg-limit", "graded", 100, 0),
        # The note is about the Role, which is not replayed.
        "wrong-disk": ("wrong-disk", "graded", 100, 1),
        # The note is about the goal that needs the student's own Python.
        "fix-the-source": ("fix-the-source", "graded", 60, 1),
    },
    SECOND: {
        "static-pod": ("static-pod", "graded", 100, 0),
        "asg-limit": ("asg-limit", "graded", 100, 0),
        # The note is about the write to a status, which is not replayed.
        "wrong-disk": ("wrong-disk", "graded", 100, 1),
    },
}


@pytest.mark.slow
@each_release
def test_journals_grade_to_their_scores(release, tmp_path):
    labs = ("--lab", release / "labs/wrong-disk")
    rows = printed("grade", release / "journals", *labs, "--out", tmp_path, "--jobs=1")
    found = {row["student"]: (row["lab"], row["status"], row["score"], len(row["notes"])) for row in rows}
    assert found == GRADES[release]
    for row in rows:
        stored = release.read(f"journals/{row['student']}.journal.json")
        assert row["seen_score"] == stored.get("seen", {}).get("score")
        assert [row["hints"], row["saw_solution"]] == [stored.get("help", {}).get(key) for key in ("hints", "solution")]


def put_in_home(release, home, name):
    journal = release.read(f"journals/{name}.journal.json")
    desk = home.folder / "work" / f"{journal['lab']}-{journal['seed']}"
    desk.mkdir(parents=True)
    shutil.copy(release / f"journals/{name}.journal.json", desk / f"{journal['lab']}.journal.json")
    return journal, desk


@each_release
def test_a_journal_resumes_and_keeps_its_steps(release, home):
    stored, desk = put_in_home(release, home, "wrong-disk")
    schedlab("start", release / "labs/wrong-disk")
    assert printed("check")["score"] == 100
    objects = {obj["metadata"]["name"]: obj for obj in kubectl_get("configmaps,secrets,nodes -n shop")["items"]}
    assert objects["kept"]["data"] == {"step": "replace"}
    assert "gone" not in objects
    assert list(objects["token"]["data"]) == ["key"]
    assert {each["type"]: each["status"] for each in objects["node-02"]["status"]["conditions"]}["Ready"] != "True"
    pod = kubectl_get("pod by-hand")
    assert (pod["spec"]["nodeName"], pod["metadata"]["labels"]["step"]) == ("node-01", "replace")
    # The check has saved it again, with its result.
    saved = json.loads((desk / "wrong-disk.journal.json").read_text())
    assert saved["seen"]["score"] == 100
    assert_holds(saved["steps"][: len(stored["steps"])], stored["steps"])


def test_a_journal_brings_back_the_learners_files(home):
    stored, desk = put_in_home(FIRST, home, "fix-the-source")
    schedlab("start", "fix-the-source")
    assert {name: (desk / "fix-the-source-files" / name).read_text() for name in stored["files"]} == stored["files"]
    assert printed("check")["score"] == 100


def test_progress_is_listed(own_home):
    FIRST.restore("home", own_home.folder)
    rows = {row["name"]: row for row in surface.listed()}
    for name, stored in FIRST.read("home/progress.json")["labs"].items():
        assert rows[name]["status"] == ("passed" if stored["passed"] else "started")
        assert_holds(rows[name], {key: stored[key] for key in ("attempts", "best_score", "seconds", "hints")}, name)


def test_a_home_resumes_its_lab_variant_hints_and_work(own_home, tmp_path):
    FIRST.restore("home", own_home.folder)
    schedlab("start", "single-node-replicas")
    assert kubectl_get("configmap my-notes")["data"] == {"so": "far"}
    schedlab("submit", "-o", tmp_path / "mine.json")
    assert json.loads((tmp_path / "mine.json").read_text())["seed"] == 7
    # Two hints were shown, so the next is the last, and asking again counts for nothing.
    assert schedlab("hint").stdout == schedlab("hint").stdout
    expected = FIRST.read("home/progress.json")["labs"]
    expected["single-node-replicas"]["hints"] = 3
    for clock in ("seconds", "last_seen"):
        del expected["single-node-replicas"][clock]
    assert_holds(json.loads((own_home.folder / "progress.json").read_text())["labs"], expected)


@each_release
def test_a_finished_exam_shows_its_result(release, own_home):
    release.restore("exam", own_home.folder)
    release.restore("finished-exam", own_home.folder)
    result, stored = printed("exam", "result"), release.read("exam-result.json")
    assert_holds(result, stored)
    # These words come from the stored file, so no rewording changes them.
    assert result["topics"] == stored["topics"]
    assert [task["missed"] for task in result["tasks"]] == [task["missed"] for task in stored["tasks"]]


@pytest.mark.slow
@each_release
def test_an_exam_in_progress_is_continued_and_finished(release, own_home):
    """Task 1 keeps its stored score. Tasks 2 and 3 earn theirs from their journals, and task 4 is never opened."""
    path = release.restore("exam", own_home.folder) / "exams/1/exam.json"
    sitting = json.loads(path.read_text())
    shift = int(time.time()) - sitting["since"]
    path.write_text(json.dumps(sitting | {clock: sitting[clock] + shift for clock in ("began", "ends", "since")}))
    schedlab("exam")
    schedlab("check", expect=2)
    schedlab("exam", "task", 2)
    assert [task["is_flagged"] for task in json.loads(path.read_text())["tasks"]] == [False, True, False, False]
    schedlab("exam", "finish")
    result, expected = printed("exam", "result"), release.read("exam-result.json")
    assert [task["score"] for task in result["tasks"]] == [100, 100, 100, 0]
    for task in expected["tasks"][1:3]:
        del task["seconds"]
    # Which labs are advised is a matter of wording.
    del expected["practise"]
    assert_holds(result, expected)


def test_a_workspace_renews_an_unedited_notebook_and_keeps_an_edited_one(own_home, tmp_path, monkeypatch):
    workspace = FIRST.restore("workspace", tmp_path / "workspace")
    edited = (workspace / "kept/lab.ipynb").read_text() + "\n"
    (workspace / "kept/lab.ipynb").write_text(edited)
    later = (workspace / "renewed/lab.ipynb").read_text() + "\n\n"
    for name in ("kept", "renewed"):
        (FIRST.restore("labs/wrong-disk", tmp_path / "own" / name) / "lab.ipynb").write_text(later)
    monkeypatch.setenv("SCHEDLAB_LABS", str(tmp_path / "own"))
    schedlab("prepare", "--workspace", workspace)
    assert (workspace / "renewed/lab.ipynb").read_text() == later
    assert (workspace / "kept/lab.ipynb").read_text() == edited
    # The release's hub configuration opens this one.
    assert (workspace / "start-here.ipynb").is_file()


def gradebook(folder):
    with (folder / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def junit(element):
    attributes = {key: value for key, value in element.items() if key != "message"}
    return {"tag": element.tag, **attributes, "children": [junit(child) for child in element]}


@pytest.mark.cluster
def test_a_course_is_graded_again_into_its_old_folder_with_the_same_rows(tmp_path):
    """A later schedlab may replay what `.results` already holds. It must come to the same, and remove nothing."""
    course, out = FIRST.restore("course", tmp_path / "course"), FIRST.restore("grades", tmp_path / "grades")
    records = {path: json.loads(path.read_text()) for path in out.glob(".results/*")}
    reports = [path.relative_to(out) for path in out.rglob("*.*") if path.is_file() and path not in records]
    for name in reports:
        (out / name).unlink()
    rows = printed("grade", course, "--assignment=ps1", "--roster", course / "roster.csv", "--out", out, "--jobs=1")
    assert [(row["status"], row["score"]) for row in rows] == [("graded", 100), ("flagged", 0), ("missing", None)]
    assert_holds(rows, FIRST.read("grades.json"))
    assert records
    for path, record in records.items():
        assert_holds(json.loads(path.read_text()), {key: record[key] for key in record if key != "format"})

    stored = gradebook(FIRST / "grades")
    assert_holds(gradebook(out), stored)
    # A spreadsheet's formulas name columns by their place.
    assert list(gradebook(out)[0])[: len(stored[0])] == list(stored[0])
    assert_holds(*(junit(ElementTree.parse(folder / "junit.xml").getroot()) for folder in (out, FIRST / "grades")))
    for student in ("ada", "bob", "cy"):
        name = f"gradescope/{student}/results.json"
        results = json.loads((out / name).read_text())
        if student == "bob":
            # A flagged journal has no score until the instructor has decided.
            assert "score" not in results and "recorded by ada" in results["tests"][0]["output"]
        else:
            assert_holds(results, FIRST.read(f"grades/{name}"), name)
        assert (out / f"feedback/{student}.html").is_file()
    assert (out / "summary.html").is_file()


@pytest.mark.slow
def test_one_journal_from_an_lms_gets_a_result_for_gradescope(tmp_path):
    journal = shutil.copy(FIRST / "course/submitted/ada/ps1/wrong-disk.journal.json", tmp_path)
    schedlab("grade", journal, "--course", FIRST / "course", "--jobs=1", cwd=tmp_path)
    results = json.loads((tmp_path / "grades/results.json").read_text())
    assert_holds(results, FIRST.read("grades/gradescope/ada/results.json"))


def test_a_student_starts_the_released_copy_and_finds_their_work(home, tmp_path):
    fetched = FIRST.restore("course/source/ps1", tmp_path / "ps1")
    shutil.copy(FIRST / "course/submitted/ada/ps1/wrong-disk.journal.json", fetched)
    schedlab("start", "labs/wrong-disk", "--student", "ada", cwd=fetched)
    assert printed("check")["score"] == 100
    assert "Read the events" in schedlab("hint").stdout


@pytest.mark.slow
def test_nbgrader_grades_the_stored_course(own_home, tmp_path):
    course = FIRST.restore("course", tmp_path / "course")
    shutil.rmtree(course / "submitted/bob")
    nbgrader = [sys.executable, "-m", "nbgrader"]
    run([*nbgrader, "generate_assignment", "ps1"], cwd=course)
    shutil.copytree(course / "release/ps1", course / "submitted/ada/ps1", dirs_exist_ok=True)
    run([*nbgrader, "autograde", "ps1"], cwd=course)
    run([*nbgrader, "export"], cwd=course)
    with (course / "grades.csv").open() as file:
        assert {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)} == {"ada": 100}


def test_a_stored_journal_keeps_the_id_by_which_decisions_name_it():
    """journal-ids.json has what 0d96029 gave for each."""
    folder = Path(__file__).parent
    released = json.loads((folder / "journal-ids.json").read_text())
    assert released and {name: read_journal(folder / name).id for name in released} == released
