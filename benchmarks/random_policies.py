"""Seeded namespaces with policies, and pods and workloads for them, written as a person would write them.

Sizes come from small pools, so that a pod often lies exactly on a bound.
"""

import random
from typing import Any

from schedlab_clusters.kube.objects import HOSTNAME, NOT_READY, UNREACHABLE, Json
from schedlab_clusters.model.admission.pod_security import ENFORCE
from schedlab_clusters.model.scheduling.view import REQUIRED

from .random_cases import GPU

NODE_LABELS = {"sku": "gpu", "rack": "r1"}
_SIZES = {
    "cpu": ["100m", "250m", "0.5", "1", "2"],
    "memory": ["128Mi", "256Mi", "512Mi", "1G", "2Gi"],
    "ephemeral-storage": ["1Gi", "2Gi", "3Gi", "5Gi", "10Gi"],
}
_HARD = {
    **{key: ["1", "3", "6", "20"] for key in ("cpu", "requests.cpu", "limits.cpu")},
    **{key: ["1Gi", "4Gi", "20Gi"] for key in ("memory", "requests.memory", "limits.memory")},
    "pods": ["0", "2", "5", "50"],
}
_HARD_WITHOUT_SCOPES = {
    **{key: ["5Gi", "20Gi"] for key in ("ephemeral-storage", "requests.ephemeral-storage", "limits.ephemeral-storage")},
    **{key: ["0", "2"] for key in (f"requests.{GPU}", f"limits.{GPU}")},
    "count/pods": ["3", "50"],
}
_SCOPES = ["Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass", "CrossNamespacePodAffinity"]
_TOLERATIONS: list[Json] = [
    {"operator": "Exists"},
    {"operator": "Exists", "effect": "NoSchedule"},
    {"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 900},
    {"key": NOT_READY, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 30},
    {"key": UNREACHABLE, "operator": "Exists"},
    {"key": UNREACHABLE, "operator": "Equal", "value": "other", "effect": "NoExecute"},
    {"key": "dedicated", "operator": "Equal", "value": "ml", "effect": "NoSchedule"},
    {"key": "dedicated", "operator": "Exists"},
]
_HARDENED_POD = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
_HARDENED_CONTAINER = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
_CONTEXTS: list[Json] = [
    {"runAsNonRoot": False},
    {"runAsNonRoot": True},
    {"runAsNonRoot": None},
    {"runAsUser": 0},
    {"runAsUser": 1000},
    {"seccompProfile": None},
    {"seccompProfile": {"type": "Unconfined"}},
    {"seccompProfile": {"type": "Localhost", "localhostProfile": "own.json"}},
    {"appArmorProfile": {"type": "Unconfined"}},
    {"appArmorProfile": {"type": "RuntimeDefault"}},
    {"seLinuxOptions": {"type": "container_t", "level": "s0"}},
    {"seLinuxOptions": {"type": "spc_t"}},
    {"seLinuxOptions": {"user": "root"}},
]
_POD_CONTEXTS = _CONTEXTS + [
    {"sysctls": [{"name": name, "value": "1"}]} for name in ("net.ipv4.tcp_syncookies", "net.core.somaxconn")
]
_CONTAINER_CONTEXTS: list[Json] = [
    *_CONTEXTS,
    {"allowPrivilegeEscalation": None},
    {"allowPrivilegeEscalation": True, "privileged": True},
    {"capabilities": {"drop": ["NET_RAW"]}},
    *({"capabilities": {"drop": ["ALL"], "add": [name]}} for name in ("NET_BIND_SERVICE", "CHOWN", "NET_ADMIN")),
]
_CONTAINER_EXTRAS: list[Json] = [
    {"ports": [{"containerPort": 80}]},
    {"livenessProbe": {"tcpSocket": {"port": 80}}},
    {"readinessProbe": {"httpGet": {"port": 80, "host": "other.invalid"}}},
]
_APART = {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": "db"}}}
_POD_EXTRAS: list[Json] = [
    {"hostNetwork": True},
    {"hostPID": True},
    {"activeDeadlineSeconds": 3600},
    {"preemptionPolicy": "Never"},
    {"volumes": [{"name": "data", "emptyDir": {}}]},
    {"volumes": [{"name": "data", "hostPath": {"path": "/data"}}]},
    {"volumes": [{"name": "data", "nfs": {"server": "files.invalid", "path": "/"}}]},
    *({"nodeSelector": selector} for selector in ({"sku": "cpu"}, {"sku": "gpu"}, {"rack": "r1"})),
    *(
        {"affinity": {"podAntiAffinity": {REQUIRED: [_APART | where]}}}
        for where in ({}, {"namespaces": ["other"]}, {"namespaceSelector": {}})
    ),
]


def priority_class(name: str, value: int, **fields: Any) -> Json:
    version = "scheduling.k8s.io/v1"
    return {"apiVersion": version, "kind": "PriorityClass", "metadata": {"name": name}, "value": value, **fields}


def _runtime_class(name: str, **fields: Any) -> Json:
    version = "node.k8s.io/v1"
    return {"apiVersion": version, "kind": "RuntimeClass", "metadata": {"name": name}, "handler": name, **fields}


CLASSES = [
    priority_class("high", 5000),
    priority_class("polite", -5, preemptionPolicy="Never"),
    _runtime_class("plain"),
    _runtime_class("sandbox", overhead={"podFixed": {"cpu": "250m", "memory": "128Mi"}}),
    _runtime_class("gpu", scheduling={"nodeSelector": {"sku": "gpu"}, "tolerations": _TOLERATIONS[-2:-1]}),
    _runtime_class("lasting", overhead={"podFixed": {"cpu": "100m"}}, scheduling={"tolerations": _TOLERATIONS[2:5]}),
]


class RandomNamespace:
    """The same seed and name always give the same policies and pods."""

    def __init__(self, seed: int, name: str, *, quotas: bool = True) -> None:
        self._random, self.name = random.Random(f"{seed}/{name}"), name
        level = self._random.choice([None, "privileged", "baseline", "restricted"])
        metadata = {"name": name, "labels": {ENFORCE: level} if level else {}}
        self.objects = [{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}]
        # Of two LimitRanges with a default for one resource, either may win. So each resource has at most one.
        self.objects += [self._limit_range(resource) for resource in _SIZES if self._chance(0.45)]
        self.objects += [self._quota(f"quota-{number}") for number in range(3) if quotas and self._chance(0.4)]

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _some(self, share: float, options: list[Json]) -> Json:
        return {key: value for option in options if self._chance(share) for key, value in option.items()}

    def named(self, version: str, kind: str, name: str, spec: Json) -> Json:
        return {"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": self.name}, "spec": spec}

    def _limit_range(self, resource: str) -> Json:
        least, low, middle, high, most = _SIZES[resource]
        request, limit = self._random.choice([(low, low), (low, middle), (middle, high), (high, high)])
        bounds = [{"min": {resource: self._random.choice([least, least, low])}}, {"max": {resource: most}}]
        defaults = [{"defaultRequest": {resource: request}}, {"default": {resource: limit}}]
        ratio = [{"maxLimitRequestRatio": {resource: self._random.choice(["2", "2.5", "4"])}}]
        limits = [{"type": "Container"} | self._some(0.5, bounds + defaults) | self._some(0.15, ratio)]
        if self._chance(0.25):
            limits.append({"type": "Pod"} | self._some(0.5, bounds) | self._some(0.2, ratio))
        return self.named("v1", "LimitRange", resource, {"limits": limits})

    def _quota(self, name: str) -> Json:
        scope = self._random.choice(_SCOPES) if self._chance(0.6) else None
        keys = _HARD if scope else _HARD | _HARD_WITHOUT_SCOPES
        chosen = ["pods"] if scope == "BestEffort" else self._random.sample(sorted(keys), 2)
        spec: Json = {"hard": {key: self._random.choice(keys[key]) for key in chosen}}
        if scope == "PriorityClass":
            operator = self._random.choice(["In", "NotIn", "Exists", "DoesNotExist"])
            values = self._random.sample(["high", "polite", "usual"], 2) if operator.endswith("In") else []
            spec["scopeSelector"] = {"matchExpressions": [{"scopeName": scope, "operator": operator, "values": values}]}
        elif scope and self._chance(0.5):
            spec["scopeSelector"] = {"matchExpressions": [{"scopeName": scope, "operator": "Exists"}]}
        elif scope:
            spec["scopes"] = [scope]
        return self.named("v1", "ResourceQuota", name, spec)

    def _resources(self, names: list[str], share: float) -> Json:
        requests, limits = {}, {}
        for resource in names:
            low, high = sorted(self._random.choices(range(5), k=2))
            if self._chance(share):
                requests[resource] = "0" if self._chance(0.05) else _SIZES[resource][low]
            if self._chance(share):
                limits[resource] = _SIZES[resource][high]
        return {"requests": requests, "limits": limits}

    def _container(self, name: str, share: float) -> Json:
        resources = self._resources(list(_SIZES) if self._chance(0.2) else ["cpu", "memory"], share)
        if self._chance(0.06):
            resources[self._random.choice(["limits", "limits", "limits", "requests"])][GPU] = "1"
        context = _HARDENED_CONTAINER | self._some(0.012, _CONTAINER_CONTEXTS)
        return {"name": name, "image": "app:1", "resources": resources, "securityContext": context}

    def pod_spec(self) -> Json:
        share = self._random.choice([0, 0.3, 0.7, 1])
        containers = [self._container(f"main-{n}", share) for n in range(self._random.choice([1, 1, 2]))]
        containers[0] |= self._some(0.04, _CONTAINER_EXTRAS)
        if self._chance(0.03):
            containers[0]["ports"] = [{"containerPort": 80, "hostPort": 80}]
        sidecar = [{"restartPolicy": "Always"}]
        spec = {
            "schedulerName": "nobody",
            "containers": containers,
            "initContainers": [
                self._container(f"init-{n}", share) | self._some(0.5, sidecar) for n in range(2) if self._chance(0.15)
            ],
            "securityContext": _HARDENED_POD | self._some(0.015, _POD_CONTEXTS),
            "tolerations": self._random.sample(_TOLERATIONS, self._random.choice([0, 0, 1, 2])),
        }
        if self._chance(0.2):
            spec["resources"] = self._resources(["cpu", "memory"], 0.6)
        if self._chance(0.4):
            spec["priorityClassName"] = self._random.choice([*["high", "polite"] * 4, "system-node-critical", "absent"])
        if self._chance(0.4):
            spec["runtimeClassName"] = self._random.choice([*["plain", "sandbox", "gpu", "lasting"] * 3, "absent"])
        spec |= self._some(0.04, _POD_EXTRAS)
        if spec.get("hostNetwork"):
            spec["securityContext"].pop("sysctls", None)  # or the pod would be invalid
        return spec
