from ..company.intents import Company, Service, cpu_text, memory_text
from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site


class LargerThanAnyNode(Fault):
    """The autoscaler adds a node only if the pod would fit on it. A node's own DaemonSet pods take some room, so a pod
    can never have a whole machine.
    """

    topic = NODE_GROUPS
    lab = "wrong-pool-grows"
    forms = ("whole-cpu", "whole-memory")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.pool.group) and not company.policies_of(service)

    def inject(self, site: Site) -> Notes:
        resource = site.form.removeprefix("whole-")
        size = cpu_text(site.pool.cpu) if resource == "cpu" else memory_text(site.pool.memory)
        right = site.container["resources"]["requests"][resource]
        for sizes in site.container["resources"].values():
            if resource in sizes:
                sizes[resource] = size
        return Notes(
            f"Each pod requested `{resource}: {size}`, which is the whole of one of the group's machines.",
            (site.describe_pods,),
            (
                "Read all the events of a waiting pod. Why does the autoscaler add no node?",
                "A new node would be no better than the present ones. Compare the pod's requests with the runbook.",
                f"Set the {resource} request to `{right}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.group_sizes["max"] = 10
        return "More nodes of the same size do not help a pod that fits on none of them."
