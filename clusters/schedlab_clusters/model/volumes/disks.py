"""Where a volume's files are, and whether its disk can be on two nodes."""

from ...kube.file_paths import absolute
from ...kube.objects import Json, dig, items, name_of
from .provisioning import ZONAL_DISK, maker_of

_ATTACHED = ("csi", "awsElasticBlockStore", "gcePersistentDisk", "azureDisk", "iscsi", "fc")


def disk_name(source: Json, node: str) -> str | None:
    """For a PersistentVolume's spec, or a pod's volume. Two that have the same name have the same files."""
    if path := dig(source, "hostPath", "path") or dig(source, "local", "path"):
        return f"{node}:{absolute(path)}"
    if share := source.get("nfs"):
        return f"nfs {share['server']}:{absolute(share['path'])}"
    return None


def disk_of_volume(volume: Json, node: str) -> str:
    return (None if maker_of(volume) else disk_name(volume["spec"], node)) or f"volume {name_of(volume)}"


def attaches_to_one_node(volume: Json) -> bool:
    """A folder of a node, or a share on the network, is never attached, whatever its access mode says."""
    is_attached = maker_of(volume) == ZONAL_DISK or any(kind in volume["spec"] for kind in _ATTACHED)
    return is_attached and not {"ReadWriteMany", "ReadOnlyMany"} & set(items(volume, "spec", "accessModes"))
