"""Creates the workloads that every cluster has in kube-system."""

import asyncio
from collections.abc import Iterable, Sequence

from ...client.asynchronous import AsyncApi
from ...kube.kinds import Use, kinds_for
from ...kube.objects import Json, name_of
from ...model.scheduling import first_fit
from ..base import Runtime
from .binding import bind_as_the_scheduler

_ADDRESS_TRIES = 5


async def create_system_workloads(api: AsyncApi, workloads: Iterable[Json]) -> None:
    # A pod is refused until its namespace has this account, and its controller then backs off.
    accounts = "/api/v1/namespaces/kube-system/serviceaccounts"
    await api.request("POST", accounts, {"metadata": {"name": "default"}}, tolerate=(409,))
    await asyncio.gather(*(_create(api, workload) for workload in workloads))


async def create_on_fixed_nodes(runtime: Runtime, workloads: Sequence[Json]) -> None:
    """For add-ons that run on workers. The scheduler breaks ties by chance, and a replay needs the same room."""
    replicas = {name_of(each): each["spec"]["replicas"] for each in workloads if each["kind"] == "Deployment"}

    def add_ons() -> list[Json]:
        """By their owners, since a controller may still make a pod for the last lab's add-on of the same name."""
        snapshot = runtime.cached_snapshot()
        found = (snapshot.workload("Deployment", "kube-system", name) for name in replicas)
        return [pod for workload in found if workload for pod in workload.pods]

    await runtime.hold_scheduler(True)
    await create_system_workloads(runtime.api, workloads)
    await runtime.informer.until(lambda: len(add_ons()) >= sum(replicas.values()), "the add-ons' pods")
    view = runtime.cached_snapshot().view
    turns = sorted(view.nodes)
    has_control_plane = any(machine.control_plane for machine in runtime.layout.nodes)
    for pod in sorted(add_ons(), key=name_of):
        prefers_control_plane = has_control_plane and "affinity" in pod["spec"]
        if not prefers_control_plane and (node := first_fit(pod, view, turns)):
            turns.append(turns.pop(turns.index(node)))
            await bind_as_the_scheduler(runtime, pod, node, {})
    await runtime.hold_scheduler(False)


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
