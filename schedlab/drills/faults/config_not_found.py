from ..company.intents import Company, Service
from ..topics import PLACEMENT
from .base import Fault, Notes, Site


class ConfigNotFound(Fault):
    """The scheduler does not look at ConfigMaps. The kubelet does, and it starts no container until the ConfigMap and
    the key exist in the pod's own namespace.
    """

    topic = PLACEMENT
    lab = "pending-but-placed"
    forms = ("name-in-template", "key", "other-namespace")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.setting) and not service.program

    def inject(self, site: Site) -> Notes:
        setting = site.service.setting
        assert setting
        source = site.container["env"][0]["valueFrom"]["configMapKeyRef"] if "env" in site.container else None
        config_map = site.nearby("ConfigMap", setting.config_map)
        if site.form == "other-namespace":
            site.setup.remove(config_map)
            config_map["metadata"]["namespace"] = "default"
            site.setup.add(config_map)
            cause = f"The ConfigMap `{setting.config_map}` had been created in the namespace `default`."
        elif site.form == "key" and source:
            config_map["data"] = {setting.variable.lower(): setting.value}
            cause = (
                f"The ConfigMap had the key `{setting.variable.lower()}`, and the pods ask for `{setting.variable}`."
            )
        else:
            name = f"{site.service.name}-{site.chance.pick(('settings', 'conf', 'env'))}"
            (source or site.container["envFrom"][0]["configMapRef"])["name"] = name
            cause = f"The template named the ConfigMap `{name}`, and the real one is `{setting.config_map}`."
        return Notes(
            cause,
            (site.describe_pods, site.kubectl("get configmaps -o yaml")),
            (
                "List the pods with `-o wide`. Do they have a node?",
                "The kubelet cannot prepare the container. Its event names what it is looking for.",
                "Compare the name and key in the template with `kubectl get configmaps -A`, and make them agree.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        for field in ("env", "envFrom"):
            site.container.pop(field, None)
        return "Without the reference the container starts, but without its setting."
