"""Wrong repairs that tempt people after more than one fault."""

from ..company import placement
from ..company.intents import cpu_text, memory_text
from .base import Site


def delete_the_pods(site: Site) -> str:
    site.workload["spec"]["template"]["metadata"]["annotations"]["restarted-by"] = "on-call"
    return "A restart leaves the cause in place, even if the new pods land better by luck."


def drop_the_pool(site: Site) -> str:
    placement.allow_any_node(site.pod)
    return "Dropping every requirement on nodes may start the pods, but nothing then ties them to their pool."


def drop_the_spreading(site: Site) -> str:
    placement.allow_any_neighbour(site.pod)
    return "Dropping the constraint may start the pods, but nothing then places them as the runbook asks."


def tolerate_everything(site: Site) -> str:
    site.pod["tolerations"] = [{"operator": "Exists"}]
    return "Tolerating every taint also ignores cordons, failed nodes and any taint that is added later."


def ask_for_less(site: Site) -> str:
    site.container["resources"] = {"requests": {"cpu": cpu_text(10), "memory": memory_text(64)}}
    return "Requests below the service's size reserve too little, so its pods suffer when their node is busy."


def use_an_empty_dir(site: Site) -> str:
    site.pod["volumes"] = [{"name": "data", "emptyDir": {}}]
    return "With an `emptyDir` the pod starts, but without its data."


def raise_the_minimum(site: Site) -> str:
    site.group_sizes["min"] = site.service.replicas
    return "A higher minimum brings nodes that are paid for when idle, and leaves the cause in place."


def drop_the_liveness_probe(site: Site) -> str:
    del site.container["livenessProbe"]
    site.container.pop("startupProbe", None)
    return "Without the probe the restarts end, but a program that hangs then stays so until a person notices."


def only_sleep(site: Site) -> str:
    site.container.pop("args", None)
    site.container["command"] = ["sleep", "86400"]
    return "With `sleep` as its command the container no longer fails at once, but no program answers requests."
