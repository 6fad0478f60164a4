"""Starts, resumes and stops a home's lab. Kernel, terminal and command line each open it from the same files."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from schedlab_clusters.backends import DEFAULT, backend_named, every_cluster, open_cluster
from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.files import MEGABYTES_AFTER_RUNNING_OUT, require_room, write_file
from schedlab_clusters.journal.steps import Step

from ..console import say
from ..home import Home
from ..runner.journal import SUFFIX, Journal
from ..runner.run import Run
from ..scenario.loading import Scenario, load_scenario
from ..scenario.playground import playground
from ..shell import files
from . import progress
from .hooks import Hooks
from .spec import LabSpec
from .state import SessionState, session_lock
from .work_dir import WorkDir


def stop(home: Home) -> bool:
    """Returns whether a cluster was running. It reads no state file, so a damaged one cannot keep a cluster up."""
    with session_lock(home):
        clusters = every_cluster(home.folder)
        was_running = any(cluster.is_running() for cluster in clusters)
        home.idle_marker.unlink(missing_ok=True)
        for cluster in clusters:
            _save_and_stop(cluster)
        files.disconnect(home)
    return was_running


def _save_and_stop(cluster: Cluster) -> None:
    with suppress(SchedlabError):
        cluster.journal.flush()
    cluster.stop()


def _restored(steps: Sequence[Step], skipped: dict[int, str]) -> str:
    lost = [step for number, step in enumerate(steps) if step.do == "not-replayed" or number in skipped]
    own = sorted({step.resource if step.do == "not-replayed" else step.title for step in lost if step.by == "learner"})
    left_out = f" Left out: {', '.join(own[:5])}{' and more' * (len(own) > 5)}." if own else ""
    return f"Resumed: your earlier work has been done again on a fresh cluster.{left_out} Only a reset discards it."


class Lifecycle:
    def __init__(self, home: Home, spec: LabSpec, hooks: Hooks | None = None) -> None:
        self.home, self.spec, self.hooks = home, spec, hooks or Hooks()
        self.backend = backend_named(spec.cluster)
        self.cluster = self.backend.open(home.folder)

    @cached_property
    def scenario(self) -> Scenario:
        spec = self.spec
        return load_scenario(Path(spec.folder), spec.seed) if self.is_graded else playground(spec.nodes, spec.zones)

    @property
    def is_graded(self) -> bool:
        return bool(self.spec.folder)

    @property
    def is_saved(self) -> bool:
        """Whether the work is kept in a journal."""
        return self.is_graded

    @property
    def work_dir(self) -> WorkDir:
        state = SessionState.of(self.home)
        return self._work_dir(Path(state.beside) if state and state.beside else None)

    def _work_dir(self, beside: Path | None) -> WorkDir:
        """`beside` is the notebook's folder, if there is one."""
        folder = self.home.folder / "work" / f"{self.spec.lab}-{self.spec.seed}"
        return WorkDir(self.spec, folder / f"{self.spec.lab}{SUFFIX}", beside or folder)

    def _updating_progress(self) -> AbstractContextManager[progress.LabProgress]:
        return progress.updating(self.home, self.spec.lab)

    @property
    def _resume_advice(self) -> str:
        command = f"start {self.spec.lab}" if self.is_graded else "playground"
        return f"run the notebook's first cell again, or: schedlab {command}"

    def is_current(self) -> bool:
        state = SessionState.of(self.home)
        return bool(state and state.spec == self.spec and state.staging and self.cluster.is_running())

    def require_current(self) -> str:
        """Returns the name of the present staging."""
        state, lab, advice = SessionState.of(self.home), self.spec.shown_name, self._resume_advice
        if state and state.spec == self.spec and self.home.idle_marker.exists():
            raise ClusterUnavailable(
                f"{lab} is stopped, because it was idle. Your next command or click starts it again, with your work."
            )
        if state is None or not self.cluster.is_running():
            if state:
                require_room(self.home.folder, MEGABYTES_AFTER_RUNNING_OUT)
            raise ClusterUnavailable(f"No cluster is running. To start {lab}, {advice}")
        if state.spec != self.spec:
            other = f"another variant of {lab}" if state.spec.shown_name == lab else state.spec.shown_name
            raise ClusterUnavailable(f"This lab is {lab}, but the cluster now runs {other}. To come back, {advice}")
        if not state.staging:
            raise ClusterUnavailable(f"{lab} is still being staged. If that was interrupted, {advice}")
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
            if state and state.spec == self.spec and state.beside and Path(state.beside).is_dir():
                beside = beside or Path(state.beside)
            if state and state.spec.cluster != self.spec.cluster:
                self._require_usable()
                try:
                    _save_and_stop(open_cluster(state.spec.cluster, self.home.folder))
                except SchedlabError as error:
                    say(str(error))
            work_dir = self._work_dir(beside)
            saved = work_dir.saved_work() if self.is_saved else None
            save_work = partial(self._save_work, work_dir, saved, discard=False)
            if state and self.is_current() and self._is_responding():
                files.connect(self.home, self.cluster.access(), self.spec.shown_name, keep_kubeconfig=True)
                replace(state, beside=str(beside or "")).save(self.home)
                save_work()
                notice = "Resumed: your work is as you left it. Only a reset discards it."
            else:
                hints = state.hints if state and state.spec == self.spec else 0
                steps = saved.steps if saved else []
                skipped = self._stage(SessionState(self.spec, hints=hints, beside=str(beside or "")), steps, save_work)
                notice = _restored(steps, skipped) if steps else ""
        self.hooks.after_start(self.home)
        return notice

    def _is_responding(self) -> bool:
        """Whether the supervisor responds. A cluster whose supervisor was just killed still has processes."""
        try:
            self.cluster.journal.flush()
        except ClusterUnavailable:
            self.cluster.stop()
            return False
        return True

    def reset(self) -> None:
        with session_lock(self.home):
            state = SessionState.of(self.home)
            if state and state.spec != self.spec and self.cluster.is_running():
                self.require_current()
            files.install(self.home)
            beside = state.beside if state and state.spec == self.spec else ""
            save_work = partial(self._save_work, self._work_dir(Path(beside) if beside else None), None, discard=True)
            self._stage(SessionState(self.spec, beside=beside), [], save_work)
        self.hooks.after_start(self.home)

    def take_over(self) -> None:
        """Replace whatever runs with this lab at its start. It is for programs, so a failure is not tried again."""
        with session_lock(self.home), self.hooks.around_staging():
            files.install(self.home)
            self._require_usable()
            self._stage_once(
                SessionState(self.spec), [], partial(self._save_work, self._work_dir(None), None, discard=True)
            )

    def _save_work(self, work_dir: WorkDir, saved: Journal | None, *, discard: bool) -> None:
        if self.is_saved:
            work_dir.lay_out_files(self.cluster, self.scenario, saved, discard=discard)
            work_dir.start_saving(self.cluster, self.scenario)

    def _require_usable(self) -> None:
        """Raises before anything is changed, so that a start that cannot work costs nothing."""
        self.hooks.require_valid_settings()
        if (reason := self.scenario.simulator_only) and not self.backend.simulates_machines:
            raise SchedlabError(f"{self.spec.lab} runs only on {DEFAULT.title}: {reason} Use --cluster {DEFAULT.name}")
        self.cluster.require_usable(self.scenario.layout)

    def _stage(self, state: SessionState, steps: Sequence[Step], save_work: Callable[[], None]) -> dict[int, str]:
        self._require_usable()
        if self.is_graded:
            with self._updating_progress() as entry:
                entry.attempts += not steps
        with self.hooks.around_staging():
            if self.cluster.is_running():
                # Whatever was done to a used cluster, a new one is free of it. A fault in the lab shows again there.
                with suppress(SchedlabError):
                    return self._stage_once(state, steps, save_work)
            return self._stage_once(state, steps, save_work)

    def _stage_once(self, state: SessionState, steps: Sequence[Step], save_work: Callable[[], None]) -> dict[int, str]:
        state.save(self.home)
        run = Run(self.home, self.cluster, self.scenario)
        with run.stopped_on_failure():
            run.stage()
            skipped = run.replay(steps)
            self.cluster.journal.begin(steps)
            save_work()
            files.connect(self.home, self.cluster.access(), self.spec.shown_name)
            state.save_as_staged(self.home)
        return skipped
