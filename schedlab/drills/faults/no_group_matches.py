from schedlab_clusters.kube.objects import ZONE

from ..company import placement
from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site, is_in_a_group
from .wrong_repairs import raise_the_minimum


class NoGroupMatches(Fault):
    """The autoscaler tests a waiting pod against a model of each group's next node, with its labels and taints. If the
    pod would be refused there, the group does not grow.
    """

    topic = NODE_GROUPS
    lab = "wrong-pool-grows"
    forms = ("instance-type", "zone", "toleration")
    conditions = (is_in_a_group,)
    repair_wrongly = staticmethod(raise_the_minimum)

    def inject(self, site: Site) -> Notes:
        site.group_sizes["size"] = site.group.min
        if site.form == "toleration":
            del site.pod["tolerations"]
            cause = f"The template did not tolerate `{site.pool.taint}`."
            answer = f"Add a toleration for `{site.pool.taint}`."
        else:
            key, value = (
                (ZONE, "us-east-1f") if site.form == "zone" else ("node.kubernetes.io/instance-type", "m4.xlarge")
            )
            placement.also_require(site.pod, key, value)
            cause = f"The template required `{key}={value}`, which no group offers."
            answer = f"Remove the requirement on `{key}`."
        return Notes(
            cause,
            (site.describe_pods, site.get_workload, "aws autoscaling describe-auto-scaling-groups"),
            (
                "Read all the events of a waiting pod. Why does the autoscaler add no node?",
                "The group is below its maximum. Would one of its nodes accept this pod?",
                answer,
            ),
        )
