"""What each cell of an assignment's notebook is for. Instructors and students both edit notebooks freely."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..folders import ASSIGNED_LABS
from ..lms.nbgrader import TEST_CELL

Cell = Any  # as nbformat reads it

CAUSE_CELL = "cause"
FIX_CELL, FIX_TAG, FIX_HEADING = "fix", "your-fix", "Your fix"
_STARTING = re.compile(rf"""Lab\.start\(\s*["']{ASSIGNED_LABS}/([^"'/]+)["'](\s*,\s*student\s*=\s*student\b)?""")
_TYPING = re.compile(r"^student\s*=(.*)$", re.MULTILINE)
_HEADING = re.compile(r"\s*##? ")


@dataclass(frozen=True)
class LabCells:
    """What makes a notebook a lab's: a read-only cell that starts an assigned lab, and the test cell."""

    lab: str
    asks_id: bool
    start: str  # the id of the cell that starts it
    read_only: Mapping[str, str]  # each such cell's source, by its id

    @classmethod
    def among(cls, read_only: Mapping[str, str]) -> "LabCells | None":
        for name, source in read_only.items():
            if TEST_CELL in read_only and (found := _STARTING.search(source)):
                return cls(found[1], bool(found[2]), name, read_only)
        return None

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> "LabCells | None":
        return cls.among({id_of(cell): cell.source for cell in cells if _is_read_only(cell) and _is_code(cell)})

    def is_intact(self, cell: Cell) -> bool:
        return _is_code(cell) and self.read_only.get(id_of(cell)) == cell.source


def _role(cell: Cell) -> Mapping[str, Any]:
    role = cell.metadata.get("nbgrader")
    return role if isinstance(role, dict) else {}


def id_of(cell: Cell) -> str:
    return str(_role(cell).get("grade_id", ""))


def _is_code(cell: Cell) -> bool:
    return bool(cell.cell_type == "code")


def _is_read_only(cell: Cell) -> bool:
    return not _role(cell).get("solution") and bool(_role(cell).get("locked") or _role(cell).get("grade"))


def is_test(cell: Cell) -> bool:
    return _is_code(cell) and bool(_role(cell).get("grade")) and not _role(cell).get("solution")


def _is_fix(cell: Cell) -> bool:
    """In the notebooks of the first release it has only its tag."""
    return id_of(cell) == FIX_CELL if id_of(cell) else FIX_TAG in cell.metadata.get("tags", [])


def _is_answer(cell: Cell) -> bool:
    """To a question other than the lab itself."""
    return bool(_role(cell).get("solution")) and not _is_fix(cell)


def _is_heading(cell: Cell) -> bool:
    return cell.cell_type == "markdown" and bool(_HEADING.match(cell.source))


def typed_id(cells: Sequence[Cell]) -> str:
    """The student id in the cell that asks for it. The cell is read, and not run."""
    for found in (_TYPING.search(cell.source) for cell in cells if _is_code(cell) and not id_of(cell)):
        if found:
            try:
                value = ast.literal_eval(found[1].strip())
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return ""  # The caller asks for the id, as it does when none was typed.
            return str(value).strip() if isinstance(value, str | int) else ""
    return ""


def under_your_fix(cells: Sequence[Cell]) -> set[int]:
    """The places of the cells in that section to which nbgrader has given no role."""
    test = next((place for place, cell in enumerate(cells) if id_of(cell) == TEST_CELL), len(cells))
    fix = next((place for place, cell in enumerate(cells[:test]) if _is_fix(cell)), test)
    headings = [place for place, cell in enumerate(cells[:fix]) if _is_heading(cell) and not id_of(cell)]
    # The instructor may have reworded the heading, or removed it.
    named = [place for place in headings if FIX_HEADING in cells[place].source]
    first = (named or headings or [fix - 1])[-1] + 1
    ends = (
        place
        for place in range(fix, len(cells))
        if _opens_a_question(cells[place:]) or (place > test and _is_heading(cells[place]))
    )
    return {place for place in range(first, next(ends, len(cells))) if not id_of(cells[place])}


def _opens_a_question(cells: Sequence[Cell]) -> bool:
    """Whether the first cell is the text right above an answer cell, or a heading with an answer cell under it."""
    first, *rest = cells
    if first.cell_type != "markdown":
        return False
    for cell in rest if _is_heading(first) else rest[:1]:
        if _is_answer(cell):
            return True
        if _is_heading(cell) or id_of(cell) == TEST_CELL:
            break
    return False


def for_further_tests(cells: Sequence[Cell], lab: LabCells, instructors_code: Collection[str]) -> list[Cell]:
    """The instructor's own test cells, with what they may need: the code above them that is not the lab's work.

    Where a question is answered in code, the student's cells outside "Your fix" are among that. Elsewhere none is.
    """
    tests = [place for place, cell in enumerate(cells) if is_test(cell) and id_of(cell) != TEST_CELL]
    lab_work = under_your_fix(cells)
    above = [
        cell
        for place, cell in enumerate(cells[: max(tests, default=-1) + 1])
        if _is_code(cell) and not (place in lab_work or _is_fix(cell) or id_of(cell) in (lab.start, TEST_CELL))
    ]
    if any(map(_is_answer, above)):
        return above
    return [cell for cell in above if lab.is_intact(cell) or cell.source in instructors_code]
