from ..setup import kubectl_name
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, is_a_deployment, is_plain, with_release


class RolloutPaused(Fault):
    """A paused Deployment accepts changes to its template and acts on none of them. It writes no event about that."""

    topic = MAINTENANCE
    lab = "roll-back"
    forms = ("before-a-release", "since-creation")
    conditions = (is_plain, is_a_deployment)

    def inject(self, site: Site) -> Notes:
        if site.form == "before-a-release":
            site.setup.earlier[site.key] = [with_release(site.workload, -1)]
        site.workload["spec"]["paused"] = True
        return Notes(
            "The Deployment was paused, so it made no ReplicaSet for its current template.",
            (f"kubectl describe {kubectl_name(site.key)}",),
            (
                "List the ReplicaSets. Is there one for the current template?",
                "Nothing refused anything: the Deployment is not trying. Read its conditions.",
                "Resume the rollout.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.workload["spec"]["replicas"] += 1
        return "Scaling a paused Deployment can add pods of its old template, but never of the new one."
