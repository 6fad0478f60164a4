"""One exam, stored as a file. It uses wall-clock time, so the clock runs while no terminal is open."""

import logging
import time
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from fractions import Fraction
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from schedlab_clusters.errors import SchedlabError

from ..home import Home, damaged, read_record, write_record

FORMAT = 2
PASS_PERCENT = 66
_FILE = "exam.json"
USED_EXPLAIN = "used-explain"  # an empty file, in a task's folder


class Outcome(StrEnum):
    """Stored under the names that a class's grades use."""

    GRADED = "graded"
    IN_DOUBT = "needs-review"  # a replay may have cost it points
    NOT_GRADED = "could-not-grade"  # its score is only the last one that it had


@dataclass
class Task:
    lab: str
    folder: str
    topic: str
    seed: int
    weight: int
    is_opened: bool = False
    is_flagged: bool = False
    seconds: int = 0
    # As of when it was last left.
    score: int = 0
    max_score: int = 1
    missed: list[str] = field(default_factory=list)
    # Format 1 has neither.
    outcome: Outcome = Outcome.GRADED
    note: str = ""  # what went wrong in a replay, or in grading

    @property
    def share(self) -> Fraction:
        return Fraction(self.score, self.max_score)


@dataclass
class Exam:
    number: int
    seed: int
    cluster: str
    began: int
    ends: int
    tasks: list[Task]
    current: int = 0  # the open task's number, from 1. 0 before the first
    since: int = 0  # when that was opened
    is_over: bool = False

    @property
    def seconds_left(self) -> int:
        return max(self.ends - int(time.time()), 0)

    def percent(self, topic: str | None = None) -> int:
        """Rounded down, so that the figure shown and the verdict agree."""
        tasks = [task for task in self.tasks if topic in (None, task.topic)]
        return int(100 * sum(task.weight * task.share for task in tasks) / sum(task.weight for task in tasks))

    @property
    def passed(self) -> bool:
        return self.percent() >= PASS_PERCENT

    @property
    def highest_percent(self) -> int:
        """If every task whose score is not certain had all its points."""
        earned = sum(task.weight * (task.share if task.outcome == Outcome.GRADED else 1) for task in self.tasks)
        return int(100 * earned / sum(task.weight for task in self.tasks))

    @property
    def is_decided(self) -> bool:
        return self.passed or self.highest_percent < PASS_PERCENT

    def weight_of(self, task: Task) -> int:
        return round(100 * task.weight / sum(other.weight for other in self.tasks))

    def next_task(self) -> int | None:
        """Search onwards from the open task for the first unseen one, or else the first flagged one."""
        numbered = list(enumerate(self.tasks, 1))
        others = numbered[self.current :] + numbered[: max(self.current - 1, 0)]
        due = [n for n, task in others if not task.is_opened] + [n for n, task in others if task.is_flagged]
        return due[0] if due else None

    def save(self, home: Home) -> None:
        write_record(home.exams / str(self.number) / _FILE, FORMAT, asdict(self))

    def used_explain(self, home: Home, task_number: int) -> bool:
        return (home.exams / str(self.number) / f"task-{task_number}" / USED_EXPLAIN).exists()

    @classmethod
    def latest(cls, home: Home) -> "Exam | None":
        return next(map(cls._read, reversed(_paths(home))), None)

    @classmethod
    def every(cls, home: Home) -> "list[Exam]":
        """Oldest first. A damaged one is left out, since the others are still worth showing."""
        exams = []
        for path in _paths(home):
            try:
                exams.append(cls._read(path))
            except SchedlabError as error:
                logging.getLogger(__name__).warning("%s", error)
        return exams

    @classmethod
    def _read(cls, path: Path) -> "Exam":
        try:
            exam = TypeAdapter(cls).validate_python(read_record(path, FORMAT))
        except ValidationError as error:
            first = error.errors()[0]
            raise damaged(path, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        if not exam.tasks or not 0 <= exam.current <= len(exam.tasks):
            raise damaged(path, "its current task is not one of its tasks")
        return exam


def _paths(home: Home) -> list[Path]:
    paths = (path for path in home.exams.glob(f"*/{_FILE}") if path.parent.name.isdecimal())
    return sorted(paths, key=lambda path: int(path.parent.name))
