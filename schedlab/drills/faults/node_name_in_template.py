from ..company import placement
from ..company.intents import Company, Service
from ..topics import PLACEMENT
from .base import Fault, Notes, Site, is_plain


class NodeNameInTemplate(Fault):
    """`nodeName` skips the scheduler, and with it spreading, cordons and `NoSchedule` taints. It often comes from
    copying a running pod's YAML into a template.
    """

    topic = PLACEMENT
    lab = "pinned-by-name"
    forms = ("own-pool", "reserved-node", "spare")

    def applies(self, service: Service, company: Company) -> bool:
        return is_plain(service) and service.kind == "Deployment" and not service.volume and not service.beside

    def inject(self, site: Site) -> Notes:
        choices = {
            "own-pool": site.pool.names,
            "reserved-node": site.company.reserved_pools[0].names,
            "spare": [node.name for node in site.pool.machines[-1:]],
        }
        node = site.pod["nodeName"] = site.chance.pick(choices[site.form])
        cause = f"The template had `nodeName: {node}`, so every pod went there."
        if site.form == "reserved-node":
            # A kubelet tests the selector too, and would reject every pod.
            placement.allow_any_node(site.pod)
            if site.service.requires_pool:
                cause += f" It had also lost its requirement for `{site.pool.label}`."
        return Notes(
            cause,
            (site.get_pods, site.describe_pods, site.get_workload),
            (
                "See where the pods run. Would the scheduler have chosen that?",
                "The pods have no `Scheduled` event. Something else gave them their node.",
                "Remove `nodeName` from the template, and see that it requires its pool if the runbook says so.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.pod["nodeName"] = next(
            name for name in [*site.pool.names[::-1], "control-plane"] if name != site.pod["nodeName"]
        )
        return "Another `nodeName` still skips the scheduler, and the pods cannot move when that node fails."
