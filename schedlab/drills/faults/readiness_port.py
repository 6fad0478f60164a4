from ..company.businesses import PORTS
from ..company.containers import PORT_NAME
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, has_a_judged_probe, may_be_down


class ReadinessPort(Fault):
    """Only the program decides where it listens: `containerPort` describes a port, and opens none. A readiness probe
    that gets `connection refused` keeps the pod out of its Service, and never restarts it.
    """

    topic = MAINTENANCE
    lab = "never-ready"
    forms = ("number", "named-port")
    conditions = (has_a_judged_probe, may_be_down)

    def inject(self, site: Site) -> Notes:
        right, request = site.service.port, site.container["readinessProbe"]["httpGet"]
        wrong = request["port"] = site.chance.pick([port for port in (80, *PORTS) if port != right])
        asked = f"port {wrong}"
        if site.form == "named-port":
            request["port"], site.container["ports"][0]["containerPort"] = PORT_NAME, wrong
            asked = f"the port named `{PORT_NAME}`, which the template gave as {wrong}"
        field = "`containerPort`" if site.form == "named-port" else "probe's port"
        return Notes(
            f"The readiness probe asked {asked}. The program listens on port {right}.",
            (site.get_pods, site.describe_pods),
            (
                "List the pods. They are `Running`, so why does the column READY show `0/1`? Read their events.",
                "The probe's connection is refused. Which port does it ask, and which does the runbook give?",
                f"Set the {field} to {right}.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        del site.container["readinessProbe"]
        return "With no readiness probe every pod is ready at once, and so a broken one gets requests too."
