"""Starts, resumes and resets a home's lab. Kernel, terminal and command line each open it from the same files."""

import logging
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Self

from schedlab_clusters.backends import DEFAULT, backend_named, open_cluster
from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.files import MEGABYTES_AFTER_RUNNING_OUT, require_room, write_file
from schedlab_clusters.kube.objects import Json

from ..home import Home
from ..lab_shell import aws_cli, files
from ..progress_messages import say
from ..runner.journal import SUFFIX, Journal
from ..runner.run import Run
from ..runner.staging import Staged
from ..scenario.archive import Archive
from ..scenario.loading import Scenario, load_scenario
from ..scenario.playground import WITHOUT_STORAGE, playground
from ..scenario.revision import Revision
from . import progress
from .hooks import Hooks
from .resuming import resumed_notice
from .spec import LabSpec
from .state import SessionState, session_lock
from .stopping import report_saving, require_saved
from .undo import UndoHistory
from .work_dir import WorkDir


class Lifecycle:
    def __init__(self, home: Home, spec: LabSpec, hooks: Hooks | None = None) -> None:
        self.home, self.spec, self.hooks = home, spec, hooks or Hooks()
        self.backend = backend_named(spec.cluster)
        self.cluster = self.backend.open(home.folder)
        self._scenario: Scenario | None = None
        self._staged: Staged | None = None  # by this object, the last time that it did

    @property
    def scenario(self) -> Scenario:
        """As it was staged, if this lab was started last. Only its goals follow an edit to the lab."""
        state = SessionState.of(self.home)
        staged = state.revision if state and state.spec == self.spec else ""
        if not self._scenario or (staged and not self._scenario.revision.stages_like(Revision.parse(staged))):
            self._scenario = self._staged_as(staged)
        return self._scenario

    @scenario.setter
    def scenario(self, scenario: Scenario) -> None:
        self._scenario = scenario

    def _staged_as(self, revision: str) -> Scenario:
        """Without a revision, or if no copy of it was kept: the lab as it is now."""
        spec, known = self.spec, self._scenario
        if not self.is_graded:
            return playground(spec.nodes, spec.zones, revision)
        current = load_scenario(Path(spec.folder), spec.seed)
        found = self._archive.staged_as(current, Revision.parse(revision), spec.seed) if revision else None
        return known if known and known.revision == (found or current).revision else found or current

    @property
    def _archive(self) -> Archive:
        return Archive(self.home.revisions)

    @property
    def is_graded(self) -> bool:
        return bool(self.spec.folder)

    @property
    def is_saved(self) -> bool:
        """Whether the work is kept in a journal. A playground's serves only to undo a reset."""
        return True

    @property
    def work_dir(self) -> WorkDir:
        state = SessionState.of(self.home)
        return self._work_dir(Path(state.beside) if state and state.beside else None)

    def _work_dir(self, beside: Path | None) -> WorkDir:
        """`beside` is the notebook's folder, if there is one."""
        folder = self.home.folder / "work" / f"{self.spec.lab}-{self.spec.seed}"
        return WorkDir(self.spec, folder / f"{self.spec.lab}{SUFFIX}", beside if beside and self.is_graded else folder)

    def _updating_progress(self) -> AbstractContextManager[progress.LabProgress]:
        return progress.updating(self.home, self.spec.progress_name)

    def help_used(self) -> Json:
        entry = progress.read_progress(self.home).get(self.spec.progress_name, progress.LabProgress())
        return {"hints": entry.hints, "solution": entry.saw_solution}

    @property
    def _resume_advice(self) -> str:
        state = SessionState.of(self.home)
        command = self.spec.start_command(state.spec if state else None)
        return f"type: {command}" if self.spec.task else f"run the notebook's first cell again, or: {command}"

    def is_current(self) -> bool:
        state = SessionState.of(self.home)
        return bool(state and state.spec == self.spec and state.staging and self.cluster.is_running())

    def require_current(self) -> str:
        """Returns the name of the present staging."""
        state, lab = SessionState.of(self.home), self.spec.shown_name
        if state and state.spec == self.spec and self.home.idle_marker.exists():
            raise ClusterUnavailable(
                f"{lab} is stopped, because it was idle. Your next command or click starts it again, with your work."
            )
        if state is None or not self.cluster.is_running():
            if state:
                require_room(self.home.folder, MEGABYTES_AFTER_RUNNING_OUT)
            raise ClusterUnavailable(f"No cluster is running. To start {lab}, {self._resume_advice}")
        if state.spec != self.spec:
            other = f"another variant of {lab}" if state.spec.shown_name == lab else state.spec.shown_name
            raise ClusterUnavailable(
                f"This lab is {lab}, but the cluster now runs {other}. To come back, {self._resume_advice}"
            )
        if not state.staging:
            raise ClusterUnavailable(f"{lab} is still being staged. If that was interrupted, {self._resume_advice}")
        return state.staging

    def use(self) -> Self:
        """Note that the learner is at work, and start this lab again if it was stopped for being idle."""
        write_file(self.home.last_use, "")
        if self.home.idle_marker.exists() and (state := SessionState.of(self.home)) and state.spec == self.spec:
            say(f"{self.spec.shown_name} was idle, and is starting again with your work.")
            self.start()
        return self

    def start(self, beside: Path | None = None) -> str:
        """Stage the lab and restore any work on it, unless it is running. Returns what the learner should know."""
        with session_lock(self.home):
            files.install(self.home)
            state = SessionState.of(self.home)
            own = state if state and state.spec == self.spec else None
            if own and own.beside and Path(own.beside).is_dir():
                beside = beside or Path(own.beside)
            work_dir, is_up = self._work_dir(beside), self._save_what_runs(state)
            if own and is_up and self.is_current() and self._can_continue(work_dir):
                self.cluster.require_usable(self.scenario.layout)
                saved = self._saved_work(work_dir)
                if self.is_saved and work_dir.folder != self.work_dir.folder:
                    work_dir.set_aside_others(saved)
                self._connect(keep_kubeconfig=True)
                replace(own, beside=str(beside or "")).save(self.home)
                self._save_work(work_dir, self.scenario, saved, {}, discard=False)
                notice = "Resumed: your work is as you left it. Only a reset discards it."
            else:
                if not self.is_graded:
                    UndoHistory(work_dir).clear()
                next_state = SessionState.after(state, self.spec, str(beside or ""))
                notice = self._stage(next_state, work_dir, self._saved_work(work_dir) if self.is_graded else None)
            if state and not own and state.spec.folder == self.spec.folder and self.is_graded and not self.spec.task:
                is_other = state.spec.seed != self.spec.seed and not state.spec.task
                notice += f" Any work on the other variant is kept: `{state.spec.start_command(self.spec)}`" * is_other
        self.hooks.after_start(self.home)
        return notice.strip()

    def _save_what_runs(self, state: SessionState | None) -> bool:
        """Returns whether this back end's cluster is up and answers. A cluster on another back end is stopped."""
        if state and state.spec.cluster != self.spec.cluster:
            self._require_usable(self.scenario)
            other = open_cluster(state.spec.cluster, self.home.folder)
            require_saved(self.home, other)
            try:
                other.stop()
            except SchedlabError as error:
                say(str(error))
        if not (is_up := require_saved(self.home, self.cluster)) and self.cluster.is_running():
            self.cluster.stop()
        return is_up

    def _can_continue(self, work_dir: WorkDir) -> bool:
        """Not if the baseline is damaged, or if newer work has been brought from another computer."""
        try:
            _ = Run(self.home, self.cluster, self.scenario).baseline
        except ClusterUnavailable as error:
            logging.getLogger(__name__).warning("%s", error)
            return False
        return not (self.is_saved and work_dir.has_work_from_elsewhere())

    def _saved_work(self, work_dir: WorkDir) -> Journal | None:
        return work_dir.saved_work() if self.is_saved else None

    def reset(self, *, undo: bool = False) -> str:
        """Discard the work and stage the lab as it is now, or bring back the work that was discarded last.

        Returns what the learner should know.
        """
        with session_lock(self.home):
            state = SessionState.of(self.home)
            if state and state.spec != self.spec and self.cluster.is_running():
                self.require_current()
            files.install(self.home)
            beside = state.beside if state and state.spec == self.spec else ""
            work_dir = self._work_dir(Path(beside) if beside else None)
            next_state = replace(SessionState.after(state, self.spec, beside), hints=0)
            self._save_what_runs(state)
            history, present = UndoHistory(work_dir), self._saved_work(work_dir)
            if self.is_saved and not self.is_current():
                work_dir.set_aside_others(present)
            if undo:
                # A running cluster would go on writing the present work over the restored journal.
                history.require_entry()
                self.cluster.stop()
                self._stage(next_state, work_dir, history.restore(self.scenario, present))
                notice = f"The reset of `{self.spec.shown_name}` is undone: your work and your files are back."
            else:
                was_kept = history.keep(self.scenario, present)
                self._stage(next_state, work_dir, None, discard=True)
                notice = f"`{self.spec.shown_name}` is back at its start."
                notice += " To get your work and your files back: `schedlab reset --undo`" * was_kept
        self.hooks.after_start(self.home)
        return notice

    def take_over(self) -> None:
        """Replace whatever runs with this lab at its start. It is for programs, so a failure is not tried again."""
        with session_lock(self.home), self.hooks.around_staging():
            files.install(self.home)
            scenario = self._staged_as("")
            self._require_usable(scenario)
            self._stage_once(SessionState(self.spec), self._work_dir(None), scenario, None, discard=True)

    def _connect(self, *, keep_kubeconfig: bool = False) -> None:
        lab = files.RunningLab(self.spec.shown_name, self.spec.variant_key, self.spec.start_command(None))
        files.connect(self.home, self.cluster.access(), lab, keep_kubeconfig=keep_kubeconfig)

    def _save_work(
        self, work_dir: WorkDir, scenario: Scenario, saved: Journal | None, head: Json, *, discard: bool
    ) -> None:
        if self.is_saved:
            work_dir.lay_out_files(self.cluster, scenario, saved, discard=discard)
            work_dir.start_saving(self.cluster, scenario, {"help": self.help_used()} | head, self.home.journal_warning)
            report_saving(self.cluster.journal.flush())

    def _require_usable(self, scenario: Scenario) -> None:
        """Raises before anything is changed, so that a start that cannot work costs nothing."""
        self.hooks.require_valid_settings()
        if (reason := scenario.simulator_only) and not self.backend.simulates_machines:
            raise SchedlabError(f"{self.spec.lab} runs only on {DEFAULT.title}: {reason} Use --cluster {DEFAULT.name}")
        self.cluster.require_usable(scenario.layout)
        scenario.require_runs_on(self.cluster.version())
        if scenario.layout.node_groups:
            aws_cli.fetch_if_possible()

    def _stage(self, state: SessionState, work_dir: WorkDir, saved: Journal | None, *, discard: bool = False) -> str:
        """Returns what the learner should know about their earlier work."""
        revision = ""
        if saved and (saved.steps or saved.files):
            revision = saved.revision or ("" if self.is_graded else WITHOUT_STORAGE)
        scenario = self._staged_as(revision)
        self._require_usable(scenario)
        if self.is_graded:
            try:
                self._archive.keep(scenario)
            except OSError as error:
                say(f"No copy of this version of the lab could be kept, so an edit to it may change your work: {error}")
            with self._updating_progress() as entry:
                entry.attempts += saved is None or not entry.attempts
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
    ) -> str:
        state, self.scenario = replace(state, revision=str(scenario.revision)), scenario
        state.save(self.home)
        self.home.running_lab.unlink(missing_ok=True)
        self.home.journal_warning.unlink(missing_ok=True)
        if discard or not self.is_graded:
            files.forget_namespace(self.home, self.spec.variant_key)
        run, steps = Run(self.home, self.cluster, scenario), work.steps if work else []
        with run.stopped_on_failure():
            self._staged = run.stage(work.staging if work and steps else None)
            choices = self._staged.choices
            skipped = run.replay(steps, is_trusted=True)
            if work and work.seen and work.revision == state.revision:
                self.cluster.journal.note_result(work.seen.model_dump(), 0, work.files)
            head = {"staging": [[step.to_json() for step in each] for each in choices]} if choices else {}
            if self.is_saved and self.is_graded and not discard:
                # Only now, when the last lab's writer has ended.
                work_dir.set_aside_others(work)
            self._save_work(work_dir, scenario, work, head, discard=discard)
            self._connect()
            state.save_as_staged(self.home)
        return (
            resumed_notice(run, work, skipped, is_older=scenario.folder != Path(self.spec.folder))
            if work and steps
            else ""
        )
