"""What the instructor can write in decisions.yaml to settle an open row, ready to copy."""

import json

from .assignment import Assignment
from .rows import Row


def advice(row: Row, assignment: Assignment) -> str:
    """In Markdown."""
    student = f"student: {json.dumps(row.student, ensure_ascii=False)}"
    lab = row.lab if row.lab in assignment.labs else next(iter(assignment.labs))
    about = f"{student}, lab: {assignment.written_as(lab)}"
    override = f"under overrides: {_code(f'- {{{about}, score: N, reason: TEXT}}')}"
    if row.status == "needs-review" and row.is_corrected:
        return f"Confirm the score in Formgrader, or write {override}"
    if row.status == "needs-review" and not row.journal:
        return f"Type the score in Formgrader, or write under reviews: {_code(f'- {{{about}, accept: replayed}}')}"
    if row.status == "needs-review":
        return f"Under reviews: {_code(f'- {{{about}, journal: {row.journal}, accept: seen}}')}, or `replayed`"
    if row.status == "flagged" and row.other_id:
        alias = ": ".join(json.dumps(each, ensure_ascii=False) for each in (row.other_id, row.student))
        return f"If that id is this student's too, write under aliases: {_code(alias)}. Otherwise {override}"
    if row.score is None or row.is_stray:
        return f"Get the right file or grade again, or write {override}"
    if row.unknown_penalty and not row.has_ungraded_goals:
        return f"Under late: {_code(f'- {{{student}, assignment: {assignment.title}, days: N}}')}"
    return f"Write {override}"


def _code(text: str) -> str:
    """An id may hold a backtick, which YAML can spell in another way."""
    return "`" + text.replace("`", r"\x60") + "`"
