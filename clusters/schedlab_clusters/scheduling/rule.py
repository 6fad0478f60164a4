"""What a filter is: given a pod and a cluster, a test for one node."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..objects import Json
from .view import ClusterView, NodeView


@dataclass(frozen=True)
class Rejection:
    plugin: str
    reason: str  # in the scheduler's own words
    detail: str


NodeTest = Callable[[NodeView], Iterable[Rejection]]
Filter = Callable[[Json, ClusterView], NodeTest]
