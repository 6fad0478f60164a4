"""Carries out what is done at a node's console, records it, and makes the node's kubelet follow."""

import asyncio
import time
from pathlib import Path

from ...errors import SchedlabError
from ...kube.objects import Json
from ...model.kubelet.host import Host
from ...model.machine.components import STOPPABLE
from ...model.machine.disk import Changes
from ...model.machine.stock import CNI_FOLDER, COMPONENTS, SCHEDULER, Site, manifest_path
from ...model.machine.system import UNITS, System
from ..base import Runtime
from ..kubelet.part import Kubelets
from .commands import Console
from .manifest_folder import ManifestFolder
from .steps import NodeFiles, Systemctl

_POLL_SECONDS = 0.2
_UNIT_VERBS = ("start", "stop", "restart", "enable", "disable")
_SIMULATED_SETTINGS = ("staticPodPath", "maxPods")
_NEEDED = {manifest_path(name): name for name in COMPONENTS if name not in STOPPABLE}
_NO_CNI = f"The simulated node does not act on the files in {CNI_FOLDER}."
_ON_KIND = "On kind, the console can only start, stop and read the kubelet. For more, use: --cluster sim"


class ConsoleRefusal(SchedlabError):
    """The console cannot do that, and has changed nothing."""


class Consoles(Console):
    def __init__(self, runtime: Runtime, kubelets: Kubelets) -> None:
        self._kubelets, self._nodes, self._static_pods = kubelets, kubelets.nodes, kubelets.static_pods
        self._audit, self._tasks, self.booted = runtime.audit, runtime.tasks, time.time()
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
            if host.machine.control_plane:
                names += ["127.0.0.1", "localhost"]
            system = self._systems[host.name] = System(Site(host.machine, host.release, tuple(names)), self.booted)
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

    def kubelet_states(self) -> dict[str, Json]:
        return {node: system.kubelet_state() for node, system in self._systems.items()}

    async def write(self, node: str, changes: Changes) -> list[str]:
        """Each change is a step in the journal, and returns notes on what a real machine would do differently."""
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
        self._audit.note(NodeFiles(do="node-files", node=host.name, content=dict(changes)))
        if folder:
            folder.accept(changes)
        elif host.name in self._folders:
            self._folders[host.name].copy_from(system.files)
        is_about_the_network = any(path.startswith(CNI_FOLDER) for path in changes)
        return await self._follow(host) + ([_NO_CNI] if is_about_the_network else [])

    async def systemctl(self, node: str, verb: str, unit: str = "") -> list[str]:
        async with self._busy:
            host, now = self.reachable(node), time.time()
            system = self.system_of(host)
            self._require_possible(host, verb, unit)
            self._audit.note(Systemctl(do="systemctl", node=node, verb=verb, unit=unit))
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
        if unit == "kubelet" and verb in ("start", "restart") and self.system_of(host).bad_setting:
            raise ConsoleRefusal(f"Failed to {verb} kubelet.service: Unit kubelet.service has a bad unit file setting.")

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
        self._kubelets.follow(host)
        if not self._nodes.are_real:
            await self._static_pods.follow(host, system)
            self._start_polling(bool(self._static_pods.errors.get(host.name)))
        if flags := self._static_pods.ignored_flags(host.name) - ignored:
            notes.append(f"The simulator accepts these flags, but does not act on them: {', '.join(sorted(flags))}")
        for name in (name for name in ran if not self._static_pods.runs(name)):
            notes.append(f"{name} has stopped working. No lab passes until it works again.")
        return notes

    async def stop_scheduler(self) -> None:
        path = manifest_path(SCHEDULER)
        self._hidden.discard(path)
        for host in [host for host in self._nodes.hosts.values() if host.machine.control_plane]:
            text = self.system_of(host).files.get(path)
            await self.write(host.name, {path: None, f"/etc/kubernetes/{SCHEDULER}.yaml": text})
        await self._static_pods.stop_unseen_scheduler()

    async def write_again(self, node: str, changes: Changes) -> None:
        host = self._nodes.hosts.get(node)
        # Its manifest folder can be changed while a machine is off.
        if not host or not host.machine.manifest_folder:
            host = self.reachable(node)
        async with self._busy:
            await self._write(host, changes)

    async def follow_manifests(self, folders: dict[str, Path]) -> None:
        async with self._busy:
            self._folders = {
                node: ManifestFolder(folder, self.system_of(self._nodes.hosts[node]).files, self._hidden)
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
