"""A pod's claims must exist, and the node must reach the volumes that they are bound to.

A claim that waits for its first consumer is taken to be bindable on any node.
"""

from collections.abc import Iterator

from ..objects import Json, dig, items, name_of, namespace_of
from ..selectors import selects_node
from .node_affinity import selector_mismatch
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    obstacles: list[Rejection] = []
    volumes: list[Json] = []
    for source in items(pod, "spec", "volumes"):
        if not (name := dig(source, "persistentVolumeClaim", "claimName")):
            continue
        claim = view.claims.get((namespace_of(pod), name))
        if claim is None:
            reason = f'persistentvolumeclaim "{name}" not found'
            obstacles.append(Rejection("VolumeBinding", reason, f"claim {name} does not exist"))
        elif volume := view.volumes.get(dig(claim, "spec", "volumeName")):
            volumes.append(volume)
        elif not _waits_for_consumer(claim, view):
            reason = "pod has unbound immediate PersistentVolumeClaims"
            obstacles.append(Rejection("VolumeBinding", reason, f"claim {name} has no volume"))

    def test(node: NodeView) -> Iterator[Rejection]:
        yield from obstacles
        for volume in volumes:
            required = dig(volume, "spec", "nodeAffinity", "required")
            if required and not selects_node(required, node.node):
                detail = f"volume {name_of(volume)} {selector_mismatch(required, node.node)}"
                yield Rejection("VolumeBinding", "node(s) didn't match PersistentVolume's node affinity", detail)

    return test


def _waits_for_consumer(claim: Json, view: ClusterView) -> bool:
    storage_class = view.storage_classes.get(dig(claim, "spec", "storageClassName"))
    return bool(dig(storage_class, "volumeBindingMode") == "WaitForFirstConsumer")
