"""A cordoned node takes no new pod."""

from collections.abc import Iterator

from ...kube.objects import UNSCHEDULABLE, Json, dig
from .rule import NodeTest, Rejection
from .taint_toleration import tolerates
from .view import ClusterView, NodeView


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    def test(node: NodeView) -> Iterator[Rejection]:
        if dig(node.node, "spec", "unschedulable") and not tolerates(
            pod, {"key": UNSCHEDULABLE, "effect": "NoSchedule"}
        ):
            yield Rejection("NodeUnschedulable", "node(s) were unschedulable", "the node is cordoned")

    return test
