"""A course of three weeks, graded in one folder with the default settings. Every cell is worked out here on paper.

The lab has 100 points, and its written answer 10. Labelling the node alone earns 30.
"""

import json
import os
import random
import shutil
import time
from dataclasses import replace
from datetime import timedelta

import pytest
from nbgrader.api import Gradebook

from schedlab import SchedlabError
from schedlab.classroom.grading.batch import grade_batch
from schedlab.classroom.grading.decisions import read_decisions
from schedlab.classroom.grading.exports import export
from schedlab.classroom.grading.lateness import LatePolicy
from schedlab.classroom.grading.request import Request
from schedlab.classroom.students.roster import read_roster
from schedlab_clusters.controlplane import programs

from ..running import nbgrader, schedlab
from .handing_in import LAB, LABEL_STEP, SELECTOR_STEP, journal, table, zipped
from .systems import COLUMNS, DUE, NAMES, Blackboard, Brightspace, Canvas, Moodle, Upload, download

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(900),
    pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning"),
]
TASK, FILE = "task-1", "task-1.journal.json"
WHOLE, PART = (LABEL_STEP, SELECTOR_STEP), (LABEL_STEP,)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def work(student, assignment, steps=WHOLE, **more):
    return journal(*steps, student=student, assignment=assignment, lab=TASK, **more)


def upload(student, assignment, steps=WHOLE, after=-5 * HOUR, **more):
    return Upload(student, DUE[assignment] + after, FILE, work(student, assignment, steps, **more))


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """The course, and the replays that the tests share, so that each journal is replayed once."""
    folder = tmp_path_factory.mktemp("term")
    for assignment in DUE:
        schedlab("assign", LAB, "--name", assignment, "--course", folder / "k8s")
    nbgrader("generate_assignment", "ps3", cwd=folder / "k8s")
    (folder / "results").mkdir()
    return folder


@pytest.fixture(autouse=True)
def in_utc(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


class Instructor:
    def __init__(self, system, term, folder):
        self.system, self.folder, self.out = system, folder, folder / "grades"
        self.course = shutil.copytree(term / "k8s", folder / "k8s")
        self.out.mkdir()
        (self.out / ".results").symlink_to(term / "results")
        self.decisions = {}

    def decide(self, heading, line):
        self.decisions.setdefault(heading, []).append(line)
        parts = (f"{key}:\n" + "".join(f"  - {each}\n" for each in own) for key, own in self.decisions.items())
        (self.out / "decisions.yaml").write_text("".join(parts))

    def grade(self, assignment, uploads, meanwhile=lambda: None, **options):
        """With no uploads, the work is in nbgrader."""
        (self.folder / "export.csv").write_bytes(self.system.export(assignment, uploads))
        (self.folder / "download.zip").write_bytes(zipped(download(self.system, assignment, uploads)))
        what = ["download.zip", "--course=k8s", f"--due={DUE[assignment]:%Y-%m-%d %H:%M}"] if uploads else ["k8s"]
        done = schedlab("grade", *what, "--roster=export.csv", "--late-penalty=10", cwd=self.folder, **options)
        meanwhile()
        self.system.take(assignment, (self.out / "upload.csv").read_bytes())
        return done.stdout.replace("@uni.example", "")

    def sees(self, column):
        """Out of 110, whatever the column has."""
        cells = {student: cell for student, cell in self.system.cells[column].items() if cell}
        scale = 110 / self.system.points
        return {s: cell if cell[0].isalpha() else round(float(cell) * scale, 2) for s, cell in cells.items()}

    def gives(self, column, student, points):
        self.system.mark(column, student, f"{points * self.system.points / 110:g}")


def broken_programs(folder):
    """With an etcd that ends at once."""
    folder.mkdir()
    for name in programs.PROGRAMS:
        (folder / name).symlink_to("/bin/false" if name == "etcd" else programs.find() / name)
    return os.environ | {"SCHEDLAB_KUBERNETES": str(folder)}


def first_week(instructor):
    system = instructor.system
    uploads = [upload("ann", "ps1"), upload("bob", "ps1", after=25 * HOUR), upload("cy", "ps1", PART)]
    uploads.append(upload("dee", "ps1"))
    system.mark("Essay", "bob", "B+")
    system.mark("ps1", "dee", "EX")
    said = instructor.grade("ps1", uploads, meanwhile=lambda: instructor.gives("Essay", "ann", 70))
    late = {"bob": 80} if system.gives_times else {}
    assert instructor.sees("ps1") == {"ann": 100, **late, "cy": 30, "dee": "EX"}
    assert "dee has EX" in said and ("no total yet for 1 student: bob" in said) == (not late)

    instructor.decide("marks", "{student: ann, lab: task-1, score: 8}")
    instructor.decide("overrides", "{student: cy, lab: task-1, score: 75, reason: Shown to me in class}")
    if not system.gives_times:
        instructor.decide("late", "{student: bob, assignment: ps1, days: 2}")
    instructor.grade("ps1", uploads)
    return uploads


def second_week(instructor, last_week):
    system = instructor.system
    stray = last_week[3]._replace(time=DUE["ps2"] - HOUR)
    uploads = [upload("ann", "ps2"), upload("bob", "ps2", after=25 * HOUR), upload("cy", "ps2"), stray]
    if system.keeps_extensions:
        system.extensions["ps2", "bob"] = DUE["ps2"] + 2 * DAY
    else:
        instructor.decide("extensions", f"{{student: bob, assignment: ps2, until: {DUE['ps2'] + 2 * DAY:%Y-%m-%d}}}")
    assert "in no total: the journals of dee (ps1/task-1)" in instructor.grade("ps2", uploads)
    assert instructor.sees("ps2") == {"ann": 100, "bob": 100, "cy": 100}

    # No other test has replayed this very journal.
    uploads.append(upload("eve", "ps2", after=-HOUR, schedlab=type(system).__name__))
    instructor.gives("ps2", "ann", 95)
    said = instructor.grade("ps2", uploads, env=broken_programs(instructor.folder / "broken"))
    assert "no total yet for 2 students: dee, eve" in said
    assert instructor.sees("ps2") == {"ann": 95, "bob": 100, "cy": 100}
    assert "score" not in json.loads(next(instructor.out.glob("gradescope/eve*/results.json")).read_text())
    instructor.grade("ps2", uploads)


def third_week(instructor):
    course, due = instructor.course, DUE["ps3"].replace(tzinfo=None)
    # Each student's steps, time, written mark, and the score that the instructor corrected by hand.
    collected = {
        "ann": (WHOLE, due, 9, None),
        "bob": (WHOLE, due + 3 * DAY - HOUR, 10, None),
        "cy": (PART, due, 4, 50),
        "dee": (WHOLE, due, None, None),
    }

    def mark(book, student, cell, points):
        grade = book.find_grade(cell, TASK, "ps3", student)
        grade.manual_score, grade.needs_manual_grade = points, False
        book.db.commit()

    with Gradebook(f"sqlite:///{course}/gradebook.db", "k8s") as book:
        book.update_or_create_assignment("ps3", duedate=due)
        for student, (steps, at, written, corrected) in collected.items():
            folder = shutil.copytree(course / "release/ps3", course / "submitted" / student / "ps3")
            (folder / FILE).write_text(work(student, "ps3", steps))
            (folder / "timestamp.txt").write_text(f"{at} UTC")
            book.add_student(student)
            book.add_submission("ps3", student, timestamp=at, extension=2 * DAY if student == "bob" else None)
            for cell, points in (("cause", written), ("cluster", corrected)):
                if points is not None:
                    mark(book, student, cell, points)
        assert "no total yet for 1 student: dee" in instructor.grade("ps3", [])
        assert instructor.sees("ps3") == {"ann": 109, "bob": 100, "cy": 54}
        mark(book, "dee", "cause", 0)
    instructor.grade("ps3", [])


@pytest.mark.parametrize("system", [Canvas, Moodle, Blackboard, Brightspace])
def test_every_cell_is_what_the_instructor_works_out_on_paper(system, term, own_home, tmp_path):
    instructor = Instructor(system(), term, tmp_path)
    second_week(instructor, first_week(instructor))
    third_week(instructor)
    assert {column: instructor.sees(column) for column in COLUMNS} == {
        "Essay": {"ann": 70, "bob": "B+"},
        "ps1": {"ann": 108, "bob": 80, "cy": 75, "dee": "EX"},
        "ps2": {"ann": 95, "bob": 100, "cy": 100, "eve": 100},
        "ps3": {"ann": 109, "bob": 100, "cy": 54, "dee": 100},
    }
    out = instructor.out
    assert [row["total"] for row in table(out / "students.csv").values()] == ["109", "100", "54", "100", ""]
    feedback = next(out.glob("feedback/bob*")).read_text()
    assert "ps3: 100 of 110 points." in feedback and "less 10 since it was 23 hours late" in feedback
    assert "not yet" not in next(out.glob("feedback/cy*")).read_text().lower()
    readable = [path for path in out.iterdir() if path.stat().st_mode & 0o077]
    assert readable == []


def mischief(chance, student, honest):
    """Other uploads and decisions for one student, and for last week."""
    classmate = chance.choice([other for other in honest if other.student != student])
    contents = [
        classmate.content,
        work(student, "ps2"),
        work(student, "ps1"),
        work(classmate.student, "ps1"),
        journal(*WHOLE),
        json.dumps(json.loads(classmate.content) | {"student": f"{classmate.student}@elsewhere.example"}),
        '{"format": 2, "lab": "task-1", "ste',
        b"\x89PNG\xff",
    ]
    names = [FILE, f"{classmate.student}.json", f"{NAMES[classmate.student]}.json", "ps1.json", "work.zip"]
    uploads = [
        Upload(student, DUE["ps2"] + chance.randint(-90, 90) * HOUR, name, chance.choice(contents))
        for name in chance.sample(names, chance.randint(0, 3))
    ]
    anyone = chance.choice(list(NAMES))
    decisions = [
        f"overrides: [{{student: {student}, lab: {chance.choice([TASK, 'ps2/task-1', 'typo'])}, score: 5, reason: x}},"
        f" {{student: {anyone}, lab: ps1/task-1, score: 1, reason: x}}]",
        f"marks: [{{student: {student}, lab: ps2/task-1, score: 7}}, {{student: {anyone}, lab: ps3/task-1, score: 2}}]",
        f"late: [{{student: {student}, assignment: ps2, days: 4}}, {{student: {anyone}, assignment: ps1, days: 9}}]",
        f"extensions: [{{student: {anyone}, assignment: ps3, until: 2027-01-01}}]",
        f"aliases: {{{student}-laptop: {student}}}",
    ]
    return uploads, "\n".join(chance.sample(decisions, chance.randint(0, 4)))


def test_no_input_for_one_student_or_assignment_changes_anothers_grade(term, own_home, tmp_path):
    honest = [upload("ann", "ps2"), upload("bob", "ps2", after=25 * HOUR), upload("cy", "ps2"), upload("dee", "ps2")]
    honest.append(upload("eve", "ps2", PART))

    def imported(system, points, uploads, decisions, folder):
        folder.mkdir()
        instructor = Instructor(system(), term, folder)
        instructor.system.points = points
        instructor.system.mark("ps1", "ann", "7")
        (folder / "export.csv").write_bytes(instructor.system.export("ps2", uploads))
        (folder / "download.zip").write_bytes(zipped(download(instructor.system, "ps2", uploads)))
        (instructor.out / "decisions.yaml").write_text(decisions)
        request = Request([folder / "download.zip"], instructor.out, course=instructor.course)
        request = replace(request, roster=read_roster(folder / "export.csv"), late_policy=LatePolicy(DUE["ps2"], 10))
        request = replace(request, decisions=read_decisions(request.decisions_file))
        export(grade_batch(request), request)
        instructor.system.take("ps2", (instructor.out / "upload.csv").read_bytes())
        return instructor.system.cells

    usual, changed = {}, 0
    for seed in range(int(os.environ.get("SCHEDLAB_CASES", 80))):
        chance = random.Random(seed)
        setting = chance.choice([Canvas, Moodle, Blackboard, Brightspace]), chance.choice([10, 110])
        if setting not in usual:
            usual[setting] = imported(*setting, honest, "", tmp_path / f"usual-{seed}")
            assert len(usual[setting]["ps2"]) >= 4
        student = chance.choice(list(NAMES))
        own, decisions = mischief(chance, student, honest)
        uploads = [each for each in honest if each.student != student] + own
        try:
            cells = imported(*setting, uploads, decisions, tmp_path / str(seed))
        except SchedlabError as error:
            pytest.fail(f"Seed {seed} stopped the whole class: {error}")
        changed += cells != usual[setting]
        without = [{**each, "ps2": each["ps2"] | {student: None}} for each in (cells, usual[setting])]
        assert without[0] == without[1], f"seed {seed}"
    assert changed > seed / 2
