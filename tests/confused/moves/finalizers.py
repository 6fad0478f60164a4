"""Deletions that get stuck, and are often forced."""

import json

from .samples import samples
from .workloads import make_a_used_volume

_HOLD = "example.test/hold"


def _force(learner, obj):
    learner.pause(0, 1)
    learner.patch(obj, {"metadata": {"finalizers": learner.pick([None, []])}})


def hold_an_object(learner):
    every = samples(learner.name(), learner.namespace())
    obj = every[learner.pick(["ConfigMap", "Namespace", "PersistentVolume", "PersistentVolumeClaim", "Pod"])]
    if learner.maybe(0.5):
        obj["metadata"]["finalizers"] = [_HOLD]
        learner.create(obj)
    else:
        learner.create(obj)
        learner.patch(obj, {"metadata": {"finalizers": [_HOLD]}})
    if learner.maybe(0.8):
        learner.delete(obj)
    if learner.maybe(0.6):
        _force(learner, obj)
        if learner.maybe(0.4):
            learner.create(obj)


def delete_a_volume_in_use(learner):
    """Kubernetes' own finalizers hold these."""
    made = make_a_used_volume(learner)
    learner.pause(1, 0)
    obj = made[learner.pick(["PersistentVolumeClaim", "PersistentVolumeClaim", "PersistentVolume"])]
    learner.delete(obj)
    if learner.maybe(0.75):
        _force(learner, obj)
        if learner.maybe(0.6):
            learner.create(obj)


def delete_a_namespace_with_a_held_object(learner):
    every = samples(name := learner.name(), name)
    held, namespace = every["ConfigMap"], every["Namespace"]
    held["metadata"]["finalizers"] = [_HOLD]
    learner.create(namespace, held)
    learner.delete(namespace)
    if learner.maybe(0.7):
        _force(learner, held)
        if learner.maybe(0.5) and (stuck := learner.get(namespace)):
            path, body = f"/api/v1/namespaces/{name}/finalize", json.dumps(stuck | {"spec": {"finalizers": []}})
            learner.run("kubectl", "replace", "--raw", path, "-f", "-", stdin=body.encode())


MOVES = {hold_an_object: 5, delete_a_volume_in_use: 3, delete_a_namespace_with_a_held_object: 1}
