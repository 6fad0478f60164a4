from ..company import placement
from ..company.intents import Company, Service
from ..topics import TAINTS
from .base import Fault, Notes, Site
from .wrong_repairs import tolerate_everything


class AgentMissesNodes(Fault):
    """A DaemonSet creates no pod for a node that its template does not allow. So nothing is Pending, and its DESIRED
    count is simply too low.
    """

    topic = TAINTS
    lab = "agent-on-every-node"
    forms = ("no-tolerations", "wrong-effect", "selector")
    repair_wrongly = staticmethod(tolerate_everything)

    def applies(self, service: Service, company: Company) -> bool:
        return service.is_agent

    def inject(self, site: Site) -> Notes:
        if site.form == "selector":
            placement.require_label(site.pod, site.pool.key, site.pool.name)
            cause = f"The template selected `{site.pool.label}`, which leaves out the other pools."
        elif site.form == "wrong-effect":
            site.pod["tolerations"][0]["effect"] = "PreferNoSchedule"
            cause = (
                "The toleration for the reserved pools had the effect `PreferNoSchedule`, "
                "which their taints do not have."
            )
        else:
            del site.pod["tolerations"]
            cause = "The template had no toleration for the reserved pools."
        return Notes(
            cause,
            (site.get_pods, site.get_workload),
            (
                "List the pods with `-o wide`. What do the nodes without one have in common?",
                "No pod is waiting, since the DaemonSet never wanted one there. Test its template against such a node.",
                "The template needs no selector, and a toleration that matches the taint of each reserved pool.",
            ),
        )
