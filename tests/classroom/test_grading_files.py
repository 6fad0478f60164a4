"""`schedlab submit` and `schedlab grade`, with no notebook anywhere."""

import csv
import io
import json
import signal
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest

from clusters.tests.sim.rig import processes_in
from schedlab.scenario.catalog import find_lab

from ..running import FIX, SCHEDLAB, in_lab_shell, run, schedlab
from .handing_in import LAB, LABEL_STEP, graded, journal


@pytest.mark.journey
def test_a_submitted_file_is_graded_by_the_command_and_by_pytest(home, tmp_path):
    schedlab("start", LAB)
    in_lab_shell(FIX)
    live = json.loads(schedlab("check", "--json").stdout)
    assert "2 steps of yours" in schedlab("submit", "-o", tmp_path / "ann.json").stdout

    [row] = graded("ann.json", cwd=tmp_path)
    assert (row["student"], row["status"]) == ("ann", "graded")
    assert {key: row[key] for key in live} == live
    assert json.loads((tmp_path / "grades/results.json").read_text())["score"] == 100

    (tmp_path / "half.json").write_text(journal(LABEL_STEP))
    (tmp_path / "test_lab.py").write_text(
        f"def test_whole(grade_lab):\n    assert grade_lab({LAB!r}, 'ann.json')\n"
        f"def test_half(grade_lab):\n    assert grade_lab({LAB!r}, 'half.json')\n"
    )
    output = run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, expect=1).stdout
    assert "1 failed, 1 passed" in output and "FAILED test_lab.py::test_half" in output


@pytest.mark.slow
def test_an_lms_zip_with_every_kind_of_trouble(own_home, tmp_path):
    hostile = "=HYPERLINK(1)<script>"
    roster = "\ufeffID;First Name;Last Name\r\nann;Ann;Lee\r\n\r\nZNG;Zoë;Ng\r\nbob;Bob;Ray\r\ncy;Cy;Do\r\n"
    roster += f"x;{hostile};X\r\ndee;Dee;Fox\r\ned;Ed;Poe\r\n"
    (tmp_path / "roster.csv").write_text(roster, encoding="utf-8", newline="")
    flood = {"do": "change", "resource": "deployments", "namespace": "payments-prod", "name": "payments-api"}
    own_zip = io.BytesIO()
    with zipfile.ZipFile(own_zip, "w") as archive:
        archive.writestr(f"ps1/{LAB}.journal.json", journal(student="zng"))
        archive.writestr(f"ps1/{LAB}.ipynb", "{}")
    with zipfile.ZipFile(tmp_path / "lms.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("leeann_1_2_work.json", journal(LABEL_STEP, student="Ann"))
        archive.writestr("Zoe Ng_3_assignsubmission_file_/mine.zip", own_zip.getvalue())
        archive.writestr("raybob_4_5_work.json", journal(LABEL_STEP, student="Ann"))
        relabelled = json.loads(journal(student="dee")) | {
            "steps": json.loads(journal(LABEL_STEP, student="ann"))["steps"]
        }
        archive.writestr("dee/work.json", json.dumps(relabelled))
        archive.writestr("cy/work.json", " " * 50_000_000)
        archive.writestr("ed/work.json", journal(flood | {"content": {"spec": {"replicas": 10**9}}}, student="ed"))
        archive.writestr("../../\x1b<b>escape.json", "{")
        archive.writestr("__MACOSX/._work.json", "junk")

    rows = graded("lms.zip", "--roster", "roster.csv", cwd=tmp_path)
    assert {row["student"]: (row["status"], row["score"]) for row in rows} == {
        "ann": ("graded", 30),
        "ZNG": ("graded", 0),
        "bob": ("flagged", 0),
        "dee": ("flagged", 0),
        "cy": ("could-not-grade", None),
        "ed": ("needs-review", 0),
        "../../ <b>escape": ("could-not-grade", None),
        "x": ("missing", None),
    }
    messages = {row["student"]: row["message"] for row in rows}
    assert "larger than 8 MiB" in messages["cy"]
    assert "more than 3000 pods" in next(row["notes"][0] for row in rows if row["student"] == "ed")

    out = tmp_path / "grades"
    with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
        book = {row["student"]: row for row in csv.DictReader(file)}
    assert (book["ZNG"]["name"], book["x"]["name"], book["cy"]["score"]) == ("Zoë Ng", f"'{hostile} X", "")
    pages = [page.read_text() for page in out.rglob("*.html")]
    assert len(pages) == len(rows) + 1 and not any("<script>" in page or "<b>escape" in page for page in pages)
    assert "are ready" in (out / "summary.html").read_text()
    assert ElementTree.parse(out / "junit.xml").getroot().get("errors") == "4"
    assert "NOT been graded" in json.loads((out / "gradescope/cy/results.json").read_text())["output"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["grades", "lms.zip", "roster.csv"]


@pytest.mark.slow
def test_an_interrupted_batch_leaves_no_process_and_resumes(own_home, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    for student in ("s1", "s2", "s3"):
        (tmp_path / "in" / student).mkdir(parents=True)
        (tmp_path / "in" / student / f"{LAB}.journal.json").write_text(journal(LABEL_STEP, student=student))
    with subprocess.Popen([*SCHEDLAB, "grade", "in", "--jobs=1"], cwd=tmp_path, stderr=subprocess.PIPE) as batch:
        assert batch.stderr.readline().startswith(b"[1/3] s1")
        batch.send_signal(signal.SIGTERM)
        assert b"Traceback" not in batch.stderr.read()
    assert processes_in(tmp_path / "tmp") == []
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "grades/.results").iterdir()}
    assert 1 <= len(kept) < 3
    assert [row["score"] for row in graded("in", cwd=tmp_path)] == [30, 30, 30]
    assert all(path.stat().st_mtime_ns == written for path, written in kept.items())


def test_what_cannot_be_replayed_gets_its_reason(own_home, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ann.ipynb").write_text("{}")
    (tmp_path / "in/bob.zip").write_text("cut short")
    (tmp_path / "in/cy.json").write_text(journal().replace(LAB, str(find_lab(LAB))))
    (tmp_path / "in/dee.json").symlink_to(tmp_path / "in/cy.json")
    rows = graded("in", cwd=tmp_path)
    causes = ["only nbgrader runs cells", "zip file cannot be read", "not among those given", "not an ordinary file"]
    assert all(cause in row["message"] and row["score"] is None for row, cause in zip(rows, causes, strict=True))
    assert "no file or folder" in schedlab("grade", "nowhere", cwd=tmp_path, expect=2).stderr
