"""What is shown of each learner. The room's page, the map and the CSV all read these rows, so they agree."""

from collections.abc import Iterable
from dataclasses import dataclass

from .messages import Outcome, Work
from .store import AWAY_SECONDS, Learner

STUCK_MINUTES = 5


def minutes(seconds: float) -> str:
    if seconds < 60:
        return "<1 min"
    return f"{seconds // 60:.0f} min" if seconds < 7200 else f"{seconds // 3600:.0f} h"


def plain_title(markdown: str) -> str:
    return markdown.replace("`", "")


@dataclass(frozen=True)
class Row:
    number: int
    name: str
    labs: dict[str, Outcome]
    running: str
    work: Work | None  # as last reported, also if they are away
    has_left: bool
    heard: float
    silent_seconds: float
    hand_seconds: float | None
    move_seconds: float  # how much longer another computer may take over

    @property
    def is_away(self) -> bool:
        """A computer reports only while a lab runs, so its silence after a stop means nothing."""
        return bool(self.running) and self.silent_seconds > AWAY_SECONDS

    @property
    def is_repeating(self) -> bool:
        """They have passed this lab before, and now experiment with it, or try it again."""
        return bool(self.work and self.work.missed and self.labs[self.work.lab].passed)

    @property
    def is_experimenting(self) -> bool:
        """Notebooks tell a learner who has passed to break the lab again, to see what happens."""
        return bool(self.work and self.is_repeating and not self.work.is_unsolved)

    @property
    def missing(self) -> str:
        return plain_title(self.work.missed[self.work.stuck_on]) if self.work and self.work.missed else ""

    @property
    def missing_seconds(self) -> float | None:
        if self.is_away or not self.work or not self.work.missed or self.is_experimenting:
            return None
        return self.work.stuck_seconds + self.silent_seconds

    @property
    def is_stuck(self) -> bool:
        return (self.missing_seconds or 0) >= 60 * STUCK_MINUTES

    @property
    def has_hand_up(self) -> bool:
        return self.hand_seconds is not None

    @property
    def needs_help(self) -> bool:
        return self.has_hand_up or self.is_stuck

    @property
    def presence(self) -> str:
        if self.has_left:
            return "left"
        if not self.running:
            return "no lab"
        return "away" if self.is_away else "at work"

    @property
    def is_at_work(self) -> bool:
        return self.presence == "at work"

    @property
    def state(self) -> str:
        """One word for their work on the running lab, if they have one."""
        if not self.work:
            return ""
        if self.is_away:
            return "away"
        if not self.work.missed:
            return "done"
        if self.is_stuck:
            return "stuck"
        return "repeating" if self.is_repeating else "working"

    @property
    def labs_passed(self) -> int:
        return sum(outcome.passed and not outcome.is_drill for outcome in self.labs.values())

    @property
    def drills_passed(self) -> int:
        return sum(outcome.passed and outcome.is_drill for outcome in self.labs.values())


def row_of(learner: Learner, now: float, *, hidden: bool) -> Row:
    labs, work = dict(learner.labs), learner.status.work
    if work:
        # The result of the moment is reported before it is recorded.
        outcome = labs.get(work.lab) or Outcome(passed=False, best_score=0, hints=0, saw_solution=False)
        best = {"best_score": max(outcome.best_score, work.score), "passed": outcome.passed or not work.missed}
        labs[work.lab] = outcome.model_copy(update=best)
    return Row(
        number=learner.number,
        name=f"Learner {learner.number}" if hidden else learner.name,
        labs=labs,
        running=work.lab if work else learner.status.running,
        work=work,
        has_left=learner.status.has_left,
        heard=learner.heard,
        silent_seconds=max(now - learner.heard, 0),
        hand_seconds=None if learner.hand_raised is None else max(now - learner.hand_raised, 0),
        move_seconds=max(learner.may_move_until - now, 0),
    )


def rows_of(learners: Iterable[Learner], now: float, *, hidden: bool) -> list[Row]:
    rows = [row_of(learner, now, hidden=hidden) for learner in learners]
    # In alphabetical order, a hidden name could be guessed.
    return sorted(rows, key=lambda row: row.number) if hidden else rows
