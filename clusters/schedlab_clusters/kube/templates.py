"""The kinds that make pods, and the pod that an object describes."""

from .kinds import kind_of
from .objects import Json, dig, items

# They replace their pods when the template changes.
ROLLED_OUT = ("Deployment", "StatefulSet", "DaemonSet")
# They make pods, and people write them.
WORKLOADS = (*ROLLED_OUT, "Job")
# They have a template under `spec`, and make pods from it.
CONTROLLERS = (*WORKLOADS, "ReplicaSet")
WITH_A_POD_SPEC = (*CONTROLLERS, "CronJob", "ReplicationController", "Pod")


def template_of(obj: Json) -> Json:
    """Return the object's pod template, or a pod itself, and not a copy. It is empty for any other kind."""
    kind = kind_of(obj)
    if kind == "Pod":
        return obj
    if kind == "CronJob":
        return dig(obj, "spec", "jobTemplate", "spec", "template") or {}
    if kind in WITH_A_POD_SPEC:
        return dig(obj, "spec", "template") or {}
    return {}


def containers_of(spec: Json | None) -> list[Json]:
    """Return a pod's containers in the order in which they start, init containers first."""
    return [*items(spec, "initContainers"), *items(spec, "containers")]


def resources_of(pod: Json) -> list[Json]:
    """What each of its containers asks for, in that order."""
    return [container.get("resources") or {} for container in containers_of(pod.get("spec"))]
