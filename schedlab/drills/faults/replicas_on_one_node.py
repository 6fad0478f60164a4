from schedlab_clusters.kube.objects import HOSTNAME

from ..company import placement
from ..company.intents import Company, Service
from ..topics import SPREADING
from .base import Fault, Notes, Site, is_plain
from .wrong_repairs import delete_the_pods


class ReplicasOnOneNode(Fault):
    """The scheduler places a pod once, and never moves it. Replicas stay apart only if a constraint that selects their
    own labels says so.
    """

    topic = SPREADING
    lab = "single-node-replicas"
    forms = ("no-constraint", "wrong-selector", "large-skew")
    repair_wrongly = staticmethod(delete_the_pods)

    def applies(self, service: Service, company: Company) -> bool:
        return is_plain(service) and service.kind == "Deployment" and service.spread in ("node", "one-per-node")

    def inject(self, site: Site) -> Notes:
        placement.allow_any_neighbour(site.pod)
        constraint = placement.spread_constraint(site.service.name, HOSTNAME)
        cause = "The template had no constraint that spreads its pods."
        if site.form == "wrong-selector":
            app = f"{site.service.name}-{site.chance.pick(('v1', 'app', 'svc'))}"
            placement.set_affinity(
                site.pod, "podAntiAffinity", {placement.REQUIRED: [placement.pod_term(app, HOSTNAME)]}
            )
            cause = f"The anti-affinity selected `app={app}`, which is not the label of its own pods."
        elif site.form == "large-skew":
            skew = site.chance.pick((5, 10))
            site.pod["topologySpreadConstraints"] = [constraint | {"maxSkew": skew}]
            cause = f"The spread constraint had `maxSkew: {skew}`, which allows every replica on one node."
        node = site.chance.pick(site.pool.names)
        site.setup.first[site.key] = [node]
        return Notes(
            f"{cause} They were placed while only `{node}` was open.{_remedy(site)}",
            (site.get_pods, site.get_workload),
            (
                "See where the pods run. What in the template should have prevented that?",
                "A constraint works only if it selects the service's own pods, and is tight enough for its replicas.",
                f"Give the template a constraint on `{HOSTNAME}` that selects `app={site.service.name}`."
                + _remedy(site),
            ),
        )


def _remedy(site: Site) -> str:
    """Where correcting the constraint that is there does not meet the runbook, say what does."""
    if site.service.spread == "one-per-node":
        return (
            " The runbook allows no two replicas on a node, which takes required anti-affinity. A spread constraint "
            "with `maxSkew: 1` still allows a second one, once every usable node has one."
        )
    if site.service.replicas >= len(site.pool.nodes):
        return (
            " Required anti-affinity does not suit this service: its pool has too few nodes for its replicas and "
            "a rollout. Use a spread constraint with `maxSkew: 1`, or preferred anti-affinity."
        )
    return ""
