from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, has_a_volume, misspelt
from .wrong_repairs import use_an_empty_dir


class ClaimDoesNotFit(Fault):
    """A claim binds only to a volume of its class that is large enough and has its access modes. Those fields cannot be
    edited on an unbound claim, so it has to be created again.
    """

    topic = CHOOSING_NODES
    lab = "claim-never-binds"
    forms = ("class", "size", "access-mode")
    conditions = (has_a_volume,)
    repair_wrongly = staticmethod(use_an_empty_dir)

    def inject(self, site: Site) -> Notes:
        volume = site.service.volume
        assert volume
        spec = site.nearby("PersistentVolumeClaim", volume.claim)["spec"]
        if site.form == "class":
            spec["storageClassName"] = site.chance.pick(
                ("standard", "gp3", misspelt(volume.storage_class, site.chance))
            )
            wish = f"the class `{spec['storageClassName']}`, and the volume has `{volume.storage_class}`"
        elif site.form == "size":
            spec["resources"]["requests"]["storage"] = f"{volume.gibibytes * site.chance.pick((2, 10))}Gi"
            wish = f"{spec['resources']['requests']['storage']}, and the volume has {volume.gibibytes}Gi"
        else:
            spec["accessModes"] = ["ReadWriteMany"]
            wish = "`ReadWriteMany`, and the volume offers `ReadWriteOnce`"
        return Notes(
            f"The claim `{volume.claim}` asked for {wish}.",
            (site.describe_pods, site.kubectl("get pvc -o yaml"), f"kubectl get pv {volume.name}"),
            (
                "Read the pod's event. It is not about any node.",
                "The claim is Pending although its volume is Available. Compare the two, field by field.",
                f"Delete the claim, and create it again for {volume.gibibytes}Gi, "
                f"`ReadWriteOnce` and `{volume.storage_class}`.",
            ),
        )
