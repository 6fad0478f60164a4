from ..company import placement
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, is_confined, misspelt


class SelectorKey(Fault):
    """A label's key is compared exactly, with its prefix. A wrong key has to be removed, and not only joined by the
    right one.
    """

    topic = CHOOSING_NODES
    lab = "selector-mismatch"
    forms = ("prefix", "other-word", "misspelt")
    conditions = (is_confined,)

    def inject(self, site: Site) -> Notes:
        prefix, slash, word = site.pool.key.rpartition("/")
        keys = {
            "prefix": word if prefix else f"node.kubernetes.io/{word}",
            "other-word": prefix + slash + site.chance.pick(("nodepool", "pool-name", "node-group")),
            "misspelt": prefix + slash + misspelt(word, site.chance),
        }
        placement.require_label(site.pod, keys[site.form], site.pool.name)
        return Notes(
            f"The template required the label `{keys[site.form]}`, and the nodes have `{site.pool.key}`.",
            (site.describe_pods, site.get_workload, "kubectl get nodes --show-labels"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "The value in the template is right. Read the other half of the label.",
                f"Make the template require `{site.pool.label}`, and remove `{keys[site.form]}` from it.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        placement.also_require(site.pod, site.pool.key, site.pool.name)
        return "Adding the right key beside the wrong one does not help, since a node must have both."
