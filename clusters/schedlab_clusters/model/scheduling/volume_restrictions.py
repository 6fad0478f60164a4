"""A claim must exist, and some claims and disks can serve only one pod at a time."""

from collections.abc import Iterator

from ...kube.objects import Json, items, name_of, namespace_of
from .claims import claim_names
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView

_PLUGIN = "VolumeRestrictions"
_IN_USE = (
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
)
_IN_USE_BEFORE_1_34 = "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode"
_DISK_NAME_FIELDS = {"gcePersistentDisk": "pdName", "awsElasticBlockStore": "volumeID", "iscsi": "iqn", "rbd": "image"}


def _disks(pod: Json) -> Iterator[tuple[str, Json]]:
    volumes = items(pod, "spec", "volumes")
    return ((kind, volume[kind]) for volume in volumes for kind in _DISK_NAME_FIELDS if volume.get(kind))


def _conflict(kind: str, disk: Json, other: Json) -> bool:
    if disk.get(_DISK_NAME_FIELDS[kind]) != other.get(_DISK_NAME_FIELDS[kind]):
        return False
    if kind == "rbd":
        same_pool = disk.get("pool", "rbd") == other.get("pool", "rbd")
        if not same_pool or set(items(disk, "monitors")).isdisjoint(items(other, "monitors")):
            return False
    return kind == "awsElasticBlockStore" or not (disk.get("readOnly") and other.get("readOnly"))


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    namespace, disks = namespace_of(pod), list(_disks(pod))
    named = {name: view.claims.get((namespace, name)) for name, ephemeral in claim_names(pod) if not ephemeral}
    exclusive = {name for name, claim in named.items() if "ReadWriteOncePod" in items(claim, "spec", "accessModes")}

    def uses(node: NodeView) -> list[str]:
        return [
            f"claim {name} is ReadWriteOncePod, and {name_of(other)} uses it"
            for other in (node.pods if exclusive else ())
            for name, ephemeral in claim_names(other)
            if name in exclusive and not ephemeral and namespace_of(other) == namespace
        ]

    used_on = {name: found for name, node in view.nodes.items() if (found := uses(node))}

    def test(node: NodeView) -> Iterator[Rejection]:
        for name in (name for name, claim in named.items() if claim is None):
            detail = f"claim {name} does not exist in namespace {namespace}"
            yield Rejection(_PLUGIN, f'persistentvolumeclaim "{name}" not found', detail, whole_pod=True)
        for kind, disk in disks:
            for other in node.pods:
                if any(kind == held_kind and _conflict(kind, disk, held) for held_kind, held in _disks(other)):
                    detail = f"{name_of(other)} holds the disk {disk.get(_DISK_NAME_FIELDS[kind])}"
                    yield Rejection(_PLUGIN, "node(s) had no available disk", detail, evictable=True)
        elsewhere = [found[0] for name, found in used_on.items() if name != node.name]
        if in_use := uses(node) or elsewhere:
            reason = _IN_USE if node.release >= (1, 34, 0) else _IN_USE_BEFORE_1_34
            yield Rejection(_PLUGIN, reason, in_use[0], evictable=True)

    return test
