"""Carries out what is done at a node's console, records it, and makes the node's kubelet follow."""

import asyncio
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import yaml

from ...client.tasks import Tasks
from ...errors import SchedlabError
from ...journal.audit import Audit
from ...journal.steps import Step
from ...kube.objects import Json
from ...model.kubelet.host import Host
from ...model.machine.components import STOPPABLE
from ...model.machine.disk import Changes
from ...model.machine.stock import COMPONENTS, MANIFESTS, SCHEDULER, Site, manifest_path
from ...model.machine.system import UNITS, System
from ..kubelet.nodes import Nodes
from ..kubelet.static_pods import StaticPods
from .manifest_folder import ManifestFolder

_POLL_SECONDS = 0.2
_UNIT_VERBS = ("start", "stop", "restart", "enable", "disable")
_SIMULATED_SETTINGS = ("staticPodPath", "maxPods")
_NEEDED = {manifest_path(name): name for name in COMPONENTS if name not in STOPPABLE}
_ON_KIND = "On kind, the console can only start, stop and read the kubelet. For more, use: --cluster sim"


class ConsoleRefusal(SchedlabError):
    """The console cannot do that, and has changed nothing."""


class Consoles:
    def __init__(
        self, nodes: Nodes, static_pods: StaticPods, audit: Audit, tasks: Tasks, on_change: Callable[[Host], None]
    ) -> None:
        """`on_change` is told of each machine whose kubelet may have started or stopped."""
        self._nodes, self._static_pods, self._audit, self._tasks = nodes, static_pods, audit, tasks
        self._on_change, self._booted = on_change, time.time()
        # Made when first needed, so that a lab pays nothing for consoles that nobody opens.
        self._systems: dict[str, System] = {}
        self._followed: dict[str, object] = {}  # the kubelet that each node has now
        self._folders: dict[str, ManifestFolder] = {}
        self._hidden = set(map(manifest_path, COMPONENTS))
        self._busy = asyncio.Lock()
        self._is_polling = False

    def system_of(self, host: Host) -> System:
        if host.name not in self._systems:
            masters = [each for each in self._nodes.hosts.values() if each.machine.control_plane]
            names = [name for each in masters for name in (each.name, each.address)] or ["kubernetes"]
            names += ["127.0.0.1", "localhost"] * host.machine.control_plane
            system = self._systems[host.name] = System(Site(host.machine, host.release, tuple(names)), self._booted)
            self._followed[host.name] = system.kubelet
        return self._systems[host.name]

    def reachable(self, node: str) -> Host:
        host = self._nodes.hosts.get(node)
        if not host:
            raise ConsoleRefusal(f"ssh: Could not resolve hostname {node}: Name or service not known")
        if not host.has_power:
            raise ConsoleRefusal(f"ssh: connect to host {node} port 22: No route to host")
        if host.provider_id:
            raise ConsoleRefusal(f"{node}: Permission denied (publickey). A node group's instances have no console.")
        return host

    def outlook(self) -> dict[str, Json]:
        return {node: system.outlook() for node, system in self._systems.items()}

    async def write(self, node: str, changes: Changes) -> list[str]:
        """Returns what the learner should know of what the simulator does otherwise than a real machine."""
        async with self._busy:
            await self._read_folders()
            return await self._write(self.reachable(node), changes)

    async def _write(self, host: Host, changes: Changes, folder: ManifestFolder | None = None) -> list[str]:
        system = self.system_of(host)
        if self._nodes.are_real:
            raise ConsoleRefusal(_ON_KIND)
        for path in changes.keys() & _NEEDED.keys() & system.stock.keys():
            raise ConsoleRefusal(
                f"{path} is left as it is. On a real cluster, this would restart or stop {_NEEDED[path]}, and kubectl "
                "would fail meanwhile. The simulator cannot run without it."
            )
        try:
            system.write(changes, time.time())
        except SchedlabError as error:
            raise ConsoleRefusal(str(error)) from None
        self._audit.note(Step(do="node-files", node=host.name, content=dict(changes)))
        if folder:
            folder.accept(changes)
        elif host.name in self._folders:
            self._folders[host.name].copy_from(system.files)
        return await self._follow(host)

    async def systemctl(self, node: str, verb: str, unit: str = "") -> list[str]:
        async with self._busy:
            host, now = self.reachable(node), time.time()
            system = self.system_of(host)
            self._require_possible(host, verb, unit)
            self._audit.note(Step(do="systemctl", node=node, resource=verb, name=unit))
            if verb in ("stop", "restart"):
                system.stop(unit, now)
            if verb in ("start", "restart"):
                system.start(unit, now)
            if verb in ("enable", "disable"):
                system.units[unit].is_enabled = verb == "enable"
            if verb == "daemon-reload":
                system.reload(now)
            if verb == "reboot":
                host.has_rebooted = True
                system.boot(now)
            return await self._follow(host)

    def _require_possible(self, host: Host, verb: str, unit: str) -> None:
        if not (verb in _UNIT_VERBS and unit in UNITS) and not (verb in ("daemon-reload", "reboot") and not unit):
            raise ConsoleRefusal(f"The console has no `systemctl {verb} {unit}`.")
        if self._nodes.are_real and (verb in ("disable", "reboot") or unit == "containerd"):
            raise ConsoleRefusal(_ON_KIND)
        if host.machine.control_plane and verb == "reboot":
            raise ConsoleRefusal("The simulator cannot run without etcd and the API server. Reboot a worker.")
        if unit == "kubelet" and verb in ("start", "restart") and not self.system_of(host).loaded_units:
            raise ConsoleRefusal(f"Failed to {verb} kubelet.service: Unit kubelet.service not found.")

    def power_off(self, host: Host) -> None:
        host.has_power = host.lacks_runtime = False
        if system := self._systems.get(host.name):
            system.power_off(time.time())

    async def restore(self, host: Host) -> None:
        """Switch the machine on or, if it is on, start its kubelet again."""
        async with self._busy:
            system, now = self.system_of(host), time.time()
            if host.has_power:
                system.stop("kubelet", now)
                for unit in UNITS:
                    system.start(unit, now)
            else:
                host.has_power = host.has_rebooted = True
                system.boot(now)
            await self._follow(host)

    async def _follow(self, host: Host) -> list[str]:
        system, notes = self.system_of(host), []
        ran = [name for name in STOPPABLE if self._static_pods.runs(name)]
        ignored = self._static_pods.ignored_flags(host.name)
        reports = host.has_power and system.reaches_the_api
        host.lacks_runtime = reports and not system.has_runtime
        is_new = system.kubelet is not self._followed[host.name]
        if system.kubelet and reports and system.has_runtime and (is_new or not host.is_up):
            host.machine = host.machine.model_copy(update={"pods": max(system.kubelet.settings["maxPods"], 1)})
            await self._nodes.boot(host)
            changed = system.kubelet.differences_from(system.usual_kubelet)
            if unused := [name for name in changed if name not in _SIMULATED_SETTINGS]:
                notes.append(f"The simulated kubelet does not check or act on: {', '.join(unused)}")
            if host.machine.control_plane and "staticPodPath" in changed:
                notes.append("etcd and the API server keep running here, though a real kubelet would now stop them.")
        elif host.is_up and (not reports or host.lacks_runtime):
            await self._nodes.stop_kubelet(host)
        self._followed[host.name] = system.kubelet
        self._nodes.wake(host.name)
        self._on_change(host)
        if not self._nodes.are_real:
            await self._static_pods.follow(host, system)
            self._start_polling(bool(self._static_pods.errors.get(host.name)))
        if flags := self._static_pods.ignored_flags(host.name) - ignored:
            notes.append(f"The simulator accepts these flags, but does not act on them: {', '.join(sorted(flags))}")
        for name in (name for name in ran if not self._static_pods.runs(name)):
            notes.append(f"{name} has stopped working. No lab passes until it works again.")
        return notes

    async def stop_scheduler(self) -> None:
        """Move its manifest one folder up, as people do to stop it."""
        path = manifest_path(SCHEDULER)
        self._hidden.discard(path)
        for host in [host for host in self._nodes.hosts.values() if host.machine.control_plane]:
            text = self.system_of(host).files.get(path)
            await self.write(host.name, {path: None, f"/etc/kubernetes/{SCHEDULER}.yaml": text})
        await self._static_pods.stop_unseen_scheduler()

    async def replay(self, step: Step) -> None:
        if step.do == "systemctl":
            await self.systemctl(step.node, step.resource, step.name)
            return
        host = self._nodes.hosts.get(step.node)
        # Its manifest folder can be changed while a machine is off.
        if not host or not host.machine.manifest_folder:
            if step.do == "static-pod":
                raise ConsoleRefusal("that node has no manifest folder")
            host = self.reachable(step.node)
        async with self._busy:
            await self._write(host, _as_file(step) if step.do == "static-pod" else step.content)

    async def follow_folders(self, folders: Mapping[str, str]) -> None:
        async with self._busy:
            self._folders = {
                node: ManifestFolder(Path(folder), self.system_of(self._nodes.hosts[node]).files, self._hidden)
                for node, folder in folders.items()
            }
        self._start_polling(bool(folders))
        await self.catch_up()

    def _start_polling(self, is_needed: bool) -> None:
        if is_needed and not self._is_polling:
            self._is_polling = True
            self._tasks.start(self._poll)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self.catch_up()

    async def catch_up(self) -> None:
        async with self._busy:
            await self._static_pods.retry_refused()
            await self._read_folders()

    async def _read_folders(self) -> None:
        for node, folder in self._folders.items():
            refused = {}
            if changes := folder.changes():
                try:
                    await self._write(self._nodes.hosts[node], changes, folder)
                except ConsoleRefusal as refusal:
                    refused = dict.fromkeys(changes, str(refusal))
            folder.report(self._static_pods.errors.get(node, {}) | refused)


def _as_file(step: Step) -> Changes:
    """A `static-pod` step holds a pod, and not the file that it was in. With no content, the file was removed."""
    path, metadata = f"{MANIFESTS}{step.namespace}-{step.name}.yaml", step.content.get("metadata", {})
    if not isinstance(metadata, dict):
        raise ConsoleRefusal("its content does not have the structure of a Pod")
    metadata = metadata | {"name": step.name, "namespace": step.namespace}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": step.content.get("spec", {})}
    return {path: yaml.safe_dump(pod, sort_keys=False) if step.content else None}
