"""What a learner asks of the running lab: its state, a check, a hint, the solution, or a change to its machines."""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.journal.commands import Journaling, Saving
from schedlab_clusters.parts.machine.commands import Power
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Report

from ..lab_shell.environment import lab_environment
from ..runner.journal import Seen
from ..runner.run import Run
from ..scenario.loading import Scenario
from .lifecycle import Lifecycle
from .progress import LabProgress, read_progress
from .state import session_lock
from .stopping import report_saving


class ActionResult(NamedTuple):
    is_done: bool  # otherwise something that the action requires is not true yet
    text: str


class Session(Lifecycle):
    # Whether the learner sees the lab's title, its grade as they work, and suggestions from `explain`.
    gives_feedback = True
    differences = ""  # in Markdown: how what was just staged differs from what it is a copy of
    _run: tuple[str, Run] | None = None

    @property
    def title(self) -> str:
        return self.scenario.title

    @property
    def graded_scenario(self) -> Scenario:
        if not self.is_graded:
            raise SchedlabError("The playground has no goals, hints or solution. For those: schedlab start LAB")
        self.read_state()
        return self.scenario

    @contextmanager
    def running(self) -> Iterator[Run]:
        """Yield the current run. Raise if the lab is reset or replaced during the block."""
        staging = self.require_current()
        if self._run is None or self._run[0] != staging or self._run[1].scenario is not self.scenario:
            self._run = staging, Run(self.home, self.cluster, self.scenario)
        yield self._run[1]
        if self.require_current() != staging:
            raise ClusterUnavailable("The lab was reset while it was being read. Try again.")

    def snapshot(self) -> Snapshot:
        with self.running():
            return self.cluster.snapshot()

    def wait_until_settled(self) -> str | None:
        """Returns what is still changing, if the time ran out."""
        with self.running() as run:
            return run.wait_until_settled()[1]

    def grade_snapshot(self, snapshot: Snapshot, unsettled: str | None) -> Report:
        """Grade it without waiting, and record nothing."""
        with self.running() as run:
            return run.grade_snapshot(
                snapshot, unsettled, self.work_dir.read_files(run.scenario), run_learner_code=True
            )

    def grade_and_record(self) -> Report:
        """Wait for the cluster to settle, grade it, and save the journal and the learner's progress."""
        scenario = self.graded_scenario
        with self.running() as run:
            began, texts = time.time(), self.work_dir.read_files(scenario)
            report, _ = run.settle_and_grade(texts, run_learner_code=True)
            self.note_result(report, began, texts)
            saving = self.cluster.call(Journaling.flush)
        self._record_score(report, saving)
        return report

    def record_shown(self, report: Report, as_of: float, texts: Mapping[str, str]) -> None:
        """A settled grade that the learner sees counts as a check does, though they did not ask for one."""
        self.note_result(report, as_of, texts)
        best = read_progress(self.home).get(self.spec.progress_name, LabProgress())
        if report.score > best.best_score or (report.passed and not best.passed):
            self._record_score(report, self.cluster.call(Journaling.flush))

    def _record_score(self, report: Report, saving: Saving) -> None:
        report_saving(saving)
        with self._updating_progress() as progress:
            progress.passed |= report.passed
            progress.best_score = max(progress.best_score, report.score)

    def note_result(self, report: Report, as_of: float, texts: Mapping[str, str]) -> None:
        """Put into the journal what the learner is shown of the cluster as it was at that time."""
        self.cluster.call(Journaling.update_head, {"revision": str(self.scenario.revision)})
        self.cluster.call(Journaling.note_result, Seen.of(report).model_dump(), as_of, texts)

    def note_explain(self) -> None:
        """Called whenever the learner uses `explain` on this lab."""

    def require_time_left(self) -> None:
        """Only an exam has a limit."""

    def _note_help(self) -> None:
        if self.is_current():
            self.cluster.call(Journaling.update_head, {"help": self.help_used()})

    def check(self) -> Report:
        """The learner's own request for a grade."""
        return self.grade_and_record()

    def next_hints(self) -> list[str]:
        """Return the next hint, after all those that were already shown."""
        hints = self.graded_scenario.hints
        with session_lock(self.home):
            self.require_current()
            state = self.own_state()
            assert state
            shown = min(state.hints + 1, len(hints))
            replace(state, hints=shown).save(self.home)
        if shown > state.hints:
            self.count_hint()
        return list(hints[:shown])

    def count_hint(self) -> None:
        with self._updating_progress() as progress:
            progress.hints += 1
        self._note_help()

    def solution(self) -> str:
        """Return one fix and the debrief, as Markdown."""
        if not (fixes := self.graded_scenario.fixes()):
            raise SchedlabError(f"{self.spec.lab} comes without a solution.")
        fix = fixes[0]
        with self._updating_progress() as progress:
            progress.saw_solution = True
        self._note_help()
        if fix.path.suffix == ".py":
            language, where = "python", "in a cell of the lab's notebook, or with `python` in a lab terminal"
        else:
            language, where = "sh", "in a lab terminal, or in a cell whose first line is `%%bash`"
        uses_files = self.work_dir.files_folder.name in fix.text
        folder = f" Its paths start from `{self.work_dir.folder}`." if uses_files else ""
        advice = f"Run it {where}.{folder} It is written for the lab as it began."
        return f"**One fix.** {advice}\n\n````{language}\n{fix.text.strip()}\n````\n\n{self.scenario.debrief}"

    def fail_node(self, node: str) -> None:
        self.require_current()
        self.cluster.call(Power.fail_node, node)

    def restore_node(self, node: str) -> None:
        self.require_current()
        if not self.cluster.call(Power.restore_node, node):
            raise SchedlabError(
                f"{node} is on, but its kubelet does not work. Look at: ssh {node} systemctl status kubelet"
            )

    def act(self, name: str) -> ActionResult:
        """Run one of the lab's own actions, if all that it requires is true."""
        actions = self.graded_scenario.actions
        if name not in actions:
            raise SchedlabError(
                f"{self.spec.shown_name} has no action {name!r}. It has: {', '.join(actions) or 'none'}"
            )
        # A pass is recorded first, since the action may end what was graded.
        self.grade_and_record()
        with self.running() as run:
            snapshot = self.cluster.snapshot()
            if obstacle := run.obstacle_to(name, snapshot):
                return ActionResult(is_done=False, text=f"Not yet. {obstacle}")
            if file := actions[name].apply:
                self._apply(file)
            run.run_action(name, snapshot)
            run.wait_until_settled()
        return ActionResult(is_done=True, text=f"Done: {actions[name].title}")

    def _apply(self, file: str) -> None:
        """Apply it with the learner's kubectl, so that the journal records the changes."""
        command = [str(self.home.tools / "bin/kubectl"), "apply", "-f", str(self.work_dir.files_folder / file)]
        environment = lab_environment(self.home, os.environ)
        done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise SchedlabError(f"{file} could not be applied. {done.stderr.strip()}")
