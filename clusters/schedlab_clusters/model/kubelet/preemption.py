"""Which pods a kubelet stops, to admit a critical pod that does not fit."""

from collections import Counter
from collections.abc import Sequence

from ...kube.objects import CRITICAL_PRIORITY, MIRROR_POD, Json, annotations_of, dig
from ...kube.quantity import Resources
from ..scheduling import NodeView
from ..scheduling.node_resources_fit import shortages
from ..scheduling.requests import pod_requests, priority_of

_BEST_FIRST = ("Guaranteed", "Burstable", "BestEffort")


def is_critical(pod: Json) -> bool:
    return priority_of(pod) >= CRITICAL_PRIORITY or MIRROR_POD in annotations_of(pod)


def unreclaimable(pod: Json, node: Json, running: Sequence[Json]) -> Resources:
    """What it would still lack if every pod were stopped that may be stopped for it."""
    return _after(_lacking(pod, node, running), _candidates(pod, running))


def victims(pod: Json, node: Json, running: Sequence[Json]) -> list[Json]:
    """A QoS class loses only the pods that are needed even if all pods of the worse classes go."""
    if not is_critical(pod) or not (lacking := _lacking(pod, node, running)) or unreclaimable(pod, node, running):
        return []
    worse, chosen = _candidates(pod, running), list[Json]()
    for qos in _BEST_FIRST:
        peers = [each for each in worse if dig(each, "status", "qosClass") == qos]
        worse = [each for each in worse if each not in peers]
        while peers and (left := _after(lacking, worse + chosen)):
            chosen.append(_closest(peers, left))
            peers.remove(chosen[-1])
    return chosen


def _candidates(pod: Json, running: Sequence[Json]) -> list[Json]:
    return [each for each in running if not is_critical(each) or priority_of(each) < priority_of(pod)]


def _lacking(pod: Json, node: Json, running: Sequence[Json]) -> Resources:
    found = shortages(pod_requests(pod), NodeView.of(node, running))
    return Counter({short.resource: short.wanted + short.held - short.allocatable for short in found})


def _after(lacking: Resources, stopped: Sequence[Json]) -> Resources:
    return lacking - sum(map(pod_requests, stopped), Counter(pods=len(stopped)))


def _closest(pods: Sequence[Json], lacking: Resources) -> Json:
    """The one that leaves the least lacking, and of equals the smallest."""

    def rank(pod: Json) -> tuple[float, int, int]:
        left = sum((size / lacking[resource]) ** 2 for resource, size in _after(lacking, [pod]).items())
        return left, pod_requests(pod)["memory"], pod_requests(pod)["cpu"]

    return min(pods, key=rank)
