"""One staging of a lab on a cluster, and all that can be done with it: replay, settle and grade."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property

from pydantic import ValidationError

from schedlab_clusters.cluster import Cluster, Scripting
from schedlab_clusters.errors import ClusterUnavailable
from schedlab_clusters.files import write_file
from schedlab_clusters.journal.steps import Action, Step
from schedlab_clusters.kube.objects import name_of, uid_of, version_of
from schedlab_clusters.parts.settling import still_changing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Check, Report, first_failure, grade

from ..home import Home
from ..lab_shell import files
from ..progress_messages import download_bar, say
from ..scenario.loading import Scenario
from .inquiring import add_secret_values, completed_for
from .learner_code import answers_for
from .staging import Choices, Staged, stage
from .waiting import wait_for

# Long enough for the scheduler to retry a pod that no change woke.
SETTLE_SECONDS = 45
_LATE_EVENT_SECONDS = 5
_STALLED_SECONDS = 30


class Stalled(ClusterUnavailable):
    """Kubernetes or a kubelet had work to do, and did nothing. That is no fault of the learner's."""

    def __init__(self, report: Report) -> None:
        super().__init__(
            f"Could not check: {report.unsettled}, but nothing has changed for {_STALLED_SECONDS} s. Try again. "
            "If it stays so, run `schedlab stop` and start the lab again. Your work is kept."
        )
        self.report = report


class Run:
    def __init__(self, home: Home, cluster: Cluster, scenario: Scenario) -> None:
        self.home, self.cluster, self.scenario = home, cluster, scenario

    @cached_property
    def baseline(self) -> Snapshot:
        """Read the baseline from its file, if another process did the staging."""
        try:
            return Snapshot.model_validate_json(self.home.baseline.read_bytes())
        except (OSError, ValidationError) as error:
            raise ClusterUnavailable(
                f"{self.home.baseline} is missing or damaged. Start the lab again to restore it. Your work is kept."
            ) from error

    @contextmanager
    def stopped_on_failure(self) -> Iterator[None]:
        """A cluster that is half staged must not be left for anyone to work on."""
        try:
            yield
        except BaseException:
            self.cluster.stop()
            files.disconnect(self.home)
            raise

    def stage(self, earlier: Choices | None = None) -> Staged:
        """Start the cluster unless it is running, stage the lab on it, and save the baseline."""
        with download_bar() as bar:
            self.cluster.start(bar, self.scenario.needs(say))
        self.scenario.require_runs_on(self.cluster.version())
        staged = stage(self.cluster, self.scenario, earlier)
        baseline = self.baseline = staged.baseline
        self._complete(baseline, [check for action in self.scenario.actions.values() for check in action.when])
        write_file(self.home.baseline, baseline.model_dump_json())
        return staged

    def _complete(self, snapshot: Snapshot, more_checks: Sequence[Check] = ()) -> None:
        completed_for([*self.scenario.graded_checks, *more_checks], self.cluster, snapshot)
        add_secret_values(self.scenario.graded_secrets, self.cluster, snapshot)

    def replay(self, steps: Sequence[Step], *, is_trusted: bool = False, patience: int = 1) -> dict[int, str]:
        """Do a journal's steps on the staged lab. Returns why each skipped one was skipped, by its number."""
        if not steps:
            return {}
        refused = {}
        with self.cluster.replay(steps, is_trusted=is_trusted, patience=patience) as replay:
            for number, step in enumerate(steps):
                if isinstance(step, Action):
                    replay.run_to(number)
                    snapshot = self.cluster.snapshot()
                    if step.name not in self.scenario.actions:
                        refused[number] = "the lab has no such action"
                    elif obstacle := self.obstacle_to(step.name, snapshot):
                        refused[number] = obstacle
                    else:
                        self.run_action(step.name, snapshot)
            return replay.run_to(len(steps)) | refused

    def obstacle_to(self, name: str, snapshot: Snapshot) -> str | None:
        """What must be true before one of the lab's actions can run, and is not."""
        action = self.scenario.actions[name]
        self._complete(snapshot, action.when)
        for goal in self.scenario.goals:
            if goal.id in action.requires and first_failure(goal.checks, self.baseline, snapshot):
                return f"This must be true first: {goal.title}"
        return first_failure(action.when, self.baseline, snapshot)

    def run_action(self, name: str, snapshot: Snapshot) -> None:
        finish = self.scenario.actions[name].finish
        job = finish.find(snapshot) if finish else None
        self.cluster.call(Scripting.run_action, name, [uid_of(pod) for pod in job.pods] if job else [])

    def still_changing(self, snapshot: Snapshot) -> str | None:
        """A scenario with no goals has no namespaces of its own, so there all of them count."""
        everywhere = {name_of(namespace) for namespace in snapshot.of_kind("Namespace")}
        return still_changing(snapshot, self.scenario.namespaces if self.scenario.goals else everywhere)

    def wait_until_settled(self) -> tuple[Snapshot, str | None]:
        """Returns the settled cluster or, after a bounded wait, its state and what is still changing."""
        return wait_for(self.cluster, self.still_changing, SETTLE_SECONDS)

    def grade_snapshot(
        self, snapshot: Snapshot, unsettled: str | None, texts: Mapping[str, str], *, run_learner_code: bool
    ) -> Report:
        """Grade the snapshot and these texts of the learner's files, without waiting."""
        scenario, snapshot.files = self.scenario, dict(texts)
        self._complete(snapshot)
        if run_learner_code:
            snapshot.answers = answers_for(scenario.graded_checks, texts, self.home)
        return grade(scenario.goals, scenario.guards, self.baseline, snapshot, unsettled)

    def settle_and_grade(self, texts: Mapping[str, str], *, run_learner_code: bool) -> tuple[Report, Snapshot]:
        """Wait for the cluster to settle, then grade it. An event that is late gets a little more time."""
        last_change: tuple[object, float] = None, 0

        def obstacle(snapshot: Snapshot) -> str | None:
            nonlocal last_change
            versions = {(uid_of(obj), version_of(obj)) for obj in snapshot.objects if obj["kind"] != "Event"}
            last_change = last_change if versions == last_change[0] else (versions, time.monotonic())
            return self.still_changing(snapshot)

        def graded(snapshot: Snapshot, unsettled: str | None = None) -> tuple[Report, Snapshot]:
            return self.grade_snapshot(snapshot, unsettled, texts, run_learner_code=run_learner_code), snapshot

        report, snapshot = graded(*wait_for(self.cluster, obstacle, SETTLE_SECONDS))
        if report.early and not report.unsettled:
            wait_for(self.cluster, lambda now: "" if graded(now)[0].early else None, _LATE_EVENT_SECONDS)
            report, snapshot = graded(*wait_for(self.cluster, obstacle, SETTLE_SECONDS))
        if report.unsettled and time.monotonic() - last_change[1] > _STALLED_SECONDS:
            raise Stalled(report)
        return report, snapshot
