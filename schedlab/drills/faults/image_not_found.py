from ..company.intents import IMAGE, Company, Service
from ..topics import PLACEMENT
from .base import Fault, Notes, Site, is_plain


class ImageNotFound(Fault):
    """A pod stays in the phase Pending until its containers start. If it has a node, the scheduler's work is done, and
    the kubelet's events tell the rest.
    """

    topic = PLACEMENT
    lab = "pending-but-placed"
    forms = ("tag", "repository", "registry")

    def applies(self, service: Service, company: Company) -> bool:
        return is_plain(service) and not service.program

    def inject(self, site: Site) -> Notes:
        images = {
            "tag": site.chance.pick(("nginx:1.29-alpin", "nginx:1.29-apline", "nginx:1.29-alpnie")),
            "repository": site.chance.pick(("ngnix:1.29-alpine", "ngix:1.29-alpine", "nginxx:1.29-alpine")),
            "registry": f"{site.chance.pick(('registry', 'mirror', 'images'))}.invalid/{IMAGE}",
        }
        image = site.container["image"] = images[site.form]
        return Notes(
            f"The template named the image `{image}`, which cannot be pulled.",
            (site.get_pods, site.describe_pods),
            (
                "List the pods with `-o wide`. Do they have a node?",
                "The scheduler has placed them. Read what the kubelet reports in their events.",
                f"Set the image to `{IMAGE}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.container["imagePullPolicy"] = "Never"
        return "Another pull policy does not help, since no node has an image of that name."
