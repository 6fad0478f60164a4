"""Which nodes the autoscaler could remove, and what blocks the removal of the others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...kube.budgets import covers
from ...kube.objects import (
    Json,
    annotations_of,
    belongs_to_node,
    controller_of,
    dig,
    is_deleting,
    is_ready,
    items,
    name_of,
    namespace_of,
    uid_of,
)
from ...kube.workload import unbound
from ..scheduling import ClusterView, NodeView
from .groups import NodeGroup
from .scale_up import is_expendable, place_all

_PREFIX = "cluster-autoscaler.kubernetes.io"
UTILIZATION_THRESHOLD = 0.5
_GPU = "nvidia.com/gpu"
_BUILT_IN_CONTROLLERS = ("ReplicaSet", "ReplicationController", "StatefulSet", "Job")


@dataclass
class ScaleDownPlan:
    unneeded: dict[str, list[Json]] = field(default_factory=dict)  # node -> the pods that would have to move
    busy: dict[str, tuple[str, float]] = field(default_factory=dict)  # node -> resource, and the share requested
    pinned: dict[str, str] = field(default_factory=dict)  # node -> why


def plan_scale_down(view: ClusterView, groups: Sequence[NodeGroup], budgets: Sequence[Json]) -> ScaleDownPlan:
    plan = ScaleDownPlan()
    # Each removal is tried on what the earlier ones left, so two nodes never count on the same free room.
    remaining = view.copy()
    disruptions = Counter({uid_of(b): dig(b, "status", "disruptionsAllowed") or 0 for b in budgets})
    for group in groups:
        spare = group.size - group.min
        nodes = [view.nodes[i.node] for i in group.instances if i.state == "joined" and i.node in view.nodes]
        for node in sorted(nodes, key=lambda node: len(_pods_to_move(node))):
            if spare <= 0 or not is_ready(node.node):
                continue
            resource, share = _utilization(node)
            if annotations_of(node.node).get(f"{_PREFIX}/scale-down-disabled") == "true":
                plan.pinned[node.name] = "the node is marked as no scale down"
            elif share >= UTILIZATION_THRESHOLD:
                plan.busy[node.name] = (resource, share)
            else:
                trial, trial_disruptions = remaining.copy(), disruptions.copy()
                if obstacle := _try_removal(node.name, trial, budgets, trial_disruptions):
                    plan.pinned[node.name] = obstacle
                else:
                    plan.unneeded[node.name] = _pods_to_move(node)
                    remaining, disruptions, spare = trial, trial_disruptions, spare - 1
    return plan


def _utilization(node: NodeView) -> tuple[str, float]:
    # The real autoscaler judges a node with GPUs by those alone.
    resources = (_GPU,) if node.allocatable[_GPU] else ("cpu", "memory")
    shares = {name: node.requested[name] / (node.allocatable[name] or 1) for name in resources}
    return max(shares.items(), key=lambda entry: entry[1])


def _pods_to_move(node: NodeView) -> list[Json]:
    return [pod for pod in node.pods if not (belongs_to_node(pod) or is_deleting(pod) or is_expendable(pod))]


def _try_removal(name: str, view: ClusterView, budgets: Sequence[Json], disruptions: Counter[str]) -> str | None:
    to_move = _pods_to_move(view.nodes.pop(name))
    used_budgets = set()
    for pod in to_move:
        covering = {uid_of(budget) for budget in budgets if covers(budget, pod)}
        if obstacle := objection_to_moving(pod, has_budget=bool(covering)):
            return obstacle
        if any(disruptions[budget] < 1 for budget in covering):
            return f"not enough pod disruption budget to move {_title(pod)}"
        used_budgets |= covering
    # Evictions are retried as replacements turn ready, so a node needs one disruption of a budget, not one a pod.
    disruptions.subtract(used_budgets)
    if stranded := place_all(map(unbound, to_move), view):
        return f"no other node has a place for {_title(stranded[0])}"
    return None


def objection_to_moving(pod: Json, *, has_budget: bool) -> str | None:
    annotations = annotations_of(pod)
    safe_to_evict = annotations.get(f"{_PREFIX}/safe-to-evict")
    if safe_to_evict == "true":
        return None
    if safe_to_evict == "false":
        return f"pod annotated as not safe to evict present: {name_of(pod)}"
    if controller_of(pod).get("kind") not in _BUILT_IN_CONTROLLERS:
        return f"{_title(pod)} is not replicated"
    if namespace_of(pod) == "kube-system" and not has_budget:
        return f"non-daemonset, non-mirrored, non-pdb-assigned kube-system pod present: {name_of(pod)}"
    disposable = annotations.get(f"{_PREFIX}/safe-to-evict-local-volumes", "").split(",")
    for volume in items(pod, "spec", "volumes"):
        on_disk = "hostPath" in volume or ("emptyDir" in volume and dig(volume, "emptyDir", "medium") != "Memory")
        if on_disk and volume["name"] not in disposable:
            return f"pod with local storage present: {name_of(pod)}"
    return None


def _title(pod: Json) -> str:
    return f"{namespace_of(pod)}/{name_of(pod)}"
