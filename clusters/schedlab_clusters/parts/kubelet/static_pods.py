"""Runs the static pods in a machine's files. The scheduler and the controller manager are two of them."""

import asyncio
import time
from dataclasses import dataclass, field
from functools import partial

from ...controlplane.programs import flag_types
from ...errors import ApiError
from ...kube.image import parse_image
from ...kube.objects import MIRROR_POD, Json, annotations_of, node_of, pod_path, uid_of
from ...model.containers.images import Registry
from ...model.kubelet.admission import refusal
from ...model.kubelet.host import Host
from ...model.machine.components import STOPPABLE, Program, program_of
from ...model.machine.stock import CONTROLLER_MANAGER, SCHEDULER, manifest_path
from ...model.machine.system import System
from ..base import Runtime
from .manifest_files import Manifest, read_manifests
from .mirror_pod import mirror_of
from .nodes import Nodes


@dataclass
class _StaticPod:
    manifest: Manifest
    mirror: Json = field(default_factory=dict)
    refusal: str = ""  # the API server's, if there is no mirror
    program: Program | None = None
    can_start: bool = False


class StaticPods:
    def __init__(self, runtime: Runtime, nodes: Nodes, registry: Registry) -> None:
        self._runtime, self._api, self._informer = runtime, runtime.api, runtime.informer
        self._nodes, self._registry = nodes, registry
        self._pods: dict[str, dict[tuple[str, str], _StaticPod]] = {}  # by node, and by namespace and name
        self._systems: dict[str, System] = {}
        self._stopped: set[str] = set()  # in a cluster whose control plane is no node
        self.errors: dict[str, dict[str, str]] = {}  # by node and path
        self._busy = asyncio.Lock()
        self._informer.listen("Pod", self._on_pod_event)

    @property
    def scheduler_runs(self) -> bool:
        return self.runs(SCHEDULER)

    @property
    def controllers_run(self) -> bool:
        return self.runs(CONTROLLER_MANAGER)

    def runs(self, component: str) -> bool:
        if not (hosts := [host for host in self._nodes.hosts.values() if host.machine.control_plane]):
            return component not in self._stopped
        programs = (pod.program for host in hosts for pod in self._pods.get(host.name, {}).values() if pod.can_start)
        is_from_a_file = any(program and program.works and program.component == component for program in programs)
        return is_from_a_file or any(component in host.components for host in hosts)

    def ignored_flags(self, node: str) -> set[str]:
        return {flag for pod in self._pods.get(node, {}).values() if pod.program for flag in pod.program.ignored_flags}

    async def stop_unseen_scheduler(self) -> None:
        self._stopped.add(SCHEDULER)
        await self._runtime.follow_components()

    async def follow(self, host: Host, system: System) -> None:
        """Do what the kubelet would, after a change to its machine."""
        self._systems[host.name] = system
        if not host.is_up or host.name not in self._informer.nodes:
            return
        async with self._busy:
            texts = system.static_pod_files()
            await self._stop_changed_components(host, system, texts)
            built_in = {system.stock[manifest_path(name)] for name in host.components}
            manifests, errors = read_manifests({path: text for path, text in texts.items() if text not in built_in})
            wanted = {(each.namespace, each.name): each for each in manifests}
            for name in host.components:
                if twin := wanted.pop(("kube-system", name), None):
                    errors[twin.path] = "another file has a pod of the same name"
            pods = self._pods.setdefault(host.name, {})
            for key, pod in list(pods.items()):
                is_same = key in wanted and wanted[key].identity == pod.manifest.identity
                # A program that keeps exiting reads its files again at each start.
                exits = pod.mirror and pod.program and pod.program.exits
                may_recover = exits and pod.program != self._program(host, pod.mirror)
                if not is_same or may_recover:
                    await self._remove(pods.pop(key).mirror)
            for key, manifest in wanted.items():
                if not pods.setdefault(key, _StaticPod(manifest)).mirror:
                    await self._create(host, pods[key])
            errors |= {pod.manifest.path: pod.refusal for pod in pods.values() if pod.refusal}
            new = (pair for pair in errors.items() if pair not in self.errors.get(host.name, {}).items())
            said = (f'file.go] "Could not process manifest file" err="{why}" path="{path}"' for path, why in new)
            system.log_errors(time.time(), said)
            self.errors[host.name] = errors
            await self._runtime.follow_components()

    async def retry_refused(self) -> None:
        """What a manifest lacked, such as its namespace, may be there now."""
        for node, pods in list(self._pods.items()):
            if any(pod.refusal for pod in pods.values()):
                await self.follow(self._nodes.hosts[node], self._systems[node])

    async def _stop_changed_components(self, host: Host, system: System, texts: dict[str, str]) -> None:
        """Those that the machine came with need no parsing until their files change."""
        for name in host.components & set(STOPPABLE):
            if system.stock[manifest_path(name)] not in texts.values():
                host.components.discard(name)
                for pod in self._informer.of_kind("Pod"):
                    if (node_of(pod), annotations_of(pod).get(MIRROR_POD)) == (host.name, name):
                        await self._remove(pod)

    def _program(self, host: Host, mirror: Json) -> Program | None:
        system = self._systems[host.name]
        return program_of(mirror, system.files, system.site, partial(flag_types, self._runtime.control_plane.programs))

    async def _create(self, host: Host, pod: _StaticPod) -> None:
        node, manifest = self._informer.nodes[host.name], pod.manifest
        identity, path = f"{host.number:02x}{manifest.identity[2:]}", f"/api/v1/namespaces/{manifest.namespace}/pods"
        try:
            mirror = mirror_of(manifest.content, node, identity)
            # Its container must be known before a kubelet starts it, and only a valid pod can be examined.
            valid = await self._api.request("POST", f"{path}?dryRun=All", mirror)
            if program := pod.program or self._program(host, valid):
                self._registry.programs[identity] = pod.program = program
            made = await self._api.request("POST", path, mirror)
        except (ApiError, TypeError) as error:
            # The server's own failure is no verdict on the manifest.
            if isinstance(error, ApiError) and error.status >= 500:
                raise
            pod.refusal = str(error)
            return
        image = parse_image(made["spec"]["containers"][0]["image"])
        pod.can_start = bool(image and not self._registry.pull_failure(image)) and not refusal(made, node, [])
        pod.mirror, pod.refusal = made, ""
        await self._informer.until(lambda: uid_of(made) in self._informer.seen_uids, "a mirror pod")

    async def _remove(self, pod: Json) -> None:
        if pod:
            options = {"gracePeriodSeconds": 0, "preconditions": {"uid": uid_of(pod)}}
            await self._api.request("DELETE", pod_path(pod), options, tolerate=(404, 409))

    def _on_pod_event(self, mirror: Json, gone: bool) -> None:
        for pod in self._pods.get(node_of(mirror), {}).values() if gone else ():
            if pod.mirror and uid_of(pod.mirror) == uid_of(mirror):
                pod.mirror, node = {}, node_of(mirror)
                self._runtime.tasks.start(partial(self.follow, self._nodes.hosts[node], self._systems[node]))
