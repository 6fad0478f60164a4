"""A pod stays for a while on a node that has failed, unless it says otherwise."""

from ...kube.index import Index
from ...kube.objects import NOT_READY, UNREACHABLE, Json, items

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
