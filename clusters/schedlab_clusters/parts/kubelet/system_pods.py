"""Creates the workloads that every cluster has in kube-system."""

import asyncio
from collections.abc import Iterable

from ...client.asynchronous import AsyncApi
from ...kube.kinds import Use, kinds_for
from ...kube.objects import Json, name_of

_ADDRESS_TRIES = 5


async def create_system_workloads(api: AsyncApi, workloads: Iterable[Json]) -> None:
    # A pod is refused until its namespace has this account, and its controller then backs off.
    accounts = "/api/v1/namespaces/kube-system/serviceaccounts"
    await api.request("POST", accounts, {"metadata": {"name": "default"}}, tolerate=(409,))
    await asyncio.gather(*(_create(api, workload) for workload in workloads))


async def _create(api: AsyncApi, workload: Json) -> None:
    path = kinds_for(Use.JOURNAL)[workload["kind"]].path("kube-system")
    if workload["kind"] != "Service":
        await api.request("POST", path, workload)
    # kind's control plane keeps its own kube-dns Service from lab to lab.
    elif not await api.request("GET", f"{path}/{name_of(workload)}", tolerate=(404,)):
        await _create_service(api, path, workload)


async def _create_service(api: AsyncApi, path: str, service: Json) -> None:
    """An API server that has not yet seen the previous lab's Service go reserves its address again."""
    if address := service["spec"].get("clusterIP"):
        for _ in range(_ADDRESS_TRIES):
            if await api.request("POST", path, service, tolerate=(422,)):
                return
            await api.request("DELETE", f"/apis/networking.k8s.io/v1/ipaddresses/{address}", tolerate=(404,))
    await api.request("POST", path, service)
