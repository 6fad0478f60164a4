"""What a pod costs against a ResourceQuota."""

from collections import Counter

from ...kube.objects import Json, dig, items
from ...kube.quantity import Resources
from ..scheduling.requests import pod_requests


def has_scopes(quota: Json) -> bool:
    return bool(dig(quota, "spec", "scopes") or dig(quota, "spec", "scopeSelector"))


def resource_of(key: str) -> str:
    return key.removeprefix("requests.").removeprefix("limits.")


def charges_of(pod: Json) -> Resources:
    def by_limits(part: Json) -> Json:
        return {**part, "resources": {"limits": dig(part, "resources", "limits")}}

    # Limits add up over containers just as requests do, and a limit without a request is used as the request.
    spec = by_limits(pod["spec"])
    spec |= {kind: list(map(by_limits, items(spec, kind))) for kind in ("containers", "initContainers")}
    if dig(pod, "spec", "resources", "limits"):
        spec["resources"]["requests"] = spec["resources"]["limits"]
    charges = Counter({"pods": 1, "count/pods": 1})
    for resource, value in pod_requests(pod).items():
        charges[resource] = charges[f"requests.{resource}"] = value
    for resource, value in pod_requests({"spec": spec}).items():
        charges[f"limits.{resource}"] = value
    return charges
