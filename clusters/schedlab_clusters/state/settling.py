"""Whether the cluster is about to change by itself, so that a verdict now would be a matter of timing."""

import math
from collections import Counter
from collections.abc import Collection, Iterator

from ..kube import budgets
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
    is_the_schedulers,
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
from ..model.scheduling import first_fit, judge
from ..model.scheduling.preemption import may_preempt, preemption
from ..model.scheduling.requests import priority_of
from ..model.scheduling.taint_toleration import covers
from .resizes import resize_due
from .retries import configuration_exists_now, quota_has_room_now
from .snapshot import Snapshot
from .volumes import bindings_due, releases_due, waits_in_vain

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
        (snapshot.controllers_run and _controller_has_work(workload, snapshot))
        or any(_kubelet_work(pod, snapshot) for pod in workload.pods if is_deleting(pod) or uid_of(pod) not in held)
        or any(resize_due(pod, snapshot) for pod in workload.pods)
        for workload in snapshot.workloads
        if not _is_always_rejected(workload)
    )


def _changes(snapshot: Snapshot, namespaces: Collection[str]) -> Iterator[str]:
    yield from _node_changes(snapshot)
    for workload in snapshot.workloads:
        is_relevant = workload.namespace in namespaces or (snapshot.node_groups and _is_the_autoscaler(workload))
        if is_relevant and not _is_always_rejected(workload):
            if _controller_has_work(workload, snapshot):
                yield f"{workload.name} is rolling out"
            if snapshot.scheduler_runs:
                yield from _placements_due(workload, snapshot)
            yield from _changes_on_nodes(workload, snapshot)
    yield from _garbage(snapshot, namespaces)
    yield from releases_due(snapshot)
    yield from bindings_due(snapshot, namespaces)
    for budget in snapshot.of_kind("PodDisruptionBudget"):
        if namespace_of(budget) in namespaces and _is_being_counted(budget, snapshot):
            yield f"the disruption budget {name_of(budget)} is being counted"
    if snapshot.node_groups and autoscaler_runs(snapshot.of_kind("Pod")):
        waiting = [pod for pod in snapshot.of_kind("Pod") if is_unschedulable(pod)]
        plan = plan_scale_up(waiting, snapshot.view, snapshot.node_groups, snapshot.of_kind("DaemonSet"))
        if plan.growth:
            yield f"the autoscaler is about to grow {plan.growth.group}"


def _changes_without_controllers(snapshot: Snapshot, namespaces: Collection[str]) -> Iterator[str]:
    for workload in (each for each in snapshot.workloads if each.namespace in namespaces):
        if snapshot.scheduler_runs:
            yield from _placements_due(workload, snapshot)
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


def _is_being_counted(budget: Json, snapshot: Snapshot) -> bool:
    if condition(budget, "DisruptionAllowed").get("reason") == "SyncFailed":
        return False
    status = budget.get("status") or {}
    pods = (pod for pod in snapshot.of_kind("Pod") if budgets.covers(budget, pod))
    healthy = sum(is_ready(pod) and not is_deleting(pod) for pod in pods)
    return _lags(budget) or (status.get("currentHealthy") != healthy and not status.get("disruptedPods"))


def _is_always_rejected(workload: Workload) -> bool:
    """A template pinned to a node that rejects it makes pods forever. Waiting would not help."""
    current = workload.current_replica_set or workload.obj
    own = [pod for pod in workload.pods if controller_of(pod).get("uid") == uid_of(current)]
    rejected = [pod for pod in own if (dig(pod, "status", "message") or "").startswith("Pod was rejected")]
    return bool(node_of(workload.template) and rejected) and sum(map(is_ready, own)) < workload.size


def _lags(obj: Json) -> bool:
    return bool(dig(obj, "status", "observedGeneration") != obj["metadata"]["generation"])


def _controller_has_work(workload: Workload, snapshot: Snapshot) -> bool:
    obj, active = workload.obj, workload.active_pods
    if workload.kind == "Pod":
        return False
    if is_deleting(obj):
        # No controller removes a finalizer that someone added by hand.
        return set(items(obj, "metadata", "finalizers")) <= {"foregroundDeletion", "orphan"}
    stuck = (
        pod for pod in workload.pods if is_deleting(pod) and not snapshot.machines.get(node_of(pod), not node_of(pod))
    )
    if workload.kind == "Job":
        # A Job ends only after its last pod has, and with this policy it replaces none before that either.
        is_ending = any(condition(obj, c).get("status") == "True" for c in ("FailureTarget", "SuccessCriteriaMet"))
        if (is_ending or obj["spec"].get("podReplacementPolicy") == "Failed") and any(stuck):
            return False
        if obj["spec"].get("suspend"):
            return bool(active)
        if snapshot.events_about(obj, "FailedCreate"):
            return False
        if "True" in (condition(obj, "Complete").get("status"), condition(obj, "Failed").get("status")):
            return False
        left = obj["spec"].get("completions", workload.size) - (dig(obj, "status", "succeeded") or 0)
        return left <= 0 or len(active) != min(workload.size, left)
    if _lags(obj):
        return True
    if workload.kind == "Deployment":
        return _replica_sets_have_work(workload, snapshot) or _rollout_can_advance(workload)
    # A StatefulSet goes in order, and does not replace a pod that is stuck terminating.
    if workload.kind == "StatefulSet" and (not all(map(is_ready, active)) or any(stuck)):
        return False
    if workload.kind == "StatefulSet" and len(active) > workload.size:
        return True
    if _updates_its_next_pod(workload):
        return True
    return len(active) < workload.size and not snapshot.events_about(obj, "FailedCreate")


def _updates_its_next_pod(workload: Workload) -> bool:
    """Whether a DaemonSet's or StatefulSet's rolling update is about to replace a pod."""
    strategy, status = workload.obj["spec"]["updateStrategy"], workload.obj["status"]
    updated = status.get("updatedNumberScheduled") or status.get("updatedReplicas") or 0
    due = workload.size - (dig(strategy, "rollingUpdate", "partition") or 0)
    return strategy["type"] == "RollingUpdate" and updated < due and len(workload.ready_pods) >= workload.size


def _replica_sets_have_work(workload: Workload, snapshot: Snapshot) -> bool:
    held = Counter(controller_of(pod)["uid"] for pod in workload.active_pods)

    def is_refused(found: Json) -> bool:
        return bool(condition(found, "ReplicaFailure")) and not quota_has_room_now(found, snapshot)

    return any(
        _lags(found) or (held[uid_of(found)] != found["spec"]["replicas"] and not is_refused(found))
        for found in workload.replica_sets
    )


def _rollout_can_advance(workload: Workload) -> bool:
    spec, current = workload.obj["spec"], workload.current_replica_set
    if spec.get("paused"):
        return False
    if current is None:
        return True
    new, total = current["spec"]["replicas"], sum(found["spec"]["replicas"] for found in workload.replica_sets)
    limits = dig(spec, "strategy", "rollingUpdate")
    if total == new or not limits:
        return bool(total != new or new != workload.size)
    surge, unavailable = workload.rollout_limits
    new_ready = sum(controller_of(pod)["uid"] == uid_of(current) for pod in workload.ready_pods)
    can_add = new < workload.size and total < workload.size + surge
    can_remove = total - (new - new_ready) > workload.size - unavailable
    return bool(can_add or can_remove or new > workload.size)


def _placements_due(workload: Workload, snapshot: Snapshot) -> Iterator[str]:
    judged_templates = set()
    for pod in workload.pods:
        if not is_finished(pod) and not node_of(pod) and is_the_schedulers(pod):
            if waits_in_vain(pod, snapshot):
                continue
            # Thousands of replicas may be waiting, and one of them tells as much as all.
            # Those of a DaemonSet differ by their node, and those of a StatefulSet by their claims.
            owner = controller_of(pod).get("uid") if workload.kind in ("Deployment", "Job") else uid_of(pod)
            sibling = (owner, len(items(pod, "spec", "tolerations")))
            if not is_unschedulable(pod) or dig(pod, "status", "nominatedNodeName"):
                yield f"{name_of(pod)} is waiting for the scheduler"
            elif sibling not in judged_templates and (first_fit(pod, snapshot.view) or _can_preempt(pod, snapshot)):
                yield f"{name_of(pod)} is about to be placed"
            judged_templates.add(sibling)


def _can_preempt(pod: Json, snapshot: Snapshot) -> bool:
    if not may_preempt(pod) or all(priority_of(other) >= priority_of(pod) for other in snapshot.of_kind("Pod")):
        return False
    return bool(preemption(pod, snapshot.view, judge(pod, snapshot.view)).victims)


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
