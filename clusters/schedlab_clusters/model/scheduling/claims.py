"""A pod's volume claims, as the four volume filters read them."""

from collections.abc import Iterator

from ...kube.objects import Json, annotations_of, dig, items, name_of, namespace_of
from .view import ClusterView

BIND_COMPLETED = "pv.kubernetes.io/bind-completed"
SELECTED_NODE = "volume.kubernetes.io/selected-node"  # the scheduler's choice, for the provisioner


def claim_names(pod: Json) -> Iterator[tuple[str, bool]]:
    """Each claim's name, and whether it is ephemeral: made for this pod alone."""
    for volume in items(pod, "spec", "volumes"):
        if name := dig(volume, "persistentVolumeClaim", "claimName"):
            yield name, False
        elif volume.get("ephemeral"):
            yield f"{name_of(pod)}-{volume['name']}", True


def claims_of(pod: Json, view: ClusterView) -> list[Json]:
    """Return the pod's claims that exist."""
    return [claim for name, _ in claim_names(pod) if (claim := view.claims.get((namespace_of(pod), name)))]


def volume_name(claim: Json) -> str:
    return dig(claim, "spec", "volumeName") or ""


def class_name(claim_or_volume: Json) -> str:
    annotated = annotations_of(claim_or_volume).get("volume.beta.kubernetes.io/storage-class")
    return (dig(claim_or_volume, "spec", "storageClassName") or "") if annotated is None else annotated


def is_bound(claim: Json) -> bool:
    completed = BIND_COMPLETED in annotations_of(claim) or dig(claim, "status", "phase") == "Bound"
    return bool(volume_name(claim)) and completed


def waits_for_consumer(claim: Json, view: ClusterView) -> bool:
    mode = dig(view.storage_classes.get(class_name(claim)), "volumeBindingMode")
    return mode == "WaitForFirstConsumer" and not volume_name(claim)
