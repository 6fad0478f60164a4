"""What the panel shows of a snapshot. These field names are sent to boards."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from schedlab_clusters.kube.objects import (
    CONTROL_PLANE,
    ZONE,
    Json,
    condition,
    controller_of,
    dig,
    event_time,
    is_finished,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    pod_state,
    taint_text,
    taints_of,
)
from schedlab_clusters.kube.quantity import describe, is_extended
from schedlab_clusters.model.scheduling import NodeView
from schedlab_clusters.parts.autoscaler.share import node_groups
from schedlab_clusters.parts.kubelet.commands import Usage
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Report

from ..session.session import Session

_PODS_SHOWN = 24
_EVENTS_SHOWN = 5
_NODE_GROUP = "eks.amazonaws.com/nodegroup"
# Every node has these, so they tell none apart.
_COMMON_LABELS = re.compile(
    r"(beta\.)?kubernetes\.io/(arch|os|hostname)|topology\.kubernetes\.io/region|node\.kubernetes\.io/exclude-from-.*"
)
_ROUTINE_EVENTS = ("Pulling", "Pulled", "Created", "Started", "Starting", "RegisteredNode", "SuccessfulCreate")
Mood = Literal["ready", "waiting", "failed"]


@dataclass(frozen=True)
class Pod:
    name: str
    namespace: str
    state: str
    mood: Mood


@dataclass(frozen=True)
class Bar:
    resource: str
    allocatable: str
    requested: int  # percent
    used: int | None


@dataclass(frozen=True)
class Node:
    name: str
    problems: list[str]
    labels: list[str]
    taints: list[str]
    bars: list[Bar]
    pods: list[Pod]
    others: str  # the pods that are only counted


@dataclass(frozen=True)
class Waiting:
    why: str
    pods: list[Pod]
    count: int


@dataclass(frozen=True)
class Event:
    time: float
    is_warning: bool
    reason: str
    subject: str
    message: str
    alike: int


@dataclass(frozen=True)
class Picture:
    lab: str
    title: str
    time: float
    groups: dict[str, list[Node]]  # by heading
    pending: list[Waiting]
    events: list[Event]
    report: Report | None
    motion: str | None
    workers: dict[str, bool]  # the machines that can be failed, and whether each is up
    pod_count: int = 0


def take_picture(session: Session, *, is_exact: bool = True) -> Picture:
    """Without `is_exact`, it comes from the cache, and its grade must not be recorded."""
    with session.running() as run:
        snapshot = run.cluster.snapshot() if is_exact else run.cluster.cached_snapshot()
        usage, motion = run.cluster.call(Usage.of_nodes), run.still_changing(snapshot)
    pods_on = defaultdict(list)
    for pod in sorted(snapshot.of_kind("Pod"), key=name_of):
        pods_on[node_of(pod)].append(pod)
    key = _grouping_label(snapshot)
    groups = defaultdict(list)
    for name, view in snapshot.view.nodes.items():
        node = _node(view, pods_on[name], snapshot.machines.get(name), usage.get(name), key)
        groups[_heading(view, key, snapshot)].append(node)
    controllers = {name for name, node in snapshot.nodes.items() if CONTROL_PLANE in labels_of(node)}
    # A pod can name a node that does not exist.
    unplaced = [pod for name, pods in pods_on.items() if name not in snapshot.nodes for pod in pods]
    return Picture(
        lab=session.spec.shown_name,
        title=session.title,
        time=snapshot.time,
        groups=dict(
            sorted(groups.items(), key=lambda entry: (entry[0] != "control plane", entry[0].startswith("no ")))
        ),
        pending=_pending([pod for pod in unplaced if not (node_of(pod) and _is_system(pod))]),
        events=_events(snapshot),
        report=session.grade_snapshot(snapshot, motion) if session.is_graded and session.gives_feedback else None,
        motion=motion,
        pod_count=len(snapshot.of_kind("Pod")),
        workers={name: is_up for name, is_up in sorted(snapshot.machines.items()) if name not in controllers},
    )


def _grouping_label(snapshot: Snapshot) -> str | None:
    keys = Counter(key for node in snapshot.nodes.values() for key in labels_of(node))
    pools = [key for key, _ in keys.most_common() if "pool" in key]
    return next((key for key in (_NODE_GROUP, ZONE, *pools) if key in keys), None)


def _heading(node: NodeView, key: str | None, snapshot: Snapshot) -> str:
    if key not in node.labels:
        others = f"no {key} label" if key else "workers"
        return "control plane" if CONTROL_PLANE in node.labels else others
    for group in node_groups(snapshot):
        if key == _NODE_GROUP and group.name == node.labels[key]:
            return f"node group {group.name}: size {group.size} (min {group.min}, max {group.max})"
    return f"{key}={node.labels[key]}"


def _node(
    view: NodeView, pods: list[Json], is_up: bool | None, used: Mapping[str, int] | None, key: str | None
) -> Node:
    problems = {
        "no kubelet": is_up is None,
        "down": is_up is False,
        "NotReady": not is_ready(view.node),
        "cordoned": dig(view.node, "spec", "unschedulable"),
    }
    listed = [pod for pod in pods if not _is_system(pod) and dig(pod, "status", "phase") != "Succeeded"]
    counts = {
        "more": len(listed[_PODS_SHOWN:]),
        "system": sum(map(_is_system, pods)),
        "completed": sum(not _is_system(pod) for pod in pods) - len(listed),
    }

    extended = sorted(name for name, size in view.allocatable.items() if size and is_extended(name))

    def bar(resource: str, title: str) -> Bar:
        whole = view.allocatable[resource] or 1
        in_use = round(100 * used[resource] / whole) if used and not is_extended(resource) else None
        size = describe(resource, view.allocatable[resource])
        return Bar(title, size, round(100 * view.requested[resource] / whole), in_use)

    return Node(
        name=view.name,
        problems=[problem for problem, holds in problems.items() if holds],
        labels=[
            f"{name}={value}" if value else name
            for name, value in view.labels.items()
            if name != key and not _COMMON_LABELS.fullmatch(name)
        ],
        taints=[taint_text(taint) for taint in taints_of(view.node)],
        bars=[bar("cpu", "CPU"), bar("memory", "Memory"), *(bar(name, _short(name)) for name in extended)],
        pods=[_pod(pod) for pod in listed[:_PODS_SHOWN]],
        others=", ".join(f"{count} {kind}" for kind, count in counts.items() if count),
    )


def _short(resource: str) -> str:
    name = resource.partition("/")[2]
    return "GPU" if name == "gpu" else name


def _is_system(pod: Json) -> bool:
    return namespace_of(pod) == "kube-system"


def _pod(pod: Json) -> Pod:
    state = pod_state(pod)
    mood: Mood = "waiting" if state in ("Pending", "ContainerCreating", "Terminating") else "failed"
    if state == "Running":
        state, mood = ("Running", "ready") if is_ready(pod) else ("NotReady", "failed")
    return Pod(name_of(pod), namespace_of(pod), state, mood)


def _pending(pods: Sequence[Json]) -> list[Waiting]:
    alike: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for pod in pods:
        if not is_finished(pod):
            said = condition(pod, "PodScheduled").get("message") or "No scheduler has looked at it yet."
            why = f"It names node {node_of(pod)}, which does not exist." if node_of(pod) else said
            # The scheduler's first sentence. The rest is about preemption and resource claims.
            alike[controller_of(pod).get("uid", ""), re.split(r"(?<=\.) ", why)[0]].append(pod)
    return [Waiting(why, list(map(_pod, same[:_PODS_SHOWN])), len(same)) for (_, why), same in alike.items()]


def _events(snapshot: Snapshot) -> list[Event]:
    """Return recent events, newest first, with each run of similar events merged into one."""
    runs: list[list[Json]] = []
    for event in reversed(snapshot.events):
        if namespace_of(event) == "kube-system" and event["involvedObject"].get("kind") != "ConfigMap":
            continue
        if event.get("reason") in _ROUTINE_EVENTS:
            continue
        if same := next((run for run in runs if run[0].get("reason") == event.get("reason")), None):
            if event_time(same[0]) - event_time(event) < 3:
                same.append(event)
        elif len(runs) < _EVENTS_SHOWN:
            runs.append([event])
    return [
        Event(
            time=event_time(event),
            is_warning=event.get("type") == "Warning",
            reason=event.get("reason", ""),
            subject=f"{event['involvedObject'].get('kind', '').lower()}/{event['involvedObject'].get('name')}",
            message=event.get("message", ""),
            alike=len(others),
        )
        for event, *others in runs
    ]
