from schedlab_clusters.kube.objects import HOSTNAME, ZONE

from ..topics import SPREADING
from .base import Fault, Notes, Site, spreads_over_zones
from .wrong_repairs import delete_the_pods


class ReplicasInOneZone(Fault):
    """Different nodes can be in one zone. A constraint spreads only over the label that its `topologyKey` names, and
    counts only the pods that it selects.
    """

    topic = SPREADING
    lab = "survive-a-zone"
    forms = ("no-constraint", "by-node", "wrong-selector")
    conditions = (spreads_over_zones,)
    repair_wrongly = staticmethod(delete_the_pods)

    def inject(self, site: Site) -> Notes:
        (constraint,) = site.pod["topologySpreadConstraints"]
        if site.form == "no-constraint":
            del site.pod["topologySpreadConstraints"]
            cause = "The template had no constraint that spreads its pods."
        elif site.form == "by-node":
            constraint |= {"topologyKey": HOSTNAME, "whenUnsatisfiable": "ScheduleAnyway"}
            cause = "The spread constraint was on nodes, and not on zones."
        else:
            constraint["labelSelector"] = {"matchLabels": {"name": site.service.name}}
            cause = "The spread constraint selected the label `name`, and the pods have `app`."
        zone = site.chance.pick(site.pool.zones)
        site.setup.first[site.key] = [node.name for node in site.pool.nodes if node.zone == zone]
        return Notes(
            f"{cause} They were placed while only `{zone}` was open.",
            (site.get_pods, f"kubectl get nodes -L {ZONE}", site.get_workload),
            (
                "See which zone each pod's node is in.",
                "Read the template's spread constraint, if it has one. Which pods does it count, and over which label?",
                f"Spread `app={site.service.name}` over `{ZONE}` with `maxSkew: 1`. "
                "If the rollout ends uneven, restart once more.",
            ),
        )
