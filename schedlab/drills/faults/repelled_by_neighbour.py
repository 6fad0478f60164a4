from ..company import placement
from ..company.intents import Company, Service
from ..company.manifests import pod_for_pool, workload
from ..topics import SPREADING
from .base import Fault, Notes, Site, is_confined
from .wrong_repairs import drop_the_pool


class RepelledByNeighbour(Fault):
    """A running pod's required anti-affinity also keeps new pods away. The cause is then in another workload than the
    one that waits.
    """

    topic = SPREADING
    lab = "cache-beside-app"
    forms = ("names-the-service", "selects-everything")
    repair_wrongly = staticmethod(drop_the_pool)

    def applies(self, service: Service, company: Company) -> bool:
        return not service.is_hardened and is_confined(service) and bool(service.pool.taint) and not service.beside

    def inject(self, site: Site) -> Notes:
        name = site.chance.pick(("latency-test", "noise-check", "profiler"))
        term = placement.pod_term(site.service.name, site.pool.key)
        if site.form == "selects-everything":
            term["labelSelector"] = {"matchExpressions": [placement.requirement("app", "NotIn", name)]}
        pod = pod_for_pool(name, site.pool, 100, 128)
        placement.set_affinity(pod, "podAntiAffinity", {placement.REQUIRED: [term]})
        site.setup.first[site.setup.add(workload("Deployment", site.service.namespace, name, 1, pod))] = []
        return Notes(
            f"`{name}`, which is not in the runbook, had an anti-affinity that kept the service out of its whole pool.",
            (site.describe_pods, site.kubectl("get pods -o wide"), site.kubectl(f"get deployment {name} -o yaml")),
            (
                "Read a waiting pod's event closely. Whose rule does it mention?",
                "The rule belongs to a pod that is already running. What runs in the pool, and is it in the runbook?",
                f"Delete the Deployment `{name}`. The scheduler tries the waiting pods again within about 35 s.",
            ),
        )
