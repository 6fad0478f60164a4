"""What a filter is: given a pod and a cluster, a test for one node."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...kube.objects import Json
from .view import ClusterView, NodeView


@dataclass(frozen=True)
class Rejection:
    plugin: str
    reason: str  # in the scheduler's own words
    detail: str
    evictable: bool = False  # whether the scheduler thinks that evicting the node's pods might lift it
    whole_pod: bool = False  # found before any node is looked at, so the scheduler reports nothing else


# A test may be given a copy of one of the view's nodes with other pods on it. It then answers for the cluster with
# that one change, so that a what-if for every node costs one pass over the cluster and not one pass a node.
NodeTest = Callable[[NodeView], Iterable[Rejection]]
Filter = Callable[[Json, ClusterView], NodeTest]
