from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site, is_in_a_group


class GroupMinimum(Fault):
    """The autoscaler never shrinks a group below its minimum. A minimum that was raised for one busy day is paid for
    until someone lowers it.
    """

    topic = NODE_GROUPS
    lab = "will-not-scale-down"
    forms = ("one-too-many", "fixed-size")
    conditions = (is_in_a_group,)

    def inject(self, site: Site) -> Notes:
        group = site.group
        least = group.size + 1
        most = least if site.form == "fixed-size" else group.max
        site.group_sizes.update(min=least, max=most, size=least)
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
        site.group_sizes.update(min=site.service.replicas, max=site.service.replicas)
        return (
            "Forcing the size by both limits lets the cloud end any node, busy or not, "
            "and the group can no longer grow."
        )
