"""A batch's outcome, as files for people and for other programs."""

import csv
import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from schedlab_clusters.files import write_file

from ..views.html import render
from ..views.spreadsheet import as_text
from .rows import Row

_COLUMNS: tuple[str, ...] = (
    "student",
    "name",
    "assignment",
    "lab",
    "status",
    "score",
    "max_score",
    "message",
    "notes",
    "source",
)
_COLUMNS += ("seen_score", "hints", "saw_solution")


def as_table(rows: Sequence[Row]) -> str:
    cells = [(row.student, row.title, row.message) for row in rows]
    students, labs = (min(max(len(line[column]) for line in cells), 40) for column in (0, 1))
    counts = ", ".join(f"{count} {status}" for status, count in Counter(row.status for row in rows).most_common())
    return "\n".join([*(f"{who:{students}}  {lab:{labs}}  {message}" for who, lab, message in cells), f"{counts}."])


def export(rows: Sequence[Row], out: Path) -> None:
    by_student: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_student[row.student].append(row)
    _write_gradebook(rows, out / "gradebook.csv")
    _write_junit(by_student, out / "junit.xml")
    pages = {student: f"feedback/{_file_name(student)}.html" for student in by_student}
    for student, own in by_student.items():
        write_file(out / pages[student], render("feedback.html", rows=own), mode=0o644)
        results = json.dumps(_for_gradescope(own), indent=1)
        write_file(out / "gradescope" / _file_name(student) / "results.json", results, mode=0o644)
        # Gradescope runs its autograder for one student at a time.
        if len(by_student) == 1:
            write_file(out / "results.json", results, mode=0o644)
    if len(by_student) > 1:
        (out / "results.json").unlink(missing_ok=True)
    write_file(out / "summary.html", render("summary.html", rows=rows, labs=_by_lab(rows), pages=pages), mode=0o644)


def _file_name(student: str) -> str:
    """Use the id itself if it is safe and unique on every file system. Otherwise add a hash."""
    if re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,60}", student):
        return student
    return (
        f"{re.sub(r'[^A-Za-z0-9]+', '-', student).strip('-')[:50]}_{hashlib.sha256(student.encode()).hexdigest()[:8]}"
    )


def _as_text(cell: Any) -> Any:
    text = " ".join(cell) if isinstance(cell, list) else cell
    return as_text(text) if isinstance(text, str) else text


def _write_gradebook(rows: Sequence[Row], path: Path) -> None:
    # Excel needs the byte order mark to read accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *([_as_text(getattr(row, key)) for key in _COLUMNS] for row in rows)])


def _write_junit(by_student: dict[str, list[Row]], path: Path) -> None:
    suites = ElementTree.Element("testsuites", name="schedlab")
    for student, rows in by_student.items():
        suite = ElementTree.SubElement(suites, "testsuite", name=student)
        for row in rows:
            for check in row.checks:
                case = ElementTree.SubElement(suite, "testcase", classname=row.title, name=check["id"])
                if not check["passed"]:
                    ElementTree.SubElement(case, "failure" if check["graded"] else "skipped", message=check["message"])
            is_open = row.score is None or row.status == "needs-review"
            if is_open or (not row.passed and all(check["passed"] for check in row.checks)):
                case = ElementTree.SubElement(suite, "testcase", classname=row.title, name=row.status)
                ElementTree.SubElement(case, "error" if is_open else "failure", message=row.message)
    for element in (suites, *suites):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(count, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(suites)
    ElementTree.ElementTree(suites).write(path, encoding="utf-8", xml_declaration=True)


def _for_gradescope(rows: Sequence[Row]) -> dict[str, Any]:
    """Report one test for each lab, since a broken rule cancels the points of its goals."""
    best: dict[str, Row] = {}
    for row in rows:
        best[row.title] = max(row, best.get(row.title, row), key=lambda each: -1 if each.score is None else each.score)
    tests = [
        {
            "name": title,
            "status": "passed" if row.passed else "failed",
            "output": "\n".join([row.message, *(c["message"] for c in row.checks if not c["passed"]), *row.notes]),
            **({} if row.score is None else {"score": row.score, "max_score": row.max_score}),
        }
        for title, row in best.items()
    ]
    ungraded = [f"{title} has NOT been graded. {row.message}" for title, row in best.items() if row.score is None]
    ungraded += [f"{title}: {row.message}" for title, row in best.items() if row.status == "needs-review"]
    return {"score": sum(row.score or 0 for row in best.values()), "output": "\n".join(ungraded), "tests": tests}


def _by_lab(rows: Sequence[Row]) -> list[dict[str, Any]]:
    graded = defaultdict(list)
    for row in rows:
        if row.status == "graded":
            graded[row.title].append(row)
    return [
        {
            "title": title,
            "graded": len(own),
            "passed": sum(row.passed for row in own),
            "mean": sum(row.score or 0 for row in own) / len(own),
            "missed": Counter(
                (c["id"], c["kind"]) for row in own for c in row.checks if c["graded"] and not c["passed"]
            ).most_common(),
        }
        for title, own in sorted(graded.items())
    ]
