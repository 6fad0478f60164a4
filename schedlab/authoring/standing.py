"""Whether a cheat's verdict is its own, or may come from an earlier cheat on the same staging.

A staging costs more than a cheat, so cheats share one for as long as that cannot decide a verdict.
"""

from dataclasses import dataclass

from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Report, Result
from schedlab_grader.checks.code import Python
from schedlab_grader.checks.conduct import StaysReady
from schedlab_grader.checks.disruption import NotDeletedByHand, Undisturbed

from ..scenario.loading import Scenario

# Once one of these fails, only a new staging makes it pass.
_READ_HISTORY = (StaysReady, Undisturbed, NotDeletedByHand)


@dataclass(frozen=True)
class Standing:
    """How a lab is graded at one moment."""

    report: Report
    # Check by check, because a goal that fails from the start would hide a change in its other checks.
    passes: list[bool]
    needs_new_staging: bool

    @classmethod
    def of(cls, scenario: Scenario, baseline: Snapshot, snapshot: Snapshot, report: Report) -> "Standing":
        checks = scenario.graded_checks
        # Nothing tells what an author's own check reads.
        if report.unsettled or any(isinstance(check, Python) for check in checks):
            return cls(report, [], needs_new_staging=True)
        passes = [check.run(baseline, snapshot).passed for check in checks]
        failing = [check for check, passed in zip(checks, passes, strict=True) if not passed]
        return cls(report, passes, needs_new_staging=any(isinstance(check, _READ_HISTORY) for check in failing))

    @property
    def broken_guards(self) -> set[Result]:
        return {result for result in self.report.results if result.is_guard and not result.passed}


def is_own_verdict(start: Standing, before: Standing, after: Standing) -> bool:
    """It is if the cheat began on a lab that grades as the untouched one, or if it broke guards and inherited none."""
    if before.passes == start.passes:
        return True
    return bool(after.broken_guards) and after.broken_guards.isdisjoint(before.broken_guards)
