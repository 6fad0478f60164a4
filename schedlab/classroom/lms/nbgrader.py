"""nbgrader: its list of students, its due dates and marks, and the files that it adds to a submission."""

import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from schedlab_clusters.errors import SchedlabError

from ..folders import DATABASE
from .sheet import Sheet, read_text
from .system import Timing, time_in

SIDE_FILES = ("timestamp.txt", "submission_secret.txt", DATABASE)
TEST_CELL = "cluster"
_COLUMNS = ("id", "last_name", "first_name", "email", "lms_user_id")
# A line of `nbgrader db student list`.
_LISTED = re.compile(r"^(\S+) \((.{0,200}?), (.{0,200})\) -- (\S+), (\S+)\s*$", re.MULTILINE)
# An extension is stored as that long after the start of 1970.
_DUE_DATES = """
    SELECT duedate, coalesce(strftime('%s', extension), 0) FROM assignment
    LEFT JOIN submitted_assignment ON assignment_id = assignment.id AND student_id = ? WHERE name = ?
"""
_POINTS = """
    SELECT notebook.name, base_cell.name, coalesce(grade_cells.max_score, task_cells.max_score) FROM base_cell
    JOIN notebook ON notebook.id = base_cell.notebook_id JOIN assignment ON assignment.id = notebook.assignment_id
    LEFT JOIN grade_cells ON grade_cells.id = base_cell.id LEFT JOIN task_cells ON task_cells.id = base_cell.id
    WHERE assignment.name = ? AND coalesce(grade_cells.id, task_cells.id) IS NOT NULL
"""
_GRADES = """
    SELECT student_id, notebook.name, timestamp, late_submission_penalty, base_cell.name,
        auto_score, manual_score, coalesce(extra_credit, 0), needs_manual_grade
    FROM grade JOIN base_cell ON base_cell.id = grade.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN notebook ON notebook.id = submitted_notebook.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id WHERE assignment.name = ?
"""
_COMMENTS = """
    SELECT student_id, notebook.name, manual_comment FROM comment
    JOIN submitted_notebook ON submitted_notebook.id = comment.notebook_id
    JOIN notebook ON notebook.id = submitted_notebook.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    JOIN assignment ON assignment.id = submitted_assignment.assignment_id
    WHERE assignment.name = ? AND manual_comment != ''
"""
_NO_WORK = re.compile(r"\s*(#.*|raise NotImplementedError\(\)|student = .*)?")


@dataclass(frozen=True)
class CellGrade:
    auto: float | None
    by_hand: float | None
    extra_credit: float
    needs_marking: bool

    @property
    def score(self) -> float:
        given = self.auto if self.by_hand is None else self.by_hand
        return (given or 0) + self.extra_credit


@dataclass
class NotebookGrades:
    """What Formgrader shows of one student's notebook."""

    handed_in: datetime | None = None  # of the submission that was autograded
    late_penalty: float = 0
    cells: dict[str, CellGrade] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)


def _query(database: Path, statement: str, *values: str) -> list[Any]:
    """The file is only read. nbgrader's own interface would write to it, and takes a second to import."""
    if not database.is_file():
        return []
    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(statement, values).fetchall()
    except sqlite3.Error as error:
        raise SchedlabError(f"{database} cannot be read as nbgrader's database: {error}.") from None


def _stored_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(f"{text}+00:00") if text else None


def student_list(path: Path) -> Sheet | None:
    """From the database, or from what `nbgrader db student list` printed. None if the file is neither."""
    if path.suffix == ".db" and path.is_file():
        students = _query(path, f"SELECT {', '.join(_COLUMNS)} FROM student ORDER BY id")
    elif re.match(r"\s*There are \d+ students in the database:", text := read_text(path)[0]):
        students = _LISTED.findall(text)
    else:
        return None
    rows = [list(_COLUMNS), *(["" if cell in (None, "None") else str(cell) for cell in row] for row in students)]
    return Sheet(rows, list(range(1, len(rows) + 1)))


def timing(course: Path, student: str, assignment: str) -> Timing:
    stamp = course / "submitted" / student / assignment / "timestamp.txt"
    text = stamp.read_text(errors="replace")[:100].strip() if stamp.is_file() else ""
    # nbgrader takes a time that names no zone as UTC.
    if not (time := time_in(f"{text} UTC" if re.fullmatch(r"[\d-]+[ T][\d:.]+", text) else text)):
        return Timing()
    due_date, seconds = next(iter(_query(course / DATABASE, _DUE_DATES, student, assignment)), (None, 0))
    due, extension = _stored_time(due_date), timedelta(seconds=int(seconds))
    if due and time > due + extension:
        return Timing(time, True, time - due - extension, extension=extension)
    return Timing(time, extension=extension)


def points_of_cells(course: Path, assignment: str) -> dict[tuple[str, str], float]:
    """By notebook and cell. Until nbgrader has generated the assignment, they are only in its source."""
    if stored := _query(course / DATABASE, _POINTS, assignment):
        return {(notebook, cell): points for notebook, cell, points in stored}
    points: dict[tuple[str, str], float] = {}
    for path in sorted((course / "source" / assignment).glob("*.ipynb")):
        try:
            roles = [cell["metadata"].get("nbgrader", {}) for cell in json.loads(path.read_bytes())["cells"]]
            graded = (role for role in roles if role.get("grade") or role.get("task"))
            points |= {(path.stem, role["grade_id"]): float(role["points"]) for role in graded}
        except (ValueError, AttributeError, KeyError, TypeError):
            raise SchedlabError(f"{path} cannot be read as nbgrader's notebook, so its points are not known.") from None
    return points


def grades(course: Path, assignment: str) -> dict[tuple[str, str], NotebookGrades]:
    """By student and notebook."""
    found: dict[tuple[str, str], NotebookGrades] = defaultdict(NotebookGrades)
    for student, notebook, time, penalty, cell, *grade in _query(course / DATABASE, _GRADES, assignment):
        own = found[student, notebook]
        own.handed_in, own.late_penalty, own.cells[cell] = _stored_time(time), penalty or 0, CellGrade(*grade)
    for student, notebook, comment in _query(course / DATABASE, _COMMENTS, assignment):
        found[student, notebook].comments.append(comment)
    return dict(found)


def is_untouched(notebook: bytes) -> bool:
    """Whether it is an assignment's notebook to which its student added no code."""
    try:
        cells = [cell for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"]
        roles = [cell["metadata"].get("nbgrader", {}) for cell in cells]
        own = ("".join(cell["source"]) for cell, role in zip(cells, roles, strict=True) if not role.get("locked"))
        is_blank = all(_NO_WORK.fullmatch(line) for source in own for line in source.splitlines())
        return is_blank and any(role.get("grade_id") == TEST_CELL for role in roles)
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        return False
