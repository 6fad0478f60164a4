"""What the kubelets are told about the pods that ran in the other cluster."""

from ...kube.objects import Json, dig, images_of, is_deleting, is_finished, is_ready
from ..kubelet.worker import Adoption

# Of a pod that was terminating. A deletion by the user shortens it.
ENDLESS_GRACE_SECONDS = 10**8


def keeps_its_status(imported: Json) -> bool:
    """Why a pod was not ready is not known. So it stays as it was, until it is deleted or its image is changed."""
    return is_deleting(imported) or (bool(dig(imported, "status", "phase")) and not is_ready(imported))


def adoption_of(imported: Json) -> Adoption:
    def is_left_alone(pod: Json) -> bool:
        is_deleted = pod["metadata"].get("deletionGracePeriodSeconds") not in (None, ENDLESS_GRACE_SECONDS)
        return keeps_its_status(imported) and not is_deleted and images_of(pod) == images_of(imported)

    return Adoption(is_left_alone, imported["status"] if is_finished(imported) else None)
