"""The node must reach the volumes of a pod's bound claims, and be able to get a volume for each claim that waits.

A provisioner is taken to have room: CSIStorageCapacity is left out.
"""

from collections.abc import Iterator

from ...kube.objects import (
    Json,
    annotations_of,
    controller_of,
    dig,
    is_deleting,
    items,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)
from ...kube.quantity import amount
from ...kube.selectors import selects, selects_node
from .claims import SELECTED_NODE, claim_names, claims_of, class_name, is_bound, volume_name, waits_for_consumer
from .node_affinity import selector_mismatch
from .rule import NodeTest, Rejection
from .view import ClusterView, NodeView

UNBOUND = "pod has unbound immediate PersistentVolumeClaims"
_PLUGIN = "VolumeBinding"
_OUT_OF_REACH = "node(s) didn't match PersistentVolume's node affinity"
_NOTHING_TO_BIND = "node(s) didn't find available persistent volumes to bind"
_VOLUME_GONE = "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)"


def prepare(pod: Json, view: ClusterView) -> NodeTest:
    obstacles = [Rejection(_PLUGIN, reason, detail, whole_pod=True) for reason, detail in _obstacles(pod, view)]
    claims = claims_of(pod, view)
    bound = [volume_name(claim) for claim in claims if is_bound(claim)]
    # Small claims choose first, each taking the smallest volume that will do.
    waiting = sorted((claim for claim in claims if waits_for_consumer(claim, view)), key=size_wanted)
    offers = [(claim, _offers(claim, view)) for claim in waiting]

    def test(node: NodeView) -> Iterator[Rejection]:
        yield from obstacles
        for name in bound:
            if name not in view.volumes:
                yield Rejection(_PLUGIN, _VOLUME_GONE, f"volume {name} does not exist")
            elif mismatch := _out_of_reach(view.volumes[name], node):
                yield Rejection(_PLUGIN, _OUT_OF_REACH, f"volume {name} {mismatch}")
        taken: set[str] = set()
        for claim, volumes in offers:
            if detail := _bind(claim, volumes, taken, node, view):
                yield Rejection(_PLUGIN, _NOTHING_TO_BIND, detail)

    return test


def _obstacles(pod: Json, view: ClusterView) -> Iterator[tuple[str, str]]:
    namespace = namespace_of(pod)
    for name, ephemeral in claim_names(pod):
        claim = view.claims.get((namespace, name))
        if claim is None:
            # A missing claim of the ordinary kind is VolumeRestrictions' to report, which runs first.
            if ephemeral:
                reason = f'waiting for ephemeral volume controller to create the persistentvolumeclaim "{name}"'
                yield reason, f"claim {name} has not been made yet"
        elif dig(claim, "status", "phase") == "Lost":
            reason = f'persistentvolumeclaim "{name}" bound to non-existent persistentvolume "{volume_name(claim)}"'
            yield reason, f"claim {name} has lost its volume"
        elif is_deleting(claim):
            yield f'persistentvolumeclaim "{name}" is being deleted', f"claim {name} is being deleted"
        elif ephemeral and controller_of(claim).get("uid", "") != uid_of(pod):
            reason = f"PVC {namespace}/{name} was not created for pod {namespace}/{name_of(pod)} (pod is not owner)"
            yield reason, f"claim {name} belongs to something else"
    for claim in claims_of(pod, view):
        if not is_bound(claim) and not waits_for_consumer(claim, view):
            yield UNBOUND, f"claim {name_of(claim)} has no volume: {_why_unbound(claim, view)}"


def _why_unbound(claim: Json, view: ClusterView) -> str:
    if volume_name(claim):
        return f"it asks for volume {volume_name(claim)}, and is not bound to it"
    if not class_name(claim):
        return "it names no storage class, so nothing makes one"
    if class_name(claim) not in view.storage_classes:
        return f"there is no storage class {class_name(claim)}"
    return f"storage class {class_name(claim)} has not provided one"


def size_wanted(claim: Json) -> int:
    return amount("storage", dig(claim, "spec", "resources", "requests", "storage") or 0)


def size_of(volume: Json) -> int:
    return amount("storage", dig(volume, "spec", "capacity", "storage") or 0)


def _offers(claim: Json, view: ClusterView) -> list[Json]:
    """The volumes that the claim could take, wherever they are, smallest first."""
    fitting = [
        volume
        for volume in view.volumes.values()
        if class_name(volume) == class_name(claim) and _can_hold(volume, claim)
    ]
    if reserved := [volume for volume in fitting if _is_reserved_for(claim, volume)]:
        return reserved
    selector = dig(claim, "spec", "selector") or {}
    free = [
        volume
        for volume in fitting
        if not dig(volume, "spec", "claimRef")
        and dig(volume, "status", "phase") in ("Available", None)
        and selects(selector, labels_of(volume))
        and not lacking_modes(volume, claim)
    ]
    return sorted(free, key=size_of)


def volume_due(claim: Json, view: ClusterView) -> Json | None:
    """The volume that the controller binds to an unbound claim at once, without waiting for a pod."""
    if is_bound(claim) or is_deleting(claim):
        return None
    if (named := view.volumes.get(volume_name(claim))) and _is_reserved_for(claim, named):
        return named
    # A volume that is reserved for the claim need not be of its class, and does not wait for a pod.
    reserved = [v for v in view.volumes.values() if _is_reserved_for(claim, v) and _can_hold(v, claim)]
    offers = reserved + ([] if waits_for_consumer(claim, view) else _offers(claim, view))
    suitable = (volume for volume in offers if not lacking_modes(volume, claim))
    return next((volume for volume in suitable if volume_name(claim) in ("", name_of(volume))), None)


def lacking_modes(volume: Json, claim: Json) -> list[str]:
    return [mode for mode in items(claim, "spec", "accessModes") if mode not in items(volume, "spec", "accessModes")]


def _can_hold(volume: Json, claim: Json) -> bool:
    return size_of(volume) >= size_wanted(claim) and _form(volume) == _form(claim) and not is_deleting(volume)


def _form(obj: Json) -> tuple[str, str]:
    return dig(obj, "spec", "volumeMode") or "Filesystem", dig(obj, "spec", "volumeAttributesClassName") or ""


def _is_reserved_for(claim: Json, volume: Json) -> bool:
    holder = dig(volume, "spec", "claimRef") or {}
    is_named = (holder.get("namespace"), holder.get("name")) == (namespace_of(claim), name_of(claim))
    return is_named and holder.get("uid") in (None, "", uid_of(claim))


def _out_of_reach(volume: Json, node: NodeView) -> str | None:
    required = dig(volume, "spec", "nodeAffinity", "required")
    return selector_mismatch(required, node.node) if required and not selects_node(required, node.node) else None


def _bind(claim: Json, volumes: list[Json], taken: set[str], node: NodeView, view: ClusterView) -> str | None:
    """Take a volume for the claim on this node, or say why there is none."""
    name, storage_class = name_of(claim), view.storage_classes[class_name(claim)]
    selected = annotations_of(claim).get(SELECTED_NODE)
    if selected not in (None, node.name):
        return f"claim {name} is being provisioned for {selected}"
    for volume in volumes if selected is None else ():
        required = dig(volume, "spec", "nodeAffinity", "required")
        if name_of(volume) not in taken and (not required or selects_node(required, node.node)):
            taken.add(name_of(volume))
            return None
    lack = f"no free volume here suits claim {name}, and storage class {name_of(storage_class)}"
    if storage_class.get("provisioner") == "kubernetes.io/no-provisioner":
        return f"{lack} makes none"
    if not is_allowed_by(storage_class, node):
        return f"{lack} makes none outside its allowedTopologies"
    return None


def is_allowed_by(storage_class: Json, node: NodeView) -> bool:
    topologies = items(storage_class, "allowedTopologies")
    return not topologies or any(_is_within(topology, node) for topology in topologies)


def _is_within(topology: Json, node: NodeView) -> bool:
    wanted = items(topology, "matchLabelExpressions")
    return bool(wanted) and all(node.labels.get(entry["key"]) in items(entry, "values") for entry in wanted)
