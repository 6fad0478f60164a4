"""Each time that the learner met a cause, and how it went."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..drills.faults import FAULTS
from ..drills.origin import Origin
from ..home import Home
from ..session.progress import LabProgress
from .drill_journal import add_work_in_journal

if TYPE_CHECKING:
    from ..exam.state import Exam


class Outcome(Enum):
    MISSED = auto()
    HELPED = auto()
    TAUGHT = auto()  # passed where the cause was named: in a lab, or an exam's task
    FOUND = auto()


class Review(NamedTuple):
    time: int
    cause: str  # a fault's name
    outcome: Outcome


def finished_exams(home: Home) -> "list[Exam]":
    if not home.exams.exists():
        return []
    # It is slow to import, and `list` must be quick.
    from ..exam.state import Exam

    return [exam for exam in Exam.every(home) if exam.is_over]


def reviews_of(home: Home, progress: Mapping[str, LabProgress], exams: "list[Exam]") -> list[Review]:
    """Oldest first."""
    reviews = [review for name, entry in progress.items() for review in _of_lab(home, name, entry)]
    for exam in exams:
        reviews += _of_exam(home, exam)
    return sorted((review for review in reviews if review.cause in FAULTS), key=lambda review: review.time)


def _taught_by(lab: str) -> list[str]:
    return [fault.name for fault in FAULTS.values() if fault.lab == lab]


def _of_lab(home: Home, name: str, entry: LabProgress) -> Iterator[Review]:
    origin = Origin.of(home.drills / name)
    causes = (origin and origin.faults) or {cause: [] for cause in _taught_by(origin.lab if origin else name)}
    if origin:
        entry = replace(entry)
        add_work_in_journal(home, name, entry)
    # One that was only opened or checked says nothing about the learner.
    if not entry.result_at:
        return
    for cause, goals in causes.items():
        is_repaired = entry.passed or (bool(goals) and set(goals).issubset(entry.goals_met))
        is_solved = is_repaired and not entry.solution_before_pass
        yield Review(entry.result_at, cause, _outcome(is_solved, entry.hint_before_pass, was_hidden=bool(goals)))


def _of_exam(home: Home, exam: "Exam") -> Iterator[Review]:
    for number, task in enumerate(exam.tasks, 1):
        if task.is_opened and task.outcome == "graded":
            origin = Origin.of(Path(task.folder))
            faults = list(origin.faults) if origin else []
            outcome = _outcome(task.share == 1, exam.used_explain(home, number), was_hidden=bool(faults))
            for cause in faults or _taught_by(origin.lab if origin else task.lab):
                yield Review(exam.began, cause, outcome)


def _outcome(is_solved: bool, was_helped: bool, *, was_hidden: bool) -> Outcome:
    if not is_solved:
        return Outcome.MISSED
    if was_helped:
        return Outcome.HELPED
    return Outcome.FOUND if was_hidden else Outcome.TAUGHT
