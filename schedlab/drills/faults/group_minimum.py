from schedlab_clusters.kube.index import Key

from ..company.intents import Company, Service
from ..setup import NODE_GROUP
from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site


class GroupMinimum(Fault):
    """The autoscaler never shrinks a group below its minimum. A minimum that was raised for one busy day is paid for
    until someone lowers it.
    """

    name = "group-minimum"
    topic = NODE_GROUPS
    lab = "will-not-scale-down"
    forms = ("one-too-many", "fixed-size")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.pool.group)

    def inject(self, site: Site) -> Notes:
        group = site.pool.group
        assert group
        least = group.size + 1
        most = least if site.form == "fixed-size" else group.max
        site.setup.objects[Key(NODE_GROUP, "", group.name)] |= {"min": least, "max": most, "size": least}
        return Notes(
            f"The group `{group.name}` had the limits {least} and {most}, "
            f"and the runbook has {group.min} and {group.max}.",
            ("aws autoscaling describe-auto-scaling-groups",),
            (
                "See what runs on each of the group's nodes. Does anything need the extra one?",
                "No pod is in the way. What else limits the autoscaler?",
                f"Use `aws autoscaling update-auto-scaling-group` to set the limits to {group.min} and {group.max}.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.setup.of_kind(NODE_GROUP)[0].update(min=site.service.replicas, max=site.service.replicas)
        return (
            "Forcing the size by both limits lets the cloud end any node, busy or not, "
            "and the group can no longer grow."
        )
