"""Whether a workload's or a budget's controller is about to act."""

from ..kube import budgets
from ..kube.objects import (
    Json,
    condition,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_ready,
    items,
    node_of,
    parse_time,
    uid_of,
)
from ..kube.workload import Workload
from ..model.admission.quotas import excesses
from ..model.controllers import daemon_sets, jobs, stateful_sets
from ..model.controllers.deployments import Sizes, is_recreated, rollout_step
from ..model.controllers.next_pod import next_pod
from .snapshot import Snapshot

# A controller's delay doubles at each refusal, so after this long its next try is too far off to wait for.
_RECENT_SECONDS = 25


def controller_has_work(workload: Workload, snapshot: Snapshot) -> bool:
    if workload.kind == "Pod":
        return False
    if is_deleting(workload.obj):
        # No controller removes a finalizer that someone added by hand.
        return set(items(workload.obj, "metadata", "finalizers")) <= {"foregroundDeletion", "orphan"}
    match workload.kind:
        case "Job":
            return _job_has_work(workload, snapshot)
        case "Deployment":
            return _deployment_has_work(workload, snapshot)
        case "StatefulSet":
            return _stateful_set_has_work(workload, snapshot)
        case "DaemonSet":
            return _daemon_set_has_work(workload, snapshot)
    return _replica_set_has_work(workload.obj, snapshot)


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


def _is_stuck(pod: Json, snapshot: Snapshot) -> bool:
    """Whether it is being deleted, on a node whose kubelet will not confirm its end."""
    return is_deleting(pod) and bool(node_of(pod)) and not snapshot.machines.get(node_of(pod))


def _was_refused_a_pod(workload: Workload, snapshot: Snapshot) -> bool:
    return bool(snapshot.events_about(workload.obj, "FailedCreate"))


def _job_has_work(workload: Workload, snapshot: Snapshot) -> bool:
    job, active = workload.obj, len(workload.active_pods)
    waits_for_ends = jobs.is_ending(job) or job["spec"].get("podReplacementPolicy") == "Failed"
    if jobs.has_ended(job) or (waits_for_ends and any(_is_stuck(pod, snapshot) for pod in workload.pods)):
        return False
    wanted = jobs.wanted_pods(job, active)
    if jobs.is_ending(job) or jobs.has_done_its_work(job, active) or active > wanted:
        return True
    return active < wanted and not _was_refused_a_pod(workload, snapshot)


def _stateful_set_has_work(workload: Workload, snapshot: Snapshot) -> bool:
    if _lags(workload.obj):
        return True
    # A pod that is about to be gone counts as gone, so that its replacement is waited for too.
    members = stateful_sets.members_of(pod for pod in workload.pods if not is_deleting(pod) or _is_stuck(pod, snapshot))
    # An update begins at the last pod.
    updated = dig(workload.obj, "status", "updatedReplicas") or 0
    outdated = sorted((ordinal for ordinal, pod in members.items() if is_active(pod)), reverse=True)[updated:]
    change = stateful_sets.next_change(workload.obj, members, outdated)
    return change is not None and (change.verb == "delete" or not _was_refused_a_pod(workload, snapshot))


def _daemon_set_has_work(workload: Workload, snapshot: Snapshot) -> bool:
    if _lags(workload.obj) or daemon_sets.updates_a_pod(workload):
        return True
    return len(workload.active_pods) < workload.size and not _was_refused_a_pod(workload, snapshot)


def _replica_set_has_work(replica_set: Json, snapshot: Snapshot) -> bool:
    if _lags(replica_set):
        return True
    if sum(map(is_active, snapshot.index.owned("Pod", replica_set))) == replica_set["spec"]["replicas"]:
        return False
    return not condition(replica_set, "ReplicaFailure") or quota_has_room_now(replica_set, snapshot)


def quota_has_room_now(replica_set: Json, snapshot: Snapshot) -> bool:
    """A rollout is refused while the old pods are still ending, for instance."""
    failure = condition(replica_set, "ReplicaFailure")
    since = failure.get("lastTransitionTime")
    is_recent = not since or snapshot.time - parse_time(since) <= _RECENT_SECONDS
    if not is_recent or "exceeded quota" not in failure.get("message", ""):
        return False
    # The quota's own count lags behind pods that have ended.
    pod = next_pod(replica_set, snapshot.index)
    return not any(excesses(pod, snapshot.index, beside=snapshot.of_kind("Pod")))


def _deployment_has_work(workload: Workload, snapshot: Snapshot) -> bool:
    if _lags(workload.obj) or any(_replica_set_has_work(found, snapshot) for found in workload.replica_sets):
        return True
    current = workload.current_replica_set
    old = [found for found in workload.replica_sets if found is not current]
    sizes = Sizes(dig(current, "spec", "replicas") or 0, sum(found["spec"]["replicas"] for found in old))
    old_pods = (pod for found in old for pod in snapshot.index.owned("Pod", found))
    if is_recreated(workload) and not sizes.old and any(_is_stuck(pod, snapshot) for pod in old_pods):
        return False
    if current is None:
        return not workload.is_paused
    new_ready = sum(controller_of(pod)["uid"] == uid_of(current) for pod in workload.ready_pods)
    return rollout_step(workload, sizes, new_ready) != sizes
