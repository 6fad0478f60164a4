from ..company.intents import Company, Service
from ..company.manifests import manifest, pod_for_pool, workload
from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site


class PodBlocksScaleDown(Fault):
    """One pod that the autoscaler may not evict keeps its whole node. That is so for a pod with no controller, with
    local storage, or with `safe-to-evict: "false"`.
    """

    topic = NODE_GROUPS
    lab = "will-not-scale-down"
    forms = ("bare-pod", "annotation", "local-storage")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.pool.group) and not company.policies_of(service)

    def inject(self, site: Site) -> Notes:
        name = site.chance.pick(("debug-shell", "one-off-export", "scratch"))
        site.group_sizes["size"] = site.group.size + 1
        # It is too large to share a node with the service, and small enough for its node to count as underused.
        pod = pod_for_pool(name, site.pool, site.pool.cpu * 3 // 8, 512)
        leftover = workload("Deployment", site.service.namespace, name, 1, pod)
        if site.form == "bare-pod":
            leftover, why = manifest("Pod", site.service.namespace, name, spec=pod), "has no controller"
        elif site.form == "annotation":
            notes = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}
            leftover["spec"]["template"]["metadata"]["annotations"], why = notes, "is marked as not safe to evict"
        else:
            pod["volumes"], why = [{"name": "work", "emptyDir": {}}], "has an `emptyDir`"
        site.setup.add(leftover)
        return Notes(
            f"`{name}`, which is not in the runbook, {why} and was alone on a node of the group.",
            (f"kubectl get nodes -l {site.pool.label}", site.kubectl("get pods -o wide")),
            (
                "See what runs on each of the group's nodes. Does anything need the extra one?",
                "One pod keeps that node. Is it in the runbook?",
                f"Delete the {leftover['kind']} `{name}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.group_sizes["max"] = site.service.replicas
        return "A lower maximum lets the cloud end any node, busy or not, and the group can no longer grow."
