"""Whether a kubelet is about to start, end or resize a pod."""

import re
from collections.abc import Iterator

from ...kube.objects import (
    Json,
    condition,
    dig,
    is_active,
    is_deleting,
    is_finished,
    is_ready,
    items,
    name_of,
    namespace_of,
    node_of,
    pod_state,
    uid_of,
)
from ...kube.pod_config import needs_of, unmet_needs
from ...kube.templates import containers_of
from ...model.kubelet.resizing import resize_obstacle
from ...state.settling import Scope, Settling
from ...state.snapshot import Snapshot
from .share import Forecast

# A start or an end that is further off than this is part of the state. The usual grace period is 30 s.
_LONGEST_WAIT_SECONDS = 35
_FAILED_PROBES = 3
_LACKS_A_CONFIG_MAP = re.compile(r"configmap \S+ not found|couldn't find key \S+ in ConfigMap")


class KubeletSettling(Settling):
    def changes(self, snapshot: Snapshot, scope: Scope) -> Iterator[str]:
        held = set(snapshot.share(Forecast).held)
        for pod in scope.pods:
            if _has_a_kubelet_that_acts_soon(pod, snapshot):
                if is_deleting(pod):
                    yield f"{name_of(pod)} is terminating"
                elif uid_of(pod) not in held and _is_starting(pod, snapshot):
                    yield f"{name_of(pod)} is starting"
            if _resize_due(pod, snapshot):
                yield f"{name_of(pod)} is being resized"


def _has_a_kubelet_that_acts_soon(pod: Json, snapshot: Snapshot) -> bool:
    if is_finished(pod) or node_of(pod) not in snapshot.nodes or not snapshot.machines.get(node_of(pod)):
        return False
    return snapshot.share(Forecast).due.get(uid_of(pod), 0) <= snapshot.time + _LONGEST_WAIT_SECONDS


def _is_starting(pod: Json, snapshot: Snapshot) -> bool:
    if _configuration_exists_now(pod, snapshot):
        return True
    if is_ready(pod) or snapshot.events_about(pod, "FailedMount"):
        return False
    # A real kubelet does not say whether a probe will ever pass.
    failures = sum(event.get("count", 1) for event in snapshot.events_about(pod, "Unhealthy"))
    if uid_of(pod) not in snapshot.share(Forecast).due and failures >= _FAILED_PROBES:
        return False
    gated = pod["spec"].get("readinessGates") and condition(pod, "ContainersReady").get("status") == "True"
    # A container that a power cut ended is not crashing.
    restarted = any(
        container["restartCount"] and dig(container, "lastState", "terminated", "reason") != "Unknown"
        for container in items(pod, "status", "containerStatuses")
    )
    return pod_state(pod) in ("Pending", "ContainerCreating", "Running") and not gated and not restarted


def _configuration_exists_now(pod: Json, snapshot: Snapshot) -> bool:
    """A snapshot has no Secrets, so a pod that needs one is never expected to start."""
    statuses = items(pod, "status", "initContainerStatuses") + items(pod, "status", "containerStatuses")
    complaints = [dig(status, "state", "waiting", "message") or "" for status in statuses]
    # A kubelet gives the same reason for an image that would run as root.
    if pod_state(pod) != "CreateContainerConfigError" or not any(map(_LACKS_A_CONFIG_MAP.match, complaints)):
        return False
    found = {
        need: snapshot.named("ConfigMap", namespace_of(pod), need.name) if need.kind == "configmap" else None
        for need in needs_of(pod)
    }
    return bool(found) and not unmet_needs(pod, found).by_container


def _resize_due(pod: Json, snapshot: Snapshot) -> bool:
    generation = pod["metadata"].get("generation", 1)
    if generation == 1 or not is_active(pod) or not snapshot.machines.get(node_of(pod)):
        return False
    if node_of(pod) not in snapshot.nodes:
        return False
    pending, in_progress = condition(pod, "PodResizePending"), condition(pod, "PodResizeInProgress")
    if (dig(pod, "status", "observedGeneration") or generation) < generation:
        return bool(pending) or _asks_for_another_size(pod)
    if pending.get("reason") == "Deferred":
        node = snapshot.view.nodes[node_of(pod)]
        others = (other for other in node.pods if uid_of(other) != uid_of(pod))
        return resize_obstacle(pod, node.node, others) is None
    return bool(in_progress) and in_progress.get("reason") != "Error"


def _asks_for_another_size(pod: Json) -> bool:
    asked = {spec["name"]: spec.get("resources") or {} for spec in containers_of(pod["spec"])}
    statuses = items(pod, "status", "initContainerStatuses") + items(pod, "status", "containerStatuses")
    return any("resources" in each and each["resources"] != asked.get(each["name"]) for each in statuses)


SETTLING = KubeletSettling()
