"""The filters in the scheduler's order, and their joint verdict."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

from ...kube.objects import UNSCHEDULABLE, Json, dig, name_of, namespace_of, node_of
from . import (
    inter_pod_affinity,
    node_affinity,
    node_ports,
    node_resources_fit,
    node_volume_limits,
    pod_topology_spread,
    taint_toleration,
    volume_binding,
    volume_restrictions,
    volume_zone,
)
from .requests import priority_of
from .rule import Filter, NodeTest, Rejection
from .view import ClusterView, NodeView


def _node_unschedulable(pod: Json, view: ClusterView) -> NodeTest:
    ignores_cordons = taint_toleration.tolerates(pod, {"key": UNSCHEDULABLE, "effect": "NoSchedule"})

    def test(node: NodeView) -> Iterator[Rejection]:
        if dig(node.node, "spec", "unschedulable") and not ignores_cordons:
            yield Rejection("NodeUnschedulable", "node(s) were unschedulable", "the node is cordoned")

    return test


def _node_name(pod: Json, view: ClusterView) -> NodeTest:
    def test(node: NodeView) -> Iterator[Rejection]:
        if node_of(pod) not in ("", node.name):
            yield Rejection("NodeName", "node(s) didn't match the requested node name", f"nodeName is {node_of(pod)}")

    return test


PROFILE: tuple[Filter, ...] = (
    _node_unschedulable,
    _node_name,
    taint_toleration.prepare,
    node_affinity.prepare,
    node_ports.prepare,
    node_resources_fit.prepare,
    volume_restrictions.prepare,
    node_volume_limits.prepare,
    volume_binding.prepare,
    volume_zone.prepare,
    pod_topology_spread.prepare,
    inter_pod_affinity.prepare,
)

# The filters whose answer does not change as other pods come and go.
LASTING_FILTERS: tuple[Filter, ...] = (_node_name, taint_toleration.prepare, node_affinity.prepare)

# Every other plugin stops at its first objection.
_GIVE_EVERY_REASON = ("NodeResourcesFit", "VolumeBinding")
_NOT_NAMED = Rejection("NodeAffinity", "node(s) didn't satisfy plugin(s) [NodeAffinity]", "")


@dataclass(frozen=True)
class Verdict:
    rejections: dict[str, list[Rejection]]  # for every node, every filter that it fails
    test: NodeTest = field(compare=False)  # what gave them, for a what-if that needs no new pass over the cluster
    named_nodes: frozenset[str] | None = None  # where the pod's affinity names nodes, the scheduler tries no others

    @property
    def feasible(self) -> list[str]:
        return [node for node, failed in self.rejections.items() if not failed]

    def reported(self, node: str) -> list[Rejection]:
        """The few of a node's rejections that the real scheduler gets to see."""
        failed = self.rejections[node]
        if early := [rejection for rejection in failed if rejection.whole_pod]:
            return early[:1]
        if self.named_nodes is not None and node not in self.named_nodes:
            return [_NOT_NAMED]
        if failed and failed[0].plugin in _GIVE_EVERY_REASON:
            return list({found.reason: found for found in failed if found.plugin == failed[0].plugin}.values())
        return failed[:1]

    @property
    def summary(self) -> str:
        """The first sentence of the scheduler's message, or a sentence of the same form if a node is feasible."""
        if not self.rejections:
            return "no nodes available to schedule pods"
        opening = f"{len(self.feasible)}/{len(self.rejections)} nodes are available"
        reported = [rejection for node in self.rejections for rejection in self.reported(node)]
        if not reported:
            return f"{opening}."
        if reported[0].whole_pod:
            return f"{opening}: {reported[0].reason}."
        counts = Counter(rejection.reason for rejection in reported)
        # Sorted as text, so "10 ..." comes before "2 ...".
        return f"{opening}: {', '.join(sorted(f'{count} {reason}' for reason, count in counts.items()))}."


def promised_room(pod: Json, view: ClusterView, node: str) -> list[Json]:
    """The pods nominated for the node that this pod must leave room for."""
    return [
        other
        for other in view.nominated.get(node, ())
        if priority_of(other) >= priority_of(pod)
        and (namespace_of(other), name_of(other)) != (namespace_of(pod), name_of(pod))
    ]


def judge(pod: Json, view: ClusterView, filters: Sequence[Filter] = PROFILE) -> Verdict:
    """Try every filter on every node, respecting room that is promised to another pod."""
    tests = [prepare(pod, view) for prepare in filters]

    def test(node: NodeView) -> Iterator[Rejection]:
        crowded = reduce(NodeView.with_pod, promised_room(pod, view, node.name), node)
        # A nominated pod may yet go elsewhere, so the node must do both with it and without it.
        if crowded is node or not any(any(one(crowded)) for one in tests):
            crowded = node
        return (found for one in tests for found in one(crowded))

    named = node_affinity.named_nodes(pod) if node_affinity.prepare in filters else None
    return Verdict({name: list(test(node)) for name, node in view.nodes.items()}, test, named)


def first_fit(pod: Json, view: ClusterView, among: Iterable[str] | None = None) -> str | None:
    """For planning ahead, where the caller places the waiting pods itself: nominations are not counted."""
    tests = [prepare(pod, view) for prepare in PROFILE]
    for name in view.nodes if among is None else among:
        if not any(any(test(view.nodes[name])) for test in tests):
            return name
    return None
