from ..company import placement
from ..topics import TAINTS
from .base import Fault, Notes, Site, has_a_tainted_pool, is_a_deployment, is_confined
from .wrong_repairs import delete_the_pods


class PoolNotRequired(Fault):
    """A toleration allows a pod onto tainted nodes, and does not send it there. Only a selector or a required affinity
    does that.
    """

    topic = TAINTS
    lab = "permission-not-attraction"
    forms = ("nothing", "preference", "toleration-only-by-key")
    conditions = (is_confined, has_a_tainted_pool, is_a_deployment)
    repair_wrongly = staticmethod(delete_the_pods)

    def inject(self, site: Site) -> Notes:
        placement.allow_any_node(site.pod)
        cause = "The template tolerated the pool's taint, and required nothing of its node."
        if site.form == "preference":
            placement.prefer_label(site.pod, site.pool.key, site.pool.name, weight=1)
            cause = "The template only preferred its pool, and the pool had no room when the pods were placed."
        elif site.form == "toleration-only-by-key":
            site.pod["tolerations"] = [{"key": site.pool.taint_key, "operator": "Exists"}]
        site.setup.first[site.key] = site.company.default_pool.names
        return Notes(
            cause,
            (site.get_pods, site.get_workload),
            (
                "See where the pods run, and where the runbook wants them.",
                "The template lets the pods into their pool. What in it keeps them out of the others?",
                f"Make the template require `{site.pool.label}`, and keep its toleration.",
            ),
        )
