"""Seeded clusters and pods that mix all the filters, written as a person would write them: with no defaults.

Names come from small pools and sizes are round, so that rules often meet and often end in a tie.
"""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from schedlab_clusters.kube.objects import HOSTNAME, UNSCHEDULABLE, ZONE, Json, name_of
from schedlab_clusters.layout import parse_taint
from schedlab_clusters.model.scheduling.claims import BIND_COMPLETED
from schedlab_clusters.model.scheduling.view import REQUIRED

T = TypeVar("T")

DRIVER = "disk.example.com"
GPU = "example.com/gpu"
# What every case takes for granted.
NAMESPACES = {"shop": {"team": "red"}, "bank": {"team": "blue"}}
RUNTIME_CLASS = {
    "apiVersion": "node.k8s.io/v1",
    "kind": "RuntimeClass",
    "metadata": {"name": "sandbox"},
    "handler": "sandbox",
    "overhead": {"podFixed": {"cpu": "250m", "memory": "256Mi"}},
}

_ZONES = ["zone-a", "zone-b", "zone-c"]
_NODE_LABELS = {ZONE: _ZONES, "sku": ["cpu", "gpu", ""], "generation": ["3", "5", "12", "old"], "rack": ["r1", "r2"]}
_POD_LABELS = {"app": ["web", "db", "cache"], "track": ["stable", "canary"]}
_TAINT_KEYS, _TAINT_VALUES = ["dedicated", "spot"], ["", "ml", "batch"]
_EFFECTS = ["NoSchedule", "NoExecute", "PreferNoSchedule"]
_SIZES = {
    "cpu": ["0", "100m", "250m", "0.5", "1", "1500m", "2"],
    "memory": ["512m", "256Mi", "512Mi", "1G", "1Gi", "2Gi"],
    "ephemeral-storage": ["1Gi", "5Gi", "10Gi"],
}


def _object(version: str, kind: str, name: str, meta: Json | None = None, **fields: Any) -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name, **(meta or {})}, **fields}


def _present(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


class RandomCluster:
    """The same seed and number always give the same cluster and pods. No two numbers share a name."""

    def __init__(self, seed: int, number: int) -> None:
        self._random, self._prefix = random.Random(f"{seed}/{number}"), f"c{number}"
        self.nodes = [self._node(f"{self._prefix}-node-{n}") for n in range(self._pick([1, 2, 3, 3, 4, 4, 5, 6, 12]))]
        self._claims: dict[str, list[str]] = {namespace: [] for namespace in NAMESPACES}
        self.storage = self._storage()
        self.residents = [
            self._resident(f"{self._prefix}-old-{n}") for n in range(self._between(1, 3 * len(self.nodes)))
        ]

    def _pick(self, options: Sequence[T]) -> T:
        return self._random.choice(options)

    def _between(self, least: int, most: int) -> int:
        return self._random.randint(least, most)

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _maybe(self, share: float, make: Callable[[], T]) -> T | None:
        return make() if self._chance(share) else None

    def _one_of(self, share: float, options: Sequence[T]) -> T | None:
        return self._pick(options) if self._chance(share) else None

    def _some(self, share: float, make: Callable[[], T]) -> list[T] | None:
        return self._maybe(share, lambda: [make() for _ in range(self._pick([1, 1, 2]))])

    def _subset(self, options: Sequence[T]) -> list[T]:
        return self._random.sample(options, self._between(1, min(2, len(options))))

    def _labels(self, pools: dict[str, list[str]], share: float) -> dict[str, str]:
        return {key: self._pick(values) for key, values in pools.items() if self._chance(share)}

    def _node(self, name: str) -> Json:
        taints = [
            parse_taint(f"{key}={self._pick(_TAINT_VALUES)}:{self._pick(_EFFECTS)}")
            for key in _TAINT_KEYS
            if self._chance(0.12)
        ]
        allocatable = {
            "cpu": self._pick(["2", "3500m", "4", "8", "8"]),
            "memory": self._pick(["4Gi", "6G", "8Gi"]),
            "ephemeral-storage": self._pick(["10Gi", "20Gi"]),
            "pods": self._pick(["3", "6", "110", "110", "110"]),
            **self._labels({GPU: ["1", "2"]}, 0.5),
        }
        labels = {HOSTNAME: name, **self._labels(_NODE_LABELS, 0.88)}
        spec = {"taints": taints, "unschedulable": self._chance(0.07)}
        return _object("v1", "Node", name, {"labels": labels}, spec=spec, status={"allocatable": allocatable})

    def _storage(self) -> list[Json]:
        zones = [{"matchLabelExpressions": [{"key": ZONE, "values": self._subset(_ZONES)}]}]
        waits = {"volumeBindingMode": "WaitForFirstConsumer"}
        classes: dict[str, Json] = {
            f"{self._prefix}-local": {"provisioner": "kubernetes.io/no-provisioner", **waits},
            f"{self._prefix}-zonal": {"provisioner": DRIVER, "allowedTopologies": zones, **waits},
            f"{self._prefix}-at-once": {"provisioner": DRIVER},
        }
        local, zonal, at_once = classes
        made = [_object("storage.k8s.io/v1", "StorageClass", name, **fields) for name, fields in classes.items()]
        for node in self.nodes:
            if self._chance(0.4):
                driver = {"name": DRIVER, "nodeID": name_of(node), "allocatable": {"count": self._between(0, 2)}}
                made.append(_object("storage.k8s.io/v1", "CSINode", name_of(node), spec={"drivers": [driver]}))
        made += [self._volume(f"{self._prefix}-free-{n}", local) for n in range(self._between(0, 3))]
        for number in range(6):
            name, namespace = f"{self._prefix}-data-{number}", self._namespace()
            mode = self._pick(["ReadWriteOnce", "ReadWriteOnce", "ReadWriteOncePod"])
            spec: Json = {"accessModes": [mode], "resources": {"requests": {"storage": self._pick(["1Gi", "5Gi"])}}}
            meta: Json = {"namespace": namespace}
            if self._chance(0.7):
                made.append(self._volume(name, at_once, claimRef={"namespace": namespace, "name": name}))
                spec["volumeName"], meta["annotations"] = name, {BIND_COMPLETED: "yes"}
            else:
                spec["storageClassName"] = self._pick([local, local, zonal, zonal, at_once])
            made.append(_object("v1", "PersistentVolumeClaim", name, meta, spec=spec))
            self._claims[namespace].append(name)
        return made

    def _volume(self, name: str, storage_class: str, **fields: Any) -> Json:
        terms = [{"matchExpressions": [{"key": ZONE, "operator": "In", "values": self._subset(_ZONES)}]}]
        spec = _present(
            accessModes=["ReadWriteOnce"],
            capacity={"storage": self._pick(["2Gi", "5Gi", "9Gi"])},
            csi={"driver": DRIVER, "volumeHandle": name},
            storageClassName=storage_class,
            nodeAffinity=self._one_of(0.5, [{"required": {"nodeSelectorTerms": terms}}]),
            **fields,
        )
        labels = self._labels({ZONE: [*_ZONES, "zone-a__zone-b"]}, 0.4)
        return _object("v1", "PersistentVolume", name, {"labels": labels}, spec=spec)

    def _namespace(self) -> str:
        return self._pick(["shop", "shop", "shop", "bank"])

    def _pod(self, name: str, repels: float, **spec: Any) -> Json:
        namespace = self._namespace()
        claims = [*self._claims[namespace] * 5, "absent"]
        mounted = dict.fromkeys(self._some(0.22, lambda: self._pick(claims)) or ())
        affinity = spec.pop("affinity", {})
        if terms := self._some(repels, self._pod_term):
            affinity["podAntiAffinity"] = {REQUIRED: terms}
        inits = [
            self._container(f"init-{n}") | _present(restartPolicy=self._one_of(0.5, ["Always"]))
            for n in range(self._pick([0, 0, 0, 0, 1, 2, 3]))
        ]
        containers = [self._container(f"main-{n}") for n in range(self._pick([1, 1, 2]))]
        if self._chance(0.25):
            port = {"containerPort": 80, "hostPort": self._pick([80, 80, 443])}
            extras = _present(protocol=self._one_of(0.2, ["UDP"]), hostIP=self._one_of(0.3, ["192.0.2.1", "192.0.2.2"]))
            self._pick([*inits, *containers])["ports"] = [port | extras]
        if self._chance(0.08):
            # A pod-level request may not be below its containers' sum.
            for container in (*inits, *containers):
                container["resources"] = {}
            spec["resources"] = {self._pick(["requests", "limits"]): {"cpu": self._pick(["1", "3"]), "memory": "2Gi"}}
        spec = _present(
            containers=containers,
            initContainers=inits,
            affinity=affinity,
            runtimeClassName=self._one_of(0.1, ["sandbox"]),
            volumes=[{"name": claim, "persistentVolumeClaim": {"claimName": claim}} for claim in mounted],
            **spec,
        )
        return _object("v1", "Pod", name, {"namespace": namespace, "labels": self._labels(_POD_LABELS, 0.9)}, spec=spec)

    def _container(self, name: str) -> Json:
        sizes: Json = {side: {} for side in ("requests", "limits")} | {
            self._pick(["requests", "requests", "limits"]): self._labels(_SIZES, 0.22)
        }
        sizes["limits"] |= self._labels({GPU: ["1"]}, 0.04)
        return {"name": name, "image": "app:1", "resources": sizes}

    def _resident(self, name: str) -> Json:
        """Some have finished and some are being deleted, which the filters count differently."""
        pod = self._pod(name, 0.1, nodeName=name_of(self._pick(self.nodes)))
        if self._chance(0.06):
            pod["status"] = {"phase": self._pick(["Succeeded", "Failed"])}
        elif self._chance(0.08):
            pod["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z"
        return pod

    def subject(self, number: int) -> Json:
        """The next pod to be scheduled."""
        affinity: Json = {}
        if terms := self._some(0.25, self._node_term):
            affinity["nodeAffinity"] = {REQUIRED: {"nodeSelectorTerms": terms}}
        if terms := self._some(0.18, self._pod_term):
            affinity["podAffinity"] = {REQUIRED: terms}
        return self._pod(
            f"{self._prefix}-new-{number}",
            0.2,
            affinity=affinity,
            nodeSelector=self._maybe(0.2, lambda: self._labels(_NODE_LABELS, 0.25)),
            tolerations=self._some(0.5, self._toleration),
            topologySpreadConstraints=self._maybe(
                0.4, lambda: [self._spread(key) for key in self._subset([ZONE, HOSTNAME, "rack"])]
            ),
        )

    def _toleration(self) -> Json:
        key = self._one_of(0.85, [*_TAINT_KEYS, *_TAINT_KEYS, UNSCHEDULABLE])
        match = {"value": self._pick(_TAINT_VALUES)} if key and self._chance(0.5) else {"operator": "Exists"}
        return _present(key=key, effect=self._one_of(0.5, _EFFECTS), **match)

    def _requirement(self, pools: dict[str, list[str]]) -> Json:
        key = self._pick(list(pools))
        if key == "generation" and self._chance(0.7):
            return {"key": key, "operator": self._pick(["Gt", "Lt"]), "values": [self._pick(["3", "5", "10"])]}
        operator = self._pick(["In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist"])
        return _present(key=key, operator=operator, values=self._subset(pools[key]) if "In" in operator else None)

    def _node_term(self) -> Json:
        def by_name() -> Json:
            values = [name_of(self._pick(self.nodes))]
            return {"key": "metadata.name", "operator": self._pick(["In", "In", "NotIn"]), "values": values}

        expressions = self._some(0.85, lambda: self._requirement(_NODE_LABELS))
        return _present(matchExpressions=expressions, matchFields=self._some(0.2, by_name))

    def _selection(self, *narrowing: str) -> Json:
        if self._chance(0.08):
            return _present(labelSelector=self._one_of(0.6, [{}]))
        apps = {"app": _POD_LABELS["app"]}
        by_label, by_rule = {"matchLabels": self._labels(apps, 1)}, {"matchExpressions": [self._requirement(apps)]}
        keys = {self._pick(narrowing): ["track"]} if self._chance(0.25) else {}
        return {"labelSelector": self._pick([by_label, by_rule]), **keys}

    def _pod_term(self) -> Json:
        return _present(
            topologyKey=self._pick([HOSTNAME, HOSTNAME, ZONE, "rack"]),
            namespaces=self._maybe(0.15, lambda: self._subset(list(NAMESPACES))),
            namespaceSelector=self._one_of(0.15, [{}, {"matchLabels": {"team": "blue"}}]),
            **self._selection("matchLabelKeys", "mismatchLabelKeys"),
        )

    def _spread(self, key: str) -> Json:
        is_hard = self._chance(0.9)
        return _present(
            topologyKey=key,
            maxSkew=self._pick([1, 1, 1, 2]),
            whenUnsatisfiable="DoNotSchedule" if is_hard else "ScheduleAnyway",
            minDomains=self._one_of(0.25 * is_hard, [2, 3, 5]),
            nodeAffinityPolicy=self._one_of(0.4, ["Honor", "Ignore"]),
            nodeTaintsPolicy=self._one_of(0.4, ["Honor", "Ignore"]),
            **self._selection("matchLabelKeys"),
        )
