"""What is about to happen to claims and volumes by itself."""

from collections.abc import Iterator

from ...kube.objects import Json, annotations_of, dig, is_deleting, items, name_of, namespace_of, node_of, uid_of
from ...model.scheduling import ClusterView
from ...model.scheduling.claims import SELECTED_NODE, claim_names, claims_of, class_name, is_bound, volume_name
from ...model.scheduling.volume_binding import volume_due
from ...model.volumes.provisioning import Provision, Reschedule, is_to_be_deleted, next_for_claim
from ...state.settling import Scope, Settling
from ...state.snapshot import Snapshot

_IS_DEFAULT = "storageclass.kubernetes.io/is-default-class"
_PROTECTION = {"kubernetes.io/pvc-protection", "kubernetes.io/pv-protection"}


class VolumeSettling(Settling):
    def changes(self, snapshot: Snapshot, scope: Scope) -> Iterator[str]:
        if not snapshot.controllers_run:
            return
        yield from _releases_due(snapshot)
        if scope.is_replay:
            return
        for claim in filter(scope.covers, snapshot.of_kind("PersistentVolumeClaim")):
            if change := _change_due(claim, snapshot.view):
                yield f"the claim {name_of(claim)} is about to {change}"

    def keeps_waiting(self, obj: Json, snapshot: Snapshot) -> bool:
        """The scheduler has chosen a node, and waits for a volume that will not be made. The pod does not show it."""
        if obj["kind"] != "Pod" or not any(claim_names(obj)):
            return False
        claims = claims_of(obj, snapshot.view)
        chosen = (claim for claim in claims if annotations_of(claim).get(SELECTED_NODE) in snapshot.nodes)
        return any(not volume_name(claim) and not _change_due(claim, snapshot.view) for claim in chosen)


def _change_due(claim: Json, view: ClusterView) -> str | None:
    if volume_due(claim, view) or (is_bound(claim) and dig(claim, "status", "phase") == "Pending"):
        return "be bound"
    if isinstance(next_for_claim(claim, view), Provision | Reschedule):
        return "get a new volume"
    has_no_class = dig(claim, "spec", "storageClassName") is None and not class_name(claim) and not volume_name(claim)
    if has_no_class and any(annotations_of(each).get(_IS_DEFAULT) == "true" for each in view.storage_classes.values()):
        return "get the default storage class"
    return None


def _releases_due(snapshot: Snapshot) -> Iterator[str]:
    """What follows from the deletion of a claim or a volume, or from an edit that frees a volume."""
    claims = snapshot.of_kind("PersistentVolumeClaim")
    for claim in filter(_is_only_protected, claims):
        pods = (pod for pod in snapshot.of_kind("Pod") if node_of(pod) and namespace_of(pod) == namespace_of(claim))
        if not any(name == name_of(claim) for pod in pods for name, _ in claim_names(pod)):
            yield f"the claim {name_of(claim)} is being deleted"
    existing = set(map(uid_of, claims))
    for volume in snapshot.of_kind("PersistentVolume"):
        phase, holder = dig(volume, "status", "phase"), dig(volume, "spec", "claimRef", "uid")
        if is_to_be_deleted(volume) or (_is_only_protected(volume) and phase != "Bound"):
            yield f"the volume {name_of(volume)} is being deleted"
        elif holder and holder not in existing and phase not in ("Released", "Failed"):
            yield f"the volume {name_of(volume)} is being released"
        elif not holder and phase in ("Pending", "Bound", "Released", "Failed"):
            yield f"the volume {name_of(volume)} is becoming Available"


def _is_only_protected(obj: Json) -> bool:
    """It is deleted, and goes as soon as it is not in use. No controller removes a finalizer that was added by hand."""
    return is_deleting(obj) and set(items(obj, "metadata", "finalizers")) <= _PROTECTION


SETTLING = VolumeSettling()
