"""Readers for Kubernetes objects as raw API JSON, where any empty field may be absent."""

from datetime import UTC, datetime
from typing import Any

Json = dict[str, Any]

HOSTNAME = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
CONTROL_PLANE = "node-role.kubernetes.io/control-plane"
NOT_READY = "node.kubernetes.io/not-ready"
UNREACHABLE = "node.kubernetes.io/unreachable"
UNSCHEDULABLE = "node.kubernetes.io/unschedulable"
MEMORY_PRESSURE = "node.kubernetes.io/memory-pressure"
TO_BE_DELETED = "ToBeDeletedByClusterAutoscaler"  # the taint of a node that it is removing
MIRROR_POD = "kubernetes.io/config.mirror"
# The API version of an imported pod's owner that was not imported. The garbage collector cannot look it up, and so
# leaves the pod alone.
ABSENT_OWNER = "absent.schedlab.test/v1"
# On an imported StatefulSet or DaemonSet: the revision label of the pods that have its present template.
PRESENT_REVISION = "sim.schedlab.test/present-revision"
REVISION_LABEL = "controller-revision-hash"
AS_IMPORTED = "as in the imported cluster"  # the message of a node's condition that never ends
DEFAULT_SCHEDULER = "default-scheduler"
CRITICAL_PRIORITY = 2_000_000_000  # of system-cluster-critical, the lower of the two built-in classes
# User names.
SCHEDULER = "system:kube-scheduler"
CONTROLLER_MANAGER = "system:kube-controller-manager"


def dig(value: Any, *path: str) -> Any:
    for key in path:
        if not value:
            return None
        value = value.get(key)
    return value


def items(value: Any, *path: str) -> list[Any]:
    return dig(value, *path) or []


def name_of(obj: Json) -> str:
    return str(obj["metadata"].get("name", ""))


def namespace_of(obj: Json) -> str:
    return str(obj["metadata"].get("namespace") or "default")


def uid_of(obj: Json) -> str:
    return str(obj["metadata"].get("uid", ""))


def version_of(obj: Json) -> int:
    return int(obj["metadata"]["resourceVersion"])


def labels_of(obj: Json) -> dict[str, str]:
    return dig(obj, "metadata", "labels") or {}


def annotations_of(obj: Json) -> dict[str, str]:
    return dig(obj, "metadata", "annotations") or {}


def is_deleting(obj: Json) -> bool:
    return bool(obj["metadata"].get("deletionTimestamp"))


def controller_of(obj: Json) -> Json:
    """The owner reference that controls the object, or an empty mapping."""
    return next((owner for owner in items(obj, "metadata", "ownerReferences") if owner.get("controller")), {})


def condition(obj: Json, kind: str) -> Json:
    return next((entry for entry in items(obj, "status", "conditions") if entry["type"] == kind), {})


def is_ready(obj: Json) -> bool:
    return condition(obj, "Ready").get("status") == "True"


def node_of(pod: Json) -> str:
    return dig(pod, "spec", "nodeName") or ""


def pod_path(pod: Json) -> str:
    return f"/api/v1/namespaces/{namespace_of(pod)}/pods/{name_of(pod)}"


def eviction_of(pod_name: str) -> Json:
    return {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod_name}}


def images_of(pod: Json) -> list[str]:
    """Without those of its init containers."""
    return [container["image"] for container in pod["spec"]["containers"]]


def is_finished(pod: Json) -> bool:
    return dig(pod, "status", "phase") in ("Succeeded", "Failed")


def is_active(pod: Json) -> bool:
    return not is_finished(pod) and not is_deleting(pod)


def is_unschedulable(pod: Json) -> bool:
    return not node_of(pod) and is_active(pod) and condition(pod, "PodScheduled").get("reason") == "Unschedulable"


def is_the_schedulers(pod: Json) -> bool:
    """Whether the default scheduler will look at it at all."""
    return not dig(pod, "spec", "schedulingGates") and pod["spec"]["schedulerName"] == DEFAULT_SCHEDULER


def belongs_to_node(pod: Json) -> bool:
    """DaemonSet and static pods come and go with their node, and are never moved."""
    return controller_of(pod).get("kind") == "DaemonSet" or MIRROR_POD in annotations_of(pod)


def pod_state(pod: Json) -> str:
    """One word for the pod, close to kubectl's STATUS column."""
    if is_deleting(pod) and not is_finished(pod):
        return "Terminating"
    status = pod.get("status") or {}
    if status.get("reason"):
        return str(status["reason"])
    for container in items(status, "initContainerStatuses") + items(status, "containerStatuses"):
        if (reason := dig(container, "state", "waiting", "reason")) and reason != "PodInitializing":
            return str(reason)
    phase = status.get("phase", "Pending")
    return {"Succeeded": "Completed", "Failed": "Error"}.get(phase) or str(phase)


def taints_of(node: Json) -> list[Json]:
    return items(node, "spec", "taints")


def taint_text(taint: Json) -> str:
    value = f"={taint['value']}" if taint.get("value") else ""
    return f"{taint['key']}{value}:{taint['effect']}"


def is_tainted_as_failed(node: Json) -> bool:
    """The NoExecute taint may come first. It keeps no pod away, since every pod tolerates it for a while."""
    return any(t["key"] in (NOT_READY, UNREACHABLE) and t["effect"] == "NoSchedule" for t in taints_of(node))


def last_seen(event: Json) -> str:
    """The time as it is written. It is empty only for an event that no API server has stored."""
    stamp = dig(event, "series", "lastObservedTime") or event.get("lastTimestamp") or event.get("eventTime")
    return stamp or dig(event, "metadata", "creationTimestamp") or ""


def event_time(event: Json) -> float:
    return parse_time(last_seen(event))


def parse_time(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def format_time(seconds: float, *, micro: bool = False) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ" if micro else "%Y-%m-%dT%H:%M:%SZ")
