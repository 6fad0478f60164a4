from ..setup import AUTOSCALER, kubectl_name
from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site, is_in_a_group
from .wrong_repairs import raise_the_minimum


class AutoscalerNotRunning(Fault):
    """The cluster autoscaler is an ordinary Deployment. If a waiting pod has no event from it, check that it runs."""

    topic = NODE_GROUPS
    lab = "asg-limit"
    forms = ("scaled-to-zero", "pending")
    conditions = (is_in_a_group,)
    repair_wrongly = staticmethod(raise_the_minimum)

    def inject(self, site: Site) -> Notes:
        site.group_sizes["size"] = site.group.min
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
