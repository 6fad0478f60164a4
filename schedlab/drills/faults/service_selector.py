from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, is_exposed, may_be_down, misspelt


class ServiceSelector(Fault):
    """A Service finds its pods by their labels alone, and a pod must have every label in the selector. A selector that
    matches nothing is not an error, so there is no event: the Service only has no endpoints.
    """

    topic = MAINTENANCE
    lab = "service-selects-nothing"
    forms = ("value", "key", "one-label-more")
    conditions = (is_exposed, may_be_down)

    def inject(self, site: Site) -> Notes:
        name, chance = site.service.name, site.chance
        selectors = {
            "value": {"app": chance.pick((misspelt(name, chance), f"{name}-v2", f"{name}-app"))},
            "key": {chance.pick(("app.kubernetes.io/name", "name", "run")): name},
            "one-label-more": dict([("app", name), chance.pick((("track", "stable"), ("version", "v1")))]),
        }
        selector = site.nearby("Service", name)["spec"]["selector"] = selectors[site.form]
        wanted = ",".join(f"{key}={value}" for key, value in selector.items())
        return Notes(
            f"The Service selected `{wanted}`, which no pod matches. The pods have `app={name}`.",
            (site.kubectl(f"describe service {name}"), site.kubectl("get pods --show-labels")),
            (
                "The pods are ready. Describe the Service: where does it send requests?",
                "It has no endpoints. Compare its selector with the labels of the pods.",
                f"Make `app: {name}` the Service's whole selector.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        site.nearby("Service", site.service.name)["spec"]["publishNotReadyAddresses"] = True
        return "`publishNotReadyAddresses` adds the selected pods that are not ready, and here no pod is selected."
