"""A batch's outcome, as files for people and for other programs. Only their owner can read them."""

import hashlib
import io
import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from schedlab_clusters.files import write_file
from schedlab_grader.wording import counted

from ...views.html import render
from ...views.spreadsheet import as_text
from ..lms.sheet import Sheet
from .advice import advice
from .batch import Batch
from .decisions import EMPTY
from .feedback import as_plain_text, parts_of, standing, total_line
from .gradescope_results import results_of
from .request import Request
from .rows import Row
from .totals import Total
from .upload import file_name, uploads

# Spreadsheets name columns by their place, so a new one goes last.
_COLUMNS = ["student", "name", "assignment", "lab", "status", "score", "max_score", "message", "notes", "source"]
_COLUMNS += ["seen_score", "hints", "saw_solution", "late", "penalty", "counts", "journal"]
_WORDING = {"advice": advice, "standing": standing, "total_line": total_line, "parts_of": parts_of}
_FOLDERS = (".results", "feedback", "gradescope")


def as_table(rows: Sequence[Row]) -> str:
    cells = [(row.student, row.title, row.message + (f" It was {row.late}." if row.late else "")) for row in rows]
    students, labs = (min(max(len(line[column]) for line in cells), 40) for column in (0, 1))
    counts = ", ".join(f"{count} {status}" for status, count in Counter(row.status for row in rows).most_common())
    return "\n".join([*(f"{who:{students}}  {lab:{labs}}  {message}" for who, lab, message in cells), f"{counts}."])


def export(batch: Batch, request: Request) -> list[str]:
    """Returns what the instructor should know about the files."""
    out, notices = request.out, [*batch.notices, *_what_is_open(batch, request)]
    sheets, about_uploads = uploads(batch, request, request.roster) if request.roster else ({}, [])
    notices += about_uploads
    _prepare(request, batch)
    for name, sheet in sheets.items():
        write_file(out / name, sheet.as_bytes())
    rows = ([row.all_notes if key == "notes" else getattr(row, key) for key in _COLUMNS] for row in batch.rows)
    _write_csv(out / "gradebook.csv", _COLUMNS, rows)
    _write_students(batch, out / "students.csv")
    _write_similar(batch, out / "similar.csv")
    _write_junit(batch.totals, out / "junit.xml")
    _write_feedback(batch.totals, out)
    _write_for_gradescope(batch.totals, out)
    page = render("summary.html", batch=batch, labs=_by_lab(batch), notices=notices, **_WORDING)
    write_file(out / "summary.html", page)
    return notices


def _what_is_open(batch: Batch, request: Request) -> Iterator[str]:
    for number, assignment in enumerate(batch.scope.due):
        if waiting := [total.student for total in batch.totals if total.grades[number].is_open]:
            yield (
                f"{assignment.title} has no total yet for {counted(len(waiting), 'student')}: {', '.join(waiting)}. "
                f"summary.html says what to mark, or to decide in {request.decisions_file}"
            )
    if batch.similar:
        yield f"Too alike: {counted(len(batch.similar), 'group')} of journals. No score was changed for that."


def _prepare(request: Request, batch: Batch) -> None:
    """The ledger is saved before any grade is written for import, so that it never lacks one."""
    out = request.out
    batch.ledger.save(out)
    if not request.decisions_file.exists():
        write_file(request.decisions_file, EMPTY)
    elif not request.named_decisions:
        request.decisions_file.chmod(0o600)
    for name in _FOLDERS:
        (out / name).mkdir(exist_ok=True)
        (out / name).chmod(0o700)
    # What an earlier run wrote for another assignment must not be taken for this one's.
    earlier = [out / "results.json", *(out / file_name(title) for title in ["", *batch.ledger.assignments])]
    for results in out.glob("gradescope/*/results.json"):
        earlier += [results, out / "feedback" / f"{results.parent.name}.html"]
    for path in earlier:
        path.unlink(missing_ok=True)


def _write_students(batch: Batch, path: Path) -> None:
    due = batch.scope.due
    labs = ["/".join(filter(None, lab)) for lab in batch.scope.labs_due]
    written = [f"{each.title}/{notebook} written" for each in due for notebook in each.written]
    of_each = [f"{each.title} total" for each in due] if len(due) > 1 else []
    headings = ["student", "name", "status", *labs, "total", "max_total", "late", "notes", *written, *of_each]
    _write_csv(path, headings, (_cells_of(total)[: len(headings)] for total in batch.totals))


def _cells_of(total: Total) -> list[Any]:
    labs, written, late, notes = [], [], [], []
    for grade in total.grades:
        undecided = {row.lab for row in grade.open}
        for lab in grade.assignment.labs:
            row = grade.counted.get(lab)
            labs.append(row.points if row and lab not in undecided else None)
        marks = map(grade.paper.marks.get, grade.assignment.written)
        written += [mark.score if mark else None for mark in marks]
        rows = grade.counted.values()
        late += [f"{row.lab}: {row.late}." for row in rows if row.late]
        notes += grade.open_matters
        notes += [f"{row.title}: {row.message}" for row in rows if row.is_overridden or row.score is None]
    sums = [total.points, sum(grade.out_of for grade in total.grades)]
    of_each = [grade.points for grade in total.grades]
    return [total.student, total.name, total.status, *labs, *sums, late, list(dict.fromkeys(notes)), *written, *of_each]


def _write_similar(batch: Batch, path: Path) -> None:
    pairs = (
        [p.first.title, p.first.student, p.second.student, p.evidence, p.first.source, p.second.source, number]
        for number, group in enumerate(batch.similar, 1)
        for p in group.pairs
    )
    _write_csv(path, ["lab", "student", "other_student", "evidence", "source", "other_source", "group"], pairs)


def _write_feedback(totals: Sequence[Total], out: Path) -> None:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for total in totals:
            page, name = _feedback_page(total, shows_cause=True), f"{_file_name(total.student)}.html"
            write_file(out / "feedback" / name, page)
            counted_rows = [row for grade in total.grades for row in grade.counted.values()]
            rows = [row for row in [*counted_rows, *total.rows] if row.source]
            name = next((row.receipt.feedback_name for row in rows if row.receipt and row.receipt.feedback_name), name)
            if not rows:
                continue
            if name.endswith(".txt"):
                archive.writestr(name, as_plain_text(total))
            else:
                # A student whose grade is open may be asked to hand in again.
                archive.writestr(name, _feedback_page(total, shows_cause=False) if total.is_open else page)
    write_file(out / "feedback.zip", data.getvalue())


def _feedback_page(total: Total, *, shows_cause: bool) -> str:
    return render("feedback.html", total=total, shows_cause=shows_cause, **_WORDING)


def _write_for_gradescope(totals: Sequence[Total], out: Path) -> None:
    for total in totals:
        results = json.dumps(results_of(total, is_final=not total.is_open), indent=1)
        write_file(out / "gradescope" / _file_name(total.student) / "results.json", results)
        # Gradescope runs its autograder for one student at a time.
        if len(totals) == 1:
            write_file(out / "results.json", results)


def _file_name(student: str) -> str:
    """Use the id itself if it is safe and unique on every file system. Otherwise add a hash."""
    if re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,60}", student):
        return student
    return (
        f"{re.sub(r'[^A-Za-z0-9]+', '-', student).strip('-')[:50]}_{hashlib.sha256(student.encode()).hexdigest()[:8]}"
    )


def _as_text(cell: Any) -> Any:
    if isinstance(cell, list):
        cell = " ".join(cell)
    if isinstance(cell, float):
        return f"{cell:g}"
    return as_text(cell) if isinstance(cell, str) else cell


def _write_csv(path: Path, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Sheet([list(headings), *(list(map(_as_text, row)) for row in rows)], [])
    write_file(path, table.as_bytes())


def _write_junit(totals: Sequence[Total], path: Path) -> None:
    suites = ElementTree.Element("testsuites", name="schedlab")
    for total in totals:
        suite = ElementTree.SubElement(suites, "testsuite", name=total.student)
        for row in total.rows:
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
    write_file(path, ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))


def _by_lab(batch: Batch) -> list[dict[str, Any]]:
    hidden = {
        f"{assignment}/{shown}": own
        for assignment, names in batch.scope.names.items()
        for own, shown in names.items()
        if own != shown
    }
    graded = defaultdict(list)
    for row in batch.rows:
        if row.status == "graded" and row.counts:
            graded[row.title].append(row)
    summaries = []
    for title, own in sorted(graded.items()):
        failed = [[check for check in row.checks if check["graded"] and not check["passed"]] for row in own]
        # A title holds one variant's names. Any of them tells the instructor which goal it is.
        examples = {check["id"]: check for checks in reversed(failed) for check in checks}
        missed = Counter(check["id"] for checks in failed for check in checks).most_common()
        passes = (
            row.passed or (row.has_ungraded_goals and not checks) for row, checks in zip(own, failed, strict=True)
        )
        summaries.append(
            {
                "title": f"{title} ({hidden[title]})" if title in hidden else title,
                "graded": len(own),
                "passed": sum(passes),
                "mean": sum(row.score or 0 for row in own) / len(own),
                "ungraded_points": max(sum(c["points"] for c in row.checks if not c["graded"]) for row in own),
                "missed": [(examples[name], count) for name, count in missed],
            }
        )
    return summaries
