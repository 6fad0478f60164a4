from ..company.intents import Company, Service, cpu_text
from ..topics import RESOURCES
from .base import Fault, Notes, Site
from .wrong_repairs import ask_for_less


class RuntimeOverhead(Fault):
    """A RuntimeClass's overhead is added to a pod's requests when the pod is created. It is in the pod's spec, and not
    in the template.
    """

    topic = RESOURCES
    lab = "requests-not-usage"
    forms = ("cores", "extra-digits")
    repair_wrongly = staticmethod(ask_for_less)

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.runtime) and not company.policies_of(service)

    def inject(self, site: Site) -> Notes:
        runtime = site.service.runtime
        assert runtime
        wrong = str(runtime.overhead) if site.form == "cores" else cpu_text(runtime.overhead * 200)
        site.setup.named("RuntimeClass", runtime.name)["overhead"]["podFixed"]["cpu"] = wrong
        return Notes(
            f"The RuntimeClass `{runtime.name}` added `{wrong}` CPU to each pod, "
            f"where `{cpu_text(runtime.overhead)}` was meant.",
            (site.describe_pods, f"kubectl get runtimeclass {runtime.name} -o yaml"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "The containers' requests are small, and the nodes have room. "
                "Read the pod's whole spec for another figure.",
                f"Set the overhead of `{runtime.name}` to `{cpu_text(runtime.overhead)}`. "
                "Then delete the waiting pods.",
            ),
        )
