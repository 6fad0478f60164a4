"""Which pods a ResourceQuota counts, what each costs, and when there is no room for another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...kube.index import Index
from ...kube.objects import Json, dig, is_finished, items, name_of, namespace_of
from ...kube.quantity import Resources, amount, amounts, exactly, is_extended, thousandths
from ...kube.selectors import satisfies
from ...kube.templates import containers_of
from ..scheduling.inter_pod_affinity import all_terms
from ..scheduling.requests import pod_limits, pod_requests, stated_limits, stated_requests
from .refusal import Refusal

_COMPUTE = ("cpu", "memory")
# `count/pods` also counts finished pods, so it never allows more than `pods` does.
_SAME_KEYS = (
    *((resource, f"requests.{resource}") for resource in (*_COMPUTE, "ephemeral-storage")),
    *(
        (plural, f"count/{plural}")
        for plural in ("pods", "services", "secrets", "configmaps", "persistentvolumeclaims", "replicationcontrollers")
    ),
)


class Excess(NamedTuple):
    quota: Json
    key: str
    wanted: int
    used: int
    hard: int

    def amount_text(self, value: int) -> str:
        return exactly(resource_of(self.key), value)

    @property
    def refusal(self) -> Refusal:
        wanted, used, hard = map(self.amount_text, (self.wanted, self.used, self.hard))
        rule = f"ResourceQuota {name_of(self.quota)} allows {self.key}={hard}"
        return Refusal("ResourceQuota", f"{rule}. {used} is used, and the pod adds {wanted}.")


def resource_of(key: str) -> str:
    return key.removeprefix("requests.").removeprefix("limits.")


def limits_by_every_key(quota: Json) -> Json:
    """Some things have two keys. If a quota has both, the lower figure decides."""
    hard = dict(dig(quota, "spec", "hard") or {})
    for keys in _SAME_KEYS:
        if stated := [hard[key] for key in keys if key in hard]:
            hard |= dict.fromkeys(keys, min(stated, key=thousandths))
    return hard


def charges_of(pod: Json) -> Resources:
    """What the pod costs, by the keys of a quota."""
    charges = Counter({"count/pods": 1})
    if is_finished(pod):
        return charges
    charges["pods"] = 1
    for resource, request in pod_requests(pod).items():
        charges[f"requests.{resource}"] = request
        if not is_extended(resource):
            charges[resource] = request
    for resource, limit in pod_limits(pod).items():
        if resource in (*_COMPUTE, "ephemeral-storage"):
            charges[f"limits.{resource}"] = limit
    return charges


def usage_of(quota: Json, pods: Iterable[Json]) -> Resources:
    """What those of the pods that the quota counts cost together, by its keys."""
    used: Resources = Counter()
    for pod in pods:
        if counts(quota, pod):
            used.update(charges_of(pod))
    return used


def counts(quota: Json, pod: Json) -> bool:
    scopes = [{"scopeName": name, "operator": "Exists"} for name in items(quota, "spec", "scopes")]
    scopes += items(quota, "spec", "scopeSelector", "matchExpressions")
    return namespace_of(quota) == namespace_of(pod) and all(_is_in(scope, pod) for scope in scopes)


def _is_in(scope: Json, pod: Json) -> bool:
    name: str = scope.get("scopeName", "")
    spec = pod["spec"]
    match name:
        case "Terminating" | "NotTerminating":
            return (spec.get("activeDeadlineSeconds") is not None) == (name == "Terminating")
        case "BestEffort" | "NotBestEffort":
            return _is_best_effort(spec) == (name == "BestEffort")
        case "PriorityClass":
            named: Json = {name: spec["priorityClassName"]} if spec.get("priorityClassName") else {}
            return satisfies({"key": name, "operator": scope.get("operator"), "values": scope.get("values")}, named)
        case "CrossNamespacePodAffinity":
            return any(term.get("namespaces") or term.get("namespaceSelector") is not None for term in all_terms(pod))
    return False


def _is_best_effort(spec: Json) -> bool:
    parts = [spec] if spec.get("resources") else containers_of(spec)
    stated = (amounts(section) for part in parts for section in (stated_requests(part), stated_limits(part)))
    return not any(section[resource] for section in stated for resource in _COMPUTE)


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    """A quota on CPU or memory demands that each container states it, unless the pod does so as a whole."""
    if stated_requests(pod["spec"]):
        return
    for quota in _quotas_for(pod, index):
        for key in dig(quota, "spec", "hard") or {}:
            stated = stated_limits if key.startswith("limits.") else stated_requests
            for container in containers_of(pod["spec"]) if resource_of(key) in _COMPUTE else ():
                if resource_of(key) not in stated(container):
                    demand = f"container {container.get('name')} must set it, but does not"
                    yield Refusal("ResourceQuota", f"ResourceQuota {name_of(quota)} counts {key}, so {demand}.")


def excesses(pod: Json, index: Index, beside: list[Json] | None = None) -> Iterator[Excess]:
    """What is used is the quota's own count, unless `beside` gives the pods that are to be counted instead."""
    for quota in _quotas_for(pod, index):
        charges = charges_of(pod)
        used = _used(quota, pod, index) if beside is None else usage_of(quota, beside)
        for key, stated in (dig(quota, "spec", "hard") or {}).items():
            hard = amount(resource_of(key), stated)
            if charges[key] and used[key] + charges[key] > hard:
                yield Excess(quota, key, charges[key], used[key], hard)


def overdrafts(quota: Json) -> Iterator[tuple[str, str, str]]:
    """Yield each key for which the quota has counted more than it allows, with both quantities."""
    for key, hard in (dig(quota, "spec", "hard") or {}).items():
        used = dig(quota, "status", "used", key)
        if used and thousandths(used) > thousandths(hard):
            yield key, used, hard


def _used(quota: Json, pod: Json, index: Index) -> Resources:
    """A quota in a manifest has counted nothing yet."""
    counted = {key: amount(resource_of(key), used) for key, used in (dig(quota, "status", "used") or {}).items()}
    if counted.keys() >= (dig(quota, "spec", "hard") or {}).keys():
        return Counter(counted)
    others = (other for other in index.of_kind("Pod", namespace_of(pod)) if name_of(other) != name_of(pod))
    return Counter({**usage_of(quota, others), **counted})


def _quotas_for(pod: Json, index: Index) -> list[Json]:
    return [quota for quota in index.of_kind("ResourceQuota", namespace_of(pod)) if counts(quota, pod)]
