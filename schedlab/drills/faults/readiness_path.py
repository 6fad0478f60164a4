from ..company.businesses import HEALTH_PATHS
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, has_a_judged_probe, may_be_down, misspelt


class ReadinessPath(Fault):
    """An HTTP probe succeeds on a status from 200 to 399. A 404 shows that the program runs and the port is right, and
    that the probe asks for a page that the program does not have.
    """

    topic = MAINTENANCE
    lab = "never-ready"
    forms = ("other-programs", "misspelt")
    conditions = (has_a_judged_probe, may_be_down)

    def inject(self, site: Site) -> Notes:
        right = site.service.path
        if site.form == "misspelt":
            wrong = misspelt(right if site.service.program else "/index.html", site.chance)
        else:
            wrong = site.chance.pick([path for path in (*HEALTH_PATHS, "/actuator/health") if path != right])
        site.container["readinessProbe"]["httpGet"]["path"] = wrong
        return Notes(
            f"The readiness probe asked for `{wrong}`, and the program answered 404.",
            (site.get_pods, site.describe_pods),
            (
                "List the pods. They are `Running`, so why does the column READY show `0/1`? Read their events.",
                "The program answers the probe, but with an error. What does the probe ask for?",
                f"Set the readiness probe's path to `{right}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        probe = site.container["readinessProbe"]
        probe["tcpSocket"] = {"port": probe.pop("httpGet")["port"]}
        return "A `tcpSocket` probe shows only that the port is open. A program that hangs can still pass it."
