from ..topics import PLACEMENT
from .base import Fault, Notes, Site, is_plain, misspelt
from .wrong_repairs import delete_the_pods


class SchedulerName(Fault):
    """A pod that names a scheduler waits for that scheduler. If none of that name runs, nothing looks at the pod, so it
    has no events.
    """

    topic = PLACEMENT
    lab = "scheduler-down"
    forms = ("misspelt", "not-installed", "process-name")
    conditions = (is_plain,)
    repair_wrongly = staticmethod(delete_the_pods)

    def inject(self, site: Site) -> Notes:
        names = {
            "misspelt": misspelt("default", site.chance) + "-scheduler",
            "not-installed": site.chance.pick(("volcano", "binpack-scheduler", "yunikorn")),
            "process-name": "kube-scheduler",
        }
        name = site.pod["schedulerName"] = names[site.form]
        return Notes(
            f"The template had `schedulerName: {name}`, and no scheduler has that name.",
            (site.describe_pods, site.get_workload),
            (
                "Describe a waiting pod. What does the scheduler say about it?",
                "The pod has no FailedScheduling event, so no scheduler has tried to place it. Whom does it ask?",
                "Remove `schedulerName` from the template, or set it to `default-scheduler`.",
            ),
        )
