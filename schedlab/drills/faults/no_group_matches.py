from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import ZONE

from ..company import placement
from ..company.intents import Company, Service
from ..setup import NODE_GROUP
from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site
from .wrong_repairs import raise_the_minimum


class NoGroupMatches(Fault):
    """The autoscaler tests a waiting pod against a model of each group's next node, with its labels and taints. If the
    pod would be refused there, the group does not grow.
    """

    name = "no-group-matches"
    topic = NODE_GROUPS
    lab = "wrong-pool-grows"
    forms = ("instance-type", "zone", "toleration")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.pool.group)

    def inject(self, site: Site) -> Notes:
        group = site.pool.group
        assert group
        site.setup.objects[Key(NODE_GROUP, "", group.name)]["size"] = group.min
        if site.form == "toleration":
            del site.pod["tolerations"]
            cause, answer = (
                f"The template did not tolerate `{site.pool.taint}`.",
                f"Add a toleration for `{site.pool.taint}`.",
            )
        else:
            key, value = (
                (ZONE, "us-east-1f") if site.form == "zone" else ("node.kubernetes.io/instance-type", "m4.xlarge")
            )
            placement.also_require(site.pod, key, value)
            cause, answer = (
                f"The template required `{key}={value}`, which no group offers.",
                f"Remove the requirement on `{key}`.",
            )
        return Notes(
            cause,
            (site.describe_pods, site.get_workload, "aws autoscaling describe-auto-scaling-groups"),
            (
                "Read all the events of a waiting pod. Why does the autoscaler add no node?",
                "The group is below its maximum. Would one of its nodes accept this pod?",
                answer,
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        return raise_the_minimum(site)
