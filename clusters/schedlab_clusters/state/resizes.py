"""Whether a kubelet is about to answer a resize, or to carry one out."""

from ..kube.objects import Json, condition, dig, is_active, items, node_of, uid_of
from ..kube.templates import containers_of
from ..model.kubelet.resizing import resize_obstacle
from .snapshot import Snapshot


def resize_due(pod: Json, snapshot: Snapshot) -> bool:
    generation = pod["metadata"].get("generation", 1)
    if generation == 1 or not is_active(pod) or not snapshot.machines.get(node_of(pod)):
        return False
    if node_of(pod) not in snapshot.nodes:
        return False
    pending, in_progress = condition(pod, "PodResizePending"), condition(pod, "PodResizeInProgress")
    if (dig(pod, "status", "observedGeneration") or generation) < generation:
        return bool(pending) or _asks_for_another_size(pod)
    if pending.get("reason") == "Deferred":
        node = snapshot.view.nodes[node_of(pod)]
        others = (other for other in node.pods if uid_of(other) != uid_of(pod))
        return resize_obstacle(pod, node.node, others) is None
    return bool(in_progress) and in_progress.get("reason") != "Error"


def _asks_for_another_size(pod: Json) -> bool:
    asked = {spec["name"]: spec.get("resources") or {} for spec in containers_of(pod["spec"])}
    statuses = items(pod, "status", "initContainerStatuses") + items(pod, "status", "containerStatuses")
    return any("resources" in each and each["resources"] != asked.get(each["name"]) for each in statuses)
