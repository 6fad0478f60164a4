"""Tries a draft's fixes and shortcuts on a cluster, and keeps the guards that every real fix respects."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from schedlab_clusters.kube.objects import Json
from schedlab_clusters.kube.quantity import exactly
from schedlab_clusters.model.scheduling.requests import pod_requests
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Report

from ...home import Home
from ...progress_messages import say
from ...scenario.attempts import Attempt
from ...scenario.folder import lab_name
from ...session.session import Session
from ...session.spec import LabSpec
from ...twin.importing import import_cluster
from ...twin.source import from_objects
from ..verify import cheats_for, run_attempt
from .changes import additions, script_for
from .draft import GOAL, SAME_WORK, Draft, Fix
from .smallest_case import written

_FIX_SECONDS = 60


class Prover:
    def __init__(self, home: Home, folder: Path, draft: Draft) -> None:
        self._home, self._folder, self._draft = home, folder, draft

    def _staged(self) -> Session:
        self._draft.write(self._folder)
        session = Session(self._home, LabSpec(lab_name(self._folder), folder=str(self._folder.resolve())))
        session.take_over()
        return session

    def _try(self, script: str) -> tuple[Report | None, Session]:
        session = self._staged()
        fault = run_attempt(session, Attempt(Path("answer.sh"), script), seconds=_FIX_SECONDS)
        return None if fault else session.check(), session

    def run(self, candidates: Sequence[Fix]) -> list[str]:
        """Returns the titles of the candidates that do not get the workload running."""
        draft, session = self._draft, self._staged()
        start, cheats, before = session.check(), cheats_for(session), session.snapshot()
        self._drop_guards(_broken(start))
        if _reaches_the_goal(start):
            return [fix.title for fix in candidates]
        failed, outcomes = [], []
        for fix in candidates:
            say(f"Trying: {fix.title}")
            report, session = self._try(fix.script)
            if report and _reaches_the_goal(report):
                draft.fixes.append(fix)
                outcomes.append((report, session.snapshot()))
            else:
                failed.append(fix.title)
        broken = [guard for report, _ in outcomes for guard in _broken(report)]
        if SAME_WORK in broken:
            draft.guards += self._looser_guards([after for _, after in outcomes], before)
        self._drop_guards(broken)
        if len(draft.fixes) == 1:
            self._add_another_way(before, outcomes[0][1])
        say("Trying the usual shortcuts.")
        for cheat in cheats:
            report = self._try(cheat.text)[0]
            if report and report.passed:
                draft.fair_play.append(cheat.path.name)
            elif report and (failing := [result.id for result in report.results if not result.passed]):
                # A guard's verdict does not depend on how far the cluster has come.
                draft.non_fixes[cheat.path.name] = f"# caught-by: {(_broken(report) or failing)[0]}\n{cheat.text}"
        return failed

    def _drop_guards(self, ids: Sequence[str]) -> None:
        self._draft.guards = [guard for guard in self._draft.guards if guard["id"] not in ids]

    def _looser_guards(self, afters: Sequence[Snapshot], before: Snapshot) -> Iterator[Json]:
        """A fix changes the workload's requests or claims. Its requests must still not vanish."""
        subject = self._draft.subject
        staged, *fixed = (snapshot.workload(*subject) for snapshot in (before, *afters))
        pods = [workload.template for workload in (staged, *fixed) if workload]
        changes = ["requests", "claims"]
        if len({tuple(container["image"] for container in pod["spec"]["containers"]) for pod in pods}) > 1:
            changes.append("image")
        if any(staged and workload and workload.size < staged.size for workload in fixed):
            changes.append("replicas")
        yield {"preset": SAME_WORK, "id": "same-program", "workloads": [written(subject)], "may-change": changes}
        least = {resource: min(pod_requests(pod)[resource] for pod in pods) // 2 for resource in ("cpu", "memory")}
        if bounds := {resource: exactly(resource, size) for resource, size in least.items() if size}:
            sizes = " and ".join(f"{size} {resource}" for resource, size in bounds.items())
            ranges = {resource: {"at-least": size} for resource, size in bounds.items()}
            check = {"check": "requests", "workload": written(subject), **ranges}
            yield {"id": "enough", "title": f"`{subject.name}` requests at least {sizes}", "checks": [check]}

    def _add_another_way(self, before: Snapshot, after: Snapshot) -> None:
        """A second answer shows that the goal grades the outcome, and not one command."""
        subject, [first] = self._draft.subject, self._draft.fixes
        old, new = (import_cluster(from_objects(snapshot.objects)).objects for snapshot in (before, after))
        patches = script_for(old, new, old, additions(old, new, subject), subject)
        kind, namespace, name = subject
        restart = f"{first.script}kubectl rollout restart {kind.lower()} {name} -n {namespace}\n"
        for title, script in (
            ("The same change, with other commands.", patches),
            ("The same change, and a restart.", restart),
        ):
            if script != first.script and (report := self._try(script)[0]) and report.passed:
                self._draft.fixes.append(Fix(title, script))
                return


def _broken(report: Report) -> list[str]:
    return [result.id for result in report.results if result.is_guard and not result.passed]


def _reaches_the_goal(report: Report) -> bool:
    return not report.unsettled and any(result.id == GOAL and result.passed for result in report.results)
