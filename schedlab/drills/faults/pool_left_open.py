from ..company import placement
from ..company.manifests import taint_of
from ..topics import TAINTS
from .base import Fault, Notes, Site, has_no_selector, is_plain


class PoolLeftOpen(Fault):
    """Only a taint keeps other pods out of a pool, and `PreferNoSchedule` is a wish. A `NoSchedule` taint that is put
    back does not move the pods that are already there.
    """

    topic = TAINTS
    lab = "node-pools"
    forms = ("no-taint", "only-preference")
    conditions = (is_plain, has_no_selector)

    def inject(self, site: Site) -> Notes:
        pool = site.chance.pick(site.company.reserved_pools)
        node = site.chance.pick(pool.names)
        weak = taint_of(pool) | {"effect": "PreferNoSchedule"}
        site.node(node)["spec"]["taints"] = [] if site.form == "no-taint" else [weak]
        site.setup.first[site.key] = [node]
        seen = "no taint" if site.form == "no-taint" else "its taint with the effect `PreferNoSchedule`"
        return Notes(
            f"`{node}` had {seen}, so pods with no selector could land there.",
            (site.get_pods, f"kubectl describe node {node}"),
            (
                "See where the pods run. What should have kept them off that node?",
                "The template has no toleration, and yet the node took the pods. Compare the node with the runbook.",
                f"Make `{pool.taint}` the only taint on `{node}`, and then restart the service.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        placement.require_label(site.pod, site.pool.key, site.pool.name)
        return "A selector moves this service away, and leaves the node open to the next one."
