"""A pod stays for a while on a node that has failed, unless it says otherwise."""

from ...kube.index import Index
from ...kube.objects import NOT_READY, UNREACHABLE, UNSCHEDULABLE, Json, items
from ...kube.taints import CONDITION_TAINTS, PRESSURE_TAINTS

# A flag of the API server, which no object shows. This is a lab's value, and the usual one is 300.
EVICTION_SECONDS = 5
DEFAULT_TOLERATIONS = [
    {"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": EVICTION_SECONDS}
    for key in (NOT_READY, UNREACHABLE)
]


def set_defaults(pod: Json, index: Index) -> None:
    own = items(pod, "spec", "tolerations")
    # The plugin looks only at keys and effects, so a toleration of some other value also keeps the default away.
    keys = {each.get("key") or "" for each in own if each.get("effect") in (None, "", "NoExecute")}
    added = [dict(default) for default in DEFAULT_TOLERATIONS if keys.isdisjoint((default["key"], ""))]
    pod["spec"]["tolerations"] = own + added


def daemon_tolerations(spec: Json) -> list[Json]:
    """Each that the controller adds takes the place of a like one in the template, which may have a time limit."""
    keys = [*sorted(PRESSURE_TAINTS.values()), UNSCHEDULABLE]
    if spec.get("hostNetwork"):
        keys.append(CONDITION_TAINTS["NetworkUnavailable"])
    taints = [(NOT_READY, "NoExecute"), (UNREACHABLE, "NoExecute"), *((key, "NoSchedule") for key in keys)]
    added = [{"key": key, "operator": "Exists", "effect": effect} for key, effect in taints]
    own = []
    for toleration in items(spec, "tolerations"):
        unlimited = {field: value for field, value in toleration.items() if field != "tolerationSeconds"}
        own.append(unlimited if unlimited in added else toleration)
    return own + [toleration for toleration in added if toleration not in own]
