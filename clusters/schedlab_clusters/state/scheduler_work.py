"""Whether the scheduler is about to place a pod."""

from collections.abc import Iterator

from ..kube.objects import (
    Json,
    controller_of,
    dig,
    is_finished,
    is_the_schedulers,
    is_unschedulable,
    items,
    name_of,
    node_of,
    uid_of,
)
from ..model.scheduling import first_fit, judge
from ..model.scheduling.preemption import may_preempt, preemption
from ..model.scheduling.requests import priority_of
from .settling import Scope
from .snapshot import Snapshot


def placements_due(snapshot: Snapshot, scope: Scope) -> Iterator[str]:
    judged = set()
    for pod in scope.pods:
        if is_finished(pod) or node_of(pod) or not is_the_schedulers(pod) or scope.waits_in_vain(pod):
            continue
        # Thousands of replicas may be waiting, and one of them tells as much as all.
        # Those of a DaemonSet differ by their node, and those of a StatefulSet by their claims.
        owner = controller_of(pod)
        family = owner["uid"] if owner.get("kind") in ("ReplicaSet", "Job") else uid_of(pod)
        sibling = (family, len(items(pod, "spec", "tolerations")))
        if not is_unschedulable(pod) or dig(pod, "status", "nominatedNodeName"):
            yield f"{name_of(pod)} is waiting for the scheduler"
        elif sibling not in judged and (first_fit(pod, snapshot.view) or _can_preempt(pod, snapshot)):
            yield f"{name_of(pod)} is about to be placed"
        judged.add(sibling)


def _can_preempt(pod: Json, snapshot: Snapshot) -> bool:
    if not may_preempt(pod) or all(priority_of(other) >= priority_of(pod) for other in snapshot.of_kind("Pod")):
        return False
    return bool(preemption(pod, snapshot.view, judge(pod, snapshot.view)).victims)
