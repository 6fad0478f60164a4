"""Requests, never usage, must fit what is left of the node's allocatable."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kube.objects import Json
from ...kube.quantity import Resources, describe, describe_apart, is_bytes
from .requests import pod_requests
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView


class Shortage(NamedTuple):
    resource: str
    wanted: int
    held: int
    allocatable: int


def shortages(requests: Resources, node: NodeView) -> Iterator[Shortage]:
    if len(node.pods) >= node.allocatable["pods"]:
        yield Shortage("pods", 1, len(node.pods), node.allocatable["pods"])
    for resource in dict.fromkeys(["cpu", "memory", "ephemeral-storage", *requests]):
        wanted, held, allocatable = requests[resource], node.requested[resource], node.allocatable[resource]
        if wanted and wanted > allocatable - held:
            yield Shortage(resource, wanted, held, allocatable)


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    requests = pod_requests(pod)

    def test(node: NodeView) -> Iterator[Rejection]:
        for resource, wanted, held, allocatable in shortages(requests, node):
            if resource == "pods":
                detail = f"holds {held} of at most {allocatable} pods"
                yield Rejection("NodeResourcesFit", "Too many pods", detail, evictable=True)
                continue
            need, free = describe_apart(resource, wanted, max(allocatable - held, 0))
            total = describe(resource, allocatable) if held else free
            if is_bytes(resource) and need.isdigit():
                need += " B"
            detail = f"needs {need} {'CPU' if resource == 'cpu' else resource}, {free} free of {total} allocatable"
            yield Rejection("NodeResourcesFit", f"Insufficient {resource}", detail, evictable=wanted <= allocatable)

    return test
