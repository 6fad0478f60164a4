from schedlab_clusters.kube.objects import HOSTNAME

from ..company import placement
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site, has_a_tainted_pool, is_a_deployment, is_confined


class AffinityTooLoose(Fault):
    """The terms of a node affinity are alternatives, and the expressions within one term must all hold. An operator can
    also allow far more than was meant.
    """

    topic = CHOOSING_NODES
    lab = "required-or-preferred"
    forms = ("separate-terms", "exists", "not-in")
    conditions = (is_confined, has_a_tainted_pool, is_a_deployment)

    def inject(self, site: Site) -> Notes:
        key, name = site.pool.key, site.pool.name
        linux = placement.requirement("kubernetes.io/os", "In", "linux")
        terms, cause = {
            "separate-terms": (
                [[placement.requirement(key, "In", name)], [linux]],
                "The pool and `kubernetes.io/os` were in two terms of the node affinity, so any Linux node would do.",
            ),
            "exists": ([[placement.requirement(key, "Exists")]], f"The node affinity asked only that `{key}` exists."),
            "not-in": (
                [[placement.requirement(key, "NotIn", name)]],
                "The node affinity had `NotIn` for the service's own pool.",
            ),
        }[site.form]
        placement.allow_any_node(site.pod)
        placement.set_node_terms(site.pod, *terms)
        site.setup.first[site.key] = site.company.default_pool.names
        return Notes(
            cause,
            (site.get_pods, site.get_workload),
            (
                "See where the pods run, and where the runbook wants them.",
                "The template has a required node affinity. Work out, for the node that a pod is on, why it matches.",
                f"Replace the node affinity with one requirement: `{site.pool.label}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        placement.require_label(site.pod, HOSTNAME, site.pool.names[0], by_affinity=False)
        return "Selecting one node by its name works until that node is replaced."
