"""The scheduler filters that a kubelet checks again. They also apply to pods that set nodeName."""

from collections.abc import Iterable

from ...client.events import Notice
from ...kube.objects import MIRROR_POD, Json, annotations_of
from ...scheduling import ClusterView, NodeView, node_affinity, node_ports
from ...scheduling.node_resources_fit import shortages
from ...scheduling.requests import pod_requests
from ...scheduling.taint_toleration import untolerated


def refusal(pod: Json, node: Json, running: Iterable[Json]) -> Notice | None:
    if MIRROR_POD in annotations_of(pod):
        return None
    host = NodeView.of(node, running)
    if short := next(shortages(pod_requests(pod), host), None):
        figures = f"requested: {short.wanted}, used: {short.held}, capacity: {short.allocatable}"
        return Notice(f"OutOf{short.resource}", f"Node didn't have enough resource: {short.resource}, {figures}", True)
    if node_affinity.mismatches(pod, node):
        return _failed("NodeAffinity", node_affinity.REASON)
    if any(node_ports.prepare(pod, ClusterView({}))(host)):
        return _failed("NodePorts", node_ports.REASON)
    if untolerated(pod, node, ("NoExecute",)):
        return _failed("TaintToleration", "node(s) had taints that the pod didn't tolerate")
    return None


def _failed(rule: str, why: str) -> Notice:
    return Notice(rule, f"Predicate {rule} failed: {why}", warning=True)
