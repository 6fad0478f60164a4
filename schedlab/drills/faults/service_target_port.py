from ..company.businesses import PORTS
from ..company.containers import PORT_NAME
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, is_exposed, may_be_down


class ServiceTargetPort(Fault):
    """A Service's `port` is what its clients ask for, and `targetPort` is where the pods listen. Nothing tests a number
    there, and a name is looked up in each pod's `ports`. A readiness probe asks the pod directly, so it still passes.
    """

    topic = MAINTENANCE
    lab = "service-selects-nothing"
    forms = ("number", "name")
    conditions = (is_exposed, may_be_down)

    def inject(self, site: Site) -> Notes:
        name, right = site.service.name, site.service.port
        (port,) = site.nearby("Service", name)["spec"]["ports"]
        if site.form == "number":
            port["targetPort"] = site.chance.pick([each for each in (80, *PORTS) if each != right])
            cause = f"The Service sent requests to port {port['targetPort']}, and the program listens on port {right}."
        else:
            port["targetPort"] = site.chance.pick(("web", "api", "http-port"))
            cause = f"The Service's target was a port named `{port['targetPort']}`. The pods name theirs `{PORT_NAME}`."
        return Notes(
            cause,
            (site.kubectl(f"describe service {name}"), site.describe_pods),
            (
                "The pods are ready. Describe the Service: where does it send requests?",
                "Its selector is right. Compare its `TargetPort` with the port on which the pods answer their probe.",
                f"Set the Service's `targetPort` to {right}.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        (port,) = site.nearby("Service", site.service.name)["spec"]["ports"]
        port["port"] = site.service.port if site.service.port != port["port"] else 8080
        return "Changing `port` changes what the clients must ask for, and requests still go to the same `targetPort`."
