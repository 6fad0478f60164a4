"""What counts as a submission, and whose it is. No journal here is replayed, since none is of a known lab."""

import json
import zipfile

import pytest

from schedlab.classroom.grading.archives import inner_zip
from schedlab.classroom.grading.batch import grade_batch
from schedlab.classroom.grading.decisions import Decisions
from schedlab.classroom.grading.request import Request
from schedlab.classroom.students.roster import read_roster

from ..running import SCHEDLAB, run
from .handing_in import zipped


def journal(student):
    return json.dumps({"format": 1, "lab": "elsewhere", "seed": 1, "student": student, "steps": []})


def rows_of(tmp_path, files, roster="", compression=zipfile.ZIP_DEFLATED, **aliases):
    (tmp_path / "in.zip").write_bytes(zipped(files, compression))
    (tmp_path / "roster.csv").write_text(roster)
    listed = read_roster(tmp_path / "roster.csv") if roster else None
    request = Request([tmp_path / "in.zip"], tmp_path / "out", roster=listed, decisions=Decisions(aliases=aliases))
    return grade_batch(request).rows


ATTEMPT = "Lab_1_{}_attempt_2026-11-20-10-00-00"
PERSON = "submission_{}:\n  :submitters:\n  - :name: A Student\n    :sid: {}\n"


@pytest.mark.parametrize(
    ("files", "owners"),
    [
        ({"leeann_1_2_a.ipynb": "{}", "leeann_1_3_a.json": journal("ann"), "leeann_1_text.html": "Hello"}, ["ann"]),
        ({"ann/a.json": journal("ann"), "ann/timestamp.txt": "", "ann/submission_secret.txt": ""}, ["ann"]),
        (
            {
                f"{ATTEMPT.format('ann_lee')}_a.json": journal("lee"),
                f"{ATTEMPT.format('ann_lee')}.txt": "Name: Ann (ann_lee)",
            },
            ["ann_lee"],
        ),
        ({f"{ATTEMPT.format('7')}_a.json": journal("7"), f"{ATTEMPT.format('7')}.txt": "Name: Ann (7)"}, ["7"]),
        ({"submission_1/a.json": journal("ann"), "submission_metadata.yml": PERSON.format(1, "007")}, ["007"]),
        # What a student names a file, or puts into their folder, says nothing of its owner.
        (
            {
                f"submission_1/{ATTEMPT.format('ann')}_a.json": journal("ann"),
                "submission_metadata.yml": PERSON.format(1, "bob"),
            },
            ["bob"],
        ),
        ({"alice.zip": zipped({f"venv/lib/{n}/f.py": "x = 1" for n in range(50)})}, ["alice"]),
        ({"x.zip": zipped({"notes.md": "Done", "lab/a.json": journal("ann"), "package.json": "{}"})}, ["ann"]),
    ],
    ids=range(8),
)
def test_each_submission_has_one_row(tmp_path, files, owners):
    assert [row.student for row in rows_of(tmp_path, files)] == owners


def test_what_is_no_journal_is_said_in_a_sentence(tmp_path):
    files = {
        "ann.png": b"\x89PNG\xff",
        "bob.docx": b"PK\x03\x04\xff\xfe",
        f"{ATTEMPT.format('cy')}.txt": "Name: Cy (cy)",
    }
    files |= {"submission_metadata.yml": "[" * 5000}
    assert {row.student: row.message.removeprefix("Could not grade: ")[:30] for row in rows_of(tmp_path, files)} == {
        "ann.png": "it is a picture. Ask the stude",
        "bob.docx": "it is not UTF-8 text, as a jou",
        "cy": "Nothing was handed in.",
        "submission_metadata.yml": "the owners that it names are n",
    }


def test_namesakes_are_told_apart_by_their_numbers(tmp_path):
    files = {"parkkim_1_8_a.json": journal("dee"), "parkkim_2_9_a.json": journal("dee")}
    typed, exported = (
        "id,name\ndee,Kim Park\neve,Kim Park\n",
        "Student,ID,SIS Login ID\nKim Park,1,dee\nKim Park,2,eve\n",
    )
    assert [row.student for row in rows_of(tmp_path, files, exported)] == ["dee", "eve"]
    assert [(row.student, row.source) for row in rows_of(tmp_path, files, typed, **{"2": "eve"})] == [
        ("dee", "parkkim_1_8_a.json"),
        ("eve", "parkkim_2_9_a.json"),
    ]


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("41-9 - Ann Lee - Nov 19, 2026 930 AM/a.json", "2026-11-19 09:30"),
        ("41-9 - Ann Lee - Nov 9, 2026 1224 AM - my - work.json", "2026-11-09 00:24"),
        ("41-9 - ann Ann Lee - 19 November, 2026 12_24 PM/a.json", "2026-11-19 12:24"),
        ("41-9 - Lee, Ann - 19 November 2026 2105/a.json", "2026-11-19 21:05"),
    ],
)
def test_a_brightspace_download_gives_the_owner_and_the_time(tmp_path, name, time):
    roster = "Username,Last Name,First Name,End-of-Line Indicator\n#ann,Lee,Ann,#\n"
    [row] = rows_of(tmp_path, {name: journal(""), "index.html": "<html>"}, roster)
    assert (row.student, f"{row.receipt.timing.time:%Y-%m-%d %H:%M}") == ("ann", time)


def test_a_clone_is_its_github_users_whatever_the_files_in_it_are_called(tmp_path):
    roster = "identifier,github_username,github_id,name\nann,inky-m,1,\nbartholomew,b2,2,\n"
    rows = rows_of(tmp_path, {"lab-2-inky-m/bartholomew.json": journal("")}, roster)
    assert [(row.student, bool(row.source)) for row in rows] == [("ann", True), ("bartholomew", False)]


def test_someone_who_is_not_on_the_roster_takes_nobodys_place(tmp_path):
    files = {"leeann_1_8_a.json": journal("ann"), "doejo_2_9_ann.json": journal("ann")}
    assert [row.student for row in rows_of(tmp_path, files, "id,name\nann,Ann Lee\n")] == ["ann", "doejo_2"]


def test_on_brightspace_a_longer_name_is_someone_elses(tmp_path):
    roster = "Username,Last Name,First Name,End-of-Line Indicator\n#ann,Lee,Ann,#\n"
    rows = rows_of(tmp_path, {"49-9 - Ann Lee Smith - Nov 19, 2026 930 AM/ann.json": journal("asmith")}, roster)
    assert [(row.student, bool(row.source)) for row in rows] == [("ann", False), ("asmith", True)]


@pytest.mark.parametrize("compression", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_is_read_in_little_memory_however_it_was_packed(own_home, tmp_path, compression):
    assert [row.lab for row in rows_of(tmp_path, {"a.json": journal("ann")}, compression=compression)] == ["elsewhere"]
    with zipfile.ZipFile(tmp_path / "large.zip", "w", compression) as archive, archive.open("a.json", "w") as member:
        for _ in range(150):
            member.write(bytes(2**20))
    peak = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); print(resource.getrusage(-1).ru_maxrss)"
    *lines, kibibytes = run(
        [SCHEDLAB[0], "-c", peak, *SCHEDLAB, "grade", "large.zip"], cwd=tmp_path
    ).stdout.splitlines()
    assert "larger than 8 MiB" in lines[0] and int(kibibytes) < 200 * 1024


def test_a_students_zip_is_opened_once_for_all_its_files(tmp_path):
    inner_zip.cache_clear()
    rows_of(tmp_path, {"alice.zip": zipped({f"{n}.py": "x = 1" for n in range(50)})})
    assert inner_zip.cache_info().misses == 1
