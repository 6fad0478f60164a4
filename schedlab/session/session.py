"""What a learner asks of the running lab: its state, a verdict, a hint or the solution."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.kube.objects import name_of
from schedlab_clusters.state.settling import still_changing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Report, grade

from ..runner import staging
from ..runner.learner_code import answers_for
from .lifecycle import Lifecycle
from .state import SessionState, session_lock

# Long enough for the scheduler to retry a pod that no change woke.
SETTLE_SECONDS = 45
_LATE_EVENT_SECONDS = 5


class Session(Lifecycle):
    runs_learners_code = True
    _baseline: tuple[str, Snapshot] | None = None

    def look(self) -> Snapshot:
        with self._undisturbed():
            return self.cluster.snapshot()

    def settle(self) -> tuple[Snapshot, str | None]:
        """The settled cluster, or after a bounded wait its state and what still moves."""
        with self._undisturbed():
            return staging.watch(self.cluster, self.motion, SETTLE_SECONDS)

    def motion(self, snapshot: Snapshot) -> str | None:
        everywhere = {name_of(namespace) for namespace in snapshot.of_kind("Namespace")}
        return still_changing(snapshot, self.scenario.namespaces if self.is_graded else everywhere)

    def baseline(self) -> Snapshot:
        staged = self.require_current()
        if self._baseline is None or self._baseline[0] != staged:
            self._baseline = staged, Snapshot.model_validate_json((self.home.folder / "baseline.json").read_bytes())
        return self._baseline[1]

    def grade(self, snapshot: Snapshot, unsettled: str | None) -> Report:
        scenario = self.scenario
        snapshot.files = dict(self.work_dir.read_files(scenario) if self._handed_in is None else self._handed_in)
        if self.runs_learners_code:
            snapshot.answers = answers_for(scenario.graded_checks, snapshot.files, self.home)
        return grade(scenario.goals, scenario.guards, self.baseline(), snapshot, unsettled)

    def verdict(self) -> Report:
        """Of the settled cluster."""
        with self._undisturbed():
            report = self.grade(*self.settle())
            if report.early:
                staging.watch(
                    self.cluster, lambda now: "" if self.grade(now, None).early else None, _LATE_EVENT_SECONDS
                )
                report = self.grade(*self.settle())
            self.cluster.write_journal()
        return report

    def check(self) -> Report:
        self._refuse_in_exam("checks")
        report = self.verdict()
        with self._standing() as progress_in_lab:
            progress_in_lab.passed |= report.passed
            progress_in_lab.best_score = max(progress_in_lab.best_score, report.score)
        return report

    def _refuse_in_exam(self, what: str) -> None:
        if self.spec.task:
            raise SchedlabError(f"An exam has no {what} until its end. To end it: schedlab exam finish")

    def next_hints(self) -> list[str]:
        """One more than last time, with those before it."""
        self._refuse_in_exam("hints")
        hints = self.scenario.hints
        with session_lock(self.home):
            self.require_current()
            record = SessionState.of(self.home)
            assert record
            shown = min(record.hints + 1, len(hints))
            replace(record, hints=shown).save(self.home)
        if shown > record.hints:
            self.count_hint()
        return list(hints[:shown])

    def count_hint(self) -> None:
        with self._standing() as progress_in_lab:
            progress_in_lab.hints += 1

    def solution(self) -> str:
        """As Markdown."""
        self._refuse_in_exam("solutions")
        if not (fixes := self.scenario.fixes()):
            raise SchedlabError(f"{self.spec.lab} comes without a solution.")
        fix = fixes[0]
        with self._standing() as progress_in_lab:
            progress_in_lab.saw_solution = True
        language = "python" if fix.path.suffix == ".py" else "sh"
        return f"**One fix**\n\n````{language}\n{fix.text.strip()}\n````\n\n{self.scenario.debrief}"

    @contextmanager
    def _undisturbed(self) -> Iterator[None]:
        """What is read inside is this lab's cluster from first to last, or else an error."""
        staged = self.require_current()
        yield
        if self.require_current() != staged:
            raise ClusterUnavailable("The lab was reset while it was being read. Try again.")
