"""Two pods on one node cannot hold the same host port."""

from collections.abc import Iterator

from ...kube.objects import Json, items, name_of
from .requests import is_sidecar
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView

REASON = "node(s) didn't have free ports for the requested pod ports"
_EVERY_ADDRESS = "0.0.0.0"


def host_ports(pod: Json, *, of_sidecars: bool = True) -> Iterator[tuple[str, int, str]]:
    spec = pod["spec"]
    sidecars = filter(is_sidecar, items(spec, "initContainers")) if of_sidecars else ()
    for container in [*sidecars, *items(spec, "containers")]:
        for port in items(container, "ports"):
            if number := port.get("hostPort") or (spec.get("hostNetwork") and port.get("containerPort")):
                yield port.get("protocol") or "TCP", number, port.get("hostIP") or _EVERY_ADDRESS


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    wanted = {counted: list(host_ports(pod, of_sidecars=counted)) for counted in (False, True)}

    def test(node: NodeView) -> Iterator[Rejection]:
        counts_sidecars = node.release >= (1, 34, 0)
        clashes = [
            f"host port {number}/{protocol} is held by {name_of(other)}"
            for protocol, number, address in wanted[counts_sidecars]
            for other in node.pods
            for *held, held_address in host_ports(other, of_sidecars=counts_sidecars)
            if held == [protocol, number] and (address == held_address or _EVERY_ADDRESS in (address, held_address))
        ]
        if clashes:
            yield Rejection("NodePorts", REASON, "; ".join(clashes), evictable=True)

    return test
