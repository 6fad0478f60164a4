from schedlab_clusters.kube.objects import UNSCHEDULABLE

from ..company.runbook import quoted
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, can_lose_nodes


class CordonLeftOn(Fault):
    """A cordon stays until someone lifts it. Lifting it moves no running pod, and a node that is cordoned on purpose
    must stay so.
    """

    topic = MAINTENANCE
    lab = "drain-blocked"
    forms = ("needed-nodes", "one-more")
    conditions = (can_lose_nodes,)

    def inject(self, site: Site) -> Notes:
        nodes = site.needed_nodes()
        others = [name for pool in site.company.reserved_pools if pool is not site.pool for name in pool.names]
        if site.form == "one-more" and (others := others or [name for name in site.pool.names if name not in nodes]):
            nodes = sorted([*nodes, site.chance.pick(others)])
        for node in nodes:
            site.node(node)["spec"]["unschedulable"] = True
        return Notes(
            f"Maintenance had left a cordon on {quoted(nodes)}.",
            ("kubectl get nodes",),
            (
                "Which nodes of its pool does the service not use?",
                "Compare the STATUS of each node with the runbook.",
                f"Uncordon {quoted(nodes)}. If running pods are still badly placed, restart their service.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.pod["tolerations"] = [*site.pod.get("tolerations", []), {"key": UNSCHEDULABLE, "operator": "Exists"}]
        return (
            "Tolerating the cordon leaves the node closed to all else, and the service will ignore the next cordon too."
        )
