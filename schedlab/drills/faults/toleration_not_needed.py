from schedlab_clusters.kube.objects import CONTROL_PLANE

from ..company.intents import CONTROL_PLANE_NODE
from ..company.manifests import toleration_of
from ..topics import TAINTS
from .base import Fault, Notes, Site, has_no_selector, is_plain
from .wrong_repairs import delete_the_pods


class TolerationNotNeeded(Fault):
    """A toleration that was copied from another service lets a pod into that service's pool. With no selector, the
    scheduler is then free to use it.
    """

    topic = TAINTS
    lab = "permission-not-attraction"
    forms = ("copied", "by-key", "control-plane")
    conditions = (is_plain, has_no_selector)
    repair_wrongly = staticmethod(delete_the_pods)

    def inject(self, site: Site) -> Notes:
        pool = site.chance.pick(site.company.reserved_pools)
        toleration, nodes = {
            "copied": (toleration_of(pool), pool.names),
            "by-key": ({"key": pool.taint_key, "operator": "Exists"}, pool.names),
            "control-plane": (
                {"key": CONTROL_PLANE, "operator": "Exists", "effect": "NoSchedule"},
                [CONTROL_PLANE_NODE],
            ),
        }[site.form]
        site.pod["tolerations"], site.setup.first[site.key] = [toleration], nodes
        return Notes(
            f"The template tolerated `{toleration['key']}`, which it has no need of.",
            (site.get_pods, site.get_workload),
            (
                "See where the pods run. What should have kept them off that node?",
                "The node has its taint. Why does the taint not stop these pods?",
                "Remove the toleration from the template.",
            ),
        )
