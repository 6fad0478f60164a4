"""Launches and terminates the node groups' instances, and publishes the groups' state in the cluster."""

import asyncio
import math
import time

from ...client.tasks import pause_until
from ...kube.objects import Json, name_of, namespace_of
from ...model.cloud.groups import STATE_CONFIG_MAP, Instance, NodeGroup, state_config_map
from ...model.kubelet.host import Host
from ..base import Runtime
from ..kubelet.nodes import Nodes

_BOOT_SECONDS = 2
_NOT_READY_SECONDS = 3


def _is_the_state(config_map: Json) -> bool:
    return (namespace_of(config_map), name_of(config_map)) == ("kube-system", STATE_CONFIG_MAP)


class Cloud:
    def __init__(self, runtime: Runtime, nodes: Nodes) -> None:
        self._api, self._informer, self._nodes = runtime.api, runtime.informer, nodes
        self._release = runtime.control_plane.release
        self.groups = [NodeGroup(**dict(spec), created=time.time()) for spec in runtime.layout.node_groups]
        self.skips_delays = False
        self._changed = asyncio.Event()
        self._publishing = asyncio.Lock()
        self._informer.listen("ConfigMap", self._undo_edits)

    def launch_first_instances(self) -> list[Host]:
        """The caller must boot them."""
        hosts = []
        for group in self.groups:
            while len(group.instances) < group.size:
                instance = self._launch(group, time.time())
                group.mark_joined(instance, time.time())
                hosts.append(self._add_host(group, instance, has_network=True))
        return hosts

    async def publish(self) -> None:
        """Call this after any change to a group, so that the next snapshot has it."""
        async with self._publishing:
            await self._api.put_in_place("/api/v1/namespaces/kube-system/configmaps", state_config_map(self.groups))
        self._changed.set()

    async def terminate(self, group: NodeGroup, instance: Instance, *, shrink: bool) -> None:
        group.terminate(instance, time.time(), shrink=shrink)
        await self._nodes.remove(instance.node)

    async def run(self) -> None:
        while True:
            for group in self.groups:
                await self._advance(group)
            stored = [found.get("data") for found in self._informer.of_kind("ConfigMap") if _is_the_state(found)]
            if stored != [state_config_map(self.groups)["data"]]:
                await self.publish()
                self._changed.clear()
            await pause_until(self._changed, 0.1 if any(group.is_resizing for group in self.groups) else 5)

    def _undo_edits(self, config_map: Json, gone: bool) -> None:
        if _is_the_state(config_map):
            self._changed.set()

    async def _advance(self, group: NodeGroup) -> None:
        now = time.time()
        while len(group.instances) < group.size:
            self._launch(group, now)
        while len(group.instances) > group.size:
            await self.terminate(group, group.next_to_terminate(), shrink=False)
        for instance in [instance for instance in group.instances if instance.state == "joining"]:
            host = self._nodes.hosts.get(instance.node)
            age = math.inf if self.skips_delays else now - instance.launched
            if host is None:
                if age >= _BOOT_SECONDS:
                    await self._nodes.boot(self._add_host(group, instance, has_network=False))
            elif not host.has_network:
                if age >= _BOOT_SECONDS + _NOT_READY_SECONDS:
                    host.has_network = True
                    self._nodes.wake(host.name)
            elif self._nodes.accept_pods([host.name]) or not host.is_up or host.name not in self._informer.nodes:
                group.mark_joined(instance, now)

    def _launch(self, group: NodeGroup, now: float) -> Instance:
        return group.launch(now, {instance.address for other in self.groups for instance in other.instances})

    def _add_host(self, group: NodeGroup, instance: Instance, *, has_network: bool) -> Host:
        host = Host(
            group.machine_in(instance.zone, instance.node),
            instance.address,
            self._nodes.free_number(),
            self._release,
            f"aws:///{instance.zone}/{instance.id}",
            has_network=has_network,
        )
        self._nodes.hosts[host.name] = host
        return host
