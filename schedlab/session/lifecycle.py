"""Starts, resumes and resets a home's lab."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from schedlab_clusters.backends import DEFAULT, open_cluster
from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.files import write_file
from schedlab_clusters.journal.commands import Closing, Journaling
from schedlab_clusters.kube.objects import Json

from ..lab_shell import aws_cli, files
from ..progress_messages import say
from ..runner.journal import Journal
from ..runner.run import Run
from ..runner.staging import Staged
from ..scenario.loading import Scenario
from .open_lab import OpenLab
from .resuming import remarks_on_resuming, resumed_notice
from .spec import LabSpec, PlaygroundSpec, Spec, TaskSpec, started_from
from .state import SessionState, session_lock
from .stopping import closed, report_saving, require_saved
from .undo import Discarded, UndoHistory
from .work_dir import WorkDir


class Lifecycle(OpenLab):
    _staged: Staged | None = None  # by this object, the last time that it did

    def use(self) -> Self:
        """Note that the learner is at work, and start this lab again if it was stopped for being idle."""
        write_file(self.home.last_use, "")
        if self.own_state() and self.home.idle_marker.exists():
            say(f"{self.spec.shown_name} was idle, and is starting again with your work.")
            self.start()
        return self

    def start(self, notebook_folder: Path | None = None) -> str:
        """Stage the lab and restore any work on it, unless it is running. Returns what the learner should know."""
        with session_lock(self.home):
            files.install(self.home)
            state = self.read_state()
            own = state if state and state.spec == self.spec else None
            folder = str(notebook_folder or "")
            if not folder and own and Path(own.notebook_folder).is_dir():
                folder = own.notebook_folder
            work_dir = self._work_dir(folder)
            if own and self.is_current() and require_saved(self.home, self.cluster) and self._can_continue(work_dir):
                self.cluster.require_usable(self.scenario.layout)
                saved = self._saved_work(work_dir)
                if self.is_saved and work_dir.folder != self.work_dir.folder:
                    work_dir.set_aside_others(saved)
                self._connect(keep_kubeconfig=True)
                replace(own, notebook_folder=folder).save(self.home)
                self._save_work(work_dir, self.scenario, saved, {}, discard=False)
                notice = "Resumed: your work is as you left it. Only a reset discards it."
            else:
                with self._replacing_what_runs(state):
                    if own and isinstance(self.spec, PlaygroundSpec):
                        work_dir.adopt_playground_of_any_shape()
                    next_state = SessionState.after(state, self.spec, folder)
                    saved = self._saved_work(work_dir)
                    remarks = self._stage(next_state, work_dir, saved)
                notice = resumed_notice(remarks) if saved and saved.steps else ""
            if other := self._other_variant(state):
                which = "variant" if self.is_graded else "playground"
                notice += f" Any work on the other {which} is kept: `{other.start_command(self.spec)}`"
        self.hooks.after_start(self.home)
        return notice.strip()

    def _other_variant(self, last: SessionState | None) -> Spec | None:
        """What was started last, if it is another variant of this lab, or a playground with other nodes."""
        if last and isinstance(self.spec, PlaygroundSpec) and isinstance(last.spec, PlaygroundSpec):
            return last.spec if last.spec.work_id != self.spec.work_id else None
        if not last or not isinstance(self.spec, LabSpec) or isinstance(self.spec, TaskSpec):
            return None
        other = started_from(self.spec.folder, last.spec)
        return other if other and other.seed != self.spec.seed else None

    @contextmanager
    def _replacing_what_runs(self, state: SessionState | None) -> Iterator[None]:
        """Its work is saved first. A cluster that does not answer, or is on another back end, is stopped."""
        if state and state.spec.cluster != self.spec.cluster:
            self._require_usable(self.scenario)
            other = open_cluster(state.spec.cluster, self.home.folder)
            with closed(self.home, other):
                try:
                    other.stop()
                except SchedlabError as error:
                    say(str(error))
        with closed(self.home, self.cluster) as is_up:
            if not is_up and self.cluster.is_running():
                self.cluster.stop()
            yield

    def _can_continue(self, work_dir: WorkDir) -> bool:
        """Not if it is stopping, if the baseline is damaged, or if newer work was brought from another computer."""
        try:
            # A command that was killed may have left it closed.
            self.cluster.call(Closing.reopen)
            _ = Run(self.home, self.cluster, self.scenario).baseline
        except ClusterUnavailable as error:
            logging.getLogger(__name__).warning("%s", error)
            return False
        return not (self.is_saved and work_dir.has_work_from_elsewhere())

    def _saved_work(self, work_dir: WorkDir) -> Journal | None:
        return work_dir.saved_work() if self.is_saved else None

    @property
    def can_undo_reset(self) -> bool:
        return UndoHistory(self.work_dir).has_entry

    def reset(self, *, undo: bool = False) -> str:
        """Discard the work and stage the lab as it is now, or bring back the work that was discarded last.

        Returns what the learner should know.
        """
        with session_lock(self.home):
            state = self.read_state()
            if state and state.spec != self.spec and self.cluster.is_running():
                self.require_current()
            files.install(self.home)
            folder = state.notebook_folder if state and state.spec == self.spec else ""
            work_dir = self._work_dir(folder)
            next_state = SessionState.after(state, self.spec, folder)
            with self._replacing_what_runs(state):
                namespace = files.default_namespace(self.home, self.spec.variant_key)
                present = Discarded(self._saved_work(work_dir), next_state.hints, namespace)
                if self.is_saved and not self.is_current():
                    work_dir.set_aside_others(present.journal)
                notice = (self._undo_reset if undo else self._discard)(next_state, work_dir, present)
        self.hooks.after_start(self.home)
        return notice

    def _discard(self, state: SessionState, work_dir: WorkDir, present: Discarded) -> str:
        was_kept = UndoHistory(work_dir).keep(self.scenario, present)
        self._stage(replace(state, hints=0), work_dir, None, discard=True)
        way_back = " To get your work and your files back: `schedlab reset --undo`" if was_kept else ""
        return f"`{self.spec.shown_name}` is back at its start.{way_back}"

    def _undo_reset(self, state: SessionState, work_dir: WorkDir, present: Discarded) -> str:
        history = UndoHistory(work_dir)
        history.require_entry()
        # A running cluster would go on writing the present work over the restored journal.
        self.cluster.stop()
        earlier = history.restore(self.scenario, present)
        files.set_default_namespace(self.home, self.spec.variant_key, earlier.namespace)
        remarks = self._stage(replace(state, hints=earlier.hints), work_dir, earlier.journal)
        undone = f"The reset of `{self.spec.shown_name}` is undone: your work and your files are back."
        return " ".join([undone, *remarks])

    def take_over(self) -> None:
        """Replace whatever runs with this lab at its start. It is for programs, so a failure is not tried again."""
        with session_lock(self.home), self.hooks.around_staging():
            files.install(self.home)
            scenario = self._staged_as("")
            self._require_usable(scenario)
            self._stage_once(SessionState(self.spec), self._work_dir(), scenario, None, discard=True)

    def _connect(self, *, keep_kubeconfig: bool = False) -> None:
        lab = files.RunningLab(self.spec.shown_name, self.spec.variant_key, self.spec.start_command(None))
        files.connect(self.home, self.cluster.access(), lab, keep_kubeconfig=keep_kubeconfig)

    def _save_work(
        self, work_dir: WorkDir, scenario: Scenario, saved: Journal | None, head: Json, *, discard: bool
    ) -> None:
        if self.is_saved:
            work_dir.lay_out_files(self.cluster, scenario, saved, discard=discard)
            work_dir.start_saving(self.cluster, scenario, {"help": self.help_used()} | head, self.home.journal_warning)
            report_saving(self.cluster.call(Journaling.flush))

    def _require_usable(self, scenario: Scenario) -> None:
        """Raises before anything is changed, so that a start that cannot work costs nothing."""
        if (reason := scenario.simulator_only) and not self.backend.simulates_machines:
            raise SchedlabError(f"{self.spec.lab} runs only on {DEFAULT.title}: {reason} Use --cluster {DEFAULT.name}")
        self.cluster.require_usable(scenario.layout)
        scenario.require_runs_on(self.cluster.version())
        if scenario.layout.node_groups:
            aws_cli.fetch_if_possible()

    def _stage(
        self, state: SessionState, work_dir: WorkDir, saved: Journal | None, *, discard: bool = False
    ) -> list[str]:
        """Returns a sentence for each way in which the earlier work has not come back as it was."""
        scenario = self._staged_as(saved.revision if saved and (saved.steps or saved.files) else "")
        self._require_usable(scenario)
        if self.is_graded:
            try:
                self._archive.keep(scenario)
            except OSError as error:
                say(f"No copy of this version of the lab could be kept, so an edit to it may change your work: {error}")
            with self._updating_progress() as entry:
                if saved is None or not entry.attempts:
                    entry.attempts += 1
        with self.hooks.around_staging():
            if self.cluster.is_running() and self.hooks.needs_new_cluster(self.home, self.spec):
                self.cluster.stop()
            if self.cluster.is_running():
                # Whatever was done to a used cluster, a new one is free of it. A fault in the lab shows again there.
                try:
                    return self._stage_once(state, work_dir, scenario, saved, discard=discard)
                except SchedlabError as error:
                    logging.getLogger(__name__).warning("The used cluster is replaced: %s", error)
            return self._stage_once(state, work_dir, scenario, saved, discard=discard)

    def _stage_once(
        self, state: SessionState, work_dir: WorkDir, scenario: Scenario, work: Journal | None, *, discard: bool
    ) -> list[str]:
        state, self.scenario = replace(state, revision=str(scenario.revision)), scenario
        state.save(self.home)
        self._staged_revision = state.revision
        self.home.running_lab.unlink(missing_ok=True)
        self.home.journal_warning.unlink(missing_ok=True)
        if discard:
            files.set_default_namespace(self.home, self.spec.variant_key, "")
        run, steps = Run(self.home, self.cluster, scenario), work.steps if work else []
        with run.stopped_on_failure():
            self._staged = run.stage(work.staging if work and steps else None)
            choices = self._staged.choices
            skipped = run.replay(steps, is_trusted=True)
            if work and work.seen and work.revision == state.revision:
                self.cluster.call(Journaling.note_result, work.seen.model_dump(), 0, work.files)
            head = {"staging": [[step.to_json() for step in each] for each in choices]} if choices else {}
            if self.is_saved and not discard:
                # Only now, when the last lab's writer has ended.
                work_dir.set_aside_others(work)
            self._save_work(work_dir, scenario, work, head, discard=discard)
            self._connect()
            state.save_as_staged(self.home)
        if not work or not steps:
            return []
        is_older = isinstance(self.spec, LabSpec) and scenario.folder != Path(self.spec.folder)
        return remarks_on_resuming(run, work, skipped, is_older=is_older)
