"""What a PodDisruptionBudget means for a workload."""

import math

from .objects import Json, dig, labels_of, namespace_of
from .selectors import selects


def covers(budget: Json, pod: Json) -> bool:
    return namespace_of(budget) == namespace_of(pod) and selects(dig(budget, "spec", "selector"), labels_of(pod))


def share(limit: int | str, whole: int) -> float:
    """Resolve a limit that is a number, or a percentage of `whole`."""
    return limit if isinstance(limit, int) else int(limit.rstrip("%")) * whole / 100


def kept_available(budget: Json, replicas: int) -> int:
    """How many of that many pods it protects. Either kind of percentage is rounded up."""
    spec = budget["spec"]
    if "maxUnavailable" in spec:
        return max(replicas - math.ceil(share(spec["maxUnavailable"], replicas)), 0)
    return math.ceil(share(spec.get("minAvailable", 0), replicas))
