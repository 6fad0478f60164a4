from schedlab_clusters.kube.objects import ZONE

from ..company import placement
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, has_a_volume
from .wrong_repairs import use_an_empty_dir


class VolumeZoneConflict(Fault):
    """A volume's node affinity binds its pod as firmly as the pod's own. The data cannot move, so the pod's requirement
    has to give way.
    """

    topic = CHOOSING_NODES
    lab = "volume-in-another-zone"
    forms = ("other-zone", "zone-excluded")
    conditions = (has_a_volume,)
    repair_wrongly = staticmethod(use_an_empty_dir)

    def inject(self, site: Site) -> Notes:
        volume = site.service.volume
        assert volume
        if site.form == "other-zone":
            zone = site.chance.pick([zone for zone in site.pool.zones if zone != volume.zone])
            placement.also_require(site.pod, ZONE, zone)
            demand = f"required the zone `{zone}`"
        else:
            pool = placement.requirement(site.pool.key, "In", site.pool.name)
            placement.set_node_terms(site.pod, [pool, placement.requirement(ZONE, "NotIn", volume.zone)])
            demand = f"excluded the zone `{volume.zone}`"
        return Notes(
            f"The template {demand}, and the volume `{volume.name}` is in `{volume.zone}`.",
            (site.describe_pods, f"kubectl describe pv {volume.name}", site.get_workload),
            (
                "Read the pod's event. The nodes of its pool refuse it for two different reasons.",
                "Compare the nodes that the template allows with the nodes that can reach the volume.",
                "Remove the requirement on the zone from the template, and keep the one on the pool.",
            ),
        )
