from ..setup import copy_of
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, has_a_volume, misspelt


class ClaimName(Fault):
    """A pod names a claim in its own namespace, and the claim leads to the volume. The scheduler does not place a pod
    whose claim does not exist.
    """

    topic = CHOOSING_NODES
    lab = "volume-in-another-zone"
    forms = ("misspelt", "volume-name", "old-name")
    conditions = (has_a_volume,)

    def inject(self, site: Site) -> Notes:
        volume = site.service.volume
        assert volume
        names = {
            "misspelt": misspelt(volume.claim, site.chance),
            "volume-name": volume.name,
            "old-name": f"data-{site.service.name}",
        }
        site.pod["volumes"][0]["persistentVolumeClaim"]["claimName"] = names[site.form]
        return Notes(
            f"The template named the claim `{names[site.form]}`, and the real one is `{volume.claim}`.",
            (site.describe_pods, site.kubectl("get pvc")),
            (
                "Read the pod's event. It is not about any node.",
                "List the claims in the namespace. Which one is bound to the service's volume?",
                f"Set `claimName` in the template to `{volume.claim}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        claim = copy_of(site.nearby("PersistentVolumeClaim", f"{site.service.name}-data"))
        claim["metadata"]["name"] = site.pod["volumes"][0]["persistentVolumeClaim"]["claimName"]
        site.setup.add(claim)
        return "A new claim of that name cannot get the data, since the volume is bound to the real claim."
