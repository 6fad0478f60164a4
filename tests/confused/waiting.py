"""Waits for the controllers, whose work on what a check does not read may go on after the cluster counts as settled."""

import time

from schedlab_clusters.kube.objects import is_active, is_the_schedulers, name_of, node_of
from schedlab_clusters.model.scheduling import ClusterView, first_fit

from .comparison import differences
from .inventory import read_everything

_QUIET_SECONDS = 0.7
_PATIENCE_SECONDS = 25
_LONGEST_TIMER_SECONDS = 75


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


def _is_rebinding_due(objects):
    """A volume was made again, and the claim of its predecessor still names it."""
    named = {obj["spec"].get("volumeName") for obj in objects if obj["kind"] == "PersistentVolumeClaim"}
    volumes = (obj for obj in objects if obj["kind"] == "PersistentVolume" and "claimRef" not in obj["spec"])
    return any(name.startswith("scratch-") and name in named for name in map(name_of, volumes))


def _has_pods_without_a_node(objects):
    """Kubernetes collects them within a minute."""
    nodes = {name_of(obj) for obj in objects if obj["kind"] == "Node"}
    return any(obj["kind"] == "Pod" and is_active(obj) and node_of(obj) not in {"", *nodes} for obj in objects)


def _is_placement_due(objects):
    """The scheduler tries a pod again after a pause, as when its claim was bound a moment too late."""
    waiting = [obj for obj in objects if obj["kind"] == "Pod" and is_active(obj) and not node_of(obj)]
    waiting = [pod for pod in waiting if name_of(pod).startswith("scratch-") and is_the_schedulers(pod)]
    return any(first_fit(pod, ClusterView.of(objects)) for pod in waiting)


def _is_work_due(objects):
    waits = (_is_binding_due, _is_rebinding_due, _has_pods_without_a_node, _is_placement_due)
    return any(map(_is_being_emptied, objects)) or any(is_due(objects) for is_due in waits)


def _readings(cluster, seconds=_PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    yield read_everything(cluster)
    while time.monotonic() < deadline:
        time.sleep(_QUIET_SECONDS)
        yield read_everything(cluster)


def wait_until_quiet(cluster):
    last = None
    for reading in _readings(cluster, _LONGEST_TIMER_SECONDS):
        if last and not _is_work_due(reading) and not differences(last, reading):
            return
        last = reading


def lasting_differences(before, cluster):
    """Those that the controllers do not put right in time."""
    for reading in _readings(cluster):
        if not (found := differences(before, reading)):
            break
    return found
