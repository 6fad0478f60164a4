"""One student's outcome, as Gradescope's results.json."""

from typing import Any

from .feedback import lines_about, total_line
from .rows import Row
from .totals import Total

_HIDDEN = "Your journal was graded. The result is shown when your instructor publishes the grades."


def has_a_score(total: Total) -> bool:
    """Gradescope takes any score as the grade. The wrong file has earned 0, and the student can mend that."""
    papers = [grade.paper for grade in total.grades]
    is_wrong_file = all(row.is_other_file or row.is_stray for grade in total.grades for row in grade.open)
    return is_wrong_file and not any(paper.to_mark or paper.doubts for paper in papers)


def results_of(total: Total, *, is_final: bool) -> dict[str, Any]:
    """It has one test for each lab, since a broken rule cancels the points of its goals."""
    counted = [row for grade in total.grades for row in grade.counted.values()]
    rows = {row.title: row for row in [*total.rows, *counted]}
    tests = [test for row in rows.values() for test in _tests(row, total, is_scored=is_final and row.counts)]
    ungraded = [f"{title} has NOT been graded. {row.message}" for title, row in rows.items() if row.score is None]
    if not is_final:
        return {"output": "\n".join([*map(total_line, total.grades), *ungraded]), "tests": tests}
    marks = sum(mark.score for grade in total.grades for mark in grade.paper.marks.values())
    return {"score": sum(row.points or 0 for row in counted) + marks, "output": "\n".join(ungraded), "tests": tests}


def _tests(row: Row, total: Total, *, is_scored: bool) -> list[dict[str, Any]]:
    output = "\n".join(lines_about(row, total))
    test: dict[str, Any] = {"name": row.title, "status": "passed" if row.passed else "failed", "output": output}
    if is_scored and row.score is not None:
        test |= {"score": row.points, "max_score": row.max_score}
    if not row.has_hidden_checks:
        return [test]
    # While a test is not shown, Gradescope hides the total too. Otherwise each upload would probe the hidden checks.
    return [test | {"visibility": "after_published"}, {"name": f"{row.title} was received", "output": _HIDDEN}]
