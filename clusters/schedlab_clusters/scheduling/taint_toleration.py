"""A node's NoSchedule and NoExecute taints must each be tolerated."""

from collections.abc import Iterator

from ..kube.objects import Json, items, taint_text, taints_of
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView


def covers(toleration: Json, taint: Json) -> bool:
    if any(toleration.get(field) and toleration[field] != taint[field] for field in ("key", "effect")):
        return False
    return toleration.get("operator") == "Exists" or (toleration.get("value") or "") == (taint.get("value") or "")


def tolerates(pod: Json, taint: Json) -> bool:
    return any(covers(toleration, taint) for toleration in items(pod, "spec", "tolerations"))


def untolerated(pod: Json, node: Json, effects: tuple[str, ...] = ("NoSchedule", "NoExecute")) -> list[Json]:
    return [taint for taint in taints_of(node) if taint["effect"] in effects and not tolerates(pod, taint)]


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    def test(node: NodeView) -> Iterator[Rejection]:
        if taints := untolerated(pod, node.node):
            detail = f"does not tolerate {', '.join(map(taint_text, taints))}"
            yield Rejection("TaintToleration", "node(s) had untolerated taint(s)", detail)

    return test
