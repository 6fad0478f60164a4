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
        return self.silent_seconds > AWAY_SECONDS

    @property
    def is_repeating(self) -> bool:
        """They have passed this lab before, and are on a variant of it or have reset it."""
        return bool(self.work and self.work.missed and self.labs[self.work.lab].passed)

    @property
    def missing(self) -> str:
        return plain_title(self.work.missed[self.work.stuck_on]) if self.work and self.work.missed else ""

    @property
    def missing_seconds(self) -> float | None:
        if self.is_away or not self.work or not self.work.missed:
            return None
        return self.work.stuck_seconds + self.silent_seconds

    @property
    def is_stuck(self) -> bool:
        return (self.missing_seconds or 0) >= 60 * STUCK_MINUTES

    @property
    def has_hand_up(self) -> bool:
        return self.hand_seconds is not None

    @property
    def is_at_work(self) -> bool:
        return bool(self.running) and not self.is_away

    @property
    def state(self) -> str:
        """One word for their work on the running lab, if they have one."""
        if not self.work:
            return ""
        if self.is_away:
            return "away"
        if not self.work.missed:
            return "done"
        if self.is_repeating:
            return "repeating"
        return "stuck" if self.is_stuck else "working"

    @property
    def labs_passed(self) -> int:
        return sum(outcome.passed and not outcome.is_drill for outcome in self.labs.values())

    @property
    def drills_passed(self) -> int:
        return sum(outcome.passed and outcome.is_drill for outcome in self.labs.values())


def row_of(learner: Learner, now: float, *, hidden: bool) -> Row:
    labs, work = dict(learner.labs), learner.status.work
    if work:
        # The score of the moment is reported before it is recorded as the best.
        outcome = labs.get(work.lab) or Outcome(passed=False, best_score=0, hints=0, saw_solution=False)
        labs[work.lab] = outcome.model_copy(update={"best_score": max(outcome.best_score, work.score)})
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
