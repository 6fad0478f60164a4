"""Whether the cluster is about to change by itself, so that a verdict now would be a matter of timing."""

import math
from collections.abc import Collection, Iterator

from ..kube.objects import (
    ABSENT_OWNER,
    AS_IMPORTED,
    MEMORY_PRESSURE,
    NOT_READY,
    TO_BE_DELETED,
    UNREACHABLE,
    UNSCHEDULABLE,
    Json,
    condition,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_finished,
    is_ready,
    is_tainted_as_failed,
    is_unschedulable,
    items,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    pod_state,
    taints_of,
    uid_of,
)
from ..kube.workload import Workload
from ..model.cloud.scale_up import plan_scale_up
from ..model.cloud.status import autoscaler_runs, is_autoscaler
from ..model.scheduling.taint_toleration import covers
from ..parts.provisioner.settling import bindings_due, releases_due
from .controller_work import controller_has_work, is_always_rejected, is_being_counted
from .resizes import resize_due
from .retries import configuration_exists_now
from .scheduler_work import placements_due
from .snapshot import Snapshot

# An eviction further off than this is part of the state, not a change to wait for.
_IMMINENT_SECONDS = 15
# So is a start or an end that is further off than this. The usual grace period is 30 s.
_LONGEST_WAIT_SECONDS = 35
_FAILED_PROBES = 3
_CONTROLLERS = ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job")


def still_changing(snapshot: Snapshot, namespaces: Collection[str]) -> str | None:
    """Describe, for the learner, a change in progress on the nodes or in these namespaces' workloads."""
    return next((_changes if snapshot.controllers_run else _changes_without_controllers)(snapshot, namespaces), None)


def controllers_at_work(snapshot: Snapshot, held: Collection[str] = ()) -> bool:
    """Whether anything would still change with the scheduler, the autoscaler, timers and the held pods paused."""
    if snapshot.controllers_run and (any(_node_changes(snapshot)) or any(releases_due(snapshot))):
        return True
    return any(
        (snapshot.controllers_run and controller_has_work(workload, snapshot))
        or any(_kubelet_work(pod, snapshot) for pod in workload.pods if is_deleting(pod) or uid_of(pod) not in held)
        or any(resize_due(pod, snapshot) for pod in workload.pods)
        for workload in snapshot.workloads
        if not is_always_rejected(workload)
    )


def _changes(snapshot: Snapshot, namespaces: Collection[str]) -> Iterator[str]:
    yield from _node_changes(snapshot)
    for workload in snapshot.workloads:
        is_relevant = workload.namespace in namespaces or (snapshot.node_groups and _is_the_autoscaler(workload))
        if is_relevant and not is_always_rejected(workload):
            if controller_has_work(workload, snapshot):
                yield f"{workload.name} is rolling out"
            if snapshot.scheduler_runs:
                yield from placements_due(workload, snapshot)
            yield from _changes_on_nodes(workload, snapshot)
    yield from _garbage(snapshot, namespaces)
    yield from releases_due(snapshot)
    yield from bindings_due(snapshot, namespaces)
    for budget in snapshot.of_kind("PodDisruptionBudget"):
        if namespace_of(budget) in namespaces and is_being_counted(budget, snapshot):
            yield f"the disruption budget {name_of(budget)} is being counted"
    if snapshot.node_groups and autoscaler_runs(snapshot.of_kind("Pod")):
        waiting = [pod for pod in snapshot.of_kind("Pod") if is_unschedulable(pod)]
        plan = plan_scale_up(waiting, snapshot.view, snapshot.node_groups, snapshot.of_kind("DaemonSet"))
        if plan.growth:
            yield f"the autoscaler is about to grow {plan.growth.group}"


def _changes_without_controllers(snapshot: Snapshot, namespaces: Collection[str]) -> Iterator[str]:
    for workload in (each for each in snapshot.workloads if each.namespace in namespaces):
        if snapshot.scheduler_runs:
            yield from placements_due(workload, snapshot)
        yield from (f"{name_of(pod)} is {work}" for pod in workload.pods if (work := _kubelet_work(pod, snapshot)))


def _is_the_autoscaler(workload: Workload) -> bool:
    return is_autoscaler({"metadata": {"namespace": workload.namespace, "labels": labels_of(workload.template)}})


def _garbage(snapshot: Snapshot, namespaces: Collection[str]) -> Iterator[str]:
    """The pods of a deleted workload hold their room until they have been collected and have ended."""
    owners = {uid_of(obj): obj for kind in _CONTROLLERS for obj in snapshot.of_kind(kind)}

    def has_lost_its_owner(obj: Json) -> bool:
        link = controller_of(obj)
        if link.get("kind") not in _CONTROLLERS or link.get("apiVersion") == ABSENT_OWNER:
            return False
        owner = owners.get(link["uid"])
        return owner is None or (obj["kind"] == "Pod" and has_lost_its_owner(owner))

    for pod in snapshot.of_kind("Pod"):
        can_end = snapshot.machines.get(node_of(pod)) and not is_finished(pod)
        is_soon = snapshot.due.get(uid_of(pod), 0) <= snapshot.time + _LONGEST_WAIT_SECONDS
        if namespace_of(pod) in namespaces and can_end and is_soon and has_lost_its_owner(pod):
            yield f"{name_of(pod)} is being removed with its workload"


def _node_changes(snapshot: Snapshot) -> Iterator[str]:
    for group in snapshot.node_groups:
        if group.is_resizing:
            yield f"node group {group.name} is changing its size"
        for instance in group.instances:
            if instance.node in snapshot.nodes and instance.node not in snapshot.machines:
                yield f"{instance.node} is leaving its node group"
    for name, node in snapshot.nodes.items():
        if name not in snapshot.machines:
            continue
        is_up, taints = snapshot.machines[name], {taint["key"] for taint in taints_of(node)}
        has_its_taints = taints.isdisjoint((NOT_READY, UNREACHABLE)) if is_up else is_tainted_as_failed(node)
        if is_up != is_ready(node) or not has_its_taints:
            yield f"{name} is becoming {'Ready' if is_up else 'NotReady'}"
        elif TO_BE_DELETED in taints and snapshot.node_groups:
            yield f"the autoscaler is removing {name}"
        elif bool(dig(node, "spec", "unschedulable")) != (UNSCHEDULABLE in taints):
            yield f"{name} is being cordoned or uncordoned"
        elif condition(node, "MemoryPressure").get("message") == AS_IMPORTED:
            continue
        elif is_up and (MEMORY_PRESSURE in taints or condition(node, "MemoryPressure").get("status") == "True"):
            yield f"{name} is recovering from memory pressure"


def _changes_on_nodes(workload: Workload, snapshot: Snapshot) -> Iterator[str]:
    for pod in workload.pods:
        node = snapshot.nodes.get(node_of(pod))
        if node and is_active(pod) and _eviction_is_imminent(pod, node):
            yield f"{name_of(pod)} is about to be evicted from {node_of(pod)}"
        elif work := _kubelet_work(pod, snapshot):
            yield f"{name_of(pod)} is {work}"
        elif resize_due(pod, snapshot):
            yield f"{name_of(pod)} is being resized"


def _kubelet_work(pod: Json, snapshot: Snapshot) -> str | None:
    if is_finished(pod) or node_of(pod) not in snapshot.nodes or not snapshot.machines.get(node_of(pod)):
        return None
    if snapshot.due.get(uid_of(pod), 0) > snapshot.time + _LONGEST_WAIT_SECONDS:
        return None
    return "terminating" if is_deleting(pod) else "starting" if _is_starting(pod, snapshot) else None


def _is_starting(pod: Json, snapshot: Snapshot) -> bool:
    if configuration_exists_now(pod, snapshot):
        return True
    if is_ready(pod) or snapshot.events_about(pod, "FailedMount"):
        return False
    # A real kubelet does not say whether a probe will ever pass.
    failures = sum(event.get("count", 1) for event in snapshot.events_about(pod, "Unhealthy"))
    if uid_of(pod) not in snapshot.due and failures >= _FAILED_PROBES:
        return False
    gated = pod["spec"].get("readinessGates") and condition(pod, "ContainersReady").get("status") == "True"
    # A container that a power cut ended is not crashing.
    restarted = any(
        container["restartCount"] and dig(container, "lastState", "terminated", "reason") != "Unknown"
        for container in items(pod, "status", "containerStatuses")
    )
    return pod_state(pod) in ("Pending", "ContainerCreating", "Running") and not gated and not restarted


def _eviction_is_imminent(pod: Json, node: Json) -> bool:
    for taint in taints_of(node):
        if taint["effect"] == "NoExecute":
            toleration = next((t for t in items(pod, "spec", "tolerations") if covers(t, taint)), None)
            if toleration is None or toleration.get("tolerationSeconds", math.inf) <= _IMMINENT_SECONDS:
                return True
    return False
