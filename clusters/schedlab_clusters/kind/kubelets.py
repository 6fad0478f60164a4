"""The real kubelets in kind's containers, in place of the simulated ones."""

import asyncio
import json
import math
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from ..errors import SchedlabError
from ..kube.objects import Json, annotations_of, dig, items, name_of, node_of, uid_of
from ..kube.quantity import amount, amounts
from ..layout import Machine
from ..model.containers.usage import ANNOTATION, usage_of
from ..model.kubelet.host import Host
from ..parts.base import Runtime
from ..parts.kubelet.nodes import Nodes
from ..parts.kubelet.part import Kubelets
from ..parts.kubelet.system_pods import create_system_workloads
from .containers import Containers

_MEASURING_SECONDS = 10


def _boot_arguments(machine: Machine) -> list[str]:
    """A kubelet counts whole CPUs, so the rest of the last one is reserved."""
    cpu, memory = amount("cpu", machine.cpu), amount("memory", machine.memory)
    cpus = max(math.ceil(cpu / 1000), 1)
    kept_cpu = cpus * 1000 - cpu + amount("cpu", machine.reserved.cpu)
    kept = f"cpu={kept_cpu}m,memory={amount('memory', machine.reserved.memory) // 1024}Ki"
    flags = f"--hostname-override={machine.name} --max-pods={machine.pods} --system-reserved={kept}"
    return [str(cpus), str(memory // 1024), flags]


class RealNodes(Nodes):
    are_real = True

    def __init__(self, runtime: Runtime, containers: Containers, kubeconfig: Json) -> None:
        super().__init__(runtime)
        self._containers, self._kubeconfig = containers, json.dumps(kubeconfig)
        self._informer.listen("Node", self._advertise_extended_resources)

    def _unadvertised(self, node: Json) -> dict[str, str]:
        host, allocatable = self.hosts.get(name_of(node)), amounts(dig(node, "status", "allocatable"))
        wanted = host.machine.extended_resources if host else {}
        return {name: str(count) for name, count in wanted.items() if not allocatable[name]}

    def _advertise_extended_resources(self, node: Json, gone: bool) -> None:
        """There is no device plugin, and a kubelet that starts sets every extended resource of its Node to 0."""
        if not gone and (sizes := self._unadvertised(node)):
            path, patch = f"/api/v1/nodes/{name_of(node)}/status", {"status": {"capacity": sizes, "allocatable": sizes}}
            self._tasks.start(partial(self._api.request, "PATCH", path, patch, tolerate=(404,)))

    def accept_pods(self, names: Collection[str]) -> bool:
        return super().accept_pods(names) and not any(self._unadvertised(self._informer.nodes[name]) for name in names)

    def _number(self, host: Host) -> int:
        workers = [other for other in self.hosts.values() if not other.machine.control_plane]
        return 0 if host.machine.control_plane else 1 + workers.index(host)

    async def boot(self, host: Host) -> None:
        """The Node is made here, with its labels and its size: without a size, the kubelet would kill every pod."""
        host.is_up, number, node = True, self._number(host), host.machine.node()
        node["spec"]["podCIDR"] = f"10.244.{number}.0/24"
        await self._api.request("POST", "/api/v1/nodes", node, tolerate=(409,))
        await self._containers.boot(self._container(host), *_boot_arguments(host.machine), kubeconfig=self._kubeconfig)

    async def cut_off(self, host: Host) -> None:
        host.is_up = False
        await self._containers.switch_off(self._container(host))

    async def stop_kubelet(self, host: Host) -> None:
        host.is_up = False
        await self._containers.stop_kubelet(self._container(host))

    async def read_real_kubelet(self, host: Host) -> dict[str, str]:
        return await self._containers.read_kubelet(self._container(host))

    def _container(self, host: Host) -> str:
        return self._containers.shape.containers[self._number(host)]


class RealKubelets(Kubelets):
    def __init__(self, runtime: Runtime, containers: Containers, kubeconfig: Json, system: list[Json]) -> None:
        super().__init__(runtime, RealNodes(runtime, containers, kubeconfig))
        self._system = system
        self._measured: dict[str, dict[str, dict[str, int]]] = {}

    async def finish_start(self) -> None:
        # First, since a node is not Ready without its network's pod.
        await create_system_workloads(self.runtime.api, self._system)
        await self.until_ready(self.nodes.hosts)
        self.runtime.tasks.start(self._measure)

    def finish_pods(self, uids: Collection[str]) -> set[str]:
        raise SchedlabError("Real containers cannot be made to finish. Run this action with: --cluster sim")

    def usage_on(self, node: str) -> dict[str, dict[str, dict[str, int]]]:
        """Return the measured usage, unless an annotation states it: a lab's real containers use very little."""
        usage = {}
        for pod in self.runtime.informer.of_kind("Pod"):
            if node_of(pod) != node:
                continue
            if annotations_of(pod).keys() & {f"{ANNOTATION}cpu-usage", f"{ANNOTATION}memory-usage"}:
                running = {c["name"] for c in items(pod, "status", "containerStatuses") if "running" in c["state"]}
                usage[uid_of(pod)] = {
                    c["name"]: usage_of(pod, c) for c in pod["spec"]["containers"] if c["name"] in running
                }
            else:
                kubelets_uid = annotations_of(pod).get("kubernetes.io/config.hash", uid_of(pod))
                usage[uid_of(pod)] = self._measured.get(kubelets_uid, {})
        return usage

    async def _measure(self) -> None:
        while True:
            measured = {}
            for name in [name for name, host in self.nodes.hosts.items() if host.is_up]:
                with suppress(SchedlabError):
                    path = f"/api/v1/nodes/{name}/proxy/stats/summary?only_cpu_and_memory=true"
                    for pod in items(await self.runtime.api.request("GET", path), "pods"):
                        measured[pod["podRef"]["uid"]] = {c["name"]: _used(c) for c in items(pod, "containers")}
            self._measured = measured
            await asyncio.sleep(_MEASURING_SECONDS)


def _used(container: Json) -> dict[str, int]:
    cpu, memory = container.get("cpu", {}), container.get("memory", {})
    return {"cpu": math.ceil(cpu.get("usageNanoCores", 0) / 10**6), "memory": memory.get("workingSetBytes", 0)}
