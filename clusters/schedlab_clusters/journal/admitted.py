"""Tells apart waiting pods whose generated names begin alike."""

import hashlib
import json
from typing import get_args

from ..kube.objects import Json, controller_of
from ..kube.templates import resources_of
from .steps import UnusualOwner

_SET_BY_ADMISSION = ("nodeSelector", "tolerations", "overhead", "priority", "preemptionPolicy")


def admission_digest(pod: Json) -> str:
    """It differs for pods that were admitted before and after a change to a class or a LimitRange."""
    given = [*(pod["spec"].get(field) for field in _SET_BY_ADMISSION), resources_of(pod)]
    return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:8]


def unusual_owner(pod: Json) -> str:
    """A Job and a DaemonSet may have the same name, and then so do their pods. Most pods get an empty text."""
    kind: str = controller_of(pod).get("kind", "")
    return kind if kind in get_args(UnusualOwner) else ""
