"""Models admission: the defaults that the API server adds to a new pod, and the reasons why it refuses one.

Webhooks, admission policies, Pod Security and quotas with scopes are not modelled.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import NamedTuple

from ...kube.index import Index
from ...kube.objects import (
    NOT_READY,
    UNREACHABLE,
    UNSCHEDULABLE,
    Json,
    annotations_of,
    dig,
    is_finished,
    items,
    name_of,
    namespace_of,
    uid_of,
)
from ...kube.quantity import amount, amounts, exactly
from ...kube.version import release_of
from ..scheduling.claims import BIND_COMPLETED, volume_name
from ..scheduling.requests import stated_requests
from .quotas import charges_of, has_scopes, resource_of

_BUILT_IN_PRIORITIES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}
_PRESSURES = [f"node.kubernetes.io/{resource}-pressure" for resource in ("disk", "memory", "pid")]
_NAMESPACE_SELECTORS = ("scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector")
_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"


class Excess(NamedTuple):
    quota: Json
    key: str
    wanted: int
    used: int
    hard: int

    def amount_text(self, value: int) -> str:
        return exactly(resource_of(self.key), value)


def is_stored(obj: Json) -> bool:
    """Return whether the object came from an API server. An anonymized dump may have no UIDs."""
    return bool(uid_of(obj) or obj["metadata"].get("creationTimestamp"))


def containers_of(spec: Json) -> list[Json]:
    return [*items(spec, "initContainers"), *items(spec, "containers")]


def with_defaults(objects: list[Json]) -> list[Json]:
    index = Index(objects)
    fill: dict[str, Callable[[Json, Index], Json]] = {"Pod": admitted, "PersistentVolumeClaim": _admitted_claim}
    return [fill[obj["kind"]](obj, index) if obj["kind"] in fill and not is_stored(obj) else obj for obj in objects]


def admitted(pod: Json, index: Index, owner_kind: str = "") -> Json:
    spec = deepcopy(pod["spec"])
    # Before 1.34, the API server drops a whole pod's resources.
    if "resources" in spec and max(map(release_of, index.of_kind("Node")), default=(1, 34, 0)) < (1, 34, 0):
        del spec["resources"]
    for container in containers_of(spec):
        for limits in _container_limits(pod, index):
            default_limits = {**(limits.get("max") or {}), **(limits.get("default") or {})}
            default_requests = {**(limits.get("min") or {}), **default_limits, **(limits.get("defaultRequest") or {})}
            container["resources"] = {
                "requests": default_requests | stated_requests(container),
                "limits": default_limits | (dig(container, "resources", "limits") or {}),
            }
    if spec.get("priority") is None and (priority_class := _priority_class(spec, index)):
        spec["priority"] = priority_class.get("value")
        spec.setdefault("preemptionPolicy", priority_class.get("preemptionPolicy"))
    runtime = index.named("RuntimeClass", "", spec.get("runtimeClassName") or "")
    if runtime:
        spec.setdefault("overhead", dig(runtime, "overhead", "podFixed"))
    for _, selector in imposed_selectors(pod, index):
        spec["nodeSelector"] = selector | (spec.get("nodeSelector") or {})
    given = [(NOT_READY, "NoExecute"), (UNREACHABLE, "NoExecute")]
    if owner_kind == "DaemonSet":
        given += [(key, "NoSchedule") for key in (*_PRESSURES, UNSCHEDULABLE)]
    spec["tolerations"] = [
        *items(spec, "tolerations"),
        *items(runtime, "scheduling", "tolerations"),
        *({"key": key, "operator": "Exists", "effect": effect} for key, effect in given),
    ]
    return {**pod, "spec": spec}


def imposed_selectors(pod: Json, index: Index) -> Iterator[tuple[str, dict[str, str]]]:
    """Each object that adds to the pod's nodeSelector, and what it adds."""
    runtime = index.named("RuntimeClass", "", pod["spec"].get("runtimeClassName") or "")
    if runtime and (selector := dig(runtime, "scheduling", "nodeSelector")):
        yield f"RuntimeClass {name_of(runtime)}", selector
    namespace = index.named("Namespace", "", namespace_of(pod)) or {}
    for annotation in _NAMESPACE_SELECTORS:
        pairs = (
            pair.partition("=") for pair in annotations_of(namespace).get(annotation, "").split(",") if "=" in pair
        )
        selector = {key.strip(): value.strip() for key, _, value in pairs}
        # The annotation does nothing without its plugin, and only the namespace's pods show whether that is on.
        selectors = (each["spec"].get("nodeSelector") or {} for each in index.of_kind("Pod", namespace_of(pod)))
        if selector and any(selector.items() <= each.items() for each in selectors):
            yield f"The annotation {annotation} of namespace {name_of(namespace)}", selector


def _admitted_claim(claim: Json, index: Index) -> Json:
    claim = deepcopy(claim)
    defaults = [c for c in index.of_kind("StorageClass") if annotations_of(c).get(_DEFAULT_CLASS) == "true"]
    if defaults and claim["spec"].get("storageClassName") is None:
        claim["spec"]["storageClassName"] = name_of(defaults[-1])
    if index.named("PersistentVolume", "", volume_name(claim)):
        claim["metadata"]["annotations"] = {**annotations_of(claim), BIND_COMPLETED: "yes"}
    return claim


def _container_limits(pod: Json, index: Index) -> list[Json]:
    ranges = index.of_kind("LimitRange", namespace_of(pod))
    return [
        limits for found in ranges for limits in items(found, "spec", "limits") if limits.get("type") == "Container"
    ]


def _priority_class(spec: Json, index: Index) -> Json | None:
    name = spec.get("priorityClassName")
    if name in _BUILT_IN_PRIORITIES:
        return {"value": _BUILT_IN_PRIORITIES[name]}
    if name:
        return index.named("PriorityClass", "", name)
    return next((found for found in index.of_kind("PriorityClass") if found.get("globalDefault")), None)


def refusals(pod: Json, index: Index) -> Iterator[str]:
    """Yield each reason why the API server would refuse the pod. The pod must already have its defaults."""
    for excess in excesses(pod, index):
        wanted, used, hard = map(excess.amount_text, (excess.wanted, excess.used, excess.hard))
        quota = name_of(excess.quota)
        yield f"ResourceQuota {quota} allows {excess.key}={hard}. {used} is used, and the pod adds {wanted}."
    yield from other_refusals(pod, index)


def other_refusals(pod: Json, index: Index) -> Iterator[str]:
    """Yield the refusals that a larger quota would not fix."""
    for source, selector in imposed_selectors(pod, index):
        if conflicts := [
            key for key, value in (pod["spec"].get("nodeSelector") or {}).items() if selector.get(key, value) != value
        ]:
            yield f"{source} wants another value for {conflicts[0]} than the pod's nodeSelector has."
    for container in containers_of(pod["spec"]):
        name = container.get("name")
        stated = {"requests": stated_requests(container), "limits": dig(container, "resources", "limits") or {}}
        for quota, key, _ in _quota_lines(pod, index):
            section, resource = "limits" if key.startswith("limits.") else "requests", resource_of(key)
            if resource in ("cpu", "memory") and resource not in stated[section] and not pod["spec"].get("resources"):
                yield f"ResourceQuota {name_of(quota)} counts {key}, so container {name} must set it, but does not."
        requests, container_limits = amounts(stated["requests"]), amounts(stated["limits"])
        for resource in (resource for resource in container_limits if requests[resource] > container_limits[resource]):
            request, limit = stated["requests"][resource], stated["limits"][resource]
            yield f"Container {name} requests {request} {resource}, which is above its limit of {limit}."
        for limits in _container_limits(pod, index):
            for resource, most in (limits.get("max") or {}).items():
                if container_limits[resource] > amount(resource, most):
                    yield f"A LimitRange allows a container at most {most} {resource}, and {name} has a higher limit."
            for resource, least in (limits.get("min") or {}).items():
                if requests[resource] < amount(resource, least):
                    yield f"A LimitRange requires a request of at least {least} {resource}, but {name} requests less."


def excesses(pod: Json, index: Index) -> Iterator[Excess]:
    charges = charges_of(pod)
    for quota, key, stated in _quota_lines(pod, index):
        if not charges[key]:
            continue
        resource = resource_of(key)
        if (counted := dig(quota, "status", "used", key)) is not None:
            used = amount(resource, counted)
        else:
            others = (other for other in index.of_kind("Pod", namespace_of(pod)) if name_of(other) != name_of(pod))
            used = sum(charges_of(other)[key] for other in others if not is_finished(other))
        if used + charges[key] > (hard := amount(resource, stated)):
            yield Excess(quota, key, charges[key], used, hard)


def _quota_lines(pod: Json, index: Index) -> Iterator[tuple[Json, str, str]]:
    for quota in index.of_kind("ResourceQuota", namespace_of(pod)):
        if not has_scopes(quota):
            yield from ((quota, key, hard) for key, hard in (dig(quota, "spec", "hard") or {}).items())
