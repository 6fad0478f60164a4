"""Writes the parts of a pod's spec that say where it may run."""

from schedlab_clusters.kube.objects import Json, dig

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def requirement(key: str, operator: str, *values: str) -> Json:
    return {"key": key, "operator": operator} | ({"values": list(values)} if values else {})


def set_affinity(pod: Json, family: str, value: Json | None) -> None:
    """The API server drops what is empty, so nothing empty is left for a later patch to rely on."""
    affinity = {name: held for name, held in pod.pop("affinity", {}).items() if name != family}
    if affinity := affinity | ({family: value} if value else {}):
        pod["affinity"] = affinity


def set_node_terms(pod: Json, *terms: list[Json]) -> None:
    set_affinity(pod, "nodeAffinity", {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": term} for term in terms]}})


def uses_node_affinity(pod: Json) -> bool:
    return bool(dig(pod, "affinity", "nodeAffinity"))


def allow_any_node(pod: Json) -> None:
    pod.pop("nodeSelector", None)
    set_affinity(pod, "nodeAffinity", None)


def require_label(pod: Json, key: str, value: str, *, by_affinity: bool | None = None) -> None:
    """Replace what the pod requires of its node. By default, the style stays as it is."""
    by_affinity = uses_node_affinity(pod) if by_affinity is None else by_affinity
    allow_any_node(pod)
    if by_affinity:
        set_node_terms(pod, [requirement(key, "In", value)])
    else:
        pod["nodeSelector"] = {key: value}


def also_require(pod: Json, key: str, value: str) -> None:
    if uses_node_affinity(pod):
        (term,) = pod["affinity"]["nodeAffinity"][REQUIRED]["nodeSelectorTerms"]
        term["matchExpressions"].append(requirement(key, "In", value))
    else:
        pod.setdefault("nodeSelector", {})[key] = value


def prefer_label(pod: Json, key: str, value: str, weight: int) -> None:
    wish = {"weight": weight, "preference": {"matchExpressions": [requirement(key, "In", value)]}}
    pod.setdefault("affinity", {}).setdefault("nodeAffinity", {})[PREFERRED] = [wish]


def pod_term(app: str, topology_key: str) -> Json:
    return {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": topology_key}


def spread_constraint(app: str, topology_key: str) -> Json:
    """Without its last two fields, old revisions and cordoned nodes would count, and a rollout could end uneven."""
    settings = {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
    return (
        pod_term(app, topology_key) | settings | {"nodeTaintsPolicy": "Honor", "matchLabelKeys": ["pod-template-hash"]}
    )


def allow_any_neighbour(pod: Json) -> None:
    pod.pop("topologySpreadConstraints", None)
    set_affinity(pod, "podAntiAffinity", None)
    set_affinity(pod, "podAffinity", None)
