from ..company.intents import Company, Service, cpu_text, memory_text
from ..topics import RESOURCES
from .base import Fault, Notes, Site, is_plain


class QuotaTooLow(Fault):
    """A quota refuses a pod before it exists, so the refusal is an event of the ReplicaSet. The ReplicaSet tries again
    after ever longer delays, and a restart makes it try at once.
    """

    topic = RESOURCES
    lab = "no-pod-at-all"
    forms = ("pods", "requests.cpu", "requests.memory")

    def applies(self, service: Service, company: Company) -> bool:
        return company.quota in company.policies_of(service) and is_plain(service)

    def inject(self, site: Site) -> Notes:
        quota = site.company.quota
        assert quota
        others = [
            each for each in site.company.services if each.namespace == quota.namespace and each is not site.service
        ]
        counts = [(each, each.replicas) for each in others] + [(site.service, site.service.replicas - 1)]
        figure = {
            "pods": str(sum(count for _, count in counts)),
            "requests.cpu": cpu_text(sum(count * each.cpu_with_overhead for each, count in counts)),
            "requests.memory": memory_text(sum(count * each.memory for each, count in counts)),
        }[site.form]
        hard = site.nearby("ResourceQuota", quota.name)["spec"]["hard"]
        agreed, hard[site.form] = hard[site.form], figure
        site.setup.last.append(site.key)
        return Notes(
            f"The ResourceQuota `{quota.name}` allowed `{figure}` for `{site.form}`, where `{agreed}` was agreed.",
            (site.describe_replica_sets, site.kubectl("describe resourcequota")),
            (
                "Count the pods. The missing one is not even Pending. Who should have created it?",
                "The ReplicaSet's events say what refused it. Compare that object with the runbook.",
                f"Set `{site.form}` to `{agreed}` in the quota `{quota.name}`, and then restart the service.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.setup.remove(site.setup.of_kind("ResourceQuota")[0])
        return "Deleting the quota removes the limit that protects the other teams."
