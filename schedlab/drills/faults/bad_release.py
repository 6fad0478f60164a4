from ..company import placement
from ..company.intents import Company, Service
from ..setup import copy_of, kubectl_name
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, is_confined, with_release


class BadRelease(Fault):
    """A rollout that fails leaves the old pods serving and waits. `kubectl rollout undo` goes back one revision, which
    may not be far enough.
    """

    topic = MAINTENANCE
    lab = "roll-back"
    forms = ("last-release", "last-two-releases")

    def applies(self, service: Service, company: Company) -> bool:
        return is_confined(service) and service.kind == "Deployment" and not service.volume

    def inject(self, site: Site) -> Notes:
        good = copy_of(site.workload)
        revisions = [with_release(good, -1), good] if site.chance.percent(50) else [good]
        number = len(revisions)
        if site.chance.percent(50):
            site.container["image"] = f"{site.service.image}-rc" if site.service.program else "nginx:1.29-alpin"
            flaw = "an image that cannot be pulled"
        else:
            placement.also_require(site.pod, "release-ring", "canary")
            flaw = "a requirement for `release-ring=canary`, which no node has"
        if site.form == "last-two-releases":
            revisions.append(with_release(site.workload, 1))
        site.setup.objects[site.key] = with_release(site.workload, len(revisions) - number + 1)
        site.setup.earlier[site.key] = revisions
        history = f"kubectl rollout history {kubectl_name(site.key)}"
        return Notes(
            f"Every release after revision {number} had {flaw}.",
            (site.describe_pods, history, f"{history} --revision={number}"),
            (
                "List the pods and their ReplicaSets. Which ones serve, and which ones wait?",
                "Compare the revisions in the rollout history. Which is the last one that worked?",
                f"Roll back to revision {number}, or correct the template.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.workload["spec"]["paused"] = True
        return "Pausing the rollout leaves the bad template in place, and the release unfinished."
