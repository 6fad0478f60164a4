"""A pod that names a node fits no other."""

from collections.abc import Iterator

from ...kube.objects import Json, node_of
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    def test(node: NodeView) -> Iterator[Rejection]:
        if node_of(pod) not in ("", node.name):
            yield Rejection("NodeName", "node(s) didn't match the requested node name", f"nodeName is {node_of(pod)}")

    return test
