"""Required pod affinity and anti-affinity: the pod's own, and that of pods already placed."""

from collections.abc import Callable, Iterator

from ...kube.objects import Json, items, labels_of, name_of, namespace_of
from ...kube.selectors import narrowed, selector_text, selects
from .rule import NodeTest, Rejection
from .view import PREFERRED, REQUIRED, ClusterView, NodeView

AFFINITY = "node(s) didn't match pod affinity rules"
ANTI_AFFINITY = "node(s) didn't match pod anti-affinity rules"
EXISTING_ANTI_AFFINITY = "node(s) didn't satisfy existing pods anti-affinity rules"

# For one node: topology key -> the name of a pod on it that affects the node's domain under that key.
_Finder = Callable[[NodeView], dict[str, str]]


def required_terms(pod: Json, kind: str) -> list[Json]:
    return items(pod, "spec", "affinity", kind, REQUIRED)


def preferred_terms(pod: Json, kind: str) -> list[Json]:
    return [entry["podAffinityTerm"] for entry in items(pod, "spec", "affinity", kind, PREFERRED)]


def all_terms(pod: Json) -> Iterator[Json]:
    for kind in ("podAffinity", "podAntiAffinity"):
        yield from required_terms(pod, kind) + preferred_terms(pod, kind)


def term_matches(term: Json, owner: Json, other: Json, view: ClusterView) -> bool:
    return selects(narrowed(term, labels_of(owner)), labels_of(other)) and _in_scope(term, owner, other, view)


def _in_scope(term: Json, owner: Json, other: Json, view: ClusterView) -> bool:
    namespace, listed, by_label = namespace_of(other), items(term, "namespaces"), term.get("namespaceSelector")
    if listed or by_label is not None:
        return namespace in listed or selects(by_label, view.labels_of_namespace(namespace))
    return namespace == namespace_of(owner)


def _matcher(term: Json, pod: Json, view: ClusterView) -> Callable[[Json, dict[str, str]], bool]:
    selector = narrowed(term, labels_of(pod))
    return lambda other, labels: selects(selector, labels) and _in_scope(term, pod, other, view)


class _Presence:
    """The topology domains that hold a pod of interest."""

    def __init__(self, find: _Finder, view: ClusterView) -> None:
        self._find = find
        self._found = {node: self._labelled(node) for node in view.nodes.values()}
        self._domains: dict[str, dict[str, dict[str, str]]] = {}  # key -> value -> node -> pod
        for node, found in self._found.items():
            for key, pod in found.items():
                self._domains.setdefault(key, {}).setdefault(node.labels[key], {})[node.name] = pod
        self._hosts = {node.name for node, found in self._found.items() if found}

    def _labelled(self, node: NodeView) -> dict[str, str]:
        return {key: pod for key, pod in self._find(node).items() if key in node.labels}

    def around(self, node: NodeView) -> dict[str, str]:
        """For each topology key, a pod in the node's own domain."""
        near = dict(self._found[node] if node in self._found else self._labelled(node))
        for key, domains in self._domains.items():
            for host, pod in domains.get(node.labels[key], {}).items() if key in node.labels else ():
                if host != node.name:
                    near.setdefault(key, pod)
                    break
        return near

    def is_only_on(self, node: NodeView) -> bool:
        return self._hosts <= {node.name}


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    own_labels = labels_of(pod)
    attraction = [(term, _matcher(term, pod, view)) for term in required_terms(pod, "podAffinity")]
    repulsion = [(term, _matcher(term, pod, view)) for term in required_terms(pod, "podAntiAffinity")]

    def affine_pods(node: NodeView) -> dict[str, str]:
        # One pod must satisfy every affinity term: two pods that satisfy one each are not enough.
        for other, labels in node.labelled_pods if attraction else ():
            if all(matches(other, labels) for _, matches in attraction):
                return {term["topologyKey"]: name_of(other) for term, _ in attraction}
        return {}

    def anti_affine_pods(node: NodeView) -> dict[str, str]:
        return {
            term["topologyKey"]: name_of(other)
            for term, matches in repulsion
            for other, labels in node.labelled_pods
            if matches(other, labels)
        }

    def repelling_pods(node: NodeView) -> dict[str, str]:
        return {
            term["topologyKey"]: name_of(other)
            for term, other in node.anti_affinity_terms
            # The selector as written is a quick first test, since matchLabelKeys can only narrow it.
            if selects(term.get("labelSelector"), own_labels) and term_matches(term, other, pod, view)
        }

    wanted, avoided, barred = (_Presence(find, view) for find in (affine_pods, anti_affine_pods, repelling_pods))
    attracts_itself = all(matches(pod, own_labels) for _, matches in attraction)
    sought = " and ".join(_sought(term, pod) for term, _ in attraction)

    def test(node: NodeView) -> Iterator[Rejection]:
        near = wanted.around(node)
        # The first of a set of pods that attract each other may go anywhere, or none could ever start.
        is_first = attracts_itself and not near and wanted.is_only_on(node)
        for key in dict.fromkeys(term["topologyKey"] for term, _ in attraction):
            if key not in node.labels:
                yield Rejection("InterPodAffinity", AFFINITY, f"has no {key} label")
            elif not is_first and key not in near:
                yield Rejection("InterPodAffinity", AFFINITY, f"{_domain(key, node)} holds no pod with {sought}")
        for key, other in sorted(avoided.around(node).items()):
            detail = f"must keep away from {other}, which {_domain(key, node)} holds"
            yield Rejection("InterPodAffinity", ANTI_AFFINITY, detail, evictable=True)
        for key, other in sorted(barred.around(node).items()):
            detail = f"{other} keeps it out of {_domain(key, node)}"
            yield Rejection("InterPodAffinity", EXISTING_ANTI_AFFINITY, detail, evictable=True)

    return test


def _domain(key: str, node: NodeView) -> str:
    # Without the node's own name, nodes that fail alike read alike.
    return "the node" if node.labels[key] == node.name else f"{key}={node.labels[key]}"


def _sought(term: Json, pod: Json) -> str:
    scopes = [f"namespace {name}" for name in items(term, "namespaces")]
    if (by_label := term.get("namespaceSelector")) is not None:
        scopes.append(f"a namespace with {selector_text(by_label)}")
    scope = " or ".join(scopes) or f"namespace {namespace_of(pod)}"
    return f"{selector_text(narrowed(term, labels_of(pod)))} in {scope}"
