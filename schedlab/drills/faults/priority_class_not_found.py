from ..company.intents import Company, Service
from ..topics import RESOURCES
from .base import Fault, Notes, Site, misspelt


class PriorityClassNotFound(Fault):
    """A pod that names a PriorityClass is refused unless that class exists. Nothing checks the name when the Deployment
    is saved.
    """

    topic = RESOURCES
    lab = "priority-and-preemption"
    forms = ("misspelt", "deleted")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.priority)

    def inject(self, site: Site) -> Notes:
        priority = site.service.priority
        assert priority
        if site.form == "deleted":
            site.setup.remove(site.setup.named("PriorityClass", priority.name))
            cause = f"The PriorityClass `{priority.name}` did not exist."
            answer = (
                f"Create the PriorityClass `{priority.name}` with the value {priority.value}, "
                "and then restart the service."
            )
        else:
            name = site.pod["priorityClassName"] = misspelt(priority.name, site.chance)
            cause = f"The template named the PriorityClass `{name}`, and the real one is `{priority.name}`."
            answer = f"Set `priorityClassName` to `{priority.name}`."
        return Notes(
            cause,
            (site.describe_replica_sets, "kubectl get priorityclasses"),
            (
                "Count the pods. The missing ones are not even Pending. Who should have created them?",
                "The ReplicaSet's events name an object. Look for it in the cluster and in the runbook.",
                answer,
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        del site.pod["priorityClassName"]
        return "Without its class the service starts, but it no longer outranks anything when room is short."
