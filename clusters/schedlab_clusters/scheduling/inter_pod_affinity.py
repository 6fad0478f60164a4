"""Required pod affinity and anti-affinity: the pod's own, and that of pods already placed."""

from collections.abc import Iterator

from ..objects import Json, items, labels_of, name_of, namespace_of
from ..selectors import narrowed, selects
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView

# (topology key, value) -> the name of a pod in that domain
Domains = dict[tuple[str, str], str]


def _required(pod: Json, kind: str) -> list[Json]:
    return items(pod, "spec", "affinity", kind, "requiredDuringSchedulingIgnoredDuringExecution")


def term_matches(term: Json, owner: Json, other: Json, view: ClusterView) -> bool:
    namespace, listed, by_label = namespace_of(other), items(term, "namespaces"), term.get("namespaceSelector")
    if listed or by_label is not None:
        in_scope = namespace in listed or selects(by_label, view.namespace_labels.get(namespace, {}))
    else:
        in_scope = namespace == namespace_of(owner)
    return in_scope and selects(narrowed(term, labels_of(owner)), labels_of(other))


def _mark(domains: Domains, term: Json, pod: Json, node: NodeView) -> None:
    if (key := term["topologyKey"]) in node.labels:
        domains.setdefault((key, node.labels[key]), name_of(pod))


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    attraction, repulsion = _required(pod, "podAffinity"), _required(pod, "podAntiAffinity")
    wanted: Domains = {}
    avoided: Domains = {}
    barred: Domains = {}
    for other, host in view.placed_pods():
        # One pod must satisfy every affinity term: two pods that satisfy one each are not enough.
        if attraction and all(term_matches(term, pod, other, view) for term in attraction):
            for term in attraction:
                _mark(wanted, term, other, host)
        for term in repulsion:
            if term_matches(term, pod, other, view):
                _mark(avoided, term, other, host)
        for term in _required(other, "podAntiAffinity"):
            if term_matches(term, other, pod, view):
                _mark(barred, term, other, host)
    # The first of a set of pods that attract each other may go anywhere, or none could ever start.
    is_first = not wanted and all(term_matches(term, pod, pod, view) for term in attraction)

    def test(node: NodeView) -> Iterator[Rejection]:
        for key in dict.fromkeys(term["topologyKey"] for term in attraction):
            if key not in node.labels:
                yield _rejection("didn't match pod affinity rules", f"has no {key} label")
            elif not is_first and (key, node.labels[key]) not in wanted:
                yield _rejection("didn't match pod affinity rules", f"no matching pod in {key}={node.labels[key]}")
        for key, value in sorted(avoided.keys() & node.labels.items()):
            detail = f"must keep away from {avoided[key, value]} in {key}={value}"
            yield _rejection("didn't match pod anti-affinity rules", detail)
        for key, value in sorted(barred.keys() & node.labels.items()):
            detail = f"{barred[key, value]} keeps it out of {key}={value}"
            yield _rejection("didn't satisfy existing pods anti-affinity rules", detail)

    return test


def _rejection(reason: str, detail: str) -> Rejection:
    return Rejection("InterPodAffinity", f"node(s) {reason}", detail)
