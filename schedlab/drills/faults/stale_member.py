from ..company.intents import Company, Service
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, with_release


class StaleMember(Fault):
    """A StatefulSet replaces its pods one at a time, and only while all of them are ready. So a corrected template does
    not replace a pod that the wrong one left waiting. That pod has to be deleted.
    """

    topic = MAINTENANCE
    lab = "stuck-statefulset"
    forms = ("first-release", "update")

    def applies(self, service: Service, company: Company) -> bool:
        return service.kind == "StatefulSet"

    def inject(self, site: Site) -> Notes:
        revisions = [with_release(site.workload, -1)]
        if site.form == "update":
            revisions.insert(0, with_release(site.workload, -2))
        container = revisions[-1]["spec"]["template"]["spec"]["containers"][0]
        if site.chance.percent(50):
            container["image"], flaw = "nginx:1.29-alpin", "an image that cannot be pulled"
        else:
            container["resources"]["requests"]["cpu"] = str(site.service.cpu)
            flaw = f"a request for {site.service.cpu} CPUs"
        site.setup.earlier[site.key] = revisions
        return Notes(
            f"An earlier revision had {flaw}. The template was corrected, but one pod of that revision was left.",
            (site.describe_pods, site.get_workload),
            (
                "Read the waiting pod's event. Then look for that mistake in the StatefulSet's template.",
                "Compare the pod's label `controller-revision-hash` with the StatefulSet's `status.updateRevision`.",
                "The template is right. Delete the waiting pod, so that it is created again from that template.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.setup.objects[site.key] = site.setup.earlier[site.key][-1]
        return "`kubectl rollout undo` goes back one revision, and that is the one with the mistake."
