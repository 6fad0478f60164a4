from ..company.intents import Company, Service, cpu_text, memory_text
from ..company.manifests import manifest
from ..topics import RESOURCES
from .base import Fault, Notes, Site, is_plain
from .wrong_repairs import ask_for_less


class LimitRange(Fault):
    """A LimitRange fills in defaults and then tests each new pod, so it can make a correct template invalid. The
    refusal is an event of the ReplicaSet.
    """

    topic = RESOURCES
    lab = "no-pod-at-all"
    forms = ("default-below-request", "minimum-too-high", "second-range")
    repair_wrongly = staticmethod(ask_for_less)

    def applies(self, service: Service, company: Company) -> bool:
        return company.limits in company.policies_of(service) and is_plain(service) and not service.program

    def inject(self, site: Site) -> Notes:
        limits = site.company.limits
        assert limits
        (sizes,) = site.nearby("LimitRange", limits.name)["spec"]["limits"]
        if site.form == "default-below-request":
            sizes["default"] = {"memory": memory_text(site.service.memory - 32)}
            cause = (
                f"The LimitRange `{limits.name}` gave a default memory limit of `{sizes['default']['memory']}`, "
                "below the request."
            )
        elif site.form == "minimum-too-high":
            sizes["min"] = sizes["defaultRequest"] = {"memory": memory_text(site.service.memory + 64)}
            cause = (
                f"The LimitRange `{limits.name}` had a minimum of `{sizes['min']['memory']}`, "
                "above the service's request."
            )
        else:
            cpu = cpu_text(site.service.cpu - 20)
            most = {"type": "Container", "max": {"cpu": cpu}}
            site.setup.add(manifest("LimitRange", limits.namespace, "trial", spec={"limits": [most]}))
            cause = f"A second LimitRange, `trial`, allowed at most `{cpu}` of CPU. It is not in the runbook."
        return Notes(
            cause,
            (site.describe_replica_sets, site.kubectl("describe limitranges")),
            (
                "Count the pods. The missing ones are not even Pending. Who should have created them?",
                "The ReplicaSet's events name a figure that is not in the template. Which policy does it come from?",
                f"Make the LimitRanges in `{limits.namespace}` agree with the runbook, and then restart the service.",
            ),
        )
