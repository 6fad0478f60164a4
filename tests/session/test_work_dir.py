"""Where work is kept, and which saved work is taken up again."""

import os

import pytest

from grader.tests.tables import table
from schedlab.classroom.folders import ANSWERS
from schedlab.home import Home
from schedlab.runner.journal import Journal
from schedlab.session.spec import AssignmentSpec
from schedlab.session.state import SessionState
from schedlab.session.work_dir import WorkDir
from schedlab.session_factory import lab_session
from schedlab_clusters.errors import SchedlabError
from tests.session.labs import LAB, assigned, exam_task

JOURNAL = f"{LAB}.journal.json"


def started_beside(session, notebook_folder):
    SessionState(session.spec, notebook_folder=str(notebook_folder)).save(session.home)
    return session.work_dir


def test_self_study_is_kept_in_the_home_by_variant(home):
    work, folder = lab_session(home, LAB, 7, None).work_dir, home.folder / "work" / f"{LAB}-7"
    assert (work.journal, work.files_folder) == (folder / JOURNAL, folder / f"{LAB}-files")


def test_a_notebook_has_the_files_beside_it_and_the_home_keeps_its_journal(home, tmp_path):
    work = started_beside(lab_session(home, LAB, 7, None), tmp_path)
    assert (work.journal, work.files_folder) == (home.folder / "work" / f"{LAB}-7" / JOURNAL, tmp_path / f"{LAB}-files")


@pytest.mark.parametrize("place", ["ada/week1", "release/week1"])
def test_an_assignment_is_kept_in_its_folder_wherever_the_notebook_is(home, tmp_path, place):
    work = started_beside(lab_session(home, assigned(tmp_path / place), None, None, "ada"), tmp_path)
    assert work.folder == tmp_path / place
    assert work.journal.is_relative_to(home.folder)


@pytest.mark.parametrize("step", ["source", "release"])
def test_an_instructors_work_stays_out_of_what_students_get(home, tmp_path, step):
    (tmp_path / ANSWERS).mkdir()
    folder = tmp_path / step / "week1"
    work = started_beside(lab_session(home, assigned(folder), None, None, "teacher"), folder)
    assert work.folder.is_relative_to(home.folder)
    assert work.journal.is_relative_to(home.folder)


def test_an_exams_task_is_kept_with_its_exam_and_does_not_name_its_lab(home):
    work, folder = exam_task(home).work_dir, home.exams / "3" / "task-2"
    assert (work.journal, work.files_folder) == (folder / "work.journal.json", folder / "task-2-files")


def test_nothing_is_saved_while_nbgrader_runs(home, tmp_path, monkeypatch):
    assignment = lab_session(home, assigned(tmp_path), None, None, "ada")
    assert assignment.is_saved
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert not assignment.is_saved


@pytest.fixture
def work(tmp_path):
    spec = AssignmentSpec(LAB, folder="/labs", seed=7, student="ada", assignment="week1")
    return WorkDir(Home(tmp_path), spec, tmp_path / "home" / JOURNAL, tmp_path / "notebook")


def save(work, place, time=1, **fields):
    """Its one step is named after the place."""
    own = {"lab": LAB, "seed": 7, "student": "ada", "assignment": "week1", "steps": [{"do": "act", "name": place}]}
    path = {"home": work.journal, "notebook": work.folder / JOURNAL}[place]
    path.parent.mkdir()
    path.write_text(Journal.model_validate(own | fields).model_dump_json())
    os.utime(path, (time, time))
    return path


WINNERS = {
    "there is none": ({}, None),
    "only the home has one": ({"home": {}}, "home"),
    "one was brought from another computer": ({"notebook": {}}, "notebook"),
    "the home's is newer": ({"home": {"time": 2}, "notebook": {}}, "home"),
    "the notebook's is newer": ({"home": {}, "notebook": {"time": 2}}, "notebook"),
    "the id was typed in capitals": ({"notebook": {"student": "ADA"}}, "notebook"),
    "a newer one is of a variant that is nobody's": (
        {"home": {}, "notebook": {"time": 2, "student": "", "seed": 8}},
        "home",
    ),
    "another student's has no work in it": ({"notebook": {"student": "bob", "steps": []}}, None),
}


@table("journals, expected", WINNERS)
def test_the_journal_that_is_taken_up(work, journals, expected):
    for place, fields in journals.items():
        save(work, place, **fields)
    saved = work.saved_work()
    assert (saved and saved.steps[0].name) == expected


@table(
    "fields",
    {
        "another student's": {"student": "bob"},
        "that of another assignment": {"assignment": "week2"},
        "that of another variant": {"seed": 8},
    },
)
def test_work_that_would_be_overwritten_is_refused(work, fields):
    save(work, "home", time=2)
    path = save(work, "notebook", **fields)
    with pytest.raises(SchedlabError, match=fields.get("student", "ada")) as raised:
        work.saved_work()
    assert str(path) in str(raised.value)


def test_a_damaged_journal_gives_way_to_a_whole_one_and_is_kept(work, capsys):
    save(work, "home", time=2)
    save(work, "notebook").write_text("{")
    assert work.saved_work().steps[0].name == "home"
    work.set_aside_others(work.saved_work())
    [kept] = work.folder.iterdir()
    assert kept.read_text() == "{" and kept.name in capsys.readouterr().err


def test_the_only_journal_is_left_as_it_is_if_it_is_damaged(work):
    (path := save(work, "notebook")).write_text("{")
    with pytest.raises(SchedlabError, match=JOURNAL):
        work.saved_work()
    assert path.read_text() == "{"


def test_other_work_in_the_older_journal_is_set_aside_and_an_earlier_copy_is_not(work):
    older = save(work, "home")
    save(work, "notebook", time=2, steps=[{"do": "act", "name": "home"}, {"do": "act", "name": "more"}])
    work.set_aside_others(work.saved_work())
    assert older.exists() and work.has_work_from_elsewhere()
    older.write_text(older.read_text().replace('"home"', '"elsewhere"'))
    os.utime(older, (1, 1))
    work.set_aside_others(work.saved_work())
    assert ["elsewhere" in path.read_text() for path in older.parent.glob("*.bak")] == [True]


def test_the_only_copy_of_work_on_another_variant_is_set_aside(work):
    save(work, "notebook", student="", seed=8)
    work.set_aside_others(work.saved_work())
    assert [path.suffix for path in work.folder.iterdir()] == [".bak"]


def test_files_of_older_work_do_not_replace_the_newest_journals(work):
    save(work, "notebook", files={"a.yaml": "old"})
    save(work, "home", time=2, files={"a.yaml": "new"})
    work.files_folder.mkdir()
    (work.files_folder / "a.yaml").write_text("old")
    work.set_aside_others(saved := work.saved_work())
    assert saved.files == {"a.yaml": "new"} and not work.files_folder.exists()
    assert [path.read_text() for path in work.folder.glob("*.bak/a.yaml")] == ["old"]


def test_the_learners_files_are_laid_out_kept_restored_and_discarded(home):
    session = lab_session(home, "fix-the-source", None, None)
    work, scenario, name = session.work_dir, session.scenario, "deployment.yaml"
    saved = Journal(lab=scenario.name, seed=0, files={name: "saved", "stray.txt": "x"}, steps=[])

    def laid_out(journal, *, discard=False):
        work.lay_out_files(session.cluster, scenario, journal, discard=discard)
        return work.read_files(scenario)

    assert laid_out(None) == scenario.files
    (work.files_folder / name).write_text("edited", encoding="utf-8-sig")
    assert laid_out(saved)[name] == "edited"
    (work.files_folder / name).unlink()
    assert name not in work.read_files(scenario)
    assert laid_out(saved) == scenario.files | {name: "saved"}
    assert not (work.files_folder / "stray.txt").exists()
    assert laid_out(None, discard=True) == scenario.files
