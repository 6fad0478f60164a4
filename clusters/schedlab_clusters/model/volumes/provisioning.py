"""What the simulated volume provisioners do next about a claim or a volume.

A volume is only an object. It names a folder of a node, and nothing here makes or removes that folder.
"""

import hashlib
from dataclasses import dataclass

from ...kube.objects import HOSTNAME, ZONE, Json, annotations_of, dig, is_deleting, items, name_of, namespace_of, uid_of
from ..scheduling import ClusterView
from ..scheduling.claims import SELECTED_NODE, class_name, volume_name, waits_for_consumer
from ..scheduling.volume_binding import is_allowed_by

# The names are in our own domain, so that no class has one by accident.
NODE_DISK = "sim.schedlab.test/node-disk"
ZONAL_DISK = "sim.schedlab.test/zonal-disk"
# For each, the label that the nodes which can reach one disk have in common.
PROVISIONERS = {NODE_DISK: HOSTNAME, ZONAL_DISK: ZONE}

_PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"
# The controller manager sets it once it has found no volume that exists already.
ASKED_OF = "volume.kubernetes.io/storage-provisioner"
_ACCESS_MODES = ("ReadWriteOnce", "ReadWriteOncePod")
_FOLDER = "/var/lib/schedlab-volumes"


@dataclass(frozen=True)
class Provision:
    """Make a disk that the nodes with this label can reach."""

    key: str
    value: str


@dataclass(frozen=True)
class Refuse:
    why: str


@dataclass(frozen=True)
class Reschedule:
    """The node that the scheduler chose is gone, so it must choose again."""

    node: str


def provisioner_of(claim: Json, view: ClusterView) -> str:
    """Empty unless the claim's class names a simulated one."""
    name = dig(view.storage_classes.get(class_name(claim)), "provisioner")
    return name if name in PROVISIONERS else ""


def is_asked_for(claim: Json) -> bool:
    return annotations_of(claim).get(ASKED_OF) in PROVISIONERS


def next_for_claim(claim: Json, view: ClusterView) -> Provision | Refuse | Reschedule | None:
    """The answer to the controller manager, which may not have asked yet. None if there is nothing to ask for."""
    provisioner, selected = provisioner_of(claim, view), annotations_of(claim).get(SELECTED_NODE)
    if not provisioner or volume_name(claim) or is_deleting(claim):
        return None
    if waits_for_consumer(claim, view) and not selected:
        return None
    if any(dig(volume, "spec", "claimRef", "uid") == uid_of(claim) for volume in view.volumes.values()):
        return None
    if selected and selected not in view.nodes:
        return Reschedule(selected)
    if why := _unsupported(claim["spec"]):
        return Refuse(why)
    if provisioner == NODE_DISK and not selected:
        return Refuse("no node was selected: a disk on one node needs volumeBindingMode WaitForFirstConsumer")
    key, storage_class = PROVISIONERS[provisioner], view.storage_classes[class_name(claim)]
    nodes = [view.nodes[selected]] if selected else list(view.nodes.values())
    allowed = [node for node in nodes if is_allowed_by(storage_class, node)]
    if not (values := sorted({node.labels[key] for node in allowed if key in node.labels})):
        if selected:
            lack = f"has no label {key}" if allowed else "is outside the class's allowedTopologies"
            return Refuse(f"the selected node {selected} {lack}")
        return Refuse(f"no node that the class allows has the label {key}")
    return Provision(key, values[_turn_of(claim) % len(values)])


def _unsupported(spec: Json) -> str | None:
    if modes := [mode for mode in items(spec, "accessModes") if mode not in _ACCESS_MODES]:
        return f"access mode {modes[0]} is not supported: this disk supports only {' and '.join(_ACCESS_MODES)}"
    if spec.get("selector") is not None:
        return "claim Selector is not supported"
    if spec.get("volumeMode") == "Block":
        return "block volumes are not simulated"
    fields = ("dataSource", "dataSourceRef", "volumeAttributesClassName")
    return next((f"{field} is not simulated" for field in fields if spec.get(field)), None)


def _turn_of(claim: Json) -> int:
    """It follows from the name alone, so a replay chooses the same. A StatefulSet's claims take the zones in turn."""
    stem, _, ordinal = name_of(claim).rpartition("-")
    if not stem or not ordinal.isdigit():
        stem, ordinal = name_of(claim), "0"
    return int.from_bytes(hashlib.sha256(stem.encode()).digest()[:4]) + int(ordinal)


def new_volume(name: str, claim: Json, storage_class: Json, place: Provision) -> Json:
    term = {"matchExpressions": [{"key": place.key, "operator": "In", "values": [place.value]}]}
    holder = {"apiVersion": "v1", "kind": claim["kind"], "namespace": namespace_of(claim), "name": name_of(claim)}
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name, "annotations": {_PROVISIONED_BY: storage_class["provisioner"]}},
        "spec": {
            "accessModes": claim["spec"]["accessModes"],
            "capacity": {"storage": claim["spec"]["resources"]["requests"]["storage"]},
            "claimRef": holder | {"uid": uid_of(claim)},
            # A CSI volume would wait to be attached, and a real kubelet could not mount it.
            "hostPath": {"path": f"{_FOLDER}/{name}", "type": "DirectoryOrCreate"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
            "persistentVolumeReclaimPolicy": storage_class["reclaimPolicy"],
            "storageClassName": name_of(storage_class),
        },
    }


def maker_of(volume: Json) -> str:
    """Empty unless a simulated provisioner answers for the volume."""
    name = annotations_of(volume).get(_PROVISIONED_BY, "")
    return name if name in PROVISIONERS else ""


def is_to_be_deleted(volume: Json) -> bool:
    is_released = dig(volume, "status", "phase") == "Released" and dig(volume, "spec", "claimRef", "uid")
    is_unwanted = dig(volume, "spec", "persistentVolumeReclaimPolicy") == "Delete"
    return bool(maker_of(volume) and is_released and is_unwanted and not is_deleting(volume))
