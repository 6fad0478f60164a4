"""Takes a journal's steps in order, and decides what a step that cannot be done means."""

import logging
import time
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...client.asynchronous import AsyncApi
from ...errors import ApiError, ClusterUnavailable, SchedlabError
from ...journal.steps import MAX_PODS, RESOURCES, Step
from ...kube.objects import Json
from ...layout import MAX_NODES
from ...model.cloud import aws_api
from ...model.cloud.groups import CloudError
from ...parts.machine.consoles import ConsoleRefusal
from ...parts.pod_names import PodNames
from ...parts.provisioner.replay import VolumeSteps
from ...parts.replaying import Impossible, TimedOut
from ..runtime import LabRuntime
from .pod_steps import PodSteps
from .waiting import Waiter
from .writes import Writes

# A stranger's journal may take this long, and a little more for each step.
_REPLAY_SECONDS = 180
_SECONDS_FOR_EACH_STEP = 0.2
# A call returns after about this long, so that a long replay does not look like a supervisor that hangs.
_CALL_SECONDS = 20
# Writes that came closer together than this gave the controllers no time in between.
_BURST_SECONDS = 0.05
# A component, or the journal, may learn of a change this long after it.
_NOTICING_SECONDS = 1
# On a busy machine, a controller may begin to act on a write this long after it.
_REACTING_SECONDS = 5
_ROLLED_OUT = ("deployments", "statefulsets", "daemonsets")


class Replay:
    def __init__(
        self,
        runtime: LabRuntime,
        clients: tuple[AsyncApi, AsyncApi],
        names: PodNames,
        steps: Sequence[Step],
        *,
        is_trusted: bool,
        patience: int,
    ) -> None:
        """The clients are the supervisor's and the learner's. cluster.py explains the last two arguments."""
        self._runtime, self.steps, self._is_trusted = runtime, steps, is_trusted
        self._deadline = time.monotonic() + patience * (_REPLAY_SECONDS + _SECONDS_FOR_EACH_STEP * len(steps))
        self._waiter = Waiter(runtime, clients[0], patience, self._require_bounds)
        self._writes = Writes(clients[1], runtime.informer, self._waiter)
        self._volumes = VolumeSteps(runtime, clients[0], self._waiter, self._begin_late_outcomes)
        self._pod_steps = PodSteps(
            runtime, clients, names, self._waiter, self._volumes, steps, self._begin_late_outcomes
        )
        self._done = 0
        self._done_early: set[int] = set()
        self._skipped: dict[int, str] = {}
        self._follow_clock_of(steps[0] if steps else None)

    def _follow_clock_of(self, step: Step | None) -> None:
        # Steps of format 1 do not say when pods started or finished, so there the pods keep their own time.
        self._runtime.pods.stop_time(bool(step and step.time))

    async def run_towards(self, end: int) -> Json:
        """Do some of the steps before this one. After the last, wait until the controllers have caught up."""
        if self._done == 0:
            await self._pod_steps.rank_staged_pods()
        pause = time.monotonic() + _CALL_SECONDS
        while self._done < end:
            if time.monotonic() > pause:
                return {"is_done": False}
            if self._done not in self._done_early:
                await self._try(self.steps[self._done])
            self._done += 1
        await self._waiter.until_idle()
        await self._waiter.probe()
        await self._runtime.static_pods.retry_refused()
        await self._waiter.until_idle()
        return {"is_done": True, "skipped": self._skipped}

    async def _try(self, step: Step) -> None:
        try:
            self._require_bounds()
            self._follow_clock_of(step)
            await self._do(step)
            return
        except (Impossible, CloudError, ConsoleRefusal) as error:
            reason = str(error)
        except (TimedOut, ApiError, LookupError, TypeError, AttributeError, ValueError) as error:
            # A grade must not rest on our failure. Resuming must go on, so that the rest of the work comes back.
            if not self._is_trusted:
                raise
            logging.exception("Step %s failed", self._done + 1)
            reason = str(error) if isinstance(error, SchedlabError) else f"schedlab failed: {error!r}"
        logging.warning("Step %s (%s) is skipped: %s", self._done + 1, step.title, reason)
        self._skipped[self._done] = reason

    async def _do(self, step: Step) -> None:
        before = self.steps[self._done - 1] if self._done else None
        is_burst = before and before.time and step.time and step.time - before.time < _BURST_SECONDS
        if step.by == "learner" and step.do != "not-replayed" and not is_burst:
            await self._waiter.until_idle()
        if step.resource == "nodes" or step.do == "fail-node":
            await self._place_what_was_decided(step.name or step.node)
        elif step.resource in _ROLLED_OUT and step.do in ("change", "replace"):
            await self._do_what_the_controller_saw_first()
        match step.do:
            case "delete" if step.is_a_choice:
                await self._pod_steps.preempt(step)
            case "create" | "change" | "replace" | "delete" | "evict":
                await self._write(step)
            case "placed" | "bind":
                await self._pod_steps.place(step)
            case "removed":
                await self._pod_steps.remove(step)
            case "ready" | "finished":
                await self._pod_steps.start_or_finish(step)
            case "bound":
                await self._volumes.bind(step)
            case "provisioned":
                await self._volumes.provision(step)
            case "node-files" | "systemctl" | "static-pod":
                await self._runtime.consoles.replay(step)
            case "resize":
                await self._resize(step)
            case "scale-down":
                autoscaler = self._runtime.autoscaler
                if not await self._waiter.until(lambda: autoscaler.begin_removing(step.node), step.node):
                    raise Impossible("the autoscaler could not remove that node")
            case "fail-node" | "restore-node":
                host = self._runtime.nodes.hosts.get(step.node)
                if host is None or (host.machine.control_plane and step.do == "fail-node"):
                    raise Impossible("there is no such worker")
                await (self._runtime.fail_node if step.do == "fail-node" else self._runtime.restore_node)(step.node)

    def _require_bounds(self) -> None:
        if self._is_trusted:
            return
        if time.monotonic() > self._deadline:
            raise ClusterUnavailable(f"The replay timed out at step {self._done + 1} of {len(self.steps)}.")
        informer = self._runtime.informer
        if len(informer.of_kind("Pod")) > MAX_PODS or len(informer.nodes) > 2 * MAX_NODES:
            raise SchedlabError(f"The journal makes more than {MAX_PODS} pods or {2 * MAX_NODES} nodes.")

    def _steps_just_after(self, seconds: float = _NOTICING_SECONDS) -> Iterator[tuple[int, Step]]:
        began = self.steps[self._done].time
        for number in range(self._done + 1, len(self.steps)):
            if not began or (self.steps[number].time or 0) > began + seconds:
                return
            yield number, self.steps[number]

    async def _begin_late_outcomes(self) -> None:
        """The present step may depend on an outcome that was noticed, and so recorded, just after it."""
        for _, step in self._steps_just_after():
            if step.do in ("ready", "finished"):
                self._pod_steps.begin_outcome(step)

    async def _place_what_was_decided(self, node: str) -> None:
        """The scheduler can bind a pod just after a change to its node, having chosen that node just before."""
        for number, step in self._steps_just_after():
            is_due = (step.do, step.node) == ("placed", node) and number not in self._done_early
            if is_due and self._pod_steps.waiting_pod(step) and self._runtime.static_pods.scheduler_runs:
                await self._pod_steps.place(step)
                self._done_early.add(number)

    async def _do_what_the_controller_saw_first(self) -> None:
        """A pod that starts after a write, and before its controller reacts, changes how the rollout goes on.

        Here the controller may react at once. So the steps that do not depend on the write are done before it.
        """
        if self._scales_before_any_start():
            return
        for number, step in self._steps_just_after(_REACTING_SECONDS):
            if number in self._done_early:
                continue
            if not self._pod_steps.is_possible_now(step):
                return
            try:
                if step.do == "placed":
                    await self._pod_steps.place(step)
                elif step.do == "ready" and not self._was_removed_as_unready(number):
                    await self._pod_steps.start_or_finish(step)
            except Impossible as error:
                logging.info("Step %s is left for its turn: %s", number + 1, error)
                return
            self._done_early.add(number)

    def _scales_before_any_start(self) -> bool:
        """At its former size, a Deployment would answer a new pod's start by removing an old pod. This one did not."""
        write, spec = self.steps[self._done], self.steps[self._done].content.get("spec")
        only_scales = write.resource == "deployments" and isinstance(spec, dict) and list(spec) == ["replicas"]
        consequences = takewhile(lambda step: step.by != "learner", self.steps[self._done + 1 :])
        return only_scales and all(step.do != "removed" for step in consequences)

    def _was_removed_as_unready(self, number: int) -> bool:
        """A Deployment removes unready pods first. If this pod went next, its controller had not seen it start."""
        following = [(each.do, each.name) for each in self.steps[number + 1 : number + 2]]
        return self.steps[self._done].resource == "deployments" and following == [("removed", self.steps[number].name)]

    async def _write(self, step: Step) -> None:
        if step.resource not in RESOURCES or not step.name:
            raise Impossible("a journal may not write that")
        spec = step.content.get("spec")
        sizes = [spec.get(size) for size in ("replicas", "parallelism")] if isinstance(spec, dict) else []
        if not self._is_trusted and any(isinstance(size, int) and size > MAX_PODS for size in sizes):
            raise Impossible(f"it asks for more than {MAX_PODS} pods")
        is_about_a_pod = step.resource == "pods" and step.do != "create"
        name = (await self._pod_steps.find(step))["metadata"]["name"] if is_about_a_pod else step.name
        await self._writes.write(step, name)
        await self._runtime.static_pods.retry_refused()

    async def _resize(self, step: Step) -> None:
        cloud, sizes = self._runtime.cloud, {"MinSize": step.min, "MaxSize": step.max, "DesiredCapacity": step.size}
        form = {"Action": "UpdateAutoScalingGroup", "AutoScalingGroupName": step.name}
        form |= {field: str(size) for field, size in sizes.items() if size is not None}
        aws_api.answer(form, cloud.groups, time.time())
        await cloud.publish()
        await self._runtime.informer.until(lambda: not any(g.is_resizing for g in cloud.groups), "the node groups")
