"""What the real controller manager and scheduler are about to do."""

import math
from collections.abc import Iterator

from ..kube.kinds import KNOWN_KINDS
from ..kube.objects import Json, controller_of, is_active, items, name_of, node_of, taints_of
from ..kube.templates import CONTROLLERS
from ..model.scheduling.taint_toleration import covers
from .controller_work import controller_has_work, is_being_counted
from .scheduler_work import placements_due
from .settling import Scope, Settling
from .snapshot import Snapshot

# An eviction further off than this is part of the state, not a change to wait for.
_IMMINENT_SECONDS = 15


class ControlPlaneSettling(Settling):
    def changes(self, snapshot: Snapshot, scope: Scope) -> Iterator[str]:
        if snapshot.controllers_run:
            yield from (
                f"{each.name} is rolling out" for each in scope.workloads if controller_has_work(each, snapshot)
            )
        if scope.is_replay:
            return
        if snapshot.scheduler_runs:
            yield from placements_due(snapshot, scope)
        if snapshot.controllers_run:
            yield from _removals_due(snapshot, scope)
            for budget in filter(scope.covers, snapshot.of_kind("PodDisruptionBudget")):
                if is_being_counted(budget, snapshot):
                    yield f"the disruption budget {name_of(budget)} is being counted"


def _removals_due(snapshot: Snapshot, scope: Scope) -> Iterator[str]:
    for pod in filter(is_active, scope.pods):
        if _eviction_is_imminent(pod, snapshot.nodes.get(node_of(pod), {})):
            yield f"{name_of(pod)} is about to be evicted from {node_of(pod)}"
        elif snapshot.machines.get(node_of(pod)) and _has_lost_its_owner(pod, snapshot):
            yield f"{name_of(pod)} is being removed with its workload"


def _has_lost_its_owner(obj: Json, snapshot: Snapshot) -> bool:
    link = controller_of(obj)
    # Every snapshot holds these kinds. Of an owner from another API, it cannot be told whether it is gone.
    if link.get("kind") not in CONTROLLERS or link.get("apiVersion") != KNOWN_KINDS[link["kind"]].api_version:
        return False
    owner = snapshot.index.owner(obj)
    return owner is None or (obj["kind"] == "Pod" and _has_lost_its_owner(owner, snapshot))


def _eviction_is_imminent(pod: Json, node: Json) -> bool:
    for taint in taints_of(node):
        if taint["effect"] == "NoExecute":
            toleration = next((t for t in items(pod, "spec", "tolerations") if covers(t, taint)), None)
            if toleration is None or toleration.get("tolerationSeconds", math.inf) <= _IMMINENT_SECONDS:
                return True
    return False
