"""Keeps each machine's Node, lease and mirror pods as its kubelet would."""

import asyncio
import time
from collections.abc import Collection
from functools import partial

from ...client.tasks import pause_until
from ...controlplane.config import GRACE_SECONDS
from ...kube.notice import Notice
from ...kube.objects import MIRROR_POD, Json, annotations_of, format_time, is_ready, name_of, node_of, taints_of, uid_of
from ...model.kubelet.host import Host
from ...model.machine.stock import component_manifest
from ..base import Runtime
from .mirror_pod import mirror_of

_LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"


class Nodes:
    are_real = False

    def __init__(self, runtime: Runtime) -> None:
        self._api, self._informer = runtime.api, runtime.informer
        self._recorder, self._tasks = runtime.events, runtime.tasks
        self.hosts: dict[str, Host] = {}
        self.unnoticed: set[str] = set()  # see silence.py
        self._sync_tasks: dict[str, asyncio.Task[None]] = {}
        self._signals: dict[str, asyncio.Event] = {}
        self._informer.listen("Node", lambda node, gone: self.wake(name_of(node)))
        self._informer.listen("Pod", self._replace_mirror_pod)

    def free_number(self) -> int:
        return min(set(range(256)) - {host.number for host in self.hosts.values()})

    async def boot(self, host: Host) -> None:
        """A kubelet registers only when it starts, so a deleted Node stays away until its machine is restored."""
        self.hosts[host.name], host.is_up = host, True
        node = await self._api.request("POST", "/api/v1/nodes", host.registration(time.time()), tolerate=(409,))
        node = node or await self._api.request("GET", f"/api/v1/nodes/{host.name}")
        if host.machine.imported and not host.sizes:
            host.sizes = {field: node["status"][field] for field in ("capacity", "allocatable")}
        self._recorder.record(node, Notice("Starting", "Starting kubelet."), "kubelet", host.name)
        await asyncio.gather(*(self._create_mirror_pod(component, node, host) for component in host.components))
        if host.name not in self._sync_tasks:
            self._signals[host.name] = asyncio.Event()
            self._sync_tasks[host.name] = self._tasks.start(partial(self._sync_node, host))
        self.wake(host.name)

    async def cut_off(self, host: Host) -> None:
        host.is_up = False

    async def stop_kubelet(self, host: Host) -> None:
        """Its containers go on running."""
        host.is_up = False

    async def read_real_kubelet(self, host: Host) -> dict[str, str]:
        """What `systemctl status` and `journalctl` print, where there is a real machine to ask."""
        return {}

    async def remove(self, name: str) -> None:
        if self.hosts.pop(name, None) and (task := self._sync_tasks.pop(name, None)):
            task.cancel()
        await self._api.request("DELETE", f"/api/v1/nodes/{name}", tolerate=(404,))

    def wake(self, name: str) -> None:
        if name in self._signals:
            self._signals[name].set()

    def accept_pods(self, names: Collection[str]) -> bool:
        """Whether the controller manager has lifted the taint that every new node starts with."""
        nodes = [self._informer.nodes.get(name) for name in names]
        return all(
            node
            and is_ready(node)
            and not any(t["key"].endswith(("/not-ready", "/unreachable")) for t in taints_of(node))
            for node in nodes
        )

    async def _sync_node(self, host: Host) -> None:
        renewal_due, announced = 0.0, False
        while True:
            node, now = self._informer.nodes.get(host.name), time.time()
            reports = bool(node) and (host.is_up or host.lacks_runtime)
            renews = reports or (bool(node) and host.name in self.unnoticed)
            if node and renews and time.monotonic() >= renewal_due:
                renewal_due = time.monotonic() + GRACE_SECONDS / 2
                await self._renew_lease(node, now)
            if node and reports:
                status = node["status"] | host.status(node, now)
                if status != node["status"]:
                    path = f"/api/v1/nodes/{host.name}/status"
                    await self._api.request("PUT", path, node | {"status": status}, tolerate=(404, 409))
                if host.is_up and host.has_network and not announced:
                    notice = Notice("NodeReady", f"Node {host.name} status is now: NodeReady")
                    self._recorder.record(node, notice, "kubelet", host.name)
            announced = bool(node) and host.is_up and host.has_network
            await pause_until(self._signals[host.name], renewal_due - time.monotonic() if renews else None)

    async def _renew_lease(self, node: Json, now: float) -> None:
        name = name_of(node)
        lease = {
            "metadata": {
                "name": name,
                "ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": name, "uid": uid_of(node)}],
            },
            "spec": {"holderIdentity": name, "leaseDurationSeconds": 40, "renewTime": format_time(now, micro=True)},
        }
        if not await self._api.request("PATCH", f"{_LEASES}/{name}", lease, tolerate=(404,)):
            await self._api.request("POST", _LEASES, lease, tolerate=(409,))

    def _replace_mirror_pod(self, pod: Json, gone: bool) -> None:
        component = annotations_of(pod).get(MIRROR_POD, "")
        host, node = self.hosts.get(node_of(pod)), self._informer.nodes.get(node_of(pod))
        if gone and host and node and component in host.components:
            self._tasks.start(partial(self._create_mirror_pod, component, node, host))

    async def _create_mirror_pod(self, component: str, node: Json, host: Host) -> None:
        pod = mirror_of(component_manifest(component, host.release), node, component)
        await self._api.request("POST", "/api/v1/namespaces/kube-system/pods", pod, tolerate=(409,))
