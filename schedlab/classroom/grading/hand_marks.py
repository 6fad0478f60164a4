"""Takes what was marked in nbgrader into the grades: written answers, corrected scores, and what only it can run."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ..lms import nbgrader
from ..lms.nbgrader import CellGrade, NotebookGrades
from .assignment import Assignment
from .entries import Entry
from .rows import Row, printable, upload_order
from .totals import Mark, Paper, Papers

_AUTOGRADE = "nbgrader has not autograded this submission. Run `nbgrader autograde`, and mark it in Formgrader."
_MARK = "An answer is still to be marked in Formgrader."


def take_marks(
    course: Path, assignment: Assignment, entries: Sequence[Entry], papers: Papers, *, charges: bool
) -> None:
    """`charges` says whether `grade` has a late penalty of its own, which then replaces nbgrader's."""
    stored = nbgrader.grades(course, assignment.name)
    own = [entry for entry in entries if entry.hand_in.student and entry.row.assignment == assignment.name]
    # A student may have two folders, under two of their ids. The last submission has their written answers.
    last: dict[str, Entry] = {}
    for entry in sorted(own, key=lambda entry: (entry.row.status != "missing", upload_order(entry.row))):
        last[entry.row.student] = entry
        grades, is_handed_in = _of(course, entry, entry.row.lab, stored)
        if grades and (test_cell := grades.cells.get(nbgrader.TEST_CELL)):
            _take_test_cell(entry.row, test_cell, is_handed_in)
        # nbgrader worked its penalty out when it autograded, and an extension may have been granted since.
        if grades and entry.row.late and not charges:
            entry.row.penalty = grades.late_penalty
    for student, entry in last.items():
        paper = papers[student, assignment.name]
        is_penalised = bool(entry.row.late) and not charges
        for notebook in assignment.written:
            _take_written(paper, notebook, *_of(course, entry, notebook, stored), assignment, is_penalised=is_penalised)


def _of(
    course: Path, entry: Entry, notebook: str, stored: dict[tuple[str, str], NotebookGrades]
) -> tuple[NotebookGrades | None, bool]:
    """A notebook's grades, unless they are of an earlier submission, and whether the notebook was handed in."""
    student, receipt = entry.hand_in.student, entry.hand_in.receipt
    grades = stored.get((student, notebook))
    is_handed_in = (course / "submitted" / student / entry.row.assignment / f"{notebook}.ipynb").exists()
    is_current = grades and receipt and _are_one_time(grades.handed_in, receipt.timing.time)
    return grades if is_current else None, is_handed_in


def _are_one_time(autograded: datetime | None, collected: datetime | None) -> bool:
    if not (autograded and collected):
        return True
    return abs((autograded - collected).total_seconds()) < 1


def _take_test_cell(row: Row, cell: CellGrade, is_handed_in: bool) -> None:
    if cell.by_hand is not None:
        row.notes.append(f"Before the correction: {row.message}")
        row.settle(cell.score, "Set by the instructor in nbgrader.")
        row.is_corrected = True
        if cell.needs_marking:
            row.status = "needs-review"
            row.message = "Needs review. The notebook was autograded again after its score was corrected by hand."
    elif is_handed_in and cell.auto is not None and not cell.needs_marking and _is_beyond_a_replay(row):
        _take_what_only_nbgrader_ran(row, cell.auto, cell.extra_credit)
    elif cell.extra_credit and row.score is not None and not row.needs_decision:
        row.settle(row.score + cell.extra_credit, f"{cell.extra_credit:g} of them are extra credit.")


def _is_beyond_a_replay(row: Row) -> bool:
    return row.is_notebook_alone or row.has_ungraded_goals


def _take_what_only_nbgrader_ran(row: Row, score: float, extra_credit: float) -> None:
    if row.is_notebook_alone:
        # The cells share a process with the grader, and could have changed what it shows.
        row.status, row.score = "needs-review", score + extra_credit
        row.message = f"Needs review. There is no journal. nbgrader ran the cells, which earn {score:g}. Read them."
    elif row.status == "graded" and row.score is not None:
        ungraded = sum(check["points"] for check in row.checks if not check["graded"])
        if row.score <= score <= row.score + ungraded:
            row.checks = [check for check in row.checks if check["graded"]]
            row.settle(score + extra_credit, "nbgrader ran the student's own Python.")


def _take_written(
    paper: Paper,
    notebook: str,
    grades: NotebookGrades | None,
    is_handed_in: bool,
    assignment: Assignment,
    *,
    is_penalised: bool,
) -> None:
    is_lab, all_cells = notebook in assignment.labs, grades.cells if grades else {}
    cells = [cell for name, cell in all_cells.items() if not (is_lab and name == nbgrader.TEST_CELL)]
    if not is_handed_in and all(cell.by_hand is None for cell in cells):
        paper.marks[notebook] = Mark(0, "The notebook was not handed in.")
        return
    if not grades:
        paper.to_mark[notebook] = _AUTOGRADE
        return
    if any(cell.needs_marking for cell in cells):
        paper.to_mark[notebook] = _MARK
        return
    # In a lab's notebook, the penalty is taken from the lab.
    penalty = grades.late_penalty if is_penalised and not is_lab else 0
    comments = [*grades.comments, *([f"A late penalty of {penalty:g} is included."] if penalty else [])]
    paper.marks[notebook] = Mark(sum(cell.score for cell in cells) - penalty, printable(" ".join(comments)))
