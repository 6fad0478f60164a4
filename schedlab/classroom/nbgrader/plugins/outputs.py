"""A test cell's outputs, from which nbgrader reads its points."""

import textwrap
from typing import Any

from nbformat.v4 import new_output

from ..cells import Cell
from ..run import CAUSE_TYPE, LabNotGraded, is_autograde

# `nbgrader validate` cuts longer lines off.
_WIDTH = 82


def error_of(cell: Cell) -> Any:
    return next((output for output in cell.get("outputs", []) if output.output_type == "error"), None)


def has_failed(cell: Cell) -> bool:
    return bool(error_of(cell)) or any(output.get("name") == "stderr" for output in cell.outputs)


def points_of(cell: Cell) -> int | None:
    results = (output.data.get("text/plain", "") for output in cell.outputs if output.output_type == "execute_result")
    shown = next(results, "")
    return int(shown) if shown.isdecimal() else None


def score(points: int) -> Any:
    return new_output("execute_result", {"text/plain": str(points)}, execution_count=None)


def not_graded(reason: str, *, will_be_marked: bool = True) -> Any:
    lines = _wrapped(reason).splitlines()
    if will_be_marked and is_autograde():
        lines.append("So the points for this cell are given by hand.")
    elif will_be_marked:
        lines.append("This is not a score. If it happens in grading too, your instructor marks it by hand.")
    return new_output("error", ename=LabNotGraded.__name__, evalue=reason, traceback=_wrapped(*lines).splitlines())


def send_text_to(cell: Cell, stream: str) -> None:
    for output in cell.outputs:
        if output.output_type == "stream":
            output.name, output.text = stream, _wrapped(output.text) + "\n"


def take_causes(cell: Cell) -> list[str]:
    """Remove the outputs that hold a debrief, and return their text."""
    causes = [output.data[CAUSE_TYPE] for output in cell.get("outputs", []) if CAUSE_TYPE in output.get("data", {})]
    if causes:
        cell.outputs = [output for output in cell.outputs if CAUSE_TYPE not in output.get("data", {})]
    return causes


def _wrapped(*texts: str) -> str:
    lines = (line for text in texts for line in text.splitlines())
    return "\n".join(
        textwrap.fill(line, _WIDTH, subsequent_indent=_indent(line), break_on_hyphens=False) for line in lines
    )


def _indent(line: str) -> str:
    return " " * min(len(line) - len(line.lstrip()), _WIDTH // 2)
