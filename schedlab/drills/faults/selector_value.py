from ..company import placement
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, is_confined, misspelt
from .wrong_repairs import drop_the_pool


class SelectorValue(Fault):
    """A selector compares text exactly. The event says only that the nodes did not match, so compare the selector with
    the labels yourself.
    """

    topic = CHOOSING_NODES
    lab = "selector-mismatch"
    forms = ("misspelt", "capital", "old-name", "empty")
    conditions = (is_confined,)
    repair_wrongly = staticmethod(drop_the_pool)

    def inject(self, site: Site) -> Notes:
        name = site.pool.name
        values = {
            "misspelt": misspelt(name, site.chance),
            "capital": site.chance.pick((name.capitalize(), name.upper())),
            "old-name": site.chance.pick((f"{name}-v1", f"{name}-pool", f"{name}-old")),
            "empty": "",
        }
        placement.require_label(site.pod, site.pool.key, values[site.form])
        wanted = f"`{values[site.form]}`" if values[site.form] else "an empty value"
        return Notes(
            f"The template required {wanted} for `{site.pool.key}`, and the nodes have `{name}`.",
            (site.describe_pods, site.get_workload, f"kubectl get nodes -L {site.pool.key}"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "Compare what the template requires of a node with the nodes' labels, letter by letter.",
                f"Make the template require `{site.pool.label}`.",
            ),
        )
