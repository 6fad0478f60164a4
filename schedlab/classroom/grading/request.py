"""What the instructor asks `grade` to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..lms.system import GradeColumn
from ..students.roster import Roster
from .decisions import FILE_NAME, Decisions
from .lateness import LatePolicy


@dataclass(frozen=True)
class Request:
    paths: Sequence[Path]
    out: Path
    course: Path | None = None
    assignment: str | None = None
    labs: Sequence[str] = ()
    roster: Roster | None = None
    column: GradeColumn | None = None
    column_points: float | None = None
    decisions: Decisions = field(default_factory=Decisions)
    named_decisions: Path | None = None  # if they are not in the usual file
    keeps_latest: bool = False  # otherwise the best journal counts
    late_policy: LatePolicy = field(default_factory=LatePolicy)
    counts_written: bool = False  # also for work that did not come through nbgrader
    latest_goals: bool = False
    jobs: int = 1
    takes_any_id: bool = False  # in labs that do not ask for one
    runs_code: bool = False  # only the Gradescope autograder does

    @property
    def decisions_file(self) -> Path:
        return self.named_decisions or self.out / FILE_NAME

    @property
    def grading_options(self) -> str:
        """Those that change grades, as they are typed."""
        due, penalty = self.late_policy.due, self.late_policy.penalty
        options = [
            self.keeps_latest and "--keep latest",
            due and f"--due {due.isoformat()}",
            penalty and f"--late-penalty {penalty:g}",
            self.column_points and f"--points {self.column_points:g}",
            self.counts_written and "--written",
            self.latest_goals and "--latest-goals",
        ]
        return " ".join(str(option) for option in options if option)
