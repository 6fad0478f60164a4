"""Which node group to grow for the pods that are waiting, and by how much."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...kube.objects import Json, controller_of, items, labels_of, namespace_of, uid_of
from ...layout import MAX_NODES
from ..scheduling import LASTING_FILTERS, ClusterView, NodeView, Rejection, first_fit, judge
from ..scheduling.claims import claim_names
from ..scheduling.requests import priority_of
from .groups import NodeGroup

AT_MAXIMUM = "max node group size reached"
_EXPENDABLE_BELOW = -10


@dataclass(frozen=True)
class Growth:
    group: str
    nodes: int
    pods: list[Json]
    waste: float
    view: ClusterView  # with the new nodes, and the pods on them


@dataclass
class ScaleUpPlan:
    view: ClusterView  # with the nodes already on their way, and the pods that need nothing more
    unhelped: list[Json] = field(default_factory=list)  # the pods that do not fit on those nodes
    growth: Growth | None = None
    at_maximum: list[str] = field(default_factory=list)
    misfits: dict[str, dict[str, Rejection]] = field(default_factory=dict)  # pod uid -> group -> why not

    def refusal(self, pod: Json) -> str:
        reasons = Counter({AT_MAXIMUM: len(self.at_maximum)})
        reasons.update(rejection.reason for rejection in self.misfits.get(uid_of(pod), {}).values())
        return ", ".join(f"{count} {reason}" for reason, count in reasons.items() if count)


def is_expendable(pod: Json) -> bool:
    return priority_of(pod) < _EXPENDABLE_BELOW


def plan_scale_up(
    waiting: Iterable[Json], view: ClusterView, groups: Sequence[NodeGroup], daemon_pods: Sequence[Json]
) -> ScaleUpPlan:
    plan = ScaleUpPlan(_with_upcoming_nodes(view, groups, daemon_pods))
    plan.unhelped = place_all((pod for pod in waiting if not is_expendable(pod)), plan.view)
    if not plan.unhelped:
        return plan
    spare = MAX_NODES - len(plan.view.nodes)
    options = []
    for group in groups:
        if group.size >= group.max:
            plan.at_maximum.append(group.name)
        elif option := _pack(plan, group, min(group.max - group.size, spare), daemon_pods):
            options.append(option)
    # The autoscaler's default expander, least-waste.
    plan.growth = min(options, key=lambda option: (option.waste, option.nodes, option.group), default=None)
    return plan


def left_without_a_node(
    pods: Iterable[Json], view: ClusterView, groups: Sequence[NodeGroup], daemon_pods: Sequence[Json]
) -> tuple[list[Json], ClusterView]:
    """The pods that would still wait once every group has grown as far as helps, and the cluster by then."""
    plan = plan_scale_up(pods, view, groups, daemon_pods)
    if plan.growth is None:
        return plan.unhelped, plan.view
    placed = {id(pod) for pod in plan.growth.pods}
    others = [group for group in groups if group.name != plan.growth.group]
    rest = [pod for pod in plan.unhelped if id(pod) not in placed]
    return left_without_a_node(rest, plan.growth.view, others, daemon_pods)


def place_all(pods: Iterable[Json], view: ClusterView) -> list[Json]:
    """Place each pod on the first node that takes it, and return those that fit nowhere."""
    unplaced, failed_keys = [], set()
    for pod in pods:
        key = _filter_key(pod)
        if key not in failed_keys and (node := first_fit(pod, view)):
            view.assume(pod, node)
        else:
            failed_keys.add(key)
            unplaced.append(pod)
    return unplaced


def _filter_key(pod: Json) -> str:
    """Return a key that is equal for pods that the filters treat alike, such as most replicas of one workload."""
    # Every pod has a token volume with a name of its own, so of the volumes only the claims are compared.
    spec = {**pod["spec"], "volumes": list(claim_names(pod))}
    for kind in ("containers", "initContainers"):
        spec[kind] = [{**container, "volumeMounts": None} for container in items(spec, kind)]
    return json.dumps([namespace_of(pod), labels_of(pod), spec], sort_keys=True)


def _add_new_node(view: ClusterView, group: NodeGroup, zone: str, name: str, daemon_pods: Sequence[Json]) -> None:
    node = group.machine_in(zone, name).node()
    only_node = ClusterView({name: NodeView.of(node)})
    agents = (pod for pod in daemon_pods if judge(pod, only_node, LASTING_FILTERS).feasible)
    view.nodes[name] = NodeView.of(node, agents)


def _with_upcoming_nodes(view: ClusterView, groups: Sequence[NodeGroup], daemon_pods: Sequence[Json]) -> ClusterView:
    future = view.copy()
    for group in groups:
        for instance in group.instances:
            if instance.state == "joining":
                registered = future.nodes.get(instance.node)
                _add_new_node(future, group, instance.zone, instance.node, daemon_pods)
                for pod in registered.pods if registered else ():
                    if controller_of(pod).get("kind") != "DaemonSet":
                        future.assume(pod, instance.node)
        zones: list[str] = []
        for number in range(group.size - len(group.instances)):
            zones.append(group.next_zone(zones))
            _add_new_node(future, group, zones[-1], f"upcoming-{number}-{group.name}"[:63].rstrip("-."), daemon_pods)
    return future


def _pack(plan: ScaleUpPlan, group: NodeGroup, limit: int, daemon_pods: Sequence[Json]) -> Growth | None:
    view, added, zones, placed = plan.view.copy(), list[str](), list[str](), list[Json]()
    refused: dict[str, Rejection] = {}
    for pod in plan.unhelped:
        key = _filter_key(pod)
        node = None if key in refused else first_fit(pod, view, added)
        if node is None and key not in refused:
            if len(added) >= limit:
                refused[key] = Rejection("", AT_MAXIMUM, "")
            else:
                zone, name = group.next_zone(zones), f"new-{len(added)}-{group.name}"[:63].rstrip("-.")
                _add_new_node(view, group, zone, name, daemon_pods)
                if rejections := judge(pod, view).rejections[name]:
                    refused[key] = rejections[0]
                    del view.nodes[name]
                else:
                    node = name
                    added.append(name)
                    zones.append(zone)
        if node is None:
            plan.misfits.setdefault(uid_of(pod), {})[group.name] = refused[key]
        else:
            view.assume(pod, node)
            placed.append(pod)
    if not added:
        return None
    new_nodes = [view.nodes[name] for name in added]
    waste = sum(
        1 - sum(node.requested[resource] for node in new_nodes) / sum(node.allocatable[resource] for node in new_nodes)
        for resource in ("cpu", "memory")
    )
    return Growth(group.name, len(added), placed, waste, view)
