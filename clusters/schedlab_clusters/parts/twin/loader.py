"""Puts another cluster's objects in place, so that its controllers find nothing to do when they start.

The objects name their owners and claims, and have no UIDs. Admission would judge an old pod by today's policies, so
those are created last.
"""

import asyncio
import json
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from ...errors import ApiError
from ...kube.index import Key
from ...kube.kinds import Use, kinds_for
from ...kube.objects import (
    ABSENT_OWNER,
    PRESENT_REVISION,
    REVISION_LABEL,
    Json,
    annotations_of,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    uid_of,
)
from ...kube.quantity import exactly
from ...model.admission.quotas import resource_of, usage_of
from ..base import Runtime
from ..kubelet.part import Kubelets
from .pods import ENDLESS_GRACE_SECONDS, adoption_of, keeps_its_status

_KINDS = kinds_for(Use.EXPLAIN | Use.TWIN)
_ORDER = (
    ("Namespace", "PriorityClass", "RuntimeClass", "CSINode"),
    ("Deployment", "StatefulSet", "DaemonSet", "Job", "Service"),
    ("ReplicaSet", "PersistentVolumeClaim"),
    ("Pod",),
    ("a pod's own claim",),
    ("PersistentVolume", "StorageClass", "PodDisruptionBudget", "LimitRange", "ResourceQuota"),
)
_POD_SECURITY = "pod-security.kubernetes.io/"
_REQUESTS_AT_ONCE = 16
_ADMISSION_LAG_SECONDS = 2
_START_SECONDS = 120


def _path(obj: Json) -> str:
    return f"{_KINDS[obj['kind']].path(namespace_of(obj))}/{name_of(obj)}"


def _turn(obj: Json) -> str:
    return "a pod's own claim" if obj["kind"] == "PersistentVolumeClaim" and controller_of(obj) else str(obj["kind"])


class Loader:
    def __init__(self, runtime: Runtime, kubelets: Kubelets) -> None:
        self._api, self._informer, self._slots = runtime.api, runtime.informer, asyncio.Semaphore(_REQUESTS_AT_ONCE)
        self._hosts, self._expected = kubelets.nodes.hosts, kubelets.pods.expected
        self._stored: dict[Key, Json] = {Key.of(node): node for node in self._informer.nodes.values()}
        self._policies: list[tuple[str, Json]] = []  # patches that wait until the pods exist
        self._refusals: list[str] = []

    async def load(self, objects: Sequence[Json]) -> list[str]:
        known = {kind for kinds in _ORDER for kind in kinds}
        self._refusals += [
            f"{o['kind']} {name_of(o)}: that kind cannot be loaded" for o in objects if o["kind"] not in known
        ]
        for obj in objects:
            if obj["kind"] in known and _KINDS[obj["kind"]].is_namespaced:
                obj["metadata"]["namespace"] = namespace_of(obj)
        await self._prepare_for(objects)
        for kinds in _ORDER:
            deadline = time.monotonic() + _ADMISSION_LAG_SECONDS
            await asyncio.gather(*(self._load(obj, deadline) for obj in objects if _turn(obj) in kinds))
        for path, patch in self._policies:
            await self._api.request("PATCH", path, patch, tolerate=(403, 404, 422))
        pods = [obj for obj in objects if obj["kind"] == "Pod" and Key.of(obj) in self._stored]
        await self._until_started(pods)
        await self._count_replicas()
        await self._informer.until(lambda: all(map(self._informer.has_seen, self._stored.values())), "the objects")
        return sorted(self._refusals)

    async def _prepare_for(self, objects: Sequence[Json]) -> None:
        """No driver is here to attach a volume, and the controller manager would wait for one."""
        drivers = {dig(obj, "spec", "csi", "driver") for obj in objects if obj["kind"] == "PersistentVolume"}
        for driver in filter(None, drivers):
            body = {"metadata": {"name": driver}, "spec": {"attachRequired": False}}
            await self._api.request("POST", "/apis/storage.k8s.io/v1/csidrivers", body, tolerate=(409, 422))
        await self._add_account("default")

    async def _add_account(self, namespace: str) -> None:
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts"
        await self._api.request("POST", path, {"metadata": {"name": "default"}}, tolerate=(409,))

    async def _load(self, obj: Json, deadline: float) -> None:
        async with self._slots:
            try:
                await self._create(obj, deadline)
            except ApiError as error:
                self._expected.pop((namespace_of(obj), name_of(obj)), None)
                self._refusals.append(f"{obj['kind']} {'/'.join(filter(None, Key.of(obj)[1:]))}: {error}")

    async def _create(self, obj: Json, deadline: float) -> None:
        kind, body = obj["kind"], self._body(obj)
        if kind == "Pod" and node_of(obj):
            self._expected[namespace_of(obj), name_of(obj)] = adoption_of(obj)
        # The simulator has a few namespaces, Services and priority classes of its own.
        own = (409,) if kind in ("Namespace", "Service", "PriorityClass") else ()
        while True:
            try:
                stored = await self._api.request("POST", _KINDS[kind].path(namespace_of(obj)), body, tolerate=own)
                break
            except ApiError as error:
                # Admission reads classes and namespaces from caches.
                if error.status not in (403, 404) or time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.05)
        if stored:
            self._stored[Key.of(obj)] = stored
        if kind == "Namespace":
            await self._add_account(name_of(obj))
        elif kind == "Pod":
            await self._restore_status(obj)
        elif kind == "PersistentVolume":
            await self._restore_binding(stored)
        elif kind == "ResourceQuota":
            await self._restore_use(stored)
        elif PRESENT_REVISION in annotations_of(obj):
            await self._add_revision(stored)

    def _body(self, obj: Json) -> Json:
        kind, namespace = obj["kind"], namespace_of(obj)
        metadata = {key: value for key, value in obj["metadata"].items() if not key.endswith("Timestamp")}
        body = {key: value for key, value in obj.items() if key != "status"} | {"metadata": metadata}
        if link := controller_of(obj):
            owner = self._stored.get(Key(link["kind"], "" if link["kind"] == "Node" else namespace, link["name"]))
            version = _KINDS[link["kind"]].api_version if owner else ABSENT_OWNER
            metadata["ownerReferences"] = [link | {"apiVersion": version, "uid": uid_of(owner) if owner else "absent"}]
        if kind == "Namespace":
            metadata["labels"] = {key: value for key, value in labels_of(obj).items() if _POD_SECURITY not in key}
            self._policies.append((_path(obj), {"metadata": {"labels": labels_of(obj)}}))
        if kind == "PriorityClass" and body.pop("globalDefault", False):
            self._policies.append((_path(obj), {"globalDefault": True}))
        if kind == "Pod":
            # Admission sets these, and refuses a pod that has them.
            unset = ("priority", "preemptionPolicy", "overhead")
            body["spec"] = {key: value for key, value in obj["spec"].items() if key not in unset}
        if kind == "PersistentVolume" and (holder := dig(obj, "spec", "claimRef")) and "uid" not in holder:
            claim = self._stored.get(Key("PersistentVolumeClaim", holder.get("namespace", ""), holder.get("name", "")))
            if claim and dig(claim, "spec", "volumeName") == name_of(obj):
                body["spec"] = obj["spec"] | {"claimRef": holder | {"uid": uid_of(claim)}}
        return body

    async def _restore_status(self, pod: Json) -> None:
        host, status = self._hosts.get(node_of(pod)), pod.get("status")
        if host and (is_deleting(pod) or not host.is_up) and (not status or is_ready(pod)):
            running = {"ready": True, "restartCount": 0, "imageID": "", "state": {"running": {}}}
            containers = [{"name": c["name"], "image": c["image"], **running} for c in pod["spec"]["containers"]]
            conditions = [{"type": "PodScheduled", "status": "True"}, {"type": "Ready", "status": "False"}]
            status = {"phase": "Running", "containerStatuses": containers, "conditions": conditions}
        elif not (keeps_its_status(pod) or dig(pod, "status", "nominatedNodeName")):
            return
        if status:
            await self._api.request("PATCH", f"{_path(pod)}/status", {"status": status})
        if is_deleting(pod):
            await self._api.request("DELETE", _path(pod), {"gracePeriodSeconds": ENDLESS_GRACE_SECONDS})

    async def _restore_binding(self, volume: Json) -> None:
        """A controller that has just started may come to it only after 15 s."""
        spec, holder = volume["spec"], dig(volume, "spec", "claimRef") or {}
        claim = self._stored.get(Key("PersistentVolumeClaim", holder.get("namespace", ""), holder.get("name", "")))
        phase = "Released" if holder.get("uid") else "Available"
        if claim and holder.get("uid") == uid_of(claim):
            phase, sizes = "Bound", {key: spec[key] for key in ("capacity", "accessModes")}
            await self._api.request("PATCH", f"{_path(claim)}/status", {"status": {"phase": phase, **sizes}})
        await self._api.request("PATCH", f"{_path(volume)}/status", {"status": {"phase": phase}})

    async def _restore_use(self, quota: Json) -> None:
        """Admission ignores a quota that has no status, and a ReplicaSet may act before the quota's controller."""
        pods = await self._api.request("GET", _KINDS["Pod"].path(namespace_of(quota)))
        used = usage_of(quota, pods["items"])
        hard = dig(quota, "spec", "hard") or {}
        status = {"hard": hard, "used": {key: exactly(resource_of(key), used[key]) for key in hard}}
        await self._api.request("PATCH", f"{_path(quota)}/status", {"status": status})

    async def _add_revision(self, workload: Json) -> None:
        """The controller compares these very bytes with its own, and would otherwise replace every pod."""
        revision, spec = annotations_of(workload)[PRESENT_REVISION], workload["spec"]
        patch = {"spec": {"template": spec["template"] | {"$patch": "replace"}}}
        link = {key: workload[key] for key in ("apiVersion", "kind")} | {"name": name_of(workload)}
        metadata = {
            "name": revision if workload["kind"] == "StatefulSet" else f"{name_of(workload)}-{revision}",
            "labels": labels_of(spec["template"]) | {REVISION_LABEL: revision},
            "ownerReferences": [link | {"uid": uid_of(workload), "controller": True}],
        }
        body = {"metadata": metadata, "revision": 1, "data": json.loads(json.dumps(patch, sort_keys=True))}
        await self._api.request("POST", f"/apis/apps/v1/namespaces/{namespace_of(workload)}/controllerrevisions", body)

    async def _until_started(self, pods: Sequence[Json]) -> None:
        up = {name for name, host in self._hosts.items() if host.is_up}
        due = {uid_of(self._stored[Key.of(pod)]) for pod in pods if node_of(pod) in up and not keeps_its_status(pod)}
        deadline = time.monotonic() + _START_SECONDS
        # Thousands of changes are coming, and looking after each would take longer than they do.
        while due - {uid_of(pod) for pod in self._informer.of_kind("Pod") if is_ready(pod)}:
            if time.monotonic() > deadline:
                logging.warning("Some loaded pods are not ready after %s s", _START_SECONDS)
                return
            await asyncio.sleep(0.05)

    async def _count_replicas(self) -> None:
        """A Deployment that finds no available pods in an old ReplicaSet's status scales it down."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for pod in (await self._api.request("GET", "/api/v1/pods"))["items"]:
            if is_active(pod):
                count = counts[controller_of(pod).get("uid", "")]
                count.update(["replicas", "fullyLabeledReplicas"])
                if is_ready(pod):
                    count.update(["readyReplicas", "availableReplicas"])
        for (kind, _, _), stored in self._stored.items():
            if kind == "ReplicaSet" and uid_of(stored) in counts:
                await self._api.request("PATCH", f"{_path(stored)}/status", {"status": counts[uid_of(stored)]})
