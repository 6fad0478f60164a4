"""What a pod reserves on its node."""

from collections import Counter

from ...kube.objects import Json, condition, dig, items
from ...kube.quantity import Resources, amounts, thousandths

# The scheduler adds exact quantities and rounds once, so sums are kept in thousandths.
_Exact = dict[str, int]


def container_requests(container: Json) -> Resources:
    return amounts(stated_requests(container))


def stated_requests(container: Json) -> Json:
    # A template has not been through the API server's defaulting, which copies a lone limit to the request.
    resources = container.get("resources") or {}
    return {**(resources.get("limits") or {}), **(resources.get("requests") or {})}


def stated_limits(container: Json) -> Json:
    return dig(container, "resources", "limits") or {}


def is_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"


def pod_requests(pod: Json) -> Resources:
    spec = pod["spec"]
    total: _Exact = {}
    peak: _Exact = {}
    for container in spec.get("initContainers") or ():
        if is_sidecar(container):
            _add(total, _held_by(container, pod, "initContainerStatuses"))
        else:
            during_init = _exact(stated_requests(container))
            _add(during_init, total)
            _raise_to(peak, during_init)
    for container in spec.get("containers") or ():
        _add(total, _held_by(container, pod, "containerStatuses"))
    _raise_to(total, peak)
    if pod_level := spec.get("resources"):
        for resource, limit in _exact(pod_level.get("limits")).items():
            if resource not in total or resource.startswith("hugepages-"):
                total[resource] = limit
        total |= _exact(pod_level.get("requests"))
    _add(total, _exact(spec.get("overhead")))
    return Counter({name: held if name == "cpu" else -(-held // 1000) for name, held in total.items() if held > 0})


def pod_limits(pod: Json) -> Resources:
    """Limits add up over containers just as requests do. Overhead is added only where there is a limit."""
    spec = pod["spec"]
    as_requests: Json = {"resources": {"requests": stated_limits(spec)}}
    for kind in ("containers", "initContainers"):
        as_requests[kind] = [each | {"resources": {"requests": stated_limits(each)}} for each in items(spec, kind)]
    limits, overhead = pod_requests({"spec": as_requests}), amounts(spec.get("overhead"))
    return Counter({resource: limit + overhead[resource] for resource, limit in limits.items()})


def _held_by(container: Json, pod: Json, statuses: str) -> _Exact:
    """While a container is resized in place, it holds the larger of what it asks for and what it has."""
    stated = stated_requests(container)
    for status in items(pod, "status", statuses):
        if status.get("name") == container.get("name") and status.get("resources") is not None:
            in_effect = [status["resources"].get("requests"), status.get("allocatedResources")]
            if in_effect == [stated, stated]:
                break
            held = {} if condition(pod, "PodResizePending").get("reason") == "Infeasible" else _exact(stated)
            for quantities in in_effect:
                _raise_to(held, _exact(quantities))
            return held
    return _exact(stated)


def _exact(quantities: Json | None) -> _Exact:
    return {resource: thousandths(quantity) for resource, quantity in quantities.items()} if quantities else {}


def _add(total: _Exact, more: _Exact) -> None:
    for resource, value in more.items():
        total[resource] = total.get(resource, 0) + value


def _raise_to(total: _Exact, floor: _Exact) -> None:
    for resource, value in floor.items():
        total[resource] = max(total.get(resource, 0), value)


def priority_of(pod: Json) -> int:
    return dig(pod, "spec", "priority") or 0
