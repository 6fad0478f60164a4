from schedlab_clusters.kube.index import Key

from ..company.intents import Company, Service
from ..setup import AUTOSCALER, NODE_GROUP, kubectl_name
from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site
from .wrong_repairs import raise_the_minimum


class AutoscalerNotRunning(Fault):
    """The cluster autoscaler is an ordinary Deployment. If a waiting pod has no event from it, check that it runs."""

    name = "autoscaler-not-running"
    topic = NODE_GROUPS
    lab = "asg-limit"
    forms = ("scaled-to-zero", "pending")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.pool.group)

    def inject(self, site: Site) -> Notes:
        group = site.pool.group
        assert group
        site.setup.objects[Key(NODE_GROUP, "", group.name)]["size"] = group.min
        spec = site.setup.objects[AUTOSCALER]["spec"]
        if site.form == "scaled-to-zero":
            spec["replicas"] = 0
            cause, answer = "The autoscaler had been scaled to 0.", "Scale `cluster-autoscaler` in `kube-system` to 1."
        else:
            spec["template"]["spec"]["nodeSelector"] = {site.pool.key: "system"}
            # Otherwise its old pod would keep running.
            spec["strategy"] = {"type": "Recreate", "rollingUpdate": None}
            cause = (
                "The autoscaler's own pod was Pending, "
                f"since it selected `{site.pool.key}=system` and no node has that."
            )
            answer = "Remove the `nodeSelector` from `cluster-autoscaler` in `kube-system`."
        site.setup.last.append(AUTOSCALER)
        return Notes(
            cause,
            (site.describe_pods, f"kubectl describe {kubectl_name(AUTOSCALER)}"),
            (
                "Read all the events of a waiting pod. Which component has said nothing?",
                "The group has room to grow, and nothing asks it to. Look in `kube-system`.",
                answer,
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        return raise_the_minimum(site)
