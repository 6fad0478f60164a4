"""Each case ends in words that name what is about to happen, or in None if nothing is."""

from clusters.tests.model.scheduling.builders import mounts, storage_class
from clusters.tests.state.builders import DELETED, cluster, pod, ready, thing
from grader.tests.tables import table
from schedlab_clusters.model.scheduling.claims import SELECTED_NODE
from schedlab_clusters.model.volumes.provisioning import NODE_DISK
from schedlab_clusters.parts.settling import controllers_at_work, still_changing

CLASSES = [storage_class("ours", NODE_DISK), storage_class("theirs")]
DEFAULT = storage_class("usual", NODE_DISK)
DEFAULT["metadata"]["annotations"] = {"storageclass.kubernetes.io/is-default-class": "true"}
CHOSEN = {"annotations": {SELECTED_NODE: "node-1"}}
RESERVED = {"namespace": "shop", "name": "data"}
HELD = RESERVED | {"uid": "uid-of-an-earlier-claim"}
WAITING = pod({"phase": "Pending"}, on=None, volumes=mounts("data"))


def claim(of_class="ours", meta=None, mode="ReadWriteOnce"):
    spec = {"storageClassName": of_class, "accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}}
    return thing("PersistentVolumeClaim", "data", meta=meta, spec=spec)


def volume(phase, holder, policy="Retain"):
    spec = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "claimRef": holder}
    meta = {"annotations": {"pv.kubernetes.io/provisioned-by": NODE_DISK}}
    spec["persistentVolumeReclaimPolicy"] = policy
    return thing("PersistentVolume", "disk", meta=meta, spec=spec, status={"phase": phase})


BINDING = {
    "it waits for a pod": ([claim()], None),
    "a node was chosen": ([claim(meta=CHOSEN)], "about to get a new volume"),
    "its pod waits for that volume": ([claim(meta=CHOSEN), WAITING], "waiting for the scheduler"),
    "its pod waits for a volume that is refused": ([claim(meta=CHOSEN, mode="ReadWriteMany"), WAITING], None),
    "its pod waits for a provisioner that does not run": ([claim("theirs", CHOSEN), WAITING], None),
    "a volume of another class is reserved for it": ([claim(), volume("Available", RESERVED)], "about to be bound"),
    "the reserved volume lacks its access mode": ([claim(mode="ReadWriteMany"), volume("Available", RESERVED)], None),
    "the volume belongs to an earlier claim of its name": ([claim(), volume("Released", HELD)], None),
    "it has no class, and there is a default": ([claim(None), DEFAULT], "default storage class"),
    "it asks for no class": ([claim(""), DEFAULT], None),
}
RELEASING = {
    "a deleted claim that no pod uses": ([claim(meta=DELETED)], "claim data is being deleted"),
    "a deleted claim that is in use": ([claim(meta=DELETED), ready(volumes=mounts("data"))], None),
    "a deleted claim with someone's finalizer": ([claim(meta=DELETED | {"finalizers": ["a.test/b"]})], None),
    "a volume whose claim is gone": ([volume("Bound", HELD)], "being released"),
    "a released volume that is kept": ([volume("Released", HELD)], None),
    "a released volume that is not": ([volume("Released", HELD, "Delete")], "volume disk is being deleted"),
    "a released volume that was freed": ([volume("Released", RESERVED)], "becoming Available"),
}


@table("objects, expected", BINDING | RELEASING)
def test_a_check_waits_for(objects, expected):
    change = still_changing(cluster(CLASSES, objects), {"shop"})
    assert (expected in (change or "")) if expected else change is None


@table("objects, expected", RELEASING)
def test_a_replay_waits_for(objects, expected):
    assert controllers_at_work(cluster(CLASSES, objects)) == bool(expected)
