from ..company.intents import Company, Service
from ..company.manifests import pod_for_pool, workload
from ..topics import PLACEMENT
from .base import Fault, Notes, Site, is_plain


class HostPortTaken(Fault):
    """Only one pod on a node can hold a host port. A service that is reached through a Service needs none."""

    topic = PLACEMENT
    lab = "how-a-pod-is-placed"
    forms = ("own-replicas", "leftover")

    def applies(self, service: Service, company: Company) -> bool:
        return is_plain(service) and service.kind == "Deployment" and not service.beside and not service.is_probed

    def inject(self, site: Site) -> Notes:
        port = site.chance.pick((8080, 8443, 9000, 9090))
        site.container["ports"] = [{"containerPort": 80, "hostPort": port}]
        cause = f"The template asked for `hostPort: {port}`, and there are more replicas than nodes."
        if site.form == "leftover":
            pod = pod_for_pool("port-probe", site.pool, 50, 64)
            pod["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": port}]
            holder = workload("Deployment", site.service.namespace, "port-probe", len(site.pool.nodes), pod)
            site.setup.first[site.setup.add(holder)] = []
            cause = (
                f"The template asked for `hostPort: {port}`, which `port-probe` already held on every node of the pool."
            )
        return Notes(
            cause,
            (site.describe_pods, site.get_workload),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "Something that the pod asks for exists once on each node, and is in use.",
                "Remove `hostPort` from the container. The runbook does not ask for one.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.workload["spec"]["replicas"] = site.service.replicas - 1
        return "Fewer replicas hide the waiting pods, and leave the service short of what the runbook asks for."
