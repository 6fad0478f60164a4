"""One class, from each system's export and download to the files that it takes back.

Ann is late. Bob hands in twice, and his second try is worse. Cy hands in nothing. Dee hands in Ann's journal, and has
the same name as Eve, whose journal is called homework.txt and comes with a screenshot.
"""

import csv
import zipfile

import pytest

from ..running import schedlab
from .handing_in import LAB, LABEL_STEP, SELECTOR_STEP, journal, table, zipped
from .systems import as_csv, rows_in

pytestmark = pytest.mark.slow
TASK, FILE = "task-1", "task-1.journal.json"
NAMES = {"ann": "Ann Lee", "bob": "Bob Ray", "cy": "Cy Do", "dee": "Kim Park", "eve": "Kim Park"}
NUMBERS = {student: 5101 + place for place, student in enumerate(NAMES)}
SCREENSHOT = b"\x89PNG\r\n\x1a\n\xff\xfe"
DUE, ON_TIME, LATER, LATE = "2026-11-20", "2026-11-19 10:00:00", "2026-11-20 23:59:30", "2026-11-21 03:00:00"


def work(student, *steps):
    return journal(*steps, student=student, assignment="ps1", lab=TASK)


def uploads():
    """Whose each file is, when it came, its name and its content."""
    return [
        ("ann", LATE, FILE, work("ann", LABEL_STEP, SELECTOR_STEP)),
        ("ann", LATE, f"{TASK}-1.ipynb", "{}"),
        ("bob", ON_TIME, f"first/{FILE}", work("bob", LABEL_STEP, SELECTOR_STEP)),
        ("bob", LATER, f"second/{FILE}", work("bob", LABEL_STEP)),
        ("dee", ON_TIME, FILE, work("ann", LABEL_STEP, SELECTOR_STEP)),
        ("eve", ON_TIME, "homework.txt", work("eve", LABEL_STEP)),
        ("eve", ON_TIME, "proof.png", SCREENSHOT),
    ]


def sortable(student):
    return ", ".join(reversed(NAMES[student].split()))


def canvas():
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (770)", "ps1 (771)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "5.00", "10.00", "(read only)"],
        *([sortable(s), NUMBERS[s], f"70{NUMBERS[s]}", s, "S1", "4.00", "", "80.00"] for s in NAMES),
        ["Student, Test", "5999", "", "0b5c4c1d", "S1", "", "", ""],
    ]
    files = {}
    for n, (s, time, name, data) in enumerate(uploads(), 9001):
        who = f"{sortable(s).replace(', ', '').lower()}{'_LATE' * (time == LATE)}_{NUMBERS[s]}"
        files[f"{who}_{n}_{name.rpartition('/')[2]}"] = data
    back = ["leeann_LATE_5101_9001", "raybob_5102_9004", "parkkim_5104_9005", "parkkim_5105_9006"]
    return as_csv(rows), files, "ps1 (771)", 0.1, [f"{name}_feedback.txt" for name in back]


def moodle():
    def row(s):
        late = " - 3 hours 1 min late" * (s == "ann")
        status = "No submission" if s == "cy" else f"Submitted for grading{late}"
        return [f"Participant {NUMBERS[s]}", NAMES[s], f"{s}@uni.example", status, "", "100.00", "Yes", "-", "-", ""]

    headings = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade", "Grade can be changed"]
    headings += ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    files = {f"{NAMES[s]}_{NUMBERS[s]}_assignsubmission_file/{name}": data for s, _, name, data in uploads()}
    back = [f"{NAMES[s]}_{NUMBERS[s]}_assignsubmission_file/feedback.html" for s in NAMES if s != "cy"]
    return as_csv([headings, *map(row, NAMES)]), files, "Grade", 1, back


def blackboard():
    column = "Week 3 [Total Pts: 50 Score] |1281892"
    headings = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    rows = [[*headings, "Total [Total Pts: up to 50 Score] |1281890", column]]
    rows += [[*sortable(s).split(", "), s, NUMBERS[s], "", "Yes", "", ""] for s in NAMES]
    files = {}
    for s, time, name, data in uploads():
        attempt = f"Week_3_{s}_attempt_{time.replace(' ', '-').replace(':', '-')}"
        files[f"{attempt}.txt"] = f"Name: {NAMES[s]} ({s})\r\nAssignment: Week_3\r\n"
        files[f"{attempt}_{name.rpartition('/')[2]}"] = data
    back = [f"{s}.html" for s in NAMES if s != "cy"]
    return as_csv(rows, "utf-16", delimiter="\t", quoting=csv.QUOTE_ALL), files, column, 0.5, back


def brightspace():
    column = "Week 3 Points Grade <Numeric MaxPoints:10 Category:Labs>"
    rows = [["OrgDefinedId", "Username", "Last Name", "First Name", column, "End-of-Line Indicator"]]
    rows += [[f"#{NUMBERS[s]}", f"#{s}", *sortable(s).split(", "), "", "#"] for s in NAMES]
    times = {ON_TIME: "Nov 19, 2026 1000 AM", LATER: "Nov 20, 2026 1159 PM", LATE: "Nov 21, 2026 300 AM"}
    files, last = {"index.html": "<html></html>"}, {}
    for s, time, name, data in uploads():
        last[s] = f"4{NUMBERS[s]}-9001 - {NAMES[s]} - {times[time]}"
        files[f"{last[s]}/{name.rpartition('/')[2]}"] = data
    return as_csv(rows), files, column, 0.1, [f"{folder}/feedback.html" for folder in last.values()]


def gradescope():
    rows = [["First Name", "Last Name", "SID", "Email", "Role"], ["Tom", "Tutor", "", "tom@uni.example", "TA"]]
    rows += [[*NAMES[s].split(), s, f"{s}@uni.example", "Student"] for s in NAMES]
    files, metadata = {}, {}
    for s, time, name, data in uploads():
        folder = f"submission_{NUMBERS[s]}"
        files[f"assignment_1_export/{folder}/{name}"] = data
        person = f"  - :name: {NAMES[s]}\n    :sid: {s}\n    :email: {s}@uni.example\n"
        metadata[folder] = f"{folder}:\n  :submitters:\n{person}  :created_at: {time}.000000000 Z\n  :score: 0.0\n"
    files["assignment_1_export/submission_metadata.yml"] = "---\n" + "".join(metadata.values())
    return as_csv(rows), files, "ps1", 1, [f"{s}.html" for s in NAMES if s != "cy"]


@pytest.fixture
def course(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    schedlab("assign", LAB, "--name", "ps1", "--course", tmp_path / "k8s")
    return tmp_path / "k8s"


@pytest.mark.parametrize("system", [canvas, moodle, blackboard, brightspace, gradescope])
def test_from_a_systems_export_to_its_import(system, course, tmp_path):
    roster, files, heading, scale, feedback_names = system()
    (tmp_path / "roster.csv").write_bytes(roster)
    (tmp_path / "download.zip").write_bytes(zipped(files))
    command = ["grade", "download.zip", "--course", course, "--roster=roster.csv", f"--due={DUE}", "--late-penalty=10"]
    out = tmp_path / "grades"

    out.mkdir()
    # Canvas does not say how late. Brightspace's export lacks the numbers that tell namesakes apart.
    known = {canvas: "late: [{student: ann, assignment: ps1, days: 1}]", brightspace: "aliases: {45104: dee}"}
    (out / "decisions.yaml").write_text(known.get(system, "") + "\noverrides:\n")

    def imported(*options):
        schedlab(*command, *options, cwd=tmp_path)
        headings, *rows = rows_in((out / "upload.csv").read_bytes())
        assert not {"Quiz (770)", "Current Score", "Status", "Last Access", "Role"} & set(headings)
        ids = ([cell.partition("@")[0].lstrip("#") for cell in row] for row in rows)
        grades = {s: row[headings.index(heading)] for row in ids for s in NAMES if s in row}
        return [round(float(grades[s]) / scale) if s in grades else None for s in NAMES]

    assert imported("--keep=latest") == [90, 30, None, None, 30]
    statuses = [row["status"] for row in table(out / "students.csv").values()]
    assert statuses == ["graded", "graded", "missing", "needs-decision", "graded"]
    with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
        assert [row["status"] for row in csv.DictReader(file)] == [*["graded"] * 3, "missing", "flagged", "graded"]
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        assert archive.namelist() == feedback_names
        feedback = archive.read(feedback_names[0]).decode()
    assert "After a penalty of 10, it earns 90 points" in feedback and "you: change nodes/" in feedback

    decisions = (out / "decisions.yaml").read_text() + f"  - {{student: dee, lab: {LAB}, score: 0, reason: Copied}}\n"
    (out / "decisions.yaml").write_text(decisions)
    assert imported() == [90, 100, None, 0, 30]
    assert (out / "decisions.yaml").read_text() == decisions
