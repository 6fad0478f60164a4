"""A twin's claims, volumes and storage classes. A volume keeps its size and its place, and loses its source."""

from collections.abc import Iterator

from schedlab_clusters.kube.index import Index
from schedlab_clusters.kube.objects import ZONE, Json, dig, items, labels_of, name_of, namespace_of, uid_of
from schedlab_clusters.model.scheduling.claims import BIND_COMPLETED, class_name, is_bound, volume_name
from schedlab_clusters.model.volumes.provisioning import NODE_DISK, PROVISIONERS, ZONAL_DISK

DRIVER = "imported.schedlab.test"
# In a volume's claimRef: the claim that it was bound to is gone, whatever has its name now.
FORMER_CLAIM = "00000000-0000-0000-0000-000000000000"
_NOT_IMPORTED = "volumeAttributesClassName"


def plain_claim(claim: Json, plain: Json) -> None:
    plain["spec"].pop(_NOT_IMPORTED, None)
    if is_bound(claim):
        plain["metadata"].setdefault("annotations", {})[BIND_COMPLETED] = "yes"


def plain_volume(volume: Json, plain: Json, index: Index) -> None:
    spec = plain["spec"]
    spec.pop(_NOT_IMPORTED, None)
    spec["csi"] = {"driver": dig(spec, "csi", "driver") or DRIVER, "volumeHandle": name_of(volume)}
    # Recycling would run a pod.
    if spec.get("persistentVolumeReclaimPolicy") == "Recycle":
        spec["persistentVolumeReclaimPolicy"] = "Retain"
    if holder := spec.get("claimRef"):
        claim = index.named("PersistentVolumeClaim", holder.get("namespace", ""), holder.get("name", ""))
        spec["claimRef"] = {key: holder.get(key, "") for key in ("namespace", "name")}
        if holder.get("uid") and not (claim and uid_of(claim) in ("", holder["uid"])):
            spec["claimRef"]["uid"] = FORMER_CLAIM


def missing_volumes(index: Index) -> Iterator[Json]:
    """If the dump has no volumes at all, its bound claims would be Lost. Where their volumes are is then not known."""
    for claim in [] if index.of_kind("PersistentVolume") else index.of_kind("PersistentVolumeClaim"):
        if is_bound(claim):
            spec = {
                "capacity": {"storage": dig(claim, "spec", "resources", "requests", "storage") or "1Gi"},
                "accessModes": items(claim, "spec", "accessModes") or ["ReadWriteOnce"],
                "storageClassName": class_name(claim),
                "volumeMode": claim["spec"].get("volumeMode", "Filesystem"),
                "claimRef": {"namespace": namespace_of(claim), "name": name_of(claim)},
            }
            yield {"kind": "PersistentVolume", "metadata": {"name": volume_name(claim)}, "spec": spec}


def simulated_provisioner(storage_class: Json, index: Index) -> str | None:
    """None if it makes no volumes, or if a claim is waiting for it: that may be the very fault."""
    claims = index.of_kind("PersistentVolumeClaim")
    is_awaited = any(class_name(claim) == name_of(storage_class) and not volume_name(claim) for claim in claims)
    if is_awaited or storage_class["provisioner"] in ("kubernetes.io/no-provisioner", *PROVISIONERS):
        return None
    if all(ZONE in labels_of(node) for node in index.of_kind("Node")):
        return ZONAL_DISK
    return NODE_DISK if storage_class.get("volumeBindingMode") == "WaitForFirstConsumer" else None
