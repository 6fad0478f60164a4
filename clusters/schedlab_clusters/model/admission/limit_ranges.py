"""A namespace's LimitRanges give containers default resources, and bound those of containers and pods."""

from collections.abc import Iterator

from ...kube.index import Index
from ...kube.objects import Json, items, namespace_of
from ...kube.quantity import Resources, amount, amounts, thousandths
from ...kube.templates import containers_of
from ..scheduling.requests import pod_limits, pod_requests, stated_limits, stated_requests
from .refusal import Refusal


def set_defaults(pod: Json, index: Index) -> None:
    for limit_range in index.of_kind("LimitRange", namespace_of(pod)):
        requests, limits = _defaults_of(limit_range)
        for container in containers_of(pod["spec"]) if requests else ():
            container["resources"] = (container.get("resources") or {}) | {
                "requests": requests | stated_requests(container),
                "limits": limits | stated_limits(container),
            }


def _defaults_of(limit_range: Json) -> tuple[Json, Json]:
    """The API server fills these in when it stores a LimitRange, but a manifest may lack them."""
    requests: Json = {}
    limits: Json = {}
    for bounds in items(limit_range, "spec", "limits"):
        if bounds.get("type") == "Container":
            own_limits = (bounds.get("max") or {}) | (bounds.get("default") or {})
            requests |= (bounds.get("min") or {}) | own_limits | (bounds.get("defaultRequest") or {})
            limits |= own_limits
    return requests, limits


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    for limit_range in index.of_kind("LimitRange", namespace_of(pod)):
        for bounds in items(limit_range, "spec", "limits"):
            for name, requests, limits in _bounded_parts(pod, bounds.get("type")):
                yield from (Refusal("LimitRanger", fault) for fault in _faults(bounds, name, requests, limits))


def _bounded_parts(pod: Json, kind: str | None) -> Iterator[tuple[str, Resources, Resources]]:
    if kind == "Container":
        for container in containers_of(pod["spec"]):
            yield container.get("name", ""), amounts(stated_requests(container)), amounts(stated_limits(container))
    elif kind == "Pod":
        without_overhead = {"spec": pod["spec"] | {"overhead": None}}
        yield "the pod", pod_requests(without_overhead), pod_limits(without_overhead)


def _faults(bounds: Json, name: str, requests: Resources, limits: Resources) -> Iterator[str]:
    part = bounds["type"].lower()
    for resource, most in (bounds.get("max") or {}).items():
        rule = f"A LimitRange allows a {part} at most {most} {resource}"
        if resource not in limits:
            yield f"{rule}, and {name} has no limit."
        elif limits[resource] > amount(resource, most):
            yield f"{rule}, and {name} has a higher limit."
        elif requests[resource] > amount(resource, most):
            yield f"{rule}, and {name} requests more."
    for resource, least in (bounds.get("min") or {}).items():
        if requests[resource] < amount(resource, least):
            yield f"A LimitRange requires a request of at least {least} {resource}, but {name} requests less."
        elif resource in limits and limits[resource] < amount(resource, least):
            yield f"A LimitRange requires a limit of at least {least} {resource}, but {name} has a lower one."
    for resource, ratio in (bounds.get("maxLimitRequestRatio") or {}).items():
        rule = f"A LimitRange allows a {part}'s {resource} limit to be at most {ratio} times its request"
        if not requests[resource] or not limits[resource]:
            yield f"{rule}, so {name} must set both."
        elif limits[resource] * 1000 > requests[resource] * thousandths(ratio):
            yield f"{rule}, and {name} has a higher one."
