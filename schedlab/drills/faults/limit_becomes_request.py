from ..company.intents import Company, Service, cpu_text, memory_text
from ..topics import RESOURCES
from .base import Fault, Notes, Site, is_plain
from .wrong_repairs import ask_for_less


class LimitBecomesRequest(Fault):
    """A container that has a limit and no request is given that limit as its request. The template does not show this,
    and the pod does.
    """

    topic = RESOURCES
    lab = "requests-not-usage"
    forms = ("cpu", "memory")
    repair_wrongly = staticmethod(ask_for_less)

    def applies(self, service: Service, company: Company) -> bool:
        return is_plain(service) and not company.policies_of(service) and not service.program

    def inject(self, site: Site) -> Notes:
        resources = site.container["resources"]
        right = resources["requests"].pop(site.form)
        limit = cpu_text(site.pool.cpu) if site.form == "cpu" else memory_text(site.pool.memory)
        resources.setdefault("limits", {})[site.form] = limit
        return Notes(
            f"The container had a {site.form} limit of `{limit}` and no request, so it requested a whole node.",
            (site.describe_pods, site.get_workload),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "The pod has a request that the template does not state. Where does the figure come from?",
                f"Give the container a {site.form} request of `{right}`.",
            ),
        )
