"""Hard topology spread: no domain may get further than maxSkew ahead of the emptiest one."""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import starmap

from ...kube.objects import Json, is_deleting, items, labels_of, namespace_of
from ...kube.selectors import narrowed, selects
from .node_affinity import accepts
from .rule import NodeTest, Rejection
from .taint_toleration import untolerated
from .view import ClusterView, NodeView

REASON = "node(s) didn't match pod topology spread constraints"


def hard_constraints(pod: Json) -> list[Json]:
    constraints = items(pod, "spec", "topologySpreadConstraints")
    return [constraint for constraint in constraints if constraint.get("whenUnsatisfiable") != "ScheduleAnyway"]


def counts_pod(constraint: Json, pod: Json, other: Json) -> bool:
    return _counter(constraint, pod)(other, labels_of(other))


def _counter(constraint: Json, pod: Json) -> Callable[[Json, dict[str, str]], bool]:
    selector, namespace = narrowed(constraint, labels_of(pod)), namespace_of(pod)
    # Unlike everywhere else in Kubernetes, an empty selector counts no pod here.
    if not selector or not any(selector.values()):
        return lambda other, labels: False
    return lambda other, labels: (
        selects(selector, labels) and namespace_of(other) == namespace and not is_deleting(other)
    )


def _is_domain(constraint: Json, pod: Json, node: Json) -> bool:
    if constraint.get("nodeAffinityPolicy") != "Ignore" and not accepts(pod, node):
        return False
    return not (constraint.get("nodeTaintsPolicy") == "Honor" and untolerated(pod, node))


class Tally:
    """One constraint's count of matching pods in each domain."""

    def __init__(self, constraint: Json, pod: Json, view: ClusterView) -> None:
        self.key: str = constraint["topologyKey"]
        self._constraint, self._counts_pod = constraint, _counter(constraint, pod)
        self._itself = selects(narrowed(constraint, labels_of(pod)), labels_of(pod))
        # A node that lacks the key of any one constraint is left out of them all.
        keys = {other["topologyKey"] for other in hard_constraints(pod)}
        self._on_node = {
            name: (node, self._count(node))
            for name, node in view.nodes.items()
            if keys <= node.labels.keys() and _is_domain(constraint, pod, node.node)
        }
        self.counts: Counter[str] = Counter()
        for node, count in self._on_node.values():
            self.counts[node.labels[self.key]] += count
        self._emptiest = heapq.nsmallest(2, self.counts, key=self.counts.__getitem__)

    def _count(self, node: NodeView) -> int:
        return sum(starmap(self._counts_pod, node.labelled_pods))

    def rejection(self, node: NodeView) -> Rejection | None:
        if self.key not in node.labels:
            return Rejection("PodTopologySpread", f"{REASON} (missing required label)", f"has no {self.key} label")
        domain, max_skew = node.labels[self.key], self._constraint["maxSkew"]
        held = self.counts[domain]
        original, counted = self._on_node.get(node.name, (node, 0))
        if original is not node:
            held += self._count(node) - counted
        min_domains = self._constraint.get("minDomains") or 1
        too_few = len(self.counts) < min_domains
        fewest = 0 if too_few else min(held if other == domain else self.counts[other] for other in self._emptiest)
        if held + self._itself - fewest <= max_skew:
            return None
        place = "the node" if domain == node.name else domain
        detail = f"{place} would hold {held + self._itself} against {fewest}, maxSkew {max_skew}"
        if too_few:
            detail += f" (the minimum is 0 while there are fewer than {min_domains} domains)"
        return Rejection("PodTopologySpread", REASON, detail, evictable=True)


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    tallies = [Tally(constraint, pod, view) for constraint in hard_constraints(pod)]
    return lambda node: (rejection for tally in tallies if (rejection := tally.rejection(node)))
