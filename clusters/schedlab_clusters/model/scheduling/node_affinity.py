"""The pod's nodeSelector and its required node affinity must both hold."""

from collections.abc import Iterator

from ...kube.objects import Json, dig, items, labels_of
from ...kube.selectors import has_labels, label_text, requirement_text, selects_node, unmet_requirements
from .rule import NodeTest, Rejection
from .view import REQUIRED, ClusterView, NodeView

REASON = "node(s) didn't match Pod's node affinity/selector"


def required_affinity(pod: Json) -> Json | None:
    required: Json | None = dig(pod, "spec", "affinity", "nodeAffinity", REQUIRED)
    return required


def required_expressions(pod: Json) -> list[Json]:
    """Those of all its terms together."""
    terms = items(required_affinity(pod), "nodeSelectorTerms")
    return [expression for term in terms for expression in items(term, "matchExpressions")]


def named_nodes(pod: Json) -> frozenset[str] | None:
    """The only nodes that can match, where every term names some, as a DaemonSet's pods do."""
    named: frozenset[str] | None = None
    for term in items(required_affinity(pod), "nodeSelectorTerms"):
        lists = [frozenset(items(entry, "values")) for entry in items(term, "matchFields") if entry["operator"] == "In"]
        if not lists:
            return None
        named = frozenset.intersection(*lists).union(named or ())
    return named


def accepts(pod: Json, node: Json) -> bool:
    required = required_affinity(pod)
    wanted = dig(pod, "spec", "nodeSelector") or {}
    return has_labels(wanted, labels_of(node)) and (required is None or selects_node(required, node))


def mismatches(pod: Json, node: Json) -> list[str]:
    labels = labels_of(node)
    found = [
        f"wants {label_text(key, {key: value})}, has {label_text(key, labels)}"
        for key, value in (dig(pod, "spec", "nodeSelector") or {}).items()
        if labels.get(key) != value
    ]
    required = required_affinity(pod)
    if required is not None and not selects_node(required, node):
        found.append(selector_mismatch(required, node))
    return found


def selector_mismatch(node_selector: Json, node: Json) -> str:
    unmet = [unmet_requirements(term, node) for term in items(node_selector, "nodeSelectorTerms")]
    wanted = " or ".join(" and ".join(map(requirement_text, term)) for term in unmet if term)
    keys = dict.fromkeys(entry["key"] for term in unmet for entry in term if entry["key"] != "metadata.name")
    held = "".join(f", has {label_text(key, labels_of(node))}" for key in keys)
    return f"wants {wanted}{held}" if wanted else "its node affinity has only empty terms, which match no node"


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    is_contradictory = named_nodes(pod) == frozenset()

    def test(node: NodeView) -> Iterator[Rejection]:
        if is_contradictory:
            detail = "each term of its node affinity wants the node to have two different names"
            yield Rejection("NodeAffinity", "pod affinity terms conflict", detail, whole_pod=True)
        elif found := mismatches(pod, node.node):
            yield Rejection("NodeAffinity", REASON, "; ".join(found))

    return test
