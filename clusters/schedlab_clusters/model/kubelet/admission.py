"""The scheduler filters that a kubelet checks again. They also apply to pods that set nodeName."""

from collections import Counter
from collections.abc import Sequence

from ...kube.notice import Notice
from ...kube.objects import MEMORY_PRESSURE, MIRROR_POD, Json, annotations_of, condition, dig
from ...kube.quantity import is_extended
from ..scheduling import ClusterView, NodeView, node_affinity, node_ports
from ..scheduling.node_resources_fit import Shortage, shortages
from ..scheduling.requests import pod_requests
from ..scheduling.taint_toleration import untolerated
from .preemption import is_critical, unreclaimable

_NO_VICTIMS = (
    "Unexpected error while attempting to recover from admission failure: preemption: "
    "error finding a set of pods to preempt: no set of running pods found to reclaim resources: [{}]"
)


def refusal(pod: Json, node: Json, running: Sequence[Json]) -> Notice | None:
    """A critical pod is not refused for resources that preemption can free."""
    if MIRROR_POD in annotations_of(pod):
        return None
    if dig(pod, "spec", "os", "name") not in (None, "linux"):
        return Notice("PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS", warning=True)
    is_expendable = dig(pod, "status", "qosClass") == "BestEffort" and not is_critical(pod)
    if is_expendable and condition(node, "MemoryPressure").get("status") == "True" and not _tolerates_pressure(pod):
        return Notice("Evicted", "The node had condition: [MemoryPressure]. ", warning=True)
    host = NodeView.of(node, running)
    # A kubelet ignores a request for an extended resource that its node does not list.
    known = {
        name: size for name, size in pod_requests(pod).items() if name in host.allocatable or not is_extended(name)
    }
    if not is_critical(pod) and (short := next(shortages(Counter(known), host), None)):
        return Notice(f"OutOf{short.resource}", shortage_text(short), warning=True)
    if node_affinity.mismatches(pod, node):
        return _failed("NodeAffinity", node_affinity.REASON)
    if any(node_ports.prepare(pod, ClusterView({}))(host)):
        return _failed("NodePorts", node_ports.REASON)
    if untolerated(pod, node, ("NoExecute",)):
        return _failed("TaintToleration", "node(s) had taints that the pod didn't tolerate")
    if is_critical(pod) and (lacking := unreclaimable(pod, node, running)):
        amounts = "".join(f"(res: {resource}, q: {size}), " for resource, size in lacking.items())
        return Notice("UnexpectedAdmissionError", _NO_VICTIMS.format(amounts), warning=True)
    return None


def _tolerates_pressure(pod: Json) -> bool:
    taint = {"key": MEMORY_PRESSURE, "effect": "NoSchedule"}
    return not untolerated(pod, {"spec": {"taints": [taint]}}, ("NoSchedule",))


def shortage_text(short: Shortage) -> str:
    figures = f"requested: {short.wanted}, used: {short.held}, capacity: {short.allocatable}"
    return f"Node didn't have enough resource: {short.resource}, {figures}"


def _failed(rule: str, why: str) -> Notice:
    return Notice(rule, f"Predicate {rule} failed: {why}", warning=True)
