"""A sealed pool of drills, from `assign` to a grade."""

import base64
import json
import shutil
import zlib

import pytest
import yaml
from nbgrader.api import Gradebook

from schedlab.classroom.folders import archive_of
from schedlab.classroom.releasing import drill_pool
from schedlab.classroom.releasing.course import assign_labs
from schedlab.classroom.releasing.seating import PoolClass
from schedlab.classroom.students.roster import Student
from schedlab.drills.faults import FAULTS
from schedlab.scenario.loading import load_scenario
from schedlab.scenario.pool import Pool
from schedlab.session.spec import seed_for
from schedlab_clusters.errors import SchedlabError

from ..classroom.test_nbgrader import nbgrader
from ..running import in_lab_shell, schedlab


def assign(course, *words, **options):
    return schedlab("assign", "--name=ps1", f"--course={course}", *words, **options)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def assign_pool(course, size, students=None, level=None):
    request = drill_pool.PoolRequest.of(size, None, level, students and list(map(Student, students)))
    return assign_labs(course, "ps1", [], hints=0, ask_id=False, pool=request)


def drill_of(student, pool):
    return load_scenario(pool, seed_for(student, "ps1", "drill"))


def graded_on(student, revision, whole):
    """The drill that a journal of this revision is replayed on."""
    return archive_of(whole).staged_as(drill_of(student, whole), revision, seed_for(student, "ps1", "drill"))


def seated(students, size, earlier=None, handed_in=()):
    seating = PoolClass("ps1", "drill", students, handed_in).seated(size, earlier)
    return Pool(size=seating.size, digest="0" * 8, seats=seating.seats, unlisted=seating.unlisted)


def numbers(pool, ids):
    return [pool.member_for(seed_for(each, "ps1", "drill")) for each in ids]


def test_a_released_pool_holds_no_seed_fault_or_repair(tmp_path, monkeypatch):
    assign(tmp_path, "--drills=3")
    nbgrader("generate_assignment", "ps1", cwd=tmp_path)
    files = contents(tmp_path / "release")
    assert {name.rpartition("/")[2] for name in files} == {"drill.ipynb", "scenario.yaml", "lab.encoded"}
    decoded = [zlib.decompress(base64.b64decode(text)).decode() for name, text in files.items() if "encoded" in name]
    released = json.dumps([files, decoded])
    recipes, generate = [], drill_pool.generate
    monkeypatch.setattr(drill_pool, "generate", lambda recipe: recipes.append(recipe) or generate(recipe))
    first = (tmp_path / "schedlab-answers/ps1/drill").rename(tmp_path / "first")
    assign_pool(tmp_path, 3)
    assert contents(first) == contents(tmp_path / "schedlab-answers/ps1/drill")
    assert len(recipes) >= 3
    secret = (tmp_path / "schedlab-answers/.drill-secret").read_text().strip()
    words = [
        secret,
        *FAULTS,
        *(str(recipe.seed) for recipe in recipes),
        "kubectl patch",
        "debrief",
        "fixes/",
        "tempting",
        "origin:",
    ]
    assert [word for word in words if word in released] == []
    members = [load_scenario(tmp_path / "release/ps1/labs/drill", seed) for seed in range(3)]
    assert len({member.story for member in members}) == 3 and not any(member.hints for member in members)
    whole = [load_scenario(tmp_path / "schedlab-answers/ps1/drill", seed) for seed in range(3)]
    assert all(member.debrief.count("**Cause ") == 2 for member in whole)


def test_another_course_gets_other_drills(tmp_path):
    for course in "ab":
        assign(tmp_path / course, "--drills=1", "--level=1", "--topic=taints")
    assert contents(tmp_path / "a/source/ps1/labs") != contents(tmp_path / "b/source/ps1/labs")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Name a lab"),
        ("--drills=0", "from 1 to"),
        ("--drills=2 --hints=3", "last hint"),
        ("--drills=2 --topic=dns", "no topic"),
        ("selector-mismatch --level=2", "go with --drills"),
        ("selector-mismatch --roster=class.csv", "go with --drills"),
        ("--drills=2 --id-column=login", "goes with --roster"),
        ("--drills=2 --roster=no-such.csv", "no-such.csv"),
    ],
)
def test_a_mistake_writes_nothing(tmp_path, words, message):
    assert message in assign(tmp_path / "course", *words.split(), expect=2).stderr
    assert not (tmp_path / "course").exists()


def test_a_class_that_no_pool_can_hold_is_refused(tmp_path):
    with pytest.raises(SchedlabError, match="needs 501 drills"):
        assign_pool(tmp_path / "course", 30, [f"s{number}" for number in range(501)])
    assert not (tmp_path / "course").exists()


@pytest.mark.parametrize("size", [1, 30, 35])
def test_each_student_has_their_own_drill_under_every_id_and_keeps_it_as_the_class_changes(size):
    everyone = [Student(f"S{n}", other_ids=(f"login{n}@example.edu",)) for n in range(40)]
    ids, strangers = [student.id for student in everyone], [f"guest{n}" for n in range(50)]
    first = seated(everyone[:30], size)
    assert first.size == max(size, 30) and len(set(numbers(first, ids[:30]))) == 30
    for spelling in ("s{}", "login{}@example.edu", "Login{}", "jupyter-login{}", "jupyter-s{}"):
        assert numbers(first, map(spelling.format, range(30))) == numbers(first, ids[:30])
    assert set(numbers(first, strangers)).isdisjoint(numbers(first, ids[:30])) == (size > 30)

    # Five leave, ten come, and the new list has other main ids.
    later = seated([Student(f"login{n}") for n in range(39, 4, -1)], size, first)
    assert numbers(later, ids[:30] + strangers) == numbers(first, ids[:30] + strangers)
    assert len(set(numbers(later, [f"login{n}" for n in range(40)]))) == later.size == 40
    assert seated([], size, later) == later


def test_students_whose_ids_look_alike_do_not_share():
    students = [Student("ann@a.example"), Student("ann@b.example"), Student("bo@a.example")]
    first = seated(students, 1)
    later = seated([Student("bo"), *students], 1, first)
    ids = [student.id for student in students]
    assert numbers(later, ids) == numbers(first, ids) and len(set(numbers(later, [*ids, "bo"]))) == 4
    assert numbers(later, ["jupyter-bo"]) == numbers(later, ["bo"])


def test_whoever_has_handed_in_keeps_their_drill():
    first, students = seated([], 1), [Student(name) for name in ("ann", "bob", "cy")]
    later = seated(students, 1, first, handed_in=["ann", "jupyter-bob"])
    assert numbers(later, ["ann", "bob", "cy"]) == [0, 0, 1]
    assert seated(students, 1, later) == later


def test_a_roster_and_then_a_late_student_from_nbgraders_list(tmp_path):
    course, names = tmp_path / "course", ["annika", "bruno", "carmen"]
    whole, released = course / "schedlab-answers/ps1/drill", course / "source/ps1/labs/drill"
    (tmp_path / "class.csv").write_text("name,net id\n" + "".join(f"{name.title()} X,{name}\n" for name in names))
    said = assign(course, "--drills=2", "--level=1", "--roster", tmp_path / "class.csv", "--id-column=net id").stdout
    assert "has 3 drills" in said and "each has a drill of their own" in said
    secrets = [*names, *(str(seed_for(name, "ps1", "drill")) for name in names)]
    assert not any(secret in (released / "scenario.yaml").read_text() for secret in secrets)
    before = {name: drill_of(name, released) for name in [*names, "dmitri", "guest"]}
    assert len({before[name].story for name in names}) == 3

    with Gradebook(f"sqlite:///{course}/gradebook.db") as gradebook:
        gradebook.add_student("dmitri")
    assert "gives dmitri another drill" in assign_pool(course, 2)
    assert drill_of("dmitri", released).member == "pool/4"
    for name, drill in before.items():
        assert drill_of(name, whole).stage == drill_of(name, released).stage
        assert (drill_of(name, released).stage == drill.stage) == (name != "dmitri")
        assert graded_on(name, drill.revision, whole).stage == drill.stage


def test_a_pool_in_format_1_keeps_its_drills_whatever_would_be_generated_today(tmp_path):
    whole, names = tmp_path / "schedlab-answers/ps1/drill", ["ann", "bob", "cy"]
    assign_pool(tmp_path, 2, level=1)
    file = yaml.safe_load((whole / "scenario.yaml").read_text())
    del file["origin"]
    (whole / "scenario.yaml").write_text(yaml.safe_dump(file | {"format": 1}))
    (tmp_path / "schedlab-answers/.drill-secret").write_text("another")
    (tmp_path / "release/ps1").mkdir(parents=True)
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        for name in names:
            gradebook.add_student(name)
    before = {name: drill_of(name, whole) for name in names}
    assert all(before[name].member == f"pool/{seed_for(name, 'ps1', 'drill') % 2 + 1}" for name in names)

    assert "does not move anyone" in assign_pool(tmp_path, 2)
    assert all(drill_of(name, whole) == drill for name, drill in before.items())
    assign_pool(tmp_path, 2, names)
    assert len({drill_of(name, whole).story for name in names}) == 3
    assert all(graded_on(name, drill.revision, whole).stage == drill.stage for name, drill in before.items())


@pytest.mark.slow
def test_a_students_drill_is_graded_by_both_routes_also_after_the_pool_has_grown(home, tmp_path, monkeypatch):
    course, own = tmp_path / "course", tmp_path / "student/ps1"
    assign(course, "--drills=2", "--level=1", "--topic=choosing")
    nbgrader("generate_assignment", "ps1", cwd=course)
    shutil.copytree(course / "release/ps1", own)
    # Their number picks another drill from the larger pool.
    student = next(s for s in (f"s{n}" for n in range(99)) if seed_for(s, "ps1", "drill") % 6 == 5)
    whole = load_scenario(course / "schedlab-answers/ps1/drill", seed_for(student, "ps1", "drill"))
    assert whole.title in schedlab("start", own / "labs/drill", "--student", student).stdout
    assert "without a solution" in schedlab("solution", expect=2).stderr
    in_lab_shell(whole.fixes()[0].text)
    assert "It will get 100 of 100" in schedlab("submit", "-o", tmp_path / "work.json").stdout
    shutil.copytree(own, course / "submitted" / student / "ps1")

    assign(course, "--drills=3", "--level=1", "--topic=choosing")
    (row,) = json.loads(schedlab("grade", tmp_path / "work.json", "--course", course, "--json", cwd=tmp_path).stdout)
    assert (row["status"], row["score"]) == ("graded", 100) and "The student's drill is pool/2." in row["notes"]
    nbgrader("autograde", "ps1", cwd=course)
    assert "Passed: 100 of 100" in (course / "autograded" / student / "ps1/drill.ipynb").read_text()
