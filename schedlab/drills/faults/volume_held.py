from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, has_a_volume
from .wrong_repairs import use_an_empty_dir

_UID_OF_A_DELETED_CLAIM = "5d1c7a52-93be-4f06-8a41-c20e6b7d19f3"


class VolumeHeld(Fault):
    """A volume whose `claimRef` is set binds only to that claim. With the policy `Retain`, it keeps the reference after
    the claim is deleted, and a new claim of the same name has another UID. Removing the reference keeps the data.
    """

    topic = CHOOSING_NODES
    lab = "claim-never-binds"
    forms = ("released", "reserved")
    conditions = (has_a_volume,)
    repair_wrongly = staticmethod(use_an_empty_dir)

    def inject(self, site: Site) -> Notes:
        volume = site.service.volume
        assert volume
        holder = {"namespace": site.service.namespace, "name": volume.claim}
        if site.form == "released":
            holder["uid"] = _UID_OF_A_DELETED_CLAIM
            cause = (
                f"The volume `{volume.name}` was `Released`: it still referred to an earlier claim, which was deleted."
            )
        else:
            holder["name"] = f"{site.service.name}-{site.chance.pick(('restore', 'old', 'storage'))}"
            cause = f"The volume `{volume.name}` was reserved for a claim `{holder['name']}`, which does not exist."
        site.setup.named("PersistentVolume", volume.name)["spec"]["claimRef"] = holder
        return Notes(
            cause,
            (site.describe_pods, site.kubectl("get pvc"), f"kubectl get pv {volume.name}"),
            (
                "Read the pod's event. It is not about any node.",
                "The claim is Pending, although the volume suits it. Read the volume's columns STATUS and CLAIM.",
                f"Remove `spec.claimRef` from the volume `{volume.name}`. Do not delete the volume.",
            ),
        )
