"""The defaults and rules of the API itself, for a pod's resources. A plugin's defaults can break these rules."""

from collections.abc import Iterator

from ...kube.index import Index
from ...kube.objects import Json, dig, items
from ...kube.quantity import Resources, amount, amounts, exactly, is_extended
from ...kube.templates import containers_of
from ...kube.version import release_of
from ..scheduling.requests import pod_requests, stated_limits, stated_requests
from .refusal import Refusal

_POD_LEVEL_FROM = (1, 34, 0)


def set_defaults(pod: Json, index: Index) -> None:
    spec = pod["spec"]
    for container in containers_of(spec):
        if stated_limits(container):
            container["resources"]["requests"] = stated_requests(container)
    if "resources" in spec and max(map(release_of, index.of_kind("Node")), default=_POD_LEVEL_FROM) < _POD_LEVEL_FROM:
        del spec["resources"]
    if stated_limits(spec):
        in_containers = _requests_of_containers(spec)
        named = {name for container in containers_of(spec) for name in stated_requests(container)}
        totals = {name: exactly(name, in_containers[name]) for name in ("cpu", "memory") if name in named}
        spec["resources"]["requests"] = stated_limits(spec) | totals | (dig(spec, "resources", "requests") or {})


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    spec = pod["spec"]
    faults = [f"Container {each.get('name')} {fault}." for each in containers_of(spec) for fault in _faults(each)]
    if spec.get("resources"):
        faults += [f"The pod {fault}." for fault in (*_faults(spec), *_faults_of_the_whole(spec))]
    return (Refusal("Validation", fault) for fault in faults)


def _faults(part: Json) -> Iterator[str]:
    limits = stated_limits(part)
    for resource, request in stated_requests(part).items():
        limit = limits.get(resource)
        if limit is not None and amount(resource, request) > amount(resource, limit):
            yield f"requests {request} {resource}, which is above its limit of {limit}"
        elif is_extended(resource) and (limit is None or amount(resource, request) != amount(resource, limit)):
            yield f"requests {request} {resource}, and must have a limit of just that much"


def _faults_of_the_whole(spec: Json) -> Iterator[str]:
    in_containers = _requests_of_containers(spec)
    for resource, request in stated_requests(spec).items():
        if amount(resource, request) < in_containers[resource]:
            yield f"requests {request} {resource}, which is less than its containers do"
    for resource, limit in stated_limits(spec).items():
        for container in items(spec, "containers"):
            if amounts(stated_limits(container))[resource] > amount(resource, limit):
                yield f"has a limit of {limit} {resource}, which is below that of container {container.get('name')}"


def _requests_of_containers(spec: Json) -> Resources:
    return pod_requests({"spec": spec | {"resources": None, "overhead": None}})
