"""The machines, the cloud and the journal of one staging. A reset ends it and builds another."""

import asyncio
import difflib
import logging
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path

from ..client.asynchronous import AsyncApi
from ..client.blocking import COLLECTIONS
from ..client.events import Recorder
from ..client.informer import Informer
from ..client.tasks import Tasks
from ..errors import SchedlabError
from ..files import LAST_MEGABYTES, require_room
from ..journal.audit import Audit
from ..journal.steps import Step
from ..journal.writer import JournalWriter
from ..kube.kinds import Use, kinds_for
from ..kube.objects import Json, is_ready, is_tainted_as_failed, name_of, namespace_of, uid_of
from ..kube.quantity import Resources
from ..layout import Layout, Machine
from ..layout.system_pods import system_workloads
from ..model.containers.behaviour import usage_of
from ..model.containers.images import Registry
from ..model.kubelet.host import SYSTEM_USAGE, Host
from ..model.machine.stock import CONTROLLER_MANAGER
from ..parts.autoscaler.autoscaler import Autoscaler
from ..parts.autoscaler.node_groups import Cloud
from ..parts.kubelet.nodes import Nodes
from ..parts.kubelet.outcomes import Outcomes
from ..parts.kubelet.pods import Pods
from ..parts.kubelet.static_pods import StaticPods
from ..parts.machine.consoles import Consoles
from ..parts.provisioner.part import Provisioner
from ..state.snapshot import Snapshot

_ADDRESS_TRIES = 5


class LabRuntime:
    def __init__(self, api: AsyncApi, layout: Layout, release: str, retired_uids: Collection[str], log: Path) -> None:
        self._api, self._layout, self._release, self._retired_uids = api, layout, release, retired_uids
        self._tasks, self._folder = Tasks(), log.parent
        self.informer = Informer(api)
        self.audit = Audit(log, self.informer.note_change)
        # Kubelets' events are held back until staging is over, since writing them would only slow it.
        self.events, self._autoscaler_events = Recorder(api), Recorder(api)
        self.nodes, self.pods = self._kubelets()
        self.pods.registry = Registry(layout.images, has_every_image=layout.style == "imported")
        self.pods.report_node = self.nodes.wake
        self.static_pods = StaticPods(api, self.informer, self._tasks, self.nodes, self.pods.registry)
        self.consoles = Consoles(self.nodes, self.static_pods, self.audit, self._tasks, self._follow_kubelet)
        self.journal = JournalWriter(self.audit, self.consoles.catch_up, release)
        self.outcomes = Outcomes(self.informer, self.nodes, self.pods, self.audit.recording)
        self._is_staged = False
        self._played: list[str] = []
        self.cloud = Cloud(api, self.informer, self.nodes, layout, release)
        self.autoscaler = Autoscaler(api, self.informer, self._autoscaler_events, self._tasks, self.cloud, self.audit)
        self.provisioner = Provisioner(api, self.informer, self.events, self.audit)
        self.informer.listen("Event", self._remove_if_stale)

    def _kubelets(self) -> tuple[Nodes, Pods]:
        nodes = Nodes(self._api, self.informer, self.events, self._tasks)
        return nodes, Pods(self._api, self.informer, self.events, self._tasks, nodes.hosts)

    def _system_workloads(self) -> list[Json]:
        return system_workloads(self._layout, self._release)

    def _start_watching(self) -> None:
        self.informer.start(self._tasks)
        self._tasks.start(self.provisioner.run)

    async def build(self) -> None:
        self._start_watching()
        for machine in self._layout.nodes:
            if not machine.joins_later:
                self._add_host(machine)
        self.cloud.launch_first_instances()
        await asyncio.gather(*map(self.nodes.boot, list(self.nodes.hosts.values())))
        if self.cloud.groups:
            await self.cloud.publish()
            self._tasks.start(self.cloud.run)
        await self._until_ready(self.nodes.hosts)
        await self._start_system_workloads()
        await self._switch_off(
            [machine.name for machine in self._layout.nodes if machine.imported and machine.imported.down]
        )

    async def _switch_off(self, names: Collection[str]) -> None:
        for name in names:
            self.consoles.power_off(self.nodes.hosts[name])
            await self.nodes.cut_off(self.nodes.hosts[name])

        def are_tainted() -> bool:
            return all(is_tainted_as_failed(self.informer.nodes[name]) for name in names)

        await self.informer.until(are_tainted, "the failed nodes to be NotReady")

    async def _until_ready(self, names: Collection[str]) -> None:
        await self.informer.until(lambda: self.nodes.accept_pods(names), f"{', '.join(list(names)[:3])} to be Ready")

    async def _start_system_workloads(self) -> None:
        # A pod is refused until its namespace has this account, and its controller then backs off.
        accounts = "/api/v1/namespaces/kube-system/serviceaccounts"
        await self._api.request("POST", accounts, {"metadata": {"name": "default"}}, tolerate=(409,))
        await asyncio.gather(*map(self._create_system_workload, self._system_workloads()))

    async def join(self, name: str) -> None:
        waiting = {m.name: m for m in self._layout.nodes if m.joins_later and m.name not in self.nodes.hosts}
        if name not in waiting:
            raise SchedlabError(f"The layout has no node {name} that is still to join.")
        await self.nodes.boot(self._add_host(waiting[name]))
        await self._until_ready([name])

    async def finish_staging(self) -> None:
        self._is_staged, self.pods.at_once = True, False
        self.outcomes.begin()
        if self.cloud.groups:
            self._tasks.start(self._autoscaler_events.run)
            await self.autoscaler.scan()
            self._tasks.start(self.autoscaler.run)
        self._tasks.start(self.events.run)
        self._tasks.start(self.journal.run)

    def replay_mode(self, is_replay: bool) -> None:
        """In a replay, machines and pods take no time, and the autoscaler and the provisioner decide nothing."""
        self.cloud.boots_at_once = self.autoscaler.is_paused = is_replay
        self.provisioner.pause(is_replay)
        self.pods.at_once = is_replay or not self._is_staged

    def begin_journal(self, earlier: Iterable[Step], aliases: Mapping[str, str]) -> None:
        """Record from here on, after these steps."""
        self.audit.catch_up()
        self.audit.recording.begin(self.cached_objects(), [step.to_json() for step in earlier], aliases)

    async def stop_scheduler(self) -> None:
        await self.consoles.stop_scheduler()

    async def follow_manifests(self, folders: Mapping[str, str]) -> None:
        await self.consoles.follow_folders(folders)

    async def until_cached(self, objects: Collection[Json]) -> None:
        await self.informer.until(lambda: all(map(self.informer.has_seen, objects)), "the lab's objects")

    def cached_objects(self) -> list[Json]:
        return [obj for kind in COLLECTIONS for obj in self.informer.of_kind(kind)]

    def cached_snapshot(self) -> Snapshot:
        return Snapshot.model_construct(
            time=time.time(),
            objects=self.cached_objects(),
            machines=self.machines(),
            controllers_run=self.controllers_run,
        )

    @property
    def controllers_run(self) -> bool:
        return self.static_pods.runs(CONTROLLER_MANAGER)

    async def state_outside_the_api(self) -> Json:
        """The fields of a snapshot that no Kubernetes object holds."""
        require_room(self._folder, LAST_MEGABYTES)
        self._tasks.require_no_crash()
        await self.consoles.catch_up()
        self.audit.catch_up()
        return {
            "machines": self.machines(),
            "hand_writes": self.audit.hand_writes,
            "readiness": self.outcomes.readiness,
            "events_since": self.audit.events_since,
            "scheduler_runs": self.static_pods.scheduler_runs,
            "controllers_run": self.controllers_run,
            "kubelets": self.consoles.outlook(),
            "played": self._played,
            **self.pods.outlook(),
        }

    def machines(self) -> dict[str, bool]:
        return {name: host.is_up for name, host in self.nodes.hosts.items()}

    async def end(self) -> None:
        try:
            self.journal.write()
        except OSError:
            logging.exception("The journal's last steps were not written")
        await self._tasks.end()
        self.informer.note_change()

    async def fail_node(self, name: str) -> None:
        host = self._host(name)
        if host.machine.control_plane:
            raise SchedlabError(f"{name} runs the control plane: without it there is nothing to watch. Fail a worker.")
        self.audit.note(Step(do="fail-node", node=name))
        self.consoles.power_off(host)
        await self.nodes.cut_off(host)
        self._follow_kubelet(host)

        def is_noticed() -> bool:
            return host.is_up or name not in self.informer.nodes or not is_ready(self.informer.nodes[name])

        await self.informer.until(lambda: is_noticed() or not self.controllers_run, f"{name} to be NotReady")

    async def restore_node(self, name: str) -> bool:
        host = self._host(name)
        if not host.is_up or name not in self.informer.nodes:
            self.audit.note(Step(do="restore-node", node=name))
            await self.consoles.restore(host)
        await self.informer.until(
            lambda: not host.is_up or not self.controllers_run or self.nodes.accept_pods([name]), f"{name} to be Ready"
        )
        return host.is_up

    def _follow_kubelet(self, host: Host) -> None:
        if host.is_up and host.has_rebooted:
            host.has_rebooted = False
            self.pods.reboot(host.name)
        self.pods.wake(host.name)
        self.outcomes.review(host.name, by_learner=False)
        self.informer.note_change()

    async def run_action(self, action: str, finish: Collection[str]) -> None:
        ending = self.finish_pods(finish) if finish else set()
        self.audit.note(Step(do="act", name=action))
        self._played.append(action)
        self.informer.note_change()
        # Until the kubelets have reported, the cluster would look settled to whoever reads it next.
        await self.informer.until(lambda: self.pods.are_seen_to_end(ending), "the Job's pods to end")

    def finish_pods(self, uids: Collection[str]) -> set[str]:
        return self.pods.finish(uids)

    def usage(self) -> dict[str, Resources]:
        usage = {}
        for name, host in self.nodes.hosts.items():
            if host.is_up and name in self.informer.nodes:
                usage[name] = Counter(SYSTEM_USAGE)
                for containers in self.usage_on(name).values():
                    for used in containers.values():
                        usage[name].update(used)
        return usage

    def usage_of_pods(self) -> dict[str, dict[str, dict[str, int]]]:
        return {
            uid: used
            for name, host in self.nodes.hosts.items()
            if host.is_up
            for uid, used in self.usage_on(name).items()
        }

    def usage_on(self, node: str) -> dict[str, dict[str, dict[str, int]]]:
        """A pod's uid -> the name of each of its running containers -> the CPU and memory in use."""
        return {
            uid_of(run.pod): {
                c.spec["name"]: usage_of(run.pod, c.spec, c.memory) for c in run.containers if c.is_running
            }
            for run in self.pods.runs(node)
        }

    def _host(self, name: str) -> Host:
        if name not in self.nodes.hosts:
            nearest = difflib.get_close_matches(name, self.nodes.hosts, n=5, cutoff=0)
            raise SchedlabError(f"No machine is called {name!r}. The nearest names: {', '.join(nearest)}")
        return self.nodes.hosts[name]

    def _add_host(self, machine: Machine) -> Host:
        number = self.nodes.free_number()
        self.nodes.hosts[machine.name] = Host(machine, f"10.89.0.{2 + number}", number, self._release)
        return self.nodes.hosts[machine.name]

    async def _create_system_workload(self, workload: Json) -> None:
        path = kinds_for(Use.JOURNAL)[workload["kind"]].path("kube-system")
        if workload["kind"] != "Service":
            await self._api.request("POST", path, workload)
        # kind's control plane keeps its own kube-dns Service from lab to lab.
        elif not await self._api.request("GET", f"{path}/{name_of(workload)}", tolerate=(404,)):
            await self._create_service(path, workload)

    async def _create_service(self, path: str, service: Json) -> None:
        """An API server that has not yet seen the previous lab's Service go reserves its address again."""
        if address := service["spec"].get("clusterIP"):
            for _ in range(_ADDRESS_TRIES):
                if await self._api.request("POST", path, service, tolerate=(422,)):
                    return
                await self._api.request("DELETE", f"/apis/networking.k8s.io/v1/ipaddresses/{address}", tolerate=(404,))
        await self._api.request("POST", path, service)

    def _remove_if_stale(self, event: Json, gone: bool) -> None:
        """Delete an event about the previous lab. Kubernetes' components write some events minutes late."""
        if not gone and event["involvedObject"].get("uid") in self._retired_uids:
            path = f"/api/v1/namespaces/{namespace_of(event)}/events/{name_of(event)}"
            self._tasks.start(partial(self._api.request, "DELETE", path, tolerate=(404,)))
