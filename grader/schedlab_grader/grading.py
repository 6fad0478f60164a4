"""How the checks of goals and guards add up to a score."""

from collections.abc import Sequence

from schedlab_clusters.kube.objects import name_of, namespace_of
from schedlab_clusters.state.snapshot import Snapshot

from .checks import Check
from .checks.base import Finding, WorkloadCheck, unmet
from .checks.machines import ControllerManagerRuns
from .checks.unscheduled import SchedulerRuns
from .guesses import doubted_pods, without
from .report import Report, Result
from .requirements import Goal, Guard, Requirement, as_staged

_NOTHING_TO_JUDGE = Finding(True, "The workload does not exist now. This rule will apply when it is created.")
_NOT_JUDGED_YET = Finding(False, "This is judged once everything else is met.")


def grade(
    goals: Sequence[Goal],
    guards: Sequence[Guard],
    baseline: Snapshot,
    snapshot: Snapshot,
    unsettled: str | None = None,
) -> Report:
    goals, guards = as_staged(goals, guards, baseline)
    guards = [*guards, *_control_plane_guard(baseline, snapshot)]
    requirements: list[Requirement] = [*goals, *guards]
    findings = [_deciding_finding([] if goal.judged_last else goal.all_checks, baseline, snapshot) for goal in goals]
    for guard in guards:
        checks = [check for check in guard.all_checks if not _is_excused(check, goals, guards, baseline, snapshot)]
        findings.append(
            _NOTHING_TO_JUDGE if guard.checks and not checks else _deciding_finding(checks, baseline, snapshot)
        )
    is_due = all(finding.passed for finding in findings)
    for number, goal in enumerate(goals):
        if goal.judged_last:
            findings[number] = _deciding_finding(goal.all_checks, baseline, snapshot) if is_due else _NOT_JUDGED_YET
    findings[: len(goals)] = _without_guessed_passes(goals, findings[: len(goals)], requirements, baseline, snapshot)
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


def _without_guessed_passes(
    goals: Sequence[Goal],
    findings: list[Finding],
    everything: Sequence[Requirement],
    baseline: Snapshot,
    snapshot: Snapshot,
) -> list[Finding]:
    """A goal is not met if it would fail without the pods about which the learner made the simulator guess."""
    doubted = doubted_pods([check for each in everything for check in each.all_checks], baseline, snapshot)
    if not doubted:
        return findings
    (pod, guess), certain = doubted[0], without([pod for pod, _ in doubted], snapshot)
    doubt = unmet(
        f"The simulator cannot tell whether pod {name_of(pod)} works, so it does not count. {guess} "
        "Use the lab's own images and commands, or an image such as nginx or busybox.",
        f"kubectl describe pod {name_of(pod)} -n {namespace_of(pod)}",
    )
    return [
        doubt if finding.passed and not _deciding_finding(goal.all_checks, baseline, certain).passed else finding
        for goal, finding in zip(goals, findings, strict=True)
    ]


def _control_plane_guard(baseline: Snapshot, snapshot: Snapshot) -> list[Guard]:
    """A state that holds only while Kubernetes is stopped is no fix in any lab. It is listed only when it is broken."""
    checks: list[Check] = [SchedulerRuns(), ControllerManagerRuns()]
    broken = [each for each in checks if each.run(baseline, baseline).passed > each.run(baseline, snapshot).passed]
    title = "The scheduler and the controller manager keep running"
    return [Guard(id="control-plane-runs", title=title, checks=broken)] if broken else []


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


def _result(requirement: Requirement, finding: Finding) -> Result:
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
