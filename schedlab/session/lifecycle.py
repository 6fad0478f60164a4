"""Starts, resumes and stops a home's lab. Kernel, terminal and command line each open it from the same files."""

import json
import os
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from schedlab_clusters.cluster import Cluster, Needs, every_cluster, open_cluster
from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.files import MEGABYTES_AFTER_RUNNING_OUT, require_room, write_file
from schedlab_clusters.journal.steps import Step
from schedlab_clusters.layout import Layout

from ..console import download_bar, say
from ..home import Home
from ..runner import staging
from ..runner.journal import Journal
from ..scenario.catalog import find_lab
from ..scenario.loading import Scenario, load_scenario
from ..shell import files
from ..workshop import hooks
from ..workshop.start_queue import turn_to_start
from . import progress
from .spec import PLAYGROUND, LabSpec, chosen_cluster, spec_for
from .state import SessionState, session_lock
from .work_dir import WorkDir


def stop(home: Home) -> bool:
    """Returns whether a cluster was running. It reads no record, so that a damaged one cannot keep a cluster up."""
    with session_lock(home):
        clusters = every_cluster(home.folder)
        was_running = any(cluster.is_running() for cluster in clusters)
        home.idle_marker.unlink(missing_ok=True)
        for cluster in clusters:
            _put_away(cluster)
        files.disconnect(home)
    return was_running


def _put_away(cluster: Cluster) -> None:
    with suppress(SchedlabError):
        cluster.write_journal()
    cluster.stop()


def _restored(steps: Sequence[Step], skipped: dict[int, str]) -> str:
    lost = [step for number, step in enumerate(steps) if step.do == "not-replayed" or number in skipped]
    own = sorted({step.resource if step.do == "not-replayed" else step.title for step in lost if step.by == "learner"})
    left_out = f" Left out: {', '.join(own[:5])}{' and more' * (len(own) > 5)}." if own else ""
    return f"Resumed: your earlier work has been done again on a fresh cluster.{left_out} Only a reset discards it."


class Lifecycle:
    def __init__(self, home: Home, spec: LabSpec) -> None:
        self.home, self.spec = home, spec
        self.cluster: Cluster = open_cluster(spec.cluster, home.folder)
        # nbgrader's run of a notebook must never write to the journal that it grades, not even by a reset.
        self.is_saved = bool(spec.folder) and not (spec.assignment and os.environ.get("NBGRADER_EXECUTION"))
        self._handed_in: Mapping[str, str] | None = None

    @classmethod
    def of_lab(cls, home: Home, lab: str, seed: int | None, cluster: str | None, student: str = "") -> Self:
        """Without a seed or a student: the variant that was started last, if this lab was, or else the usual one."""
        plain, record = load_scenario(find_lab(lab)), SessionState.of(home)
        was_last = record and record.spec.folder == str(plain.folder) and not record.spec.task
        if seed is None and not student.strip() and record and was_last:
            spec = replace(record.spec, cluster=chosen_cluster(cluster, record.spec.cluster))
        else:
            spec = spec_for(plain, chosen_cluster(cluster), seed, student)
        session = cls(home, spec)
        session.scenario = load_scenario(plain.folder, spec.seed) if spec.seed else plain
        return session

    @classmethod
    def of_playground(cls, home: Home, nodes: int, zones: int, cluster: str | None) -> Self:
        staging.playground_layout(nodes, zones)
        return cls(home, LabSpec(PLAYGROUND, chosen_cluster(cluster), nodes=nodes, zones=zones))

    @classmethod
    def latest(cls, home: Home) -> Self:
        """The lab that was started last, whether or not its cluster is still up."""
        if (record := SessionState.of(home)) is None:
            raise ClusterUnavailable("No lab is running. See them with `schedlab list`, then: schedlab start LAB")
        return cls(home, record.spec)

    @cached_property
    def scenario(self) -> Scenario:
        if not self.is_graded:
            raise SchedlabError("The playground has no goals, hints or solution. For those: schedlab start LAB")
        return load_scenario(Path(self.spec.folder), self.spec.seed)

    @property
    def is_graded(self) -> bool:
        return bool(self.spec.folder)

    def is_current(self) -> bool:
        record = SessionState.of(self.home)
        return bool(record and record.spec == self.spec and record.staging and self.cluster.is_running())

    def require_current(self) -> str:
        """Returns the name of the present staging."""
        record, lab = SessionState.of(self.home), self.spec.shown_name
        again = "schedlab playground" if lab == PLAYGROUND else f"schedlab start {lab}"
        way_back = "type: schedlab exam" if self.spec.task else f"run the notebook's first cell again, or: {again}"
        if record and record.spec == self.spec and self.home.idle_marker.exists():
            raise ClusterUnavailable(
                f"{lab} is resting, as it was idle. Your next command or click wakes it, with your work."
            )
        if record is None or not self.cluster.is_running():
            if record:
                require_room(self.home.folder, MEGABYTES_AFTER_RUNNING_OUT)
            raise ClusterUnavailable(f"No cluster is running. To start {lab}, {way_back}")
        if record.spec != self.spec:
            other = f"another variant of {lab}" if record.spec.shown_name == lab else record.spec.shown_name
            raise ClusterUnavailable(f"This lab is {lab}, but the cluster now runs {other}. To come back, {way_back}")
        if not record.staging:
            raise ClusterUnavailable(f"{lab} is still being staged. If that was cut short, {way_back}")
        return record.staging

    @property
    def work_dir(self) -> WorkDir:
        record = SessionState.of(self.home)
        return WorkDir(self.home, self.spec, Path(record.beside) if record and record.beside else None)

    def start(self, beside: Path | None = None) -> str:
        """Stage the lab and restore any work on it, unless it is running. Returns what the learner should know."""
        with session_lock(self.home):
            files.install(self.home)
            record = SessionState.of(self.home)
            if record and record.spec == self.spec and record.beside and Path(record.beside).is_dir():
                beside = beside or Path(record.beside)
            if record and record.spec.cluster != self.spec.cluster:
                self._require_usable()
                try:
                    _put_away(open_cluster(record.spec.cluster, self.home.folder))
                except SchedlabError as error:
                    say(str(error))
            work_dir = WorkDir(self.home, self.spec, beside)
            saved = work_dir.saved_work() if self.is_saved else None
            if record and self.is_current() and self._answers():
                files.connect(self.home, self.cluster.access(), self.spec.shown_name, keep_kubeconfig=True)
                replace(record, beside=str(beside or "")).save(self.home)
                self._keep(work_dir, saved, discard=False)
                notice = "Resumed: your work is as you left it. Only a reset discards it."
            else:
                hints = record.hints if record and record.spec == self.spec else 0
                steps = saved.steps if saved else []
                skipped = self._stage(steps, beside, hints, lambda: self._keep(work_dir, saved, discard=False))
                notice = _restored(steps, skipped) if steps else ""
        hooks.call(self.home)
        return notice

    def _answers(self) -> bool:
        """A cluster whose supervisor was killed a moment ago still has processes."""
        try:
            self.cluster.write_journal()
        except ClusterUnavailable:
            self.cluster.stop()
            return False
        return True

    def _keep(self, work_dir: WorkDir, saved: Journal | None, *, discard: bool) -> None:
        if self.is_saved:
            work_dir.lay_out_files(self.cluster, self.scenario, saved, discard=discard)
            work_dir.keep_current(self.cluster, self.scenario)

    def use(self) -> Self:
        """Note that the learner is at work, and wake this lab if it rests."""
        write_file(self.home.last_use, "")
        if self.home.idle_marker.exists() and (record := SessionState.of(self.home)) and record.spec == self.spec:
            say(f"{self.spec.shown_name} was idle, and is starting again with your work.")
            self.start()
        return self

    def rest_if_unused_for(self, seconds: float) -> None:
        """Only a lab with a journal, since nothing else would bring the work back."""

        def is_idle() -> bool:
            last_use = max(path.stat().st_mtime for path in (self.home.last_use, self.work_dir.journal))
            return time.time() - last_use > seconds

        if self.is_saved and is_idle():
            with session_lock(self.home):
                if self.is_current() and is_idle():
                    self.cluster.write_journal()
                    self.home.idle_marker.touch()
                    files.disconnect(self.home)
                    self.cluster.stop()

    def reset(self) -> None:
        with session_lock(self.home):
            record = SessionState.of(self.home)
            if record and record.spec != self.spec and self.cluster.is_running():
                self.require_current()
            files.install(self.home)
            work_dir = self.work_dir if record and record.spec == self.spec else WorkDir(self.home, self.spec, None)
            self._stage([], work_dir.beside, 0, lambda: self._keep(work_dir, None, discard=True))
        hooks.call(self.home)

    def restage(self, steps: Sequence[Step], handed_in: Mapping[str, str] | None = None) -> dict[int, str]:
        """Stage the lab and do these steps, saving nothing. Returns why each skipped one was, by its number.

        Files that are handed in are graded in place of those on the desk.
        """
        self._handed_in = handed_in
        with session_lock(self.home):
            files.install(self.home)
            return self._stage(steps, None, 0, None)

    @property
    def _layout(self) -> Layout:
        return self.scenario.layout if self.is_graded else staging.playground_layout(self.spec.nodes, self.spec.zones)

    def _require_usable(self) -> None:
        hooks.idle_seconds()
        staging.require_usable(self.cluster, self.spec.cluster, self.scenario if self.is_graded else None, self._layout)

    def _stage(
        self, steps: Sequence[Step], beside: Path | None, hints: int, keep: Callable[[], None] | None
    ) -> dict[int, str]:
        """`keep` puts a learner's desk in order. Without one, a program is at work, which must hear of any failure."""
        scenario = self.scenario if self.is_graded else None
        record = SessionState(self.spec, hints=hints, beside=str(beside or ""))
        self._require_usable()
        if scenario:
            with self._standing() as progress_in_lab:
                progress_in_lab.attempts += not steps
        with turn_to_start(say):
            record.save(self.home)
            if keep and self.cluster.is_running():
                # Whatever was done to a used cluster, a new one is free of it. A fault in the lab shows again there.
                with suppress(SchedlabError):
                    return self._bring_up(scenario, steps, record, keep)
            return self._bring_up(scenario, steps, record, keep)

    def _bring_up(
        self, scenario: Scenario | None, steps: Sequence[Step], record: SessionState, keep: Callable[[], None] | None
    ) -> dict[int, str]:
        try:
            with download_bar() as bar:
                self.cluster.start(bar, scenario.needs(say) if scenario else Needs(self._layout, say=say))
            if scenario:
                baseline = staging.stage(self.cluster, scenario)
                skipped = staging.replay(self.cluster, scenario, baseline, steps)
                self.cluster.begin_journal(steps)
            else:
                baseline, skipped = staging.stage_playground(self.cluster, self._layout), {}
            content = {"time": baseline.time, "objects": baseline.objects, "machines": baseline.machines}
            write_file(self.home.folder / "baseline.json", json.dumps(content))
            if keep:
                keep()
            files.connect(self.home, self.cluster.access(), self.spec.shown_name)
            replace(record, staging=uuid.uuid4().hex).save(self.home)
        except BaseException:
            self.cluster.stop()
            files.disconnect(self.home)
            raise
        return skipped

    def _standing(self) -> AbstractContextManager[progress.LabProgress]:
        """An exam keeps its own record."""
        return nullcontext(progress.LabProgress()) if self.spec.task else progress.updating(self.home, self.spec.lab)
