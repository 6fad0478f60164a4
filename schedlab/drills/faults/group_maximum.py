from ..topics import NODE_GROUPS
from .base import Fault, Notes, Site, is_in_a_group
from .wrong_repairs import ask_for_less


class GroupMaximum(Fault):
    """The autoscaler never grows a group past its maximum. It says so in a `NotTriggerScaleUp` event, below the
    scheduler's.
    """

    topic = NODE_GROUPS
    lab = "asg-limit"
    forms = ("one-short", "zero")
    conditions = (is_in_a_group,)
    repair_wrongly = staticmethod(ask_for_less)

    def inject(self, site: Site) -> Notes:
        group = site.group
        most = group.size - 1 if site.form == "one-short" else 0
        site.group_sizes.update(min=min(group.min, most), max=most, size=most)
        cause = f"The group `{group.name}` had a maximum of {most}, where the runbook has {group.max}."
        if most < group.min:
            cause += f" Its minimum had been lowered with it, from {group.min}."
        return Notes(
            cause,
            (site.describe_pods, "aws autoscaling describe-auto-scaling-groups"),
            (
                "Read all the events of a waiting pod. Two components have written there.",
                "The autoscaler has seen the pod, and may not act. Compare the group with the runbook.",
                f"Use `aws autoscaling update-auto-scaling-group` to set the limits to {group.min} and {group.max}.",
            ),
        )
