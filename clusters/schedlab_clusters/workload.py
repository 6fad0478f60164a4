"""A workload with the pods that it owns, found by owner reference and never by label."""

from copy import deepcopy
from dataclasses import dataclass

from .objects import Json, dig, is_active, is_ready, name_of, namespace_of, node_of

TEMPLATE_HASH = "pod-template-hash"
KINDS = ("Deployment", "StatefulSet", "DaemonSet", "Job")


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
        template: Json = self.obj["spec"]["template"]
        return template

    @property
    def size(self) -> int:
        """How many pods it asks for at once."""
        spec = self.obj["spec"]
        if self.kind == "DaemonSet":
            return int(dig(self.obj, "status", "desiredNumberScheduled") or 0)
        if self.kind == "Job":
            return int(min(spec["parallelism"], spec.get("completions", spec["parallelism"])))
        return int(spec["replicas"])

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
        wanted = _without_hash(self.template)
        matching = (found for found in self.replica_sets if _without_hash(found["spec"]["template"]) == wanted)
        return min(matching, key=lambda found: found["metadata"]["creationTimestamp"], default=None)

    def next_pod(self) -> Json:
        """The pod that the workload would make now."""
        template = (self.current_replica_set or self.obj)["spec"]["template"]
        return pod_from_template(template, self.namespace, self.name)


def pod_from_template(template: Json, namespace: str, name: str) -> Json:
    metadata = {**(template.get("metadata") or {}), "namespace": namespace, "name": name}
    return {"kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def _without_hash(template: Json) -> Json:
    bare = deepcopy(template)
    (dig(bare, "metadata", "labels") or {}).pop(TEMPLATE_HASH, None)
    return bare
