"""Waits for the controllers, whose work on what a check does not read may go on after the cluster counts as settled."""

import time

from .comparison import differences
from .inventory import read_everything

_QUIET_SECONDS = 0.7
_PATIENCE_SECONDS = 25


def _is_being_emptied(obj):
    """The namespace controller waits 5 s before it begins, and reports in conditions when it has to stop."""
    if obj["kind"] != "Namespace" or "deletionTimestamp" not in obj["metadata"]:
        return False
    reasons = {each["reason"] for each in obj["status"].get("conditions", []) if each["status"] == "True"}
    return bool(obj["spec"].get("finalizers")) and not reasons & {"SomeFinalizersRemain", "DiscoveryFailed"}


def _is_binding_due(objects):
    """The volume controller may miss a claim that comes together with its volume, and looks again after 15 s."""

    def classes(kind, phase):
        found = (obj for obj in objects if obj["kind"] == kind and obj["status"].get("phase") == phase)
        return {obj["spec"].get("storageClassName", "") for obj in found}

    # A lab's own claims may be meant to wait for ever.
    shared = classes("PersistentVolume", "Available") & classes("PersistentVolumeClaim", "Pending")
    return any(name.startswith("scratch-") for name in shared)


def _readings(cluster):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    yield read_everything(cluster)
    while time.monotonic() < deadline:
        time.sleep(_QUIET_SECONDS)
        yield read_everything(cluster)


def wait_until_quiet(cluster):
    last = None
    for reading in _readings(cluster):
        is_busy = any(map(_is_being_emptied, reading)) or _is_binding_due(reading)
        if last and not is_busy and not differences(last, reading):
            return
        last = reading


def lasting_differences(before, cluster):
    """Those that the controllers do not put right in time."""
    for reading in _readings(cluster):
        if not (found := differences(before, reading)):
            break
    return found
