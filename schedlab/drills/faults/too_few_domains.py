from schedlab_clusters.kube.objects import ZONE

from ..topics import SPREADING
from .base import Fault, Notes, Site, spreads_over_zones
from .wrong_repairs import drop_the_spreading


class TooFewDomains(Fault):
    """A hard spread constraint can ask for more places than exist. With too high a `minDomains` each place takes only
    `maxSkew` pods, and with a label that no node has, none takes any.
    """

    topic = SPREADING
    lab = "survive-a-zone"
    forms = ("min-domains", "no-such-label")
    conditions = (spreads_over_zones,)
    repair_wrongly = staticmethod(drop_the_spreading)

    def inject(self, site: Site) -> Notes:
        (constraint,) = site.pod["topologySpreadConstraints"]
        if site.form == "min-domains":
            least = constraint["minDomains"] = len(site.pool.zones) + site.chance.between(1, 2)
            cause = f"The spread constraint had `minDomains: {least}`, and there are {len(site.pool.zones)} zones."
        else:
            constraint["topologyKey"] = site.chance.pick(
                ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/az")
            )
            cause = f"The spread constraint had `topologyKey: {constraint['topologyKey']}`, and no node has that label."
        return Notes(
            cause,
            (site.describe_pods, site.get_workload, f"kubectl get nodes -L {constraint['topologyKey']}"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "Read every field of the spread constraint, and compare it with the zones that this cluster has.",
                f"Use the `topologyKey` `{ZONE}`, with no `minDomains`.",
            ),
        )
