"""Empties the cluster by going straight to etcd.

Deleting a namespace through the API takes ten seconds, and a learner's finalizer or webhook can block it forever.
"""

import asyncio
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import aiohttp

from ..errors import ClusterUnavailable
from ..kube.objects import Json, uid_of
from .config import ETCD_SOCKET, FENCE

_SYSTEM_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")
# The supervisor keeps it up through a reset.
_FENCE = f"/registry/validatingwebhookconfigurations/{FENCE}"
# Kubernetes keeps changing these, so an older copy would be worse than the present one.
_SELF_MANAGED_PREFIXES = ("/registry/masterleases/", "/registry/leases/kube-system/apiserver-")
# So it does with these, where their Service outlasts a lab.
_DNS_SERVICE = "/registry/services/specs/kube-system/kube-dns"
_DNS_ENDPOINTS = "/registry/services/endpoints/kube-system/kube-dns"
_DNS_SLICES = "/registry/endpointslices/kube-system/kube-dns-"
# Kubernetes writes these a little after it has started, and then leaves them as they are.
_WRITTEN_LATE = (
    "/registry/endpointslices/default/kubernetes",
    "/registry/services/endpoints/default/kubernetes",
    "/registry/apiregistration.k8s.io/apiservices/v1beta1.metrics.k8s.io",
    "/registry/configmaps/kube-system/extension-apiserver-authentication",
    "/registry/configmaps/kube-system/kube-apiserver-legacy-service-account-token-tracking",
    *(f"/registry/configmaps/{namespace}/kube-root-ca.crt" for namespace in _SYSTEM_NAMESPACES),
)
# They go first, or what they own would be replaced as it vanishes.
_OWNERS = tuple(
    f"/registry/{resource}/"
    for resource in (
        *("cronjobs", "deployments", "daemonsets", "statefulsets", "jobs", "replicasets", "controllers"),
        "services/specs",
    )
)
_EVENTS = "/registry/events/"
# In protobuf: the fifth field of an object's metadata, which is 36 bytes long.
_UID_FIELD = re.compile(rb"\x2a\x24([0-9a-f-]{36})")
_REQUESTS_AT_ONCE = 8
_QUIET_SECONDS = 0.04
_MAX_SWEEPS = 200


@dataclass
class Removed:
    resources: set[str] = field(default_factory=set)  # as etcd's keys name them. For a custom one, its group
    uids: set[str] = field(default_factory=set)

    def add(self, entry: Json) -> None:
        self.resources.add(b64decode(entry["key"]).decode().split("/")[2])
        stored = b64decode(entry["value"])
        if stored.startswith(b"{"):
            self.uids.add(uid_of(json.loads(stored)))
        elif found := _UID_FIELD.search(stored):
            self.uids.add(found[1].decode())


def _encoded(key: str) -> str:
    return b64encode(key.encode()).decode()


def _under(folder: str) -> Json:
    return {"key": _encoded(folder), "range_end": _encoded(f"{folder[:-1]}0")}


class EtcdReset:
    def __init__(self) -> None:
        connector = aiohttp.UnixConnector(ETCD_SOCKET, limit=_REQUESTS_AT_ONCE)
        self._session = aiohttp.ClientSession("http://etcd", connector=connector)
        self._initial: dict[str, Json] = {}
        self._unsaved = set(_WRITTEN_LATE)

    async def save_as_initial(self, wanted: Callable[[str], bool] = lambda key: True) -> None:
        self._initial = {key: entry for key, entry in (await self._read(keys_only=False)).items() if wanted(key)}

    async def save_what_was_written_late(self) -> None:
        """Call it when a lab is staged, before its learner can have changed anything."""
        for key in list(self._unsaved):
            for entry in (await self._call("range", {"key": _encoded(key)})).get("kvs", []):
                self._initial[key] = entry
                self._unsaved.remove(key)

    async def wipe(self) -> Removed:
        """It also restores /registry/ranges/, where the API server notes which node ports are taken."""
        removed = Removed()
        await self._sweep(removed, restore=True)
        # Controllers may still be acting on what they last saw.
        for _ in range(_MAX_SWEEPS):
            await asyncio.sleep(_QUIET_SECONDS)
            if not await self._sweep(removed, restore=False):
                return removed
        raise ClusterUnavailable("Something keeps writing to the cluster. Stop that program, and try again.")

    def _is_spared(self, key: str) -> bool:
        if key == _DNS_ENDPOINTS or key.startswith(_DNS_SLICES):
            return _DNS_SERVICE in self._initial
        return key == _FENCE or key in self._unsaved or key.startswith(_SELF_MANAGED_PREFIXES)

    async def _sweep(self, removed: Removed, *, restore: bool) -> bool:
        present = await self._read(keys_only=True)
        extra = [key for key in present if key not in self._initial and not self._is_spared(key)]
        # A watcher that falls behind resumes after the last revision that it saw. Were several objects changed in
        # one revision, the scheduler could miss some, and would keep room for pods that are gone.
        for is_owner in (True, False):
            keys = [key for key in extra if key.startswith(_OWNERS) == is_owner and not key.startswith(_EVENTS)]
            await asyncio.gather(*(self._delete(key, removed) for key in keys))
        # No component watches events.
        await self._call("deleterange", _under(_EVENTS))
        for key, entry in self._initial.items() if restore else ():
            found = present.get(key)
            if not found or (found["mod_revision"] != entry["mod_revision"] and not self._is_spared(key)):
                answer = await self._call("put", {"key": entry["key"], "value": entry["value"]})
                entry["mod_revision"] = answer["header"]["revision"]
        # Late events harm nothing, and Kubernetes puts a system namespace's default account back at once.
        return any(not key.startswith((_EVENTS, "/registry/serviceaccounts/")) for key in extra)

    async def _delete(self, key: str, removed: Removed) -> None:
        for entry in (await self._call("deleterange", {"key": _encoded(key), "prev_kv": True})).get("prev_kvs", []):
            removed.add(entry)

    async def _read(self, *, keys_only: bool) -> dict[str, Json]:
        everything = _under("/registry/") | {"keys_only": keys_only}
        return {b64decode(entry["key"]).decode(): entry for entry in (await self._call("range", everything))["kvs"]}

    async def _call(self, method: str, body: Json) -> Any:
        async with self._session.post(f"/v3/kv/{method}", json=body, raise_for_status=True) as response:
            return await response.json()
