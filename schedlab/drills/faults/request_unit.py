from ..company.intents import Company, Service, cpu_text, memory_text
from ..topics import RESOURCES
from .base import Fault, Notes, Site, is_plain
from .wrong_repairs import ask_for_less


class RequestUnit(Fault):
    """The scheduler adds up requests, whatever the pods really use. A request with the wrong unit is valid, so nothing
    warns of it.
    """

    topic = RESOURCES
    lab = "requests-not-usage"
    forms = ("cores", "gibibytes", "extra-digits")
    repair_wrongly = staticmethod(ask_for_less)

    def applies(self, service: Service, company: Company) -> bool:
        return is_plain(service) and not company.policies_of(service) and not service.program

    def inject(self, site: Site) -> Notes:
        cpu, memory = site.service.cpu, site.service.memory
        resource, wrong, right = {
            "cores": ("cpu", str(cpu), cpu_text(cpu)),
            "gibibytes": ("memory", f"{memory}Gi", memory_text(memory)),
            "extra-digits": ("cpu", cpu_text(cpu * 100), cpu_text(cpu)),
        }[site.form]
        for sizes in site.container["resources"].values():
            if resource in sizes:
                sizes[resource] = wrong
        return Notes(
            f"The template's request was `{resource}: {wrong}`, where `{right}` was meant.",
            (site.describe_pods,),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "Are the nodes really full? Compare the pod's requests with the runbook, and read the units.",
                f"Set the {resource} request to `{right}`.",
            ),
        )
