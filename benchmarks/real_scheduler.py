"""Puts a cluster before the real kube-scheduler, and asks it about one pod after another.

No controller manager or kubelet runs, so nothing changes unless this module or the scheduler changes it.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from schedlab_clusters.client.blocking import Api
from schedlab_clusters.controlplane.config import log_of
from schedlab_clusters.controlplane.scores import read_scores
from schedlab_clusters.kube.objects import (
    Json,
    annotations_of,
    condition,
    dig,
    is_deleting,
    name_of,
    namespace_of,
    node_of,
    uid_of,
)
from schedlab_clusters.model.scheduling.claims import BIND_COMPLETED, claim_names, volume_name
from schedlab_clusters.model.scheduling.view import REQUIRED

from .random_cases import DRIVER, NAMESPACES, RUNTIME_CLASS, RandomCluster

T = TypeVar("T")

_PATIENCE_SECONDS = 60
_PLURALS = {"StorageClass": "storageclasses", "RuntimeClass": "runtimeclasses"}


class Answer(NamedTuple):
    feasible: list[str]
    first_sentence: str | None  # the scheduler writes a message only where it finds no node


def _collection(obj: Json) -> str:
    root = f"/apis/{obj['apiVersion']}" if "/" in obj["apiVersion"] else "/api/v1"
    scope = f"/namespaces/{namespace_of(obj)}" if "namespace" in obj["metadata"] else ""
    return f"{root}{scope}/{_PLURALS.get(obj['kind'], obj['kind'].lower() + 's')}"


def _path(obj: Json) -> str:
    return f"{_collection(obj)}/{name_of(obj)}"


def _until(attempt: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (result := attempt()) is None:
        if time.monotonic() > deadline:
            raise TimeoutError("The scheduler gave no answer.")
        time.sleep(0.004)
    return result


class RealScheduler:
    def __init__(self, api: Api, folder: Path) -> None:
        self._api, self._log = api, log_of("kube-scheduler", folder)
        self._lasting = [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}
            for name, labels in NAMESPACES.items()
        ] + [RUNTIME_CLASS]
        api.create_all(self._lasting)
        self._release = api.request("GET", "/version")["gitVersion"]
        self._stored: dict[str, Json] = {}

    @property
    def objects(self) -> list[Json]:
        """The cluster as the API server holds it."""
        return [*self._lasting, *self._stored.values()]

    def stage(self, cluster: RandomCluster) -> None:
        # Storage stays behind, held by finalizers. Its names and classes are that cluster's alone.
        for obj in reversed(self._stored.values()):
            if obj["kind"] in ("Pod", "Node"):
                self._delete(obj)
        self._stored = {}
        for obj in cluster.storage:
            stored = self._create(obj)
            if obj["kind"] == "PersistentVolume":
                phase = "Bound" if dig(obj, "spec", "claimRef") else "Available"
                self._call("PUT", f"{_path(obj)}/status", {**stored, "status": {"phase": phase}})
        for node in cluster.nodes:
            node["status"]["nodeInfo"] = {"kubeletVersion": self._release}
            # This lifts the not-ready taint that every new node is given.
            self._call("PUT", _path(node), {**self._create(node), "spec": node["spec"]})
        # Pods finish before the rest arrive. The scheduler keeps a node's host ports as a set, so it would free a port
        # that a finishing pod shares with another, and no kubelet lets two pods share one.
        for pod in sorted(cluster.residents, key=lambda pod: "status" not in pod):
            stored = self._create(pod)
            if "status" in pod:
                self._call("PUT", f"{_path(pod)}/status", {**stored, "status": pod["status"]})
            elif is_deleting(pod):
                self._call("DELETE", _path(pod))
        self._wait_until_seen(name_of(cluster.nodes[-1]))

    def _wait_until_seen(self, last_node: str) -> None:
        """Each kind reaches the scheduler in order, so it knows the cluster once it knows the last of each."""
        marker = f"{last_node}-marker"
        self._bind(self._create(_marker_claim(marker)), self._create(_new_volume(marker)))
        by_name = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [last_node]}]}
        spec = {
            "containers": [{"name": "main", "image": "app:1", "resources": {"requests": {"cpu": "999"}}}],
            "affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [by_name]}}},
            "tolerations": [{"operator": "Exists"}],
            "volumes": [{"name": "marker", "persistentVolumeClaim": {"claimName": marker}}],
        }
        probe = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": marker, "namespace": "shop"}, "spec": spec}
        _until(lambda: "Insufficient cpu" in (self.ask(probe)[1].first_sentence or "") or None)

    def ask(self, pod: Json) -> tuple[Json, Answer]:
        """The pod as it was stored, and the answer. A pod that is placed stays, as part of the cluster."""
        self._log.write_bytes(b"")
        stored = self._create(pod)
        answered = _until(lambda: self._answered(pod))
        if node := node_of(answered):
            # Every feasible node is scored, unless it is the only one.
            with self._log.open(errors="replace") as log:
                return stored, Answer(sorted(read_scores(log, pod)) or [node], None)
        self._delete(pod)
        sentence, stop, _ = condition(answered, "PodScheduled")["message"].partition(". ")
        return stored, Answer([], sentence + stop.strip())

    def _answered(self, pod: Json) -> Json | None:
        now = self._call("GET", _path(pod))
        if condition(now, "PodScheduled"):
            return now
        for name, _ in claim_names(pod):
            claim = self._stored.get(f"/api/v1/namespaces/{namespace_of(pod)}/persistentvolumeclaims/{name}")
            if claim and not volume_name(claim):
                self._provide(self._call("GET", _path(claim)))
        return None

    def _provide(self, claim: Json) -> None:
        """Do the volume controller's part, for which the scheduler waits before it binds a pod."""
        if "volume.kubernetes.io/selected-node" in annotations_of(claim):
            self._bind(claim, self._create(_new_volume(f"{name_of(claim)}-made")))
            return
        for volume in [obj for obj in self._stored.values() if obj["kind"] == "PersistentVolume"]:
            if dig(volume, "status", "phase") == "Available":
                volume = self._call("GET", _path(volume))
                if dig(volume, "spec", "claimRef", "uid") == uid_of(claim):
                    self._bind(claim, volume)

    def _bind(self, claim: Json, volume: Json) -> None:
        metadata = {**claim["metadata"], "annotations": {**annotations_of(claim), BIND_COMPLETED: "yes"}}
        spec = {**claim["spec"], "volumeName": name_of(volume)}
        self._call("PUT", _path(claim), {**claim, "metadata": metadata, "spec": spec})

    def _create(self, obj: Json) -> Json:
        return self._call("POST", _collection(obj), obj)

    def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        stored: Json = self._api.request(method, path, body)
        self._stored[_path(stored)] = stored
        return stored

    def _delete(self, obj: Json) -> None:
        self._api.request("DELETE", f"{_path(obj)}?gracePeriodSeconds=0")
        self._stored = {path: other for path, other in self._stored.items() if path != _path(obj)}


def _new_volume(name: str) -> Json:
    source = {"driver": DRIVER, "volumeHandle": name}
    spec = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "9Gi"}, "csi": source}
    return {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": spec}


def _marker_claim(name: str) -> Json:
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    metadata = {"name": name, "namespace": "shop"}
    return {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec}
