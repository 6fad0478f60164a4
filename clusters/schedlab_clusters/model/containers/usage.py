"""What a container uses, as far as its pod's annotations say."""

from ...kube.objects import Json, annotations_of
from ...kube.quantity import amount
from ..scheduling.requests import container_requests

ANNOTATION = "sim.schedlab.test/"
_IDLE_USAGE = {"cpu": 2, "memory": 12 * 2**20}


def usage_of(pod: Json, container: Json, known_memory: int = 0) -> dict[str, int]:
    """An annotation's figure is for the whole pod. Without one, a container idles."""
    usage, requests = {}, container_requests(container)
    for resource, idle in _IDLE_USAGE.items():
        try:
            stated = amount(resource, annotations_of(pod)[f"{ANNOTATION}{resource}-usage"])
            usage[resource] = stated // len(pod["spec"]["containers"])
        except (KeyError, ValueError):
            usage[resource] = min(idle, requests[resource] or idle)
    return usage | ({"memory": known_memory} if known_memory else {})
