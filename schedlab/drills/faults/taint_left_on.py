from schedlab_clusters.kube.objects import taint_text

from ..company.runbook import quoted
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, can_lose_nodes
from .wrong_repairs import tolerate_everything


class TaintLeftOn(Fault):
    """A taint that a person or a script put on for maintenance stays until it is removed. `kubectl get nodes` does not
    show it.
    """

    topic = MAINTENANCE
    lab = "node-not-ready"
    forms = ("no-schedule", "no-execute")
    conditions = (can_lose_nodes,)
    repair_wrongly = staticmethod(tolerate_everything)

    def inject(self, site: Site) -> Notes:
        key, value = site.chance.pick(
            (("maintenance", "true"), ("upgrade", "in-progress"), ("ops.test/kernel-patch", "pending"))
        )
        taint = {"key": key, "value": value, "effect": "NoSchedule" if site.form == "no-schedule" else "NoExecute"}
        nodes = site.needed_nodes()
        for node in nodes:
            site.node(node)["spec"]["taints"].append(taint)
        return Notes(
            f"Maintenance had left the taint `{taint_text(taint)}` on {quoted(nodes)}.",
            (site.get_pods, f"kubectl describe node {nodes[0]}"),
            (
                "Which nodes of its pool does the service not use?",
                "Those nodes are Ready. Compare their taints with the runbook.",
                f"Remove the taint `{key}` from {quoted(nodes)}. If running pods are still badly placed, "
                "restart their service.",
            ),
        )
