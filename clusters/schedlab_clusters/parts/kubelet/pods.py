"""Gives every pod on a machine a worker, which admits it, reports its status and deletes it."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial

from ...client.tasks import pause_until
from ...kube.notice import Notice
from ...kube.objects import (
    MEMORY_PRESSURE,
    Json,
    controller_of,
    dig,
    format_time,
    is_deleting,
    is_finished,
    name_of,
    namespace_of,
    node_of,
    pod_path,
    taints_of,
    uid_of,
)
from ...kube.quantity import amount
from ...model.containers.container import Container
from ...model.containers.forecasts import next_milestone, will_fail
from ...model.containers.images import Registry
from ...model.containers.pod_run import PodRun
from ...model.kubelet.admission import refusal
from ...model.kubelet.host import Host
from ...model.kubelet.preemption import victims
from ...model.kubelet.pressure import next_eviction
from ...model.kubelet.resizing import resize
from ..base import Runtime
from .disks import Disks
from .nodes import Nodes
from .pace import Pace
from .replay_clock import Goal, ReplayClock, has_ended, has_started, is_serving
from .supplies import Supplies
from .worker import Adoption, Worker

# A Deployment pinned to a node that rejects its pods makes new ones forever, and would overload a laptop.
_REJECTED_KEPT = 6
_REJECTION_PAUSE_SECONDS = 2
# The longest that a Job waits after a failed pod.
_BACKDATING_SECONDS = 600
# How long a node goes on reporting pressure. In production it is 5 minutes.
_PRESSURE_SECONDS = 20
_STAGED_PRESSURE_SECONDS = 2
_NEVER = 1e12  # JSON has no infinity


class Pods:
    def __init__(self, runtime: Runtime, nodes: Nodes) -> None:
        self._api, self._informer = runtime.api, runtime.informer
        self._recorder, self._tasks = runtime.events, runtime.tasks
        # Real kubelets run their own pods.
        self._nodes, self._hosts = nodes, {} if nodes.are_real else nodes.hosts
        self._by_node: dict[str, dict[str, Worker]] = defaultdict(dict)
        self._rejected: dict[str, list[Json]] = defaultdict(list)  # by their controller's uid
        self.skips_delays = True
        self.registry = Registry(runtime.layout.images, has_every_image=runtime.layout.style == "imported")
        self.expected: dict[tuple[str, str], Adoption] = {}  # by the namespace and name of a pod to come
        self._is_time_stopped = False
        self.disks, self._pace = Disks(runtime), Pace()
        self._supplies = Supplies(runtime, self.disks, self._workers)
        self.on_restart: Callable[[PodRun, Container], None] = lambda run, container: None
        self._informer.listen("Pod", self._on_pod_event)
        self._informer.listen("Node", lambda node, gone: self.wake(name_of(node)))

    def runs(self, node: str) -> list[PodRun]:
        return [worker.run for worker in self._by_node[node].values() if worker.run]

    def find(self, namespace: str, name: str) -> PodRun | None:
        found = (w.run for w in self._workers() if (namespace_of(w.pod), name_of(w.pod)) == (namespace, name))
        return next(found, None)

    def wake(self, node: str) -> None:
        for worker in self._by_node[node].values():
            worker.signal.set()

    def reboot(self, node: str) -> None:
        """The machine starts after a power cut, which no container has survived."""
        for worker in self._by_node[node].values():
            if (run := worker.run) and not run.final_phase:
                # A journal does not say when a pod became ready after a power cut.
                if worker.clock and run.is_serving:
                    worker.clock.goal = is_serving
                run.take(worker.pod, worker.now)
                run.reboot(worker.now, self._address_for(run.pod, self._hosts[node]))
        self.wake(node)

    def forecast(self) -> Json:
        """The fields of a snapshot's `Forecast`."""
        runs = [worker.run for worker in self._workers() if worker.run and not worker.clock]
        due = {uid_of(run.pod): min(at, _NEVER) for run in runs if (at := next_milestone(run)) is not None}
        due |= {uid_of(run.pod): _NEVER for run in runs if self.disks.is_stuck(run)}
        due |= {uid_of(worker.pod): _NEVER for worker in self._workers() if worker.is_left_alone}
        held = [uid_of(worker.pod) for worker in self._workers() if worker.clock]
        failing = [uid_of(run.pod) for run in runs if will_fail(run)]
        guesses = {uid_of(run.pod): found for run in runs if (found := run.guesses)}
        return {"due": due, "failing": failing, "held": held, "guesses": guesses}

    def time_of(self, run: PodRun) -> float:
        worker = self._by_node[node_of(run.pod)].get(uid_of(run.pod))
        return worker.now if worker else time.time()

    def run_scripts(self, run: PodRun) -> None:
        """Up to the present, even those that nobody has looked at."""
        run.sandbox.timeline.run_until(self.time_of(run))

    async def bring_up_to_date(self, run: PodRun) -> None:
        """For whoever looks inside it."""
        await self._supplies.fetch(run, partial(self.time_of, run))
        await self._supplies.add_credentials(run)
        self.run_scripts(run)

    def stop_time(self, is_stopped: bool) -> None:
        """While time is stopped, no pod starts or ends except by `fast_forward`, or by being deleted."""
        if is_stopped == self._is_time_stopped:
            return
        self._is_time_stopped, now = is_stopped, time.time()
        for worker in self._workers():
            if worker.run and worker.clock:
                worker.run.postpone(now - worker.clock.now)
                worker.due, worker.script_seconds = 0, 0
                worker.signal.set()
            worker.clock = ReplayClock(now) if is_stopped else None

    def fast_forward(self, pod: Json, goal: Goal) -> None:
        if (worker := self._by_node[node_of(pod)].get(uid_of(pod))) and worker.clock:
            worker.clock.goal = goal
            worker.signal.set()

    def is_over(self, pod: Json) -> bool:
        """Whether it has ended, even if its status does not say so yet."""
        worker = self._by_node[node_of(pod)].get(uid_of(pod))
        return bool(worker and worker.run and worker.run.final_phase)

    def outcome_time(self, pod: Json) -> float | None:
        worker = self._by_node[node_of(pod)].get(uid_of(pod))
        return worker.outcome_time if worker else None

    def _clock_for(self, pod: Json) -> ReplayClock:
        """It is set back where a controller counts from a pod's times, so that a replay need not wait as long."""
        owner = controller_of(pod)
        owners = self._informer.of_kind(owner["kind"]) if self._informer.holds_all(owner.get("kind", "")) else []
        waits = owner.get("kind") == "Job" or any(
            uid_of(each) == owner["uid"] and dig(each, "spec", "minReadySeconds") for each in owners
        )
        return ReplayClock(time.time() - _BACKDATING_SECONDS if waits else time.time())

    def finish(self, uids: Collection[str]) -> set[str]:
        """Make these pods' containers succeed. Return the UIDs of the pods that will end as a result."""
        ending = set()
        for worker in self._workers():
            if worker.run and uid_of(worker.pod) in uids:
                if worker.run.finish(worker.now):
                    ending.add(uid_of(worker.pod))
                    self.fast_forward(worker.pod, has_ended)
                worker.signal.set()
        return ending

    def are_seen_to_end(self, uids: Collection[str]) -> bool:
        """Whether the informer shows these pods as finished. Pods on a machine that is down are ignored."""
        pods = (pod for pod in self._informer.of_kind("Pod") if uid_of(pod) in uids)
        return all(is_finished(pod) or not self._reporting_host(pod) for pod in pods)

    def _reporting_host(self, pod: Json) -> Host | None:
        host = self._hosts.get(node_of(pod))
        return host if host and host.is_up and host.name in self._informer.nodes else None

    def has_a_stopped_kubelet(self, pod: Json) -> bool:
        """Its containers go on running, and it counts as ready until the node controller says otherwise."""
        host = self._nodes.hosts.get(node_of(pod))
        if not host or host.is_up or host.name not in self._informer.nodes:
            return False
        return host.has_power and not host.has_rebooted

    def _workers(self) -> Iterator[Worker]:
        return (worker for workers in self._by_node.values() for worker in workers.values())

    def _on_pod_event(self, pod: Json, gone: bool) -> None:
        if not node_of(pod):
            return
        workers = self._by_node[node_of(pod)]
        if gone:
            if (worker := workers.pop(uid_of(pod), None)) and worker.task:
                worker.task.cancel()
                self._offer_room(node_of(pod))
        elif worker := workers.get(uid_of(pod)):
            worker.take(pod)
        else:
            worker = workers[uid_of(pod)] = Worker(pod, clock=self._clock_for(pod) if self._is_time_stopped else None)
            worker.adoption = self.expected.pop((namespace_of(pod), name_of(pod)), None)
            worker.task = self._tasks.start(partial(self._work, worker))

    async def _work(self, worker: Worker) -> None:
        try:
            while True:
                host = self._reporting_host(worker.pod)
                due = await self._step(worker, host) if host else math.inf
                await pause_until(worker.signal, None if due == math.inf else due - time.time())
        except asyncio.CancelledError:
            if worker.run:
                worker.run.close()
                self._release(worker.run)
            raise

    async def _step(self, worker: Worker, host: Host) -> float:
        if not worker.run and not worker.rejected:
            await self._admit(worker, host)
        due = math.inf
        if worker.is_left_alone:
            return due
        if run := worker.run:
            if any(uid_of(other.pod) in worker.preempted for other in self._holding_room(host.name)):
                return due
            due = await self._advance(worker, run, host)
            status = run.status(worker.now)
            for notice in run.notices:
                self._recorder.record(run.pod, notice, "kubelet", host.name)
            run.notices.clear()
        else:
            status = worker.pod["status"] | (worker.rejected or {})
        if self._awaits_taint(host):
            return min(due, host.short_of_memory_until)
        pod = worker.pod
        if status != pod["status"]:
            # After a conflict, the watch brings the newer pod and wakes this worker.
            path = f"{pod_path(pod)}/status"
            stored = await self._api.request("PUT", path, pod | {"status": status}, tolerate=(404, 409))
            if not stored:
                return due
            worker.take(stored)
        has_stopped = is_deleting(pod) and status["phase"] in ("Succeeded", "Failed")
        if has_stopped and pod["metadata"]["deletionGracePeriodSeconds"]:
            await self._delete(pod)
        return due

    async def _advance(self, worker: Worker, run: PodRun, host: Host) -> float:
        def relieve() -> None:
            if any(container.memory for container in run.containers):
                self._relieve(host)

        unmet = await self._supplies.supply(worker, run)
        now, due, was_serving = time.time(), math.inf, run.is_serving
        run.take(worker.pod, worker.now)
        restarts = [container.restarts for container in run.containers]
        others = (other.as_granted for other in self._holding_room(host.name) if other is not run)
        node = self._informer.nodes.get(host.name)
        has_resized = node and resize(run, node, others, worker.now)
        if was_serving and not run.is_serving:
            # A resize has stopped a container. That is reported before the container starts again.
            due = math.inf if worker.clock else now
        elif clock := worker.clock:
            is_to_end = clock.goal is has_ended
            clock.advance(run, unmet, host.images, relieve)
            if is_to_end and any(container.memory for container in run.containers):
                await self._start_neighbours(run, host)
        else:
            advance = partial(run.advance, now, unmet, host.images)
            due = advance() if is_deleting(run.pod) else self._pace.advance(worker, run, now, advance)
            relieve()
        for container, before in zip(run.containers, restarts, strict=True):
            if container.restarts > before:
                self.on_restart(run, container)
        if run.final_phase:
            self._release(run)
        if has_resized or run.final_phase != worker.outcome[1]:
            self._offer_room(host.name)
        if (run.is_serving, run.final_phase) != worker.outcome:
            worker.outcome, worker.outcome_time = (run.is_serving, run.final_phase), now
        return due

    async def _start_neighbours(self, victim: PodRun, host: Host) -> None:
        """A journal says that this pod ended, which it does not do by itself. A pod that took its memory may not have
        been ready yet, and then no step has started that pod."""
        for worker in list(self._by_node[host.name].values()):
            if (run := worker.run) and not has_started(run) and not victim.final_phase:
                unmet = await self._supplies.supply(worker, run)
                if worker.clock:
                    worker.clock.goal = worker.clock.goal or has_started
                    worker.clock.advance(run, unmet, host.images, partial(self._relieve, host))
                    worker.signal.set()

    def _relieve(self, host: Host) -> None:
        while eviction := next_eviction(self.runs(host.name), amount("memory", host.machine.memory)):
            victim, message = eviction
            if node := self._informer.nodes.get(host.name):
                notice = Notice("EvictionThresholdMet", "Attempting to reclaim memory", warning=True)
                self._recorder.record(node, notice, "kubelet", host.name)
            # A replay waits for no timer: its steps say when the node took pods again.
            if not self._is_time_stopped:
                seconds = _STAGED_PRESSURE_SECONDS if self.skips_delays else _PRESSURE_SECONDS
                host.short_of_memory_until = time.time() + seconds
                self._tasks.start(partial(self._report_pressure, host, seconds))
            host.log_eviction(victim.pod, time.time())
            victim.evict(message, self._by_node[host.name][uid_of(victim.pod)].now)
            self.wake(host.name)

    async def _report_pressure(self, host: Host, seconds: float) -> None:
        self._nodes.wake(host.name)
        await asyncio.sleep(seconds)
        self._nodes.wake(host.name)

    def _awaits_taint(self, host: Host) -> bool:
        """An eviction is reported after the taint. Otherwise chance would decide whether the replacement comes back."""
        if time.time() >= host.short_of_memory_until:
            return False
        return all(taint["key"] != MEMORY_PRESSURE for taint in taints_of(self._informer.nodes.get(host.name, {})))

    def _holding_room(self, node: str) -> Iterator[PodRun]:
        return (worker.run for worker in self._by_node[node].values() if worker.run and not worker.run.final_phase)

    def _offer_room(self, node: str) -> None:
        for worker in self._by_node[node].values():
            if worker.run and (worker.run.resize_pending or worker.preempted):
                worker.signal.set()

    async def _admit(self, worker: Worker, host: Host) -> None:
        if worker.adoption and worker.adoption.final_status:
            worker.rejected = worker.adoption.final_status
            return
        pod, node = worker.pod, self._informer.nodes[host.name]
        running = [] if worker.adoption else self._admitted(host)
        if not worker.adoption and (refusal(pod, node, running) or victims(pod, node, running)):
            siblings = self._rejected[controller_of(pod).get("uid") or uid_of(pod)]
            if len(siblings) >= _REJECTED_KEPT:
                await asyncio.sleep(_REJECTION_PAUSE_SECONDS)
            # The scheduler may have seen a change to the node, or a pod's end, that the informer has yet to show.
            node = await self._api.request("GET", f"/api/v1/nodes/{host.name}")
            on_node = await self._api.request("GET", f"/api/v1/pods?fieldSelector=spec.nodeName={host.name}")
            existing = set(map(uid_of, on_node["items"]))
            running = [other for other in self._admitted(host) if uid_of(other) in existing]
            if notice := refusal(pod, node, running):
                self._reject(worker, notice, host)
                siblings.append(pod)
                while len(siblings) > _REJECTED_KEPT:
                    self._tasks.start(partial(self._delete, siblings.pop(0)))
                return
            worker.preempted = set(map(uid_of, victims(pod, node, running)))
            for run in self.runs(host.name):
                if uid_of(run.pod) in worker.preempted:
                    run.preempt()
                    self.wake(host.name)
        address = self._address_for(pod, host)
        surroundings = self._supplies.surroundings_of(pod)
        worker.run = PodRun(
            pod, host.address, address, worker.now, self.registry, surroundings, skips_delays=self.skips_delays
        )
        worker.clock = None if worker.adoption else worker.clock

    def _admitted(self, host: Host) -> list[Json]:
        """The room of a preempted pod already belongs to the pod that waits for it."""
        return [run.as_granted for run in self._holding_room(host.name) if not run.is_preempted]

    def _address_for(self, pod: Json, host: Host) -> str:
        if dig(pod, "spec", "hostNetwork"):
            return host.address
        return host.pod_address({run.address for run in self._holding_room(host.name)})

    def _reject(self, worker: Worker, notice: Notice, host: Host) -> None:
        self._recorder.record(worker.pod, notice, "kubelet", host.name)
        worker.rejected = {
            "phase": "Failed",
            "reason": notice.reason,
            "message": f"Pod was rejected: {notice.message}",
            "startTime": format_time(time.time()),
            "observedGeneration": worker.pod["metadata"].get("generation"),
        }

    def _release(self, run: PodRun) -> None:
        for waiting in self.disks.release(run):
            self.wake(node_of(waiting.pod))

    async def _delete(self, pod: Json) -> None:
        options = {"gracePeriodSeconds": 0, "preconditions": {"uid": uid_of(pod)}}
        await self._api.request("DELETE", pod_path(pod), options, tolerate=(404, 409))
