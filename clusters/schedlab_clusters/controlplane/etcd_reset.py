"""Empties the cluster by going straight to etcd.

Deleting a namespace through the API takes ten seconds, and a learner's finalizer or webhook can block it forever.
"""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Callable
from typing import Any

import aiohttp

from ..errors import ClusterUnavailable
from ..kube.objects import Json
from .config import ETCD_SOCKET, FENCE

_SYSTEM_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")
# Kubernetes maintains these itself, so an older copy would be worse than the present one.
_SELF_MANAGED_PREFIXES = (
    "/registry/ranges/",
    "/registry/masterleases/",
    "/registry/endpointslices/kube-system/kube-dns-",
    "/registry/leases/kube-system/apiserver-",
)
# These are whole keys, or a learner's object with a longer name would outlast the reset.
_SELF_MANAGED = (
    f"/registry/validatingwebhookconfigurations/{FENCE}",
    "/registry/endpointslices/default/kubernetes",
    "/registry/services/endpoints/default/kubernetes",
    "/registry/services/endpoints/kube-system/kube-dns",
    "/registry/apiregistration.k8s.io/apiservices/v1beta1.metrics.k8s.io",
    "/registry/configmaps/kube-system/extension-apiserver-authentication",
    "/registry/configmaps/kube-system/kube-apiserver-legacy-service-account-token-tracking",
    *(f"/registry/configmaps/{namespace}/kube-root-ca.crt" for namespace in _SYSTEM_NAMESPACES),
)
# They go first, or they would replace their pods as those vanish.
_WORKLOADS = tuple(
    f"/registry/{resource}/"
    for resource in ("cronjobs", "deployments", "daemonsets", "statefulsets", "jobs", "replicasets", "controllers")
)
_EVENTS = "/registry/events/"
_REQUESTS_AT_ONCE = 8
_QUIET_SECONDS = 0.04
_MAX_SWEEPS = 200


def _is_self_managed(key: str) -> bool:
    return key in _SELF_MANAGED or key.startswith(_SELF_MANAGED_PREFIXES)


def _encoded(key: str) -> str:
    return b64encode(key.encode()).decode()


def _under(folder: str) -> Json:
    return {"key": _encoded(folder), "range_end": _encoded(f"{folder[:-1]}0")}


class EtcdReset:
    def __init__(self) -> None:
        connector = aiohttp.UnixConnector(ETCD_SOCKET, limit=_REQUESTS_AT_ONCE)
        self._session = aiohttp.ClientSession("http://etcd", connector=connector)
        self._initial: dict[str, Json] = {}

    async def save_as_initial(self, wanted: Callable[[str], bool] = lambda key: True) -> None:
        self._initial = {key: entry for key, entry in (await self._read(keys_only=False)).items() if wanted(key)}

    async def wipe(self) -> None:
        await self._sweep(restore=True)
        # Controllers may still be acting on what they last saw.
        for _ in range(_MAX_SWEEPS):
            await asyncio.sleep(_QUIET_SECONDS)
            if not await self._sweep(restore=False):
                return
        raise ClusterUnavailable("Something keeps writing to the cluster. Stop that program, and try again.")

    async def _sweep(self, *, restore: bool) -> bool:
        present = await self._read(keys_only=True)
        extra = [key for key in present if key not in self._initial and not _is_self_managed(key)]
        # A watcher that falls behind resumes after the last revision that it saw. Were several objects changed in
        # one revision, the scheduler could miss some, and would keep room for pods that are gone.
        for is_workload in (True, False):
            keys = [key for key in extra if key.startswith(_WORKLOADS) == is_workload and not key.startswith(_EVENTS)]
            await asyncio.gather(*(self._call("deleterange", {"key": _encoded(key)}) for key in keys))
        # No component watches events.
        await self._call("deleterange", _under(_EVENTS))
        for key, entry in self._initial.items() if restore else ():
            found = present.get(key)
            if not found or (found["mod_revision"] != entry["mod_revision"] and not _is_self_managed(key)):
                answer = await self._call("put", {"key": entry["key"], "value": entry["value"]})
                entry["mod_revision"] = answer["header"]["revision"]
        # Late events harm nothing, and Kubernetes puts a system namespace's default account back at once.
        return any(not key.startswith((_EVENTS, "/registry/serviceaccounts/")) for key in extra)

    async def _read(self, *, keys_only: bool) -> dict[str, Json]:
        everything = _under("/registry/") | {"keys_only": keys_only}
        return {b64decode(entry["key"]).decode(): entry for entry in (await self._call("range", everything))["kvs"]}

    async def _call(self, method: str, body: Json) -> Any:
        async with self._session.post(f"/v3/kv/{method}", json=body, raise_for_status=True) as response:
            return await response.json()
