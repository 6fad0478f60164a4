"""A workload with the pods that it owns, found by owner reference and never by label."""

import math
from dataclasses import dataclass

from .budgets import share
from .objects import Json, annotations_of, dig, is_active, is_ready, labels_of, name_of, namespace_of, node_of
from .templates import WORKLOADS, template_of

TEMPLATE_HASH = "pod-template-hash"
_REVISION = "deployment.kubernetes.io/revision"
# A Pod is a workload of its own if no controller would replace it.
KINDS = (*WORKLOADS, "Pod")


@dataclass(frozen=True)
class Workload:
    obj: Json
    replica_sets: list[Json]
    pods: list[Json]

    @property
    def kind(self) -> str:
        return str(self.obj["kind"])

    @property
    def name(self) -> str:
        return name_of(self.obj)

    @property
    def namespace(self) -> str:
        return namespace_of(self.obj)

    @property
    def template(self) -> Json:
        if self.kind == "Pod":
            return {"metadata": {"labels": labels_of(self.obj)}, "spec": {**self.obj["spec"], "nodeName": ""}}
        return template_of(self.obj)

    @property
    def size(self) -> int:
        """How many pods it asks for at once."""
        spec = self.obj["spec"]
        if self.kind == "DaemonSet":
            return int(dig(self.obj, "status", "desiredNumberScheduled") or 0)
        if self.kind == "Job":
            return int(min(spec["parallelism"], spec.get("completions", spec["parallelism"])))
        return int(spec.get("replicas", 1))

    @property
    def is_paused(self) -> bool:
        return bool(self.obj["spec"].get("paused"))

    @property
    def active_pods(self) -> list[Json]:
        return [pod for pod in self.pods if is_active(pod)]

    @property
    def placed_pods(self) -> list[Json]:
        return [pod for pod in self.active_pods if node_of(pod)]

    @property
    def ready_pods(self) -> list[Json]:
        return [pod for pod in self.placed_pods if is_ready(pod)]

    @property
    def current_replica_set(self) -> Json | None:
        return replica_set_with_the_template(self.obj, self.replica_sets)

    @property
    def rollout_limits(self) -> tuple[int, int]:
        """How many pods a Deployment's rollout may add, and how many may be unavailable during it."""
        if not (limits := dig(self.obj, "spec", "strategy", "rollingUpdate")):
            return 0, self.size
        surge = math.ceil(share(limits["maxSurge"], self.size))
        return surge, math.floor(share(limits["maxUnavailable"], self.size)) or (0 if surge else 1)


def pod_from_template(template: Json, namespace: str, name: str) -> Json:
    metadata = {**(template.get("metadata") or {}), "namespace": namespace, "name": name}
    return {"kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def unbound(pod: Json) -> Json:
    return {**pod, "spec": {**pod["spec"], "nodeName": ""}} if node_of(pod) else pod


def revision_of(obj: Json) -> int:
    """The number of a ReplicaSet's revision, or that of a Deployment's latest."""
    number = annotations_of(obj).get(_REVISION, "")
    return int(number) if number.isdecimal() else 0


def replica_set_with_the_template(deployment: Json, replica_sets: list[Json]) -> Json | None:
    """A dump keeps only some fields of a template, so several may match. The revision then decides."""

    def rank(found: Json) -> tuple[bool, str]:
        return revision_of(found) != revision_of(deployment), found["metadata"].get("creationTimestamp") or ""

    wanted = without_hash(template_of(deployment))
    matching = (found for found in replica_sets if without_hash(template_of(found)) == wanted)
    return min(matching, key=rank, default=None)


def without_hash(template: Json) -> Json:
    labels = {key: value for key, value in labels_of(template).items() if key != TEMPLATE_HASH}
    return template | {"metadata": (template.get("metadata") or {}) | {"labels": labels}}
