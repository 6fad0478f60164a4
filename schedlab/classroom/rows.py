"""One line of the gradebook: a student's outcome in one lab."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["graded", "needs-review", "flagged", "missing", "could-not-grade"]


def printable(text: str) -> str:
    """Replace control characters, which could affect a terminal or break an XML file."""
    return "".join(character if character.isprintable() else " " for character in text)


@dataclass
class Row:
    student: str
    source: str = ""
    assignment: str = ""
    lab: str = ""
    name: str = ""
    status: Status = "could-not-grade"
    message: str = ""
    score: int | None = None
    max_score: int | None = None
    passed: bool = False
    # The journal's own word, if it has it.
    seen_score: int | None = None
    hints: int | None = None
    saw_solution: bool | None = None
    checks: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    work: list[str] = field(default_factory=list)  # what the student did, a line for each step
    files: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return "/".join(filter(None, [self.assignment, self.lab])) or self.source

    def to_json(self) -> dict[str, Any]:
        outcome = "could-not-check" if self.score is None else "passed" if self.passed else "not-yet"
        keys = "student name status assignment message passed score max_score checks notes source"
        keys += " seen_score hints saw_solution"
        return {"lab": self.lab or None, "outcome": outcome} | {key: getattr(self, key) for key in keys.split()}
