"""One line of the gradebook: a student's outcome in one lab."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from ..lms.system import Receipt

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
    score: float | None = None
    max_score: int | None = None
    passed: bool = False
    # The journal's own word, if it has it.
    seen_score: int | None = None
    hints: int | None = None
    saw_solution: bool | None = None
    checks: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    timeline: list[str] = field(default_factory=list)  # a line for each step
    files: dict[str, str] = field(default_factory=dict)
    journal: str = ""  # a digest of it
    last_step_time: float = 0
    receipt: Receipt | None = None
    handed_in: datetime | None = None
    late: str = ""
    penalty: float = 0
    unknown_penalty: str = ""  # why it is not known, if so
    is_stray: bool = False  # a journal of a lab that is not due
    is_other_file: bool = False  # it is no journal at all
    is_notebook_alone: bool = False  # with code of the student's
    other_id: str = ""  # the journal's, if that is nobody's in the class
    has_hidden_checks: bool = False
    cause: str = ""  # of a drill, in Markdown
    is_overridden: bool = False
    is_corrected: bool = False  # by hand, in nbgrader
    counts: bool = False  # in the student's total

    @property
    def points(self) -> float | None:
        """The score, less the penalty."""
        return None if self.score is None else round(max(self.score - self.penalty, 0), 2)

    @property
    def has_ungraded_goals(self) -> bool:
        """Whether a goal that runs the student's code could still earn points."""
        keeps_the_rules = all(check["passed"] for check in self.checks if check["kind"] == "guard" and check["graded"])
        is_final = self.is_overridden or self.is_corrected
        return keeps_the_rules and not is_final and not all(check["graded"] for check in self.checks)

    @property
    def needs_decision(self) -> bool:
        return self.status not in ("graded", "missing") or self.has_ungraded_goals or bool(self.unknown_penalty)

    @property
    def open_matter(self) -> str:
        """Why it needs a decision."""
        if self.is_stray and self.status == "graded":
            return "This lab is not due, and one that is due is missing."
        is_scored = self.status == "graded" and not self.has_ungraded_goals
        return self.unknown_penalty if is_scored else self.message

    def settle(self, score: float, reason: str) -> None:
        self.status, self.score = "graded", int(score) if score == int(score) else score
        self.passed = score >= (self.max_score or 0)
        self.message = f"{score:g} of {self.max_score} points. {reason}"

    @property
    def title(self) -> str:
        return "/".join(filter(None, [self.assignment, self.lab])) or self.source

    @property
    def all_notes(self) -> list[str]:
        ungraded = [check["title"] for check in self.checks if not check["graded"] and self.has_ungraded_goals]
        return self.notes + [f"NOT GRADED, grade it separately: {title}" for title in ungraded]

    def to_json(self) -> dict[str, Any]:
        verdict = "passed" if self.passed else "not-yet"
        outcome = "could-not-check" if self.score is None else verdict
        keys = "student name status assignment message passed score max_score checks notes source"
        keys += " seen_score hints saw_solution late penalty counts journal"
        fields = {key: getattr(self, key) for key in keys.split()}
        return {"lab": self.lab or None, "outcome": outcome} | fields | {"notes": self.all_notes}


def upload_order(row: Row) -> tuple[float, int, float, str]:
    """Of two uploads, the later one sorts last. Without a system's word, the journal with the later step does."""
    time, order = row.handed_in.timestamp() if row.handed_in else 0, row.receipt.order if row.receipt else 0
    return time, order, row.last_step_time, row.source
