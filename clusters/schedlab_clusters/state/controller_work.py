"""Whether a workload's or a budget's controller is about to act."""

from collections import Counter

from ..kube import budgets
from ..kube.objects import (
    Json,
    condition,
    controller_of,
    dig,
    is_deleting,
    is_ready,
    items,
    node_of,
    uid_of,
)
from ..kube.workload import Workload
from .retries import quota_has_room_now
from .snapshot import Snapshot


def controller_has_work(workload: Workload, snapshot: Snapshot) -> bool:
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


def is_always_rejected(workload: Workload) -> bool:
    """A template pinned to a node that rejects it makes pods forever. Waiting would not help."""
    current = workload.current_replica_set or workload.obj
    own = [pod for pod in workload.pods if controller_of(pod).get("uid") == uid_of(current)]
    rejected = [pod for pod in own if (dig(pod, "status", "message") or "").startswith("Pod was rejected")]
    return bool(node_of(workload.template) and rejected) and sum(map(is_ready, own)) < workload.size


def is_being_counted(budget: Json, snapshot: Snapshot) -> bool:
    if condition(budget, "DisruptionAllowed").get("reason") == "SyncFailed":
        return False
    status = budget.get("status") or {}
    pods = (pod for pod in snapshot.of_kind("Pod") if budgets.covers(budget, pod))
    healthy = sum(is_ready(pod) and not is_deleting(pod) for pod in pods)
    return _lags(budget) or (status.get("currentHealthy") != healthy and not status.get("disruptedPods"))


def _lags(obj: Json) -> bool:
    return bool(dig(obj, "status", "observedGeneration") != obj["metadata"]["generation"])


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
