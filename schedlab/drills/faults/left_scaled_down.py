from ..company.intents import Company, Service
from ..setup import kubectl_name
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, is_plain
from .wrong_repairs import delete_the_pods


class LeftScaledDown(Fault):
    """A workload that was scaled down reports that all is well, since it has every pod that it asks for. Only the
    runbook shows that it asks for too few.
    """

    topic = MAINTENANCE
    lab = "node-not-ready"
    forms = ("to-zero", "by-one")
    repair_wrongly = staticmethod(delete_the_pods)

    def applies(self, service: Service, company: Company) -> bool:
        return is_plain(service) and service.replicas > 1

    def inject(self, site: Site) -> Notes:
        replicas = site.workload["spec"]["replicas"] = 0 if site.form == "to-zero" else site.service.replicas - 1
        return Notes(
            f"It had been scaled to {replicas} for maintenance, and never back to {site.service.replicas}.",
            (f"kubectl get {kubectl_name(site.key)}",),
            (
                "Count the pods. The missing ones are not even Pending. Who should have created them?",
                "Nothing was refused. How many does the workload ask for?",
                f"Scale it to {site.service.replicas}.",
            ),
        )
