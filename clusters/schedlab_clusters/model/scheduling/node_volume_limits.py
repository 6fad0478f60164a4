"""A node attaches only so many volumes of each CSI driver, as its CSINode says.

Left out: volumes of the in-tree drivers, and those that are still attached though no pod uses them.
"""

from collections import Counter
from collections.abc import Iterator

from ...kube.objects import Json, dig, name_of, namespace_of
from .claims import claims_of, class_name, volume_name
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView


def _attachments(pod: Json, view: ClusterView) -> Iterator[tuple[str, str]]:
    for claim in claims_of(pod, view):
        if volume := view.volumes.get(volume_name(claim)):
            if source := dig(volume, "spec", "csi"):
                yield source["driver"], source["volumeHandle"]
        elif driver := dig(view.storage_classes.get(class_name(claim)), "provisioner"):
            yield driver, f"to be made for {namespace_of(claim)}/{name_of(claim)}"


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    wanted = set(_attachments(pod, view))

    def test(node: NodeView) -> Iterator[Rejection]:
        if not wanted or not (limits := view.attach_limits.get(node.name)):
            return
        attached = {attachment for other in node.pods for attachment in _attachments(other, view)}
        held = Counter(driver for driver, _ in attached)
        for driver, new in sorted(Counter(driver for driver, _ in wanted - attached).items()):
            if driver in limits and held[driver] + new > limits[driver]:
                detail = f"would attach {held[driver] + new} volumes of {driver}, at most {limits[driver]}"
                yield Rejection("NodeVolumeLimits", "node(s) exceed max volume count", detail, evictable=True)

    return test
