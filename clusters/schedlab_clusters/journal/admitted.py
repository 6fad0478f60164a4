"""Tells a pod that was admitted before a change to a class or a LimitRange from one that was admitted after it."""

import hashlib
import json

from ..kube.objects import Json
from ..kube.templates import resources_of

_SET_BY_ADMISSION = ("nodeSelector", "tolerations", "overhead", "priority", "preemptionPolicy")


def admission_digest(pod: Json) -> str:
    given = [*(pod["spec"].get(field) for field in _SET_BY_ADMISSION), resources_of(pod)]
    return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:8]
