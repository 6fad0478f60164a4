"""What a pod reserves on its node."""

from collections import Counter

from ..objects import Json, dig, items
from ..quantity import Resources, amounts


def container_requests(container: Json) -> Resources:
    # A template has not been through the API server's defaulting, which copies a lone limit to the request.
    resources = container.get("resources") or {}
    return amounts({**(resources.get("limits") or {}), **(resources.get("requests") or {})})


def is_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"


def pod_requests(pod: Json) -> Resources:
    spec = pod["spec"]
    running: Resources = Counter()
    peak: Resources = Counter()
    for container in items(spec, "initContainers"):
        if is_sidecar(container):
            running += container_requests(container)
        else:
            peak |= running + container_requests(container)
    for container in items(spec, "containers"):
        running += container_requests(container)
    total = running | peak
    for resource, limit in amounts(dig(spec, "resources", "limits")).items():
        total.setdefault(resource, limit)
    for resource, request in amounts(dig(spec, "resources", "requests")).items():
        total[resource] = request
    return total + amounts(spec.get("overhead"))
