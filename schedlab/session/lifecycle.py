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
from .spec import PLAYGROUND, Plan, chosen_cluster, plan_for
from .state import Record, alone
from .work_dir import Desk


def stop(home: Home) -> bool:
    """Returns whether a cluster was running. It reads no record, so that a damaged one cannot keep a cluster up."""
    with alone(home):
        clusters = every_cluster(home.folder)
        was_running = any(cluster.is_running() for cluster in clusters)
        home.resting.unlink(missing_ok=True)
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
    def __init__(self, home: Home, plan: Plan) -> None:
        self.home, self.plan = home, plan
        self.cluster: Cluster = open_cluster(plan.cluster, home.folder)
        # nbgrader's run of a notebook must never write to the journal that it grades, not even by a reset.
        self.is_saved = bool(plan.folder) and not (plan.assignment and os.environ.get("NBGRADER_EXECUTION"))
        self._handed_in: Mapping[str, str] | None = None

    @classmethod
    def of_lab(cls, home: Home, lab: str, seed: int | None, cluster: str | None, student: str = "") -> Self:
        """Without a seed or a student: the variant that was started last, if this lab was, or else the usual one."""
        plain, record = load_scenario(find_lab(lab)), Record.of(home)
        was_last = record and record.plan.folder == str(plain.folder) and not record.plan.task
        if seed is None and not student.strip() and record and was_last:
            plan = replace(record.plan, cluster=chosen_cluster(cluster, record.plan.cluster))
        else:
            plan = plan_for(plain, chosen_cluster(cluster), seed, student)
        session = cls(home, plan)
        session.scenario = load_scenario(plain.folder, plan.seed) if plan.seed else plain
        return session

    @classmethod
    def of_playground(cls, home: Home, nodes: int, zones: int, cluster: str | None) -> Self:
        staging.playground_layout(nodes, zones)
        return cls(home, Plan(PLAYGROUND, chosen_cluster(cluster), nodes=nodes, zones=zones))

    @classmethod
    def latest(cls, home: Home) -> Self:
        """The lab that was started last, whether or not its cluster is still up."""
        if (record := Record.of(home)) is None:
            raise ClusterUnavailable("No lab is running. See them with `schedlab list`, then: schedlab start LAB")
        return cls(home, record.plan)

    @cached_property
    def scenario(self) -> Scenario:
        if not self.is_graded:
            raise SchedlabError("The playground has no goals, hints or solution. For those: schedlab start LAB")
        return load_scenario(Path(self.plan.folder), self.plan.seed)

    @property
    def is_graded(self) -> bool:
        return bool(self.plan.folder)

    def is_current(self) -> bool:
        record = Record.of(self.home)
        return bool(record and record.plan == self.plan and record.staging and self.cluster.is_running())

    def require_current(self) -> str:
        """Returns the name of the present staging."""
        record, lab = Record.of(self.home), self.plan.shown_name
        again = "schedlab playground" if lab == PLAYGROUND else f"schedlab start {lab}"
        way_back = "type: schedlab exam" if self.plan.task else f"run the notebook's first cell again, or: {again}"
        if record and record.plan == self.plan and self.home.resting.exists():
            raise ClusterUnavailable(
                f"{lab} is resting, as it was idle. Your next command or click wakes it, with your work."
            )
        if record is None or not self.cluster.is_running():
            if record:
                require_room(self.home.folder, MEGABYTES_AFTER_RUNNING_OUT)
            raise ClusterUnavailable(f"No cluster is running. To start {lab}, {way_back}")
        if record.plan != self.plan:
            other = f"another variant of {lab}" if record.plan.shown_name == lab else record.plan.shown_name
            raise ClusterUnavailable(f"This lab is {lab}, but the cluster now runs {other}. To come back, {way_back}")
        if not record.staging:
            raise ClusterUnavailable(f"{lab} is still being staged. If that was cut short, {way_back}")
        return record.staging

    @property
    def desk(self) -> Desk:
        record = Record.of(self.home)
        return Desk(self.home, self.plan, Path(record.beside) if record and record.beside else None)

    def start(self, beside: Path | None = None) -> str:
        """Stage the lab and restore any work on it, unless it is running. Returns what the learner should know."""
        with alone(self.home):
            files.install(self.home)
            record = Record.of(self.home)
            if record and record.plan == self.plan and record.beside and Path(record.beside).is_dir():
                beside = beside or Path(record.beside)
            if record and record.plan.cluster != self.plan.cluster:
                self._require_usable()
                try:
                    _put_away(open_cluster(record.plan.cluster, self.home.folder))
                except SchedlabError as error:
                    say(str(error))
            desk = Desk(self.home, self.plan, beside)
            saved = desk.saved_work() if self.is_saved else None
            if record and self.is_current() and self._answers():
                files.connect(self.home, self.cluster.access(), self.plan.shown_name, keep_kubeconfig=True)
                replace(record, beside=str(beside or "")).save(self.home)
                self._keep(desk, saved, afresh=False)
                notice = "Resumed: your work is as you left it. Only a reset discards it."
            else:
                hints = record.hints if record and record.plan == self.plan else 0
                steps = saved.steps if saved else []
                skipped = self._stage(steps, beside, hints, lambda: self._keep(desk, saved, afresh=False))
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

    def _keep(self, desk: Desk, saved: Journal | None, *, afresh: bool) -> None:
        if self.is_saved:
            desk.lay_out_files(self.cluster, self.scenario, saved, afresh=afresh)
            desk.keep_current(self.cluster, self.scenario)

    def use(self) -> Self:
        """Note that the learner is at work, and wake this lab if it rests."""
        write_file(self.home.last_use, "")
        if self.home.resting.exists() and (record := Record.of(self.home)) and record.plan == self.plan:
            say(f"{self.plan.shown_name} was idle, and is starting again with your work.")
            self.start()
        return self

    def rest_if_unused_for(self, seconds: float) -> None:
        """Only a lab with a journal, since nothing else would bring the work back."""

        def is_idle() -> bool:
            last_use = max(path.stat().st_mtime for path in (self.home.last_use, self.desk.journal))
            return time.time() - last_use > seconds

        if self.is_saved and is_idle():
            with alone(self.home):
                if self.is_current() and is_idle():
                    self.cluster.write_journal()
                    self.home.resting.touch()
                    files.disconnect(self.home)
                    self.cluster.stop()

    def reset(self) -> None:
        with alone(self.home):
            record = Record.of(self.home)
            if record and record.plan != self.plan and self.cluster.is_running():
                self.require_current()
            files.install(self.home)
            desk = self.desk if record and record.plan == self.plan else Desk(self.home, self.plan, None)
            self._stage([], desk.beside, 0, lambda: self._keep(desk, None, afresh=True))
        hooks.call(self.home)

    def restage(self, steps: Sequence[Step], handed_in: Mapping[str, str] | None = None) -> dict[int, str]:
        """Stage the lab and do these steps, saving nothing. Returns why each skipped one was, by its number.

        Files that are handed in are graded in place of those on the desk.
        """
        self._handed_in = handed_in
        with alone(self.home):
            files.install(self.home)
            return self._stage(steps, None, 0, None)

    @property
    def _layout(self) -> Layout:
        return self.scenario.layout if self.is_graded else staging.playground_layout(self.plan.nodes, self.plan.zones)

    def _require_usable(self) -> None:
        hooks.idle_seconds()
        staging.require_usable(self.cluster, self.plan.cluster, self.scenario if self.is_graded else None, self._layout)

    def _stage(
        self, steps: Sequence[Step], beside: Path | None, hints: int, keep: Callable[[], None] | None
    ) -> dict[int, str]:
        """`keep` puts a learner's desk in order. Without one, a program is at work, which must hear of any failure."""
        scenario = self.scenario if self.is_graded else None
        record = Record(self.plan, hints=hints, beside=str(beside or ""))
        self._require_usable()
        if scenario:
            with self._standing() as standing:
                standing.attempts += not steps
        with turn_to_start(say):
            record.save(self.home)
            if keep and self.cluster.is_running():
                # Whatever was done to a used cluster, a new one is free of it. A fault in the lab shows again there.
                with suppress(SchedlabError):
                    return self._bring_up(scenario, steps, record, keep)
            return self._bring_up(scenario, steps, record, keep)

    def _bring_up(
        self, scenario: Scenario | None, steps: Sequence[Step], record: Record, keep: Callable[[], None] | None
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
            files.connect(self.home, self.cluster.access(), self.plan.shown_name)
            replace(record, staging=uuid.uuid4().hex).save(self.home)
        except BaseException:
            self.cluster.stop()
            files.disconnect(self.home)
            raise
        return skipped

    def _standing(self) -> AbstractContextManager[progress.Standing]:
        """An exam keeps its own record."""
        return nullcontext(progress.Standing()) if self.plan.task else progress.updating(self.home, self.plan.lab)
