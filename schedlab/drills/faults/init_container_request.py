from ..company.intents import Company, Service, cpu_text, memory_text
from ..topics import RESOURCES
from .base import Fault, Notes, Site


class InitContainerRequest(Fault):
    """A pod reserves the larger of two figures: its largest init container, and the sum of its other containers. That
    stays reserved after the init container has ended.
    """

    topic = RESOURCES
    lab = "share-a-node"
    forms = ("cpu", "memory")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.init_container) and not company.policies_of(service)

    def inject(self, site: Site) -> Notes:
        factor = site.chance.between(1, 2)
        size = cpu_text(site.pool.cpu * factor) if site.form == "cpu" else memory_text(site.pool.memory * factor)
        site.pod["initContainers"][0]["resources"]["requests"][site.form] = size
        return Notes(
            f"The init container `{site.service.init_container}` requested `{site.form}: {size}`, "
            "which no node has free.",
            (site.describe_pods,),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "The main container's requests agree with the runbook. Is it the only container?",
                f"Lower the {site.form} request of `{site.service.init_container}` to the service's own, or below it.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        del site.pod["initContainers"]
        return "Without its init container the pod starts, but skips work that the service depends on."
