from ..company.intents import Company, Service
from ..topics import MAINTENANCE
from .base import Fault, Notes, Site, may_be_down, misspelt


class VariableMissing(Fault):
    """Kubernetes does not know which variables a program needs, so it starts the container and reports only the exit
    code. The program's own reason is in its log.
    """

    topic = MAINTENANCE
    lab = "crash-loop"
    forms = ("left-out", "other-name")
    needs_simulator = True

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.program and service.setting) and may_be_down(service)

    def inject(self, site: Site) -> Notes:
        setting = site.service.setting
        assert setting
        for field in ("env", "envFrom"):
            site.container.pop(field, None)
        cause = f"The template gave the container no `{setting.variable}`, and its program exits without it."
        if site.form == "other-name":
            name = site.chance.pick(
                (setting.variable.lower(), f"APP_{setting.variable}", misspelt(setting.variable, site.chance))
            )
            source = {"configMapKeyRef": {"name": setting.config_map, "key": setting.variable}}
            site.container["env"] = [{"name": name, "valueFrom": source}]
            cause = f"The template named the variable `{name}`, and the program exits without `{setting.variable}`."
        return Notes(
            cause,
            (site.previous_log, site.get_workload, site.kubectl("get configmaps")),
            (
                "The containers keep ending. How did the last one end? Read `Last State` in a pod's description.",
                "The program chose to exit. Read its log, and compare that with the container's environment.",
                f"Give the container `{setting.variable}`, from the ConfigMap `{setting.config_map}`.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        setting = site.service.setting
        assert setting
        site.container["env"] = [{"name": setting.variable, "value": setting.value}]
        return "A value that is written into the template starts the program, but no longer follows the ConfigMap."
