"""A journal's steps. They come from strangers, so a name can never be more than one segment of a path."""

import json
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ..kube.objects import Json
from ..layout import Strict
from .user_fields import patched

MAX_STEPS = 3000
MAX_PODS = 3000
REPLAY_SECONDS = 120


class Resource(NamedTuple):
    version: str
    kind: str
    is_namespaced: bool = True


# None of these can make the control plane call out. Webhooks, APIServices, CRDs, endpoints and RBAC are not here.
RESOURCES = {
    "namespaces": Resource("v1", "Namespace", is_namespaced=False),
    "nodes": Resource("v1", "Node", is_namespaced=False),
    "pods": Resource("v1", "Pod"),
    "services": Resource("v1", "Service"),
    "configmaps": Resource("v1", "ConfigMap"),
    "secrets": Resource("v1", "Secret"),
    "serviceaccounts": Resource("v1", "ServiceAccount"),
    "resourcequotas": Resource("v1", "ResourceQuota"),
    "limitranges": Resource("v1", "LimitRange"),
    "persistentvolumes": Resource("v1", "PersistentVolume", is_namespaced=False),
    "persistentvolumeclaims": Resource("v1", "PersistentVolumeClaim"),
    "deployments": Resource("apps/v1", "Deployment"),
    "replicasets": Resource("apps/v1", "ReplicaSet"),
    "statefulsets": Resource("apps/v1", "StatefulSet"),
    "daemonsets": Resource("apps/v1", "DaemonSet"),
    "jobs": Resource("batch/v1", "Job"),
    "cronjobs": Resource("batch/v1", "CronJob"),
    "horizontalpodautoscalers": Resource("autoscaling/v2", "HorizontalPodAutoscaler"),
    "poddisruptionbudgets": Resource("policy/v1", "PodDisruptionBudget"),
    "priorityclasses": Resource("scheduling.k8s.io/v1", "PriorityClass", is_namespaced=False),
    "runtimeclasses": Resource("node.k8s.io/v1", "RuntimeClass", is_namespaced=False),
    "storageclasses": Resource("storage.k8s.io/v1", "StorageClass", is_namespaced=False),
}

Segment = Annotated[str, Field(pattern=r"^([a-z0-9][a-z0-9.-]*)?$", max_length=253)]
Count = Annotated[int, Field(ge=0, lt=10**9, strict=True)]
Write = Literal["create", "change", "replace", "delete", "evict", "bind"]
# What Kubernetes chose by chance. A replay follows these only where Kubernetes could choose the same again.
Choice = Literal["placed", "removed"]
Other = Literal["resize", "scale-down", "fail-node", "restore-node", "static-pod", "act", "not-replayed"]


class Step(Strict):
    do: Literal[Write, Choice, Other]
    by: Literal["learner", "scheduler", "controller", "autoscaler"] = "learner"
    resource: Annotated[str, Field(max_length=200)] = ""
    namespace: Segment = ""
    name: Segment = ""
    node: Segment = ""
    # An object for create, replace and static-pod, and a JSON merge patch for change.
    content: Json = Field(default_factory=dict)
    cascade: Literal["Background", "Foreground", "Orphan"] | None = None
    grace: Count | None = None
    min: Count | None = None
    max: Count | None = None
    size: Count | None = None

    def to_json(self) -> Json:
        return self.model_dump(exclude_defaults=True)

    @property
    def title(self) -> str:
        target = "/".join(filter(None, [self.resource, self.namespace, self.name])) or self.node
        return f"{self.do} {target}"

    @property
    def summary(self) -> str:
        details = self.model_dump(include={"min", "max", "size"}, exclude_none=True)
        if self.do == "change":
            # kubectl apply keeps a copy of the whole manifest in an annotation.
            details = patched(self.content, {"metadata": {"annotations": None}})
            details = {key: value for key, value in details.items() if value}
        return f"{self.title} {json.dumps(details)}" if details else self.title


def journal_text(head: Json, steps: list[Json]) -> str:
    """JSON, with a line for each step."""
    fields = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    lines = ",\n".join(f"  {json.dumps(step)}" for step in steps)
    return "\n".join(["{", *fields, ' "steps": [', *filter(None, [lines]), " ]", "}", ""])
