from ..company.intents import Company, Service
from ..company.manifests import pod_for_pool, workload
from ..topics import RESOURCES
from .base import Fault, Notes, Site, is_confined
from .wrong_repairs import ask_for_less


class LeftoverHoldsRoom(Fault):
    """A node is full when its pods' requests fill it, even if they are idle. `kubectl describe node` lists who has
    reserved what.
    """

    topic = RESOURCES
    lab = "requests-not-usage"
    forms = ("cpu", "memory")
    repair_wrongly = staticmethod(ask_for_less)

    def applies(self, service: Service, company: Company) -> bool:
        return is_confined(service) and service.cpu >= 1000 and not company.policies_of(service)

    def inject(self, site: Site) -> Notes:
        name, pool = site.chance.pick(("load-test", "benchmark", "capacity-trial", "demo")), site.pool
        cpu, memory = (
            (pool.cpu - site.service.cpu, 256) if site.form == "cpu" else (100, pool.memory - site.service.memory)
        )
        namespace = "default" if site.service.is_hardened else site.chance.pick((site.service.namespace, "default"))
        leftover = workload("Deployment", namespace, name, len(pool.nodes), pod_for_pool(name, pool, cpu, memory))
        site.setup.first[site.setup.add(leftover)] = []
        return Notes(
            f"`{name}` in `{namespace}`, which is not in the runbook, had reserved most of the pool's {site.form}.",
            (site.describe_pods, f"kubectl describe node {pool.names[0]}"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "The service's requests agree with the runbook. Describe one of its nodes: who has the room?",
                f"Delete the Deployment `{name}` in `{namespace}`.",
            ),
        )
