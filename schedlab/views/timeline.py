"""Ready replicas over time, with the learner's own changes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from schedlab_clusters.journal.commands import Journaling
from schedlab_clusters.journal.sharing import shared_step
from schedlab_clusters.journal.steps import Step, Write
from schedlab_clusters.kube.objects import labels_of, namespace_of, uid_of
from schedlab_clusters.kube.selectors import selects
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.parts.kubelet.share import History, really_runs
from schedlab_clusters.state.snapshot import Snapshot

from ..session.session import Session
from .text import clock

_COPY = "kubectl.kubernetes.io/last-applied-configuration"
_MOST_LINES = 4
_MOST_MARKS = 12
# Thinking takes minutes and a rollout takes a second. At one scale, the rollout would not be seen.
_LONGEST_PAUSE_SECONDS = 4
_SHORTEST_PAUSE_SECONDS = 0.25

Counts = list[tuple[float, int]]  # from each time on


@dataclass(frozen=True)
class Line:
    workload: str
    points: list[tuple[float, int]]  # the share of the width from which on so many were ready
    wanted: int

    @property
    def highest(self) -> int:
        return max(1, self.wanted, *(count for _, count in self.points))


@dataclass(frozen=True)
class Mark:
    share: float
    time: str  # since the start
    what: str


@dataclass(frozen=True)
class Timeline:
    lines: list[Line]
    marks: list[Mark]
    earlier: int  # the learner's changes that have no mark


def take_timeline(session: Session) -> Timeline:
    with session.running() as run:
        baseline, snapshot = run.baseline, run.cluster.snapshot()
        run.cluster.call(Journaling.flush)
    journal = session.work_dir.saved_work()
    return timeline_of(baseline, snapshot, journal.steps if journal else [])


def timeline_of(baseline: Snapshot, snapshot: Snapshot, steps: list[Step]) -> Timeline:
    """Steps from before a resume happened on another cluster, so they are only counted."""
    own = [step for step in steps if step.by == "learner"]
    marked = [(step.time, step) for step in own if step.time and step.time >= baseline.time][-_MOST_MARKS:]
    counted = [(workload, _ready_counts(workload, baseline, snapshot)) for workload in snapshot.workloads]
    changed = sorted((pair for pair in counted if len(pair[1]) > 1), key=lambda pair: -len(pair[1]))[:_MOST_LINES]
    share = _shares({baseline.time, *(time for time, _ in marked), *(time for _, each in changed for time, _ in each)})
    return Timeline(
        [Line(workload.name, [(share[time], n) for time, n in counts], workload.size) for workload, counts in changed],
        [Mark(share[time], clock(int(time - baseline.time)), _described(step)) for time, step in marked],
        len(own) - len(marked),
    )


def _described(step: Step) -> str:
    # A notebook keeps what it shows, and may be handed in.
    step = shared_step(step) or step
    if not isinstance(step, Write) or step.do != "change":
        return step.summary
    fields = (f"{' '.join(path[-2:])}: {value}" for path, value in _leaves(step.content) if _COPY not in path)
    return f"{step.resource}/{step.name} {', '.join(fields)}"


def _leaves(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    else:
        yield path, "removed" if value is None else json.dumps(value)


def _ready_counts(workload: Workload, baseline: Snapshot, snapshot: Snapshot) -> Counts:
    selector = workload.obj["spec"].get("selector") or {"matchLabels": labels_of(workload.obj)}

    def is_own(namespace: str, labels: dict[str, str]) -> bool:
        return namespace == workload.namespace and selects(selector, labels)

    running = (pod for pod in baseline.of_kind("Pod") if really_runs(pod, baseline))
    ready = {uid_of(pod) for pod in running if is_own(namespace_of(pod), labels_of(pod))}
    counts = [(baseline.time, len(ready))]
    for change in snapshot.share(History).readiness:
        ready.discard(change.uid)
        if change.is_ready and is_own(change.namespace, change.labels):
            ready.add(change.uid)
        if len(ready) != counts[-1][1]:
            counts.append((max(change.time, baseline.time), len(ready)))
    return counts


def _shares(times: set[float]) -> dict[float, float]:
    """Where each time is drawn, from 0 to 1. The last state gets room too."""
    ordered = sorted(times)
    pauses = [min(max(b - a, _SHORTEST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS) for a, b in pairwise(ordered)]
    width = sum(pauses) + _LONGEST_PAUSE_SECONDS / 2
    return {time: place / width for time, place in zip(ordered, accumulate(pauses, initial=0.0), strict=True)}
