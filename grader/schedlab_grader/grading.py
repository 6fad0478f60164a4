"""Goals and guards, and how their checks add up to a score."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from schedlab_clusters.layout import Name
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_clusters.strict import Strict

from .checks import Check
from .checks.base import Finding, WorkloadCheck
from .report import Report, Result

_NOTHING_TO_JUDGE = Finding(True, "The workload does not exist now. This rule will apply when it is created.")


class _Requirement(Strict):
    id: Name
    title: Annotated[str, Field(min_length=1)]
    checks: Annotated[list[Check], Field(min_length=1)]
    # These are left out of a released assignment. They have no title or points, so they cannot add a requirement.
    hidden_checks: list[Check] = Field(default_factory=list)

    @property
    def all_checks(self) -> list[Check]:
        return self.checks + self.hidden_checks


class Goal(_Requirement):
    """Something that must become true. It earns its points when all of its checks pass."""

    points: Annotated[int, Field(ge=1, strict=True)]


class Guard(_Requirement):
    """Something that must stay true. While it is broken, the score is 0."""


def grade(
    goals: Sequence[Goal],
    guards: Sequence[Guard],
    baseline: Snapshot,
    snapshot: Snapshot,
    unsettled: str | None = None,
) -> Report:
    requirements: list[_Requirement] = [*goals, *guards]
    findings = [_deciding_finding(goal.all_checks, baseline, snapshot) for goal in goals]
    for guard in guards:
        checks = [check for check in guard.all_checks if not _is_excused(check, goals, guards, baseline, snapshot)]
        findings.append(_deciding_finding(checks, baseline, snapshot) if checks else _NOTHING_TO_JUDGE)
    results = [_result(*pair) for pair in zip(requirements, findings, strict=True)]
    failures = [finding for finding in findings if not finding.passed]
    counts = unsettled is None and all(result.passed for result in results if result.is_guard)
    return Report(
        passed=counts and not failures,
        score=sum(result.points for result in results if result.passed) if counts else 0,
        max_score=sum(goal.points for goal in goals),
        results=results,
        unsettled=unsettled,
        early=any(finding.early for finding in failures),
    )


def first_failure(checks: Sequence[Check], baseline: Snapshot, snapshot: Snapshot) -> str | None:
    findings = (check.run(baseline, snapshot) for check in checks)
    return next((finding.message for finding in findings if not finding.passed), None)


def _is_excused(
    check: Check, goals: Sequence[Goal], guards: Sequence[Guard], baseline: Snapshot, snapshot: Snapshot
) -> bool:
    """A guard's check has nothing to say about an absent workload, provided that the absence fails something else."""
    if not isinstance(check, WorkloadCheck) or check.find(snapshot) or check.forbids_deleting(check.workload):
        return False
    wanted = (each.workload for goal in goals for each in goal.all_checks if isinstance(each, WorkloadCheck))
    keepers = (each for guard in guards for each in guard.all_checks if each.forbids_deleting(check.workload))
    return check.workload in wanted or any(not each.run(baseline, snapshot).passed for each in keepers)


def _deciding_finding(checks: Sequence[Check], baseline: Snapshot, snapshot: Snapshot) -> Finding:
    """Return the first failure that waiting cannot fix, or else the first that it may fix, or else all the passes."""
    findings = []
    for check in checks:
        finding = check.run(baseline, snapshot)
        if not finding.passed and not finding.early:
            return finding
        findings.append(finding)
    passes = Finding(True, " ".join(finding.message for finding in findings))
    return next((finding for finding in findings if not finding.passed), passes)


def _result(requirement: _Requirement, finding: Finding) -> Result:
    return Result(
        id=requirement.id,
        title=requirement.title,
        is_guard=isinstance(requirement, Guard),
        points=requirement.points if isinstance(requirement, Goal) else 0,
        passed=finding.passed,
        message=finding.message,
        look_at=finding.look_at,
        graded=finding.graded,
    )
