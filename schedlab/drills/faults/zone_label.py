from schedlab_clusters.kube.objects import ZONE

from ..company.runbook import quoted
from ..topics import SPREADING
from .base import Fault, Notes, Site, spreads_over_zones
from .wrong_repairs import delete_the_pods


class ZoneLabel(Fault):
    """A hard spread constraint skips nodes that lack its label, and believes the value on the others. The pods then
    gather in the zones that are left.
    """

    topic = SPREADING
    lab = "survive-a-zone"
    forms = ("missing", "old-key", "wrong-zone")
    conditions = (spreads_over_zones,)
    repair_wrongly = staticmethod(delete_the_pods)

    def inject(self, site: Site) -> Notes:
        nodes = site.needed_nodes()
        zone = site.node(nodes[0])["metadata"]["labels"][ZONE]
        other = site.chance.pick([each for each in site.pool.zones if each != zone])
        wrong, seen = {
            "missing": ({}, "no zone label"),
            "old-key": ({"zone": zone}, f"the label `zone` in place of `{ZONE}`"),
            "wrong-zone": ({ZONE: other}, f"the label of the zone `{other}`"),
        }[site.form]
        for node in nodes:
            labels = site.node(node)["metadata"]["labels"]
            del labels[ZONE]
            labels |= wrong
        return Notes(
            f"{quoted(nodes)} had {seen}, so the scheduler did not know of `{zone}`.",
            (site.get_pods, f"kubectl get nodes -L {ZONE}"),
            (
                "See which zone each pod's node is in.",
                "The spread constraint is right. Compare the zones that the cluster knows with those in the runbook.",
                f"Give {quoted(nodes)} the label `{ZONE}={zone}`, and then restart the service.",
            ),
        )
