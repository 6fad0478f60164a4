"""Two pods on one node cannot hold the same host port."""

from collections.abc import Iterator

from ..kube.objects import Json, items, name_of
from .requests import is_sidecar
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView

REASON = "node(s) didn't have free ports for the requested pod ports"
_EVERY_ADDRESS = "0.0.0.0"


def host_ports(pod: Json) -> Iterator[tuple[str, int, str]]:
    spec = pod["spec"]
    for container in [*filter(is_sidecar, items(spec, "initContainers")), *items(spec, "containers")]:
        for port in items(container, "ports"):
            if number := port.get("hostPort") or (spec.get("hostNetwork") and port.get("containerPort")):
                yield port.get("protocol") or "TCP", number, port.get("hostIP") or _EVERY_ADDRESS


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    wanted = list(host_ports(pod))

    def test(node: NodeView) -> Iterator[Rejection]:
        clashes = [
            f"host port {number}/{protocol} is held by {name_of(other)}"
            for protocol, number, address in wanted
            for other in node.pods
            for *held, held_address in host_ports(other)
            if held == [protocol, number] and (address == held_address or _EVERY_ADDRESS in (address, held_address))
        ]
        if clashes:
            yield Rejection("NodePorts", REASON, "; ".join(clashes), evictable=True)

    return test
