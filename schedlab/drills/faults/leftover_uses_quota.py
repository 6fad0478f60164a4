from ..company.intents import Company, Service, memory_text
from ..company.manifests import pod_for_pool, workload
from ..topics import RESOURCES
from .base import Fault, Notes, Site, is_plain


class LeftoverUsesQuota(Fault):
    """A quota counts every pod in its namespace that has not finished, and that includes Pending ones. The workload
    that is refused need not be the one that uses too much.
    """

    topic = RESOURCES
    lab = "no-pod-at-all"
    forms = ("many-pods", "large-pod")

    def applies(self, service: Service, company: Company) -> bool:
        return company.quota in company.policies_of(service) and is_plain(service) and not service.is_hardened

    def inject(self, site: Site) -> Notes:
        quota = site.company.quota
        assert quota
        held = [each for each in site.company.services if each.namespace == quota.namespace]
        name = site.chance.pick(("canary-trial", "smoke-test", "import-test"))
        if site.form == "many-pods":
            replicas, memory = quota.pods - sum(each.replicas for each in held) + 1, 64
        else:
            replicas, memory = 1, quota.memory - sum(each.replicas * each.memory for each in held) + 64
        pod = pod_for_pool(name, site.company.default_pool, 10, memory)
        pod["containers"][0]["resources"]["limits"] = {"memory": memory_text(memory)}
        site.setup.add(workload("Deployment", quota.namespace, name, replicas, pod))
        site.setup.last.append(site.key)
        return Notes(
            f"`{name}`, which is not in the runbook, used the share of the quota that the service needs.",
            (site.describe_replica_sets, site.kubectl("describe resourcequota"), site.kubectl("get deployments")),
            (
                "Count the pods. The missing one is not even Pending. Who should have created it?",
                "The quota has the agreed figures, and they are used up. What runs in this namespace?",
                f"Delete the Deployment `{name}`, and then restart the service.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        hard = site.setup.of_kind("ResourceQuota")[0]["spec"]["hard"]
        hard |= {"pods": "100", "requests.memory": "200Gi"}
        return "A larger quota pays for a workload that nobody needs, and is not what was agreed."
