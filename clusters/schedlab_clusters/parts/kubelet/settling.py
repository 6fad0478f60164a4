"""Whether a kubelet is about to start, end or resize a pod."""

from collections.abc import Iterator

from ...kube.objects import (
    Json,
    condition,
    dig,
    is_deleting,
    is_finished,
    is_ready,
    items,
    name_of,
    node_of,
    pod_state,
    uid_of,
)
from ...state.resizes import resize_due
from ...state.retries import configuration_exists_now
from ...state.settling import Scope, Settling
from ...state.snapshot import Snapshot
from .share import Forecast

# A start or an end that is further off than this is part of the state. The usual grace period is 30 s.
_LONGEST_WAIT_SECONDS = 35
_FAILED_PROBES = 3


class KubeletSettling(Settling):
    def changes(self, snapshot: Snapshot, scope: Scope) -> Iterator[str]:
        held = set(snapshot.share(Forecast).held)
        for pod in scope.pods:
            if _has_a_kubelet_that_acts_soon(pod, snapshot):
                if is_deleting(pod):
                    yield f"{name_of(pod)} is terminating"
                elif uid_of(pod) not in held and _is_starting(pod, snapshot):
                    yield f"{name_of(pod)} is starting"
            if resize_due(pod, snapshot):
                yield f"{name_of(pod)} is being resized"


def _has_a_kubelet_that_acts_soon(pod: Json, snapshot: Snapshot) -> bool:
    if is_finished(pod) or node_of(pod) not in snapshot.nodes or not snapshot.machines.get(node_of(pod)):
        return False
    return snapshot.share(Forecast).due.get(uid_of(pod), 0) <= snapshot.time + _LONGEST_WAIT_SECONDS


def _is_starting(pod: Json, snapshot: Snapshot) -> bool:
    if configuration_exists_now(pod, snapshot):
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


SETTLING = KubeletSettling()
