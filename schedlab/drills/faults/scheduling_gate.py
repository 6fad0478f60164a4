from ..topics import PLACEMENT
from .base import Fault, Notes, Site, is_plain
from .wrong_repairs import delete_the_pods


class SchedulingGate(Fault):
    """The scheduler ignores a pod while it has a scheduling gate. A gate in a template is copied into every new pod, so
    it needs a controller that removes it.
    """

    topic = PLACEMENT
    lab = "how-a-pod-is-placed"
    forms = ("one-gate", "two-gates")
    conditions = (is_plain,)
    repair_wrongly = staticmethod(delete_the_pods)

    def inject(self, site: Site) -> Notes:
        names = site.chance.shuffled(("queue.test/admission", "billing.test/approved", "scanner.test/image-checked"))
        gates = names[: 1 if site.form == "one-gate" else 2]
        site.pod["schedulingGates"] = [{"name": name} for name in gates]
        return Notes(
            f"The template had the scheduling gate `{'` and `'.join(gates)}`, "
            "and nothing in this cluster removes gates.",
            (site.get_pods, site.get_workload),
            (
                "List the pods, and read their STATUS closely.",
                "The pods are not yet in the scheduler's queue. Find the field that holds them back.",
                "Remove `schedulingGates` from the template. "
                "Removing it only from the pods lasts until they are replaced.",
            ),
        )
