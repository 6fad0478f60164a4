"""The lab that a home is running. Kernel, terminal and command line each open it from the same files."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from schedlab_clusters.cluster import Cluster, open_cluster
from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.objects import name_of, uid_of
from schedlab_clusters.settling import still_changing
from schedlab_clusters.snapshot import Snapshot
from schedlab_grader import Report, grade

from . import progress, staging
from .catalog import find_lab
from .download import download_bar
from .home import Home, damaged, read_record, write_file, write_record
from .scenario import Scenario, load_scenario
from .tools import files

FORMAT = 1
PLAYGROUND = "playground"
SETTLE_SECONDS = 30
_LATE_EVENT_SECONDS = 5


@dataclass(frozen=True)
class Plan:
    """All that it takes to stage the same thing again."""

    lab: str
    cluster: str = "sim"
    folder: str = ""  # empty for a playground
    seed: int = 0
    nodes: int = 0
    zones: int = 0


@dataclass(frozen=True)
class _Record:
    plan: Plan
    staging: str = ""  # names this staging of the plan, and is empty until it is complete
    hints: int = 0


def _read(home: Home) -> _Record | None:
    path = home.folder / "session.json"
    content = read_record(path, FORMAT)
    try:
        return None if content is None else _Record(Plan(**content.pop("plan")), **content)
    except (KeyError, TypeError) as error:
        raise damaged(path, "it does not name a lab") from error


def _write(home: Home, record: _Record) -> None:
    write_record(home.folder / "session.json", FORMAT, asdict(record))


@contextmanager
def _alone(home: Home) -> Iterator[None]:
    home.create()
    with FileLock(home.folder / "session.lock"):
        yield


def stop(home: Home) -> bool:
    """Returns whether a cluster was running. It reads no record, so that a damaged one cannot keep a cluster up."""
    with _alone(home):
        cluster = open_cluster(Plan.cluster, home.folder)
        was_running = cluster.is_running()
        files.disconnect(home)
        cluster.stop()
    return was_running


class Session:
    def __init__(self, home: Home, plan: Plan) -> None:
        self.home, self.plan = home, plan
        self.cluster: Cluster = open_cluster(plan.cluster, home.folder)
        self._baseline: tuple[str, Snapshot] | None = None

    @classmethod
    def of_lab(cls, home: Home, lab: str, seed: int | None, cluster: str) -> "Session":
        """Without a seed: the variant that is running, if this lab is, and otherwise the plain one."""
        folder, record = find_lab(lab).resolve(), _read(home)
        if seed is None:
            is_running = record and record.plan.folder == str(folder) and cls(home, record.plan).is_current()
            seed = record.plan.seed if record and is_running else 0
        scenario = load_scenario(folder, seed)
        session = cls(home, Plan(scenario.name, cluster, str(folder), seed))
        session.scenario = scenario
        return session

    @classmethod
    def of_playground(cls, home: Home, nodes: int, zones: int, cluster: str) -> "Session":
        staging.playground_layout(nodes, zones)
        return cls(home, Plan(PLAYGROUND, cluster, nodes=nodes, zones=zones))

    @classmethod
    def latest(cls, home: Home) -> "Session":
        """The lab that was started last, whether or not its cluster is still up."""
        if (record := _read(home)) is None:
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
        record = _read(self.home)
        return bool(record and record.plan == self.plan and record.staging and self.cluster.is_running())

    def require_current(self) -> str:
        """Returns the name of the present staging."""
        record, lab = _read(self.home), self.plan.lab
        again = "schedlab playground" if lab == PLAYGROUND else f"schedlab start {lab}"
        way_back = f"run the notebook's first cell again, or: {again}"
        if record is None or not self.cluster.is_running():
            raise ClusterUnavailable(f"No cluster is running. To start {lab}, {way_back}")
        if record.plan != self.plan:
            other = f"another variant of {lab}" if record.plan.lab == lab else record.plan.lab
            raise ClusterUnavailable(f"This lab is {lab}, but the cluster now runs {other}. To come back, {way_back}")
        if not record.staging:
            raise ClusterUnavailable(f"{lab} is still being staged. If that was cut short: schedlab reset")
        return record.staging

    def start(self) -> str:
        """Stage the lab unless it is running. Returns what the learner should know about that, if anything."""
        with _alone(self.home):
            files.install(self.home)
            if self.is_current():
                files.connect(self.home, self.cluster.access(), self.plan.lab, keep_kubeconfig=True)
                return "Resumed: your work is as you left it. Only a reset, or another lab, discards it."
            before = _read(self.home) if self.cluster.is_running() else None
            self._stage()
        return f"The cluster was running {before.plan.lab}, and was cleared for this." if before else ""

    def reset(self) -> None:
        with _alone(self.home):
            record = _read(self.home)
            if record and record.plan != self.plan and self.cluster.is_running():
                self.require_current()
            files.install(self.home)
            self._stage()

    def _stage(self) -> None:
        scenario = self.scenario if self.is_graded else None
        if scenario:
            with progress.updating(self.home, scenario.name):
                pass
        _write(self.home, _Record(self.plan))
        try:
            with download_bar() as bar:
                self.cluster.start(bar)
            if scenario:
                baseline = staging.stage(self.cluster, scenario)
            else:
                layout = staging.playground_layout(self.plan.nodes, self.plan.zones)
                baseline = staging.stage_playground(self.cluster, layout)
            content = {"time": baseline.time, "objects": baseline.objects, "machines": baseline.machines}
            write_file(self.home.folder / "baseline.json", json.dumps(content))
            files.connect(self.home, self.cluster.access(), self.plan.lab)
            _write(self.home, _Record(self.plan, uuid.uuid4().hex))
        except BaseException:
            files.disconnect(self.home)
            self.cluster.stop()
            raise

    def look(self) -> Snapshot:
        with self._undisturbed():
            return self.cluster.snapshot()

    def settle(self) -> tuple[Snapshot, str | None]:
        """The settled cluster, or after a bounded wait its state and what still moves."""
        with self._undisturbed():
            calm_before = False

            def motion(snapshot: Snapshot) -> str | None:
                # A reading takes a moment, and can mix before and after. Two calm ones in a row cannot.
                nonlocal calm_before
                moving, was_calm = self.motion(snapshot), calm_before
                calm_before = moving is None
                return moving or (None if was_calm else "")

            snapshot, moving = staging.watch(self.cluster, motion, SETTLE_SECONDS)
        return snapshot, moving or None

    def motion(self, snapshot: Snapshot) -> str | None:
        everywhere = {name_of(namespace) for namespace in snapshot.of_kind("Namespace")}
        return still_changing(snapshot, self.scenario.namespaces if self.is_graded else everywhere)

    def grade(self, snapshot: Snapshot, unsettled: str | None) -> Report:
        staged = self.require_current()
        if self._baseline is None or self._baseline[0] != staged:
            self._baseline = staged, Snapshot.model_validate_json((self.home.folder / "baseline.json").read_bytes())
        return grade(self.scenario.goals, self.scenario.guards, self._baseline[1], snapshot, unsettled)

    def check(self) -> Report:
        scenario = self.scenario
        with self._undisturbed():
            report = self.grade(*self.settle())
            if report.early:
                staging.watch(
                    self.cluster, lambda now: "" if self.grade(now, None).early else None, _LATE_EVENT_SECONDS
                )
                report = self.grade(*self.settle())
        with progress.updating(self.home, scenario.name) as standing:
            standing.passed |= report.passed
            standing.best_score = max(standing.best_score, report.score)
        return report

    def next_hints(self) -> list[str]:
        """One more than last time, with those before it."""
        hints = self.scenario.hints
        with _alone(self.home):
            self.require_current()
            record = _read(self.home)
            assert record
            shown = min(record.hints + 1, len(hints))
            _write(self.home, replace(record, hints=shown))
        if shown > record.hints:
            self.count_hint()
        return list(hints[:shown])

    def count_hint(self) -> None:
        with progress.updating(self.home, self.plan.lab) as standing:
            standing.hints += 1

    def solution(self) -> str:
        """As Markdown."""
        fix = self.scenario.fixes()[0]
        with progress.updating(self.home, self.plan.lab) as standing:
            standing.saw_solution = True
        language = "python" if fix.path.suffix == ".py" else "sh"
        return f"**One fix**\n\n````{language}\n{fix.text.strip()}\n````\n\n{self.scenario.debrief}"

    def act(self, name: str) -> str:
        actions = self.scenario.actions
        if name not in actions:
            raise SchedlabError(f"{self.plan.lab} has no action {name!r}. It has: {', '.join(actions) or 'none'}")
        action, report = actions[name], self.check()
        if unmet := [result.title for result in report.results if result.id in action.requires and not result.passed]:
            return f"Not yet. This must hold first: {unmet[0]}"
        target = action.finish
        workload = self.look().workload(target.kind, target.namespace, target.name)
        self.cluster.finish_pods([uid_of(pod) for pod in workload.pods] if workload else [])
        self.settle()
        return f"Done: {action.title}"

    @contextmanager
    def _undisturbed(self) -> Iterator[None]:
        """What is read inside is this lab's cluster from first to last, or else an error."""
        staged = self.require_current()
        yield
        if self.require_current() != staged:
            raise ClusterUnavailable("The lab was reset while it was being read. Try again.")
