"""Takes a journal's steps in order, and decides what a step that cannot be done means."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile

from ...errors import ApiError, ClusterUnavailable, SchedlabError
from ...journal.resources import ADMISSION_INPUTS, anyone_may_write
from ...journal.steps import MAX_PODS, Binding, NotReplayed, Placement, PodEvent, Removal, Step, Write
from ...kube.kinds import KNOWN_KINDS
from ...kube.templates import ROLLED_OUT
from ...layout import MAX_NODES
from ...parts.base import Runtime
from ...parts.kubelet.part import Kubelets
from ...parts.provisioner.replay import steps_of_unused_volumes
from ...parts.replaying import Found, Impossible, TimedOut
from .namespaces import NamespaceDeletions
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
_ROLLED_OUT = [KNOWN_KINDS[kind].plural for kind in ROLLED_OUT]


class Replay:
    def __init__(self, runtime: Runtime, steps: Sequence[Step], *, is_trusted: bool, patience: int) -> None:
        """cluster.py explains the last two arguments."""
        self._runtime, self.steps, self._is_trusted = runtime, steps, is_trusted
        self._deadline = time.monotonic() + patience * (_REPLAY_SECONDS + _SECONDS_FOR_EACH_STEP * len(steps))
        self._waiter = Waiter(runtime, patience, self._require_bounds, self._ask_parts_to_help, is_trusted=is_trusted)
        self._writes = Writes(runtime, self._waiter)
        self._pod_steps = PodSteps(runtime, self._waiter)
        self._namespaces = NamespaceDeletions(runtime, self._waiter)
        self.names = runtime.pod_names
        self.names.expect_removals(steps)
        self._done = 0
        self._done_early = set(steps_of_unused_volumes(steps))
        self._skipped: dict[int, str] = {}

    async def until(self, find: Callable[[], Found | None], what: str, otherwise: str) -> Found:
        return await self._waiter.require(find, what, otherwise)

    async def run_towards(self, end: int) -> dict[int, str] | None:
        """Do some of the steps before this one. After the last, wait until the controllers have caught up."""
        if self._done == 0:
            await self._pod_steps.rank_staged_pods(self.steps)
        pause = time.monotonic() + _CALL_SECONDS
        while self._done < end:
            if time.monotonic() > pause:
                return None
            if self._done not in self._done_early:
                await self._try(self.steps[self._done])
            self._done += 1
        self._runtime.part(Kubelets).nodes.unnoticed.clear()
        await self._waiter.until_idle()
        await self._waiter.probe()
        await self._runtime.catch_up()
        await self._waiter.until_idle()
        made_up_for = set(map(id, self._writes.withheld.made_up_for))
        return {number: why for number, why in self._skipped.items() if id(self.steps[number]) not in made_up_for}

    async def _try(self, step: Step) -> None:
        try:
            self._require_bounds()
            await self._prepare_for(step)
            await self._do(step)
            return
        except Impossible as error:
            reason = str(error)
        except (TimedOut, ApiError, LookupError, TypeError, AttributeError, ValueError) as error:
            # A grade must not rest on our failure. Resuming must go on, so that the rest of the work comes back.
            if not self._is_trusted:
                raise
            logging.exception("Step %s failed", self._done + 1)
            reason = str(error) if isinstance(error, SchedlabError) else f"schedlab failed: {error!r}"
        logging.warning("Step %s (%s) is skipped: %s", self._done + 1, step.title, reason)
        self._skipped[self._done] = reason

    async def _prepare_for(self, step: Step) -> None:
        for part in self._runtime.parts:
            part.before_step(step)
        await self._namespaces.catch_up_with(step)
        before = self.steps[self._done - 1] if self._done else None
        is_burst = before and before.time and step.time and step.time - before.time < _BURST_SECONDS
        if isinstance(step, Write) and step.resource in ADMISSION_INPUTS:
            await self._waiter.until_idle()
            self._pod_steps.note_early_pods()
        elif step.by == "learner" and not isinstance(step, NotReplayed) and not is_burst:
            await self._waiter.until_idle()
        if step.changed_node:
            await self._place_what_was_decided(step.changed_node)
        elif isinstance(step, Write) and step.resource in _ROLLED_OUT and step.do in ("change", "replace"):
            await self._do_what_the_controller_saw_first(step)

    async def _do(self, step: Step) -> None:
        """The client does a lab's actions, since only it knows the lab."""
        match step:
            case Write() if step.is_a_choice:
                await self._pod_steps.preempt(step)
            case Write():
                await self._write(step)
            case Placement() | Binding():
                await self._pod_steps.place(step)
            case Removal():
                await self._pod_steps.remove(step)
        for part in self._runtime.parts:
            if isinstance(step, part.steps):
                await part.replay(step, self)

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

    async def _ask_parts_to_help(self) -> None:
        just_after = [step for _, step in self._steps_just_after()]
        for part in self._runtime.parts:
            await part.help_along(self.steps[self._done], just_after, self)
        if isinstance(step := self.steps[self._done], Placement):
            await self._place_what_was_overtaken(step)

    async def _place_what_was_overtaken(self, waiting: Placement) -> None:
        """The scheduler sends its bindings side by side. So a pod may be recorded before the pod that it must join."""
        following = self._steps_just_after() if waiting.time else islice(enumerate(self.steps), self._done + 1, None)
        for number, step in takewhile(lambda each: each[1].by != "learner", following):
            if self._pod_steps.is_possible_now(waiting):
                return
            if number not in self._done_early and isinstance(step, Placement) and self._pod_steps.is_possible_now(step):
                await self._pod_steps.place(step)
                self._done_early.add(number)

    async def _place_what_was_decided(self, node: str) -> None:
        """The scheduler can bind a pod just after a change to its node, having chosen that node just before."""
        for number, step in self._steps_just_after():
            is_open = number not in self._done_early
            if is_open and isinstance(step, Placement) and step.node == node and self._pod_steps.is_possible_now(step):
                await self._pod_steps.place(step)
                self._done_early.add(number)

    async def _do_what_the_controller_saw_first(self, write: Write) -> None:
        """A pod that starts after a write, and before its controller reacts, changes how the rollout goes on.

        Here the controller may react at once. So the steps that do not depend on the write are done before it.
        """
        if self._scales_before_any_start(write):
            return
        for number, step in self._steps_just_after(_REACTING_SECONDS):
            if number in self._done_early:
                continue
            if not isinstance(step, PodEvent) or not self._pod_steps.is_possible_now(step):
                return
            # A Deployment removes unready pods first. If this pod went next, its controller had not seen it start.
            is_unseen_start = step.do == "ready" and write.resource == "deployments" and self._goes_next(number, step)
            try:
                if not isinstance(step, Removal) and not is_unseen_start:
                    await self._do(step)
            except Impossible as error:
                logging.info("Step %s is left for its turn: %s", number + 1, error)
                return
            self._done_early.add(number)

    def _scales_before_any_start(self, write: Write) -> bool:
        """At its former size, a Deployment would answer a new pod's start by removing an old pod. This one did not."""
        spec = write.content.get("spec")
        only_scales = write.resource == "deployments" and isinstance(spec, dict) and list(spec) == ["replicas"]
        consequences = takewhile(lambda step: step.by != "learner", self.steps[self._done + 1 :])
        return only_scales and not any(isinstance(step, Removal) for step in consequences)

    def _goes_next(self, number: int, step: PodEvent) -> bool:
        return any(isinstance(each, Removal) and each.name == step.name for each in self.steps[number + 1 : number + 2])

    async def _write(self, step: Write) -> None:
        is_own = self._is_trusted and not step.imported
        if not step.name or not (is_own or anyone_may_write(step.resource, step.subresource)):
            raise Impossible("a journal may not write that")
        spec = step.content.get("spec")
        sizes = [spec.get(size) for size in ("replicas", "parallelism")] if isinstance(spec, dict) else []
        if not self._is_trusted and any(isinstance(size, int) and size > MAX_PODS for size in sizes):
            raise Impossible(f"it asks for more than {MAX_PODS} pods")
        is_about_a_pod = step.resource == "pods" and step.do != "create"
        name = (await self._pod_steps.find(step))["metadata"]["name"] if is_about_a_pod else step.name
        await self._writes.write(step, name, is_own=is_own)
        self._namespaces.note(step)
        await self._runtime.catch_up()
