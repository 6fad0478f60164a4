from schedlab_clusters.kube.objects import taint_text

from ..company.manifests import taint_of
from ..company.runbook import quoted
from ..topics import TAINTS
from .base import Fault, Notes, Site, has_a_tainted_pool, is_confined, misspelt
from .wrong_repairs import tolerate_everything


class NodeTaint(Fault):
    """A pod must tolerate every `NoSchedule` and `NoExecute` taint on a node. When a template agrees with the runbook,
    check that each node does too.
    """

    topic = TAINTS
    lab = "node-pools"
    forms = ("value", "key", "second-effect")
    conditions = (is_confined, has_a_tainted_pool)
    repair_wrongly = staticmethod(tolerate_everything)

    def inject(self, site: Site) -> Notes:
        right, nodes = taint_of(site.pool), site.needed_nodes()
        if site.form == "second-effect":
            other_effect = "NoExecute" if site.pool.effect == "NoSchedule" else "NoSchedule"
            taints = [right, right | {"value": "pending", "effect": other_effect}]
        else:
            taints = [right | {site.form: misspelt(right[site.form], site.chance)}]
        for node in nodes:
            site.node(node)["spec"]["taints"] = list(taints)
        return Notes(
            f"{quoted(nodes)} had the taint `{taint_text(taints[-1])}`, "
            f"where the runbook has only `{site.pool.taint}`.",
            (site.describe_pods, f"kubectl describe node {nodes[0]}"),
            (
                "Read a waiting pod's event. Why does a node of its own pool refuse it?",
                "The toleration agrees with the runbook. Does each node?",
                f"Make `{site.pool.taint}` the only taint on {quoted(nodes)}.",
            ),
        )
