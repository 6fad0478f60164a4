"""Hard topology spread: no domain may get further than maxSkew ahead of the emptiest one."""

from collections import Counter
from collections.abc import Iterator

from ..objects import Json, is_deleting, items, labels_of, namespace_of
from ..selectors import narrowed, selects
from .node_affinity import mismatches
from .rule import NodeTest, Rejection
from .taint_toleration import untolerated
from .view import ClusterView, NodeView

REASON = "node(s) didn't match pod topology spread constraints"


def counts_pod(constraint: Json, pod: Json, other: Json) -> bool:
    selector = narrowed(constraint, labels_of(pod))
    # Unlike everywhere else in Kubernetes, an empty selector counts no pod here.
    if not selector or not any(selector.values()):
        return False
    return namespace_of(other) == namespace_of(pod) and not is_deleting(other) and selects(selector, labels_of(other))


def _is_domain(constraint: Json, pod: Json, node: Json) -> bool:
    if constraint.get("nodeAffinityPolicy") != "Ignore" and mismatches(pod, node):
        return False
    return not (constraint.get("nodeTaintsPolicy") == "Honor" and untolerated(pod, node))


def _domain_counts(constraint: Json, pod: Json, nodes: list[NodeView]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for node in nodes:
        if _is_domain(constraint, pod, node.node):
            matching = sum(counts_pod(constraint, pod, other) for other in node.pods)
            counts[node.labels[constraint["topologyKey"]]] += matching
    return counts


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    constraints = [
        constraint
        for constraint in items(pod, "spec", "topologySpreadConstraints")
        if constraint.get("whenUnsatisfiable") != "ScheduleAnyway"
    ]
    keys = {constraint["topologyKey"] for constraint in constraints}
    labelled = [node for node in view.nodes.values() if keys <= node.labels.keys()] if keys else []
    prepared = []
    for constraint in constraints:
        counts = _domain_counts(constraint, pod, labelled)
        fewest = min(counts.values()) if len(counts) >= (constraint.get("minDomains") or 1) else 0
        itself = selects(narrowed(constraint, labels_of(pod)), labels_of(pod))
        prepared.append((constraint["topologyKey"], constraint["maxSkew"], counts, fewest, itself))

    def test(node: NodeView) -> Iterator[Rejection]:
        for key, max_skew, counts, fewest, itself in prepared:
            if key not in node.labels:
                yield Rejection("PodTopologySpread", f"{REASON} (missing required label)", f"has no {key} label")
            elif (would_hold := counts[node.labels[key]] + itself) - fewest > max_skew:
                detail = f"{node.labels[key]} would hold {would_hold} against {fewest}, maxSkew {max_skew}"
                yield Rejection("PodTopologySpread", REASON, detail)

    return test
