from ..company.intents import Company, Service
from ..topics import CHOOSING_NODES
from .base import Fault, Notes, Site


class RuntimeClassSelector(Fault):
    """A RuntimeClass can add a node selector to a pod when the pod is created. So a pod can differ from its template,
    and keeps that selector after the class is corrected.
    """

    topic = CHOOSING_NODES
    lab = "selector-mismatch"
    forms = ("label-not-set", "other-system")

    def applies(self, service: Service, company: Company) -> bool:
        return bool(service.runtime)

    def inject(self, site: Site) -> Notes:
        runtime = site.service.runtime
        assert runtime
        key, value = (
            (f"runtime.test/{runtime.name}", "true")
            if site.form == "label-not-set"
            else ("kubernetes.io/os", "windows")
        )
        site.setup.named("RuntimeClass", runtime.name)["scheduling"] = {"nodeSelector": {key: value}}
        return Notes(
            f"The RuntimeClass `{runtime.name}` added the selector `{key}={value}` to each pod, "
            "and no node has that label.",
            (site.describe_pods, f"kubectl get runtimeclass {runtime.name} -o yaml"),
            (
                "Describe a waiting pod, and compare its `Node-Selectors` with the template.",
                "The pod has a selector that the template does not. Which other object does the template name?",
                f"Remove `scheduling` from the RuntimeClass `{runtime.name}`. Then delete the waiting pods.",
            ),
        )

    def repair_wrongly(self, site: Site) -> str:
        del site.pod["runtimeClassName"]
        return "Without its RuntimeClass the pod starts, but under another runtime than the runbook demands."
