from schedlab_clusters.kube.objects import NOT_READY, UNREACHABLE

from ..company.manifests import toleration_of
from ..topics import TAINTS
from .base import Fault, Notes, Site, has_a_tainted_pool, is_confined


class TolerationMissing(Fault):
    """A selector sends a pod to a pool, and a toleration lets it in. A reserved pool needs both."""

    topic = TAINTS
    lab = "missing-toleration"
    forms = ("none", "other-pool", "only-defaults")
    conditions = (is_confined, has_a_tainted_pool)

    def inject(self, site: Site) -> Notes:
        del site.pod["tolerations"]
        cause = f"The template had no toleration for `{site.pool.taint}`."
        if site.form == "other-pool":
            cause += " In its place was one for the key `team`, which the runbook does not allow."
            site.pod["tolerations"] = [
                toleration_of(site.pool) | {"key": "team", "value": site.chance.pick(("data", "ml", "web"))}
            ]
        elif site.form == "only-defaults":
            keys = (NOT_READY, UNREACHABLE)
            site.pod["tolerations"] = [
                {"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300} for key in keys
            ]
        return Notes(
            cause,
            (site.describe_pods, f"kubectl describe node {site.pool.names[0]}"),
            (
                "Read a waiting pod's event. Why do the nodes of its own pool refuse it?",
                "Compare the taints on those nodes with the pod's tolerations.",
                f"Give the template a toleration for `{site.pool.taint}`, and none for other keys.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        for name in site.pool.names:
            site.node(name)["spec"]["taints"] = []
        return "Removing the pool's taint opens its nodes to every pod."
