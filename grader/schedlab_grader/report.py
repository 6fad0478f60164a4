"""The grader's result, as plain data. The terminal, the panel and JSON each render it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    id: str
    title: str
    is_guard: bool
    points: int  # what it is worth, whether or not it passed
    passed: bool
    message: str
    look_at: str
    graded: bool = True  # false if it tests the learner's Python code, and that was not run


@dataclass(frozen=True)
class Report:
    passed: bool
    score: int
    max_score: int
    results: list[Result]  # goals, then guards
    unsettled: str | None = None
    # A goal or guard fails only because of an event that may be written soon, so the caller should grade again.
    early: bool = False
