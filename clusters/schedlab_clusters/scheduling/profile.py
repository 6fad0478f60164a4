"""The filters in the scheduler's order, and their joint verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..objects import Json
from . import (
    inter_pod_affinity,
    node_affinity,
    node_name,
    node_ports,
    node_resources_fit,
    node_unschedulable,
    pod_topology_spread,
    taint_toleration,
    volume_binding,
)
from .rule import Filter, Rejection
from .view import ClusterView

PROFILE: tuple[Filter, ...] = (
    node_unschedulable.prepare,
    node_name.prepare,
    taint_toleration.prepare,
    node_affinity.prepare,
    node_ports.prepare,
    node_resources_fit.prepare,
    volume_binding.prepare,
    pod_topology_spread.prepare,
    inter_pod_affinity.prepare,
)

# The rules whose answer does not change as other pods come and go.
LASTING_RULES: tuple[Filter, ...] = (node_name.prepare, taint_toleration.prepare, node_affinity.prepare)


@dataclass(frozen=True)
class Verdict:
    rejections: dict[str, list[Rejection]]  # for every node, every rule that it fails

    @property
    def feasible(self) -> list[str]:
        return [node for node, failed in self.rejections.items() if not failed]


def judge(pod: Json, view: ClusterView, filters: Sequence[Filter] = PROFILE) -> Verdict:
    tests = [prepare(pod, view) for prepare in filters]
    return Verdict({name: [found for test in tests for found in test(node)] for name, node in view.nodes.items()})


def first_fit(pod: Json, view: ClusterView, among: Iterable[str] | None = None) -> str | None:
    tests = [prepare(pod, view) for prepare in PROFILE]
    for name in view.nodes if among is None else among:
        if not any(any(test(view.nodes[name])) for test in tests):
            return name
    return None
