from ..company.runbook import quoted
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, can_lose_nodes, is_confined, misspelt
from .wrong_repairs import drop_the_pool


class NodeLabel(Fault):
    """The fault can be in a node. When a template agrees with the runbook, compare the nodes with each other."""

    topic = CHOOSING_NODES
    lab = "label-removed"
    forms = ("missing", "misspelt-value", "misspelt-key")
    conditions = (is_confined, can_lose_nodes)
    repair_wrongly = staticmethod(drop_the_pool)

    def inject(self, site: Site) -> Notes:
        key, name, nodes = site.pool.key, site.pool.name, site.needed_nodes()
        wrong = {
            "missing": {},
            "misspelt-value": {key: misspelt(name, site.chance)},
            "misspelt-key": {f"{key}s": name},
        }[site.form]
        for node in nodes:
            labels = site.node(node)["metadata"]["labels"]
            del labels[key]
            labels |= wrong
        seen = "".join(f", but `{key}={value}`" for key, value in wrong.items())
        return Notes(
            f"{quoted(nodes)} did not have the label `{site.pool.label}`{seen}.",
            (site.describe_pods, "kubectl get nodes --show-labels"),
            (
                "Which nodes of its pool does the service not use? See where its pods are.",
                "The template asks for the right thing. Do all the nodes that the runbook lists have it?",
                f"Give {quoted(nodes)} the label `{site.pool.label}`.",
            ),
        )
