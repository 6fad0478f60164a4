"""Replays what Kubernetes did to pods: placing, preempting, removing, starting and finishing."""

from collections.abc import Awaitable, Callable, Sequence

from ...client.asynchronous import AsyncApi
from ...journal.steps import Step
from ...kube.notice import Notice
from ...kube.objects import (
    Json,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_finished,
    is_ready,
    is_the_schedulers,
    items,
    name_of,
    namespace_of,
    node_of,
    taints_of,
    uid_of,
)
from ...model.scheduling import ClusterView, first_fit
from ...model.scheduling.claims import claim_names
from ...model.scheduling.preemption import may_preempt
from ...model.scheduling.requests import priority_of
from ...model.scheduling.taint_toleration import covers
from ...parts.kubelet.replay_clock import has_ended, is_serving
from ...parts.pod_names import PodNames
from ...parts.provisioner.replay import VolumeSteps
from ...parts.replaying import Impossible
from ..runtime import LabRuntime
from .waiting import Found, Waiter
from .writes import path_of

# Of several equal pods, a ReplicaSet removes the one with the lowest cost first.
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"


class PodSteps:
    def __init__(
        self,
        runtime: LabRuntime,
        clients: tuple[AsyncApi, AsyncApi],
        names: PodNames,
        waiter: Waiter,
        volumes: VolumeSteps,
        steps: Sequence[Step],
        when_idle: Callable[[], Awaitable[None]],
    ) -> None:
        self._runtime, self._informer, (self._api, self._learner) = runtime, runtime.informer, clients
        self._names, self._waiter, self._steps, self._when_idle = names, waiter, steps, when_idle
        self._volumes = volumes
        self._costs = {
            step.name: n - len(steps) for n, step in reversed(list(enumerate(steps))) if step.do == "removed"
        }
        self._started_before = {uid_of(pod) for pod in self._pods() if is_ready(pod)}
        self._finished_before = {uid_of(pod) for pod in self._pods() if is_finished(pod)}

    def _pods(self) -> list[Json]:
        return self._informer.of_kind("Pod")

    async def _until(self, find: Callable[[], Found | None], what: str, otherwise: str) -> Found:
        if found := await self._waiter.until(find, what, self._when_idle):
            return found
        raise Impossible(otherwise)

    def _cost(self, step: Step) -> Json:
        return {_DELETION_COST: str(self._costs[step.name])} if step.name in self._costs else {}

    async def _rank(self, step: Step, pod: Json) -> None:
        patch = {"metadata": {"annotations": self._cost(step)}}
        await self._api.request("PATCH", path_of("pods", step.namespace, name_of(pod)), patch, tolerate=(404,))

    async def rank_staged_pods(self) -> None:
        later = {step.name for step in self._steps if step.do in ("placed", "bind", "ready")}
        for step in self._steps:
            if step.do == "removed" and step.name not in later and (pod := self._likeliest(step, is_active)):
                self._names.match(step, pod)
                await self._rank(step, pod)

    def _likeliest(self, step: Step, suits: Callable[[Json], bool]) -> Json | None:
        """A staged pod may have no placement by which it was matched, and then several may fit its name."""
        return self._names.on_its_node(step, suits) or self._names.on_its_node(step)

    async def find(self, step: Step) -> Json:
        """The pod that a write is about."""
        suits = is_finished if step.content.get("finished") else is_active
        found = await self._waiter.until(lambda: self._likeliest(step, suits), step.name, self._when_idle)
        if not (pod := found or next(iter(self._names.candidates(step)), None)):
            raise Impossible("there is no such pod")
        self._names.match(step, pod)
        return pod

    def waiting_pod(self, step: Step) -> Json | None:
        """A pod that really waits and, unless it was bound by hand, that the filters allow on the step's node."""
        waiting = [pod for pod in self._names.candidates(step) if not node_of(pod) and is_active(pod)]
        if step.do == "bind" or not waiting:
            return next(iter(waiting), None)
        view = self._runtime.cached_snapshot().view
        allowed = (pod for pod in waiting if is_the_schedulers(pod) and step.node in view.nodes)
        return next((pod for pod in allowed if first_fit(pod, view, [step.node])), None)

    def is_possible_now(self, step: Step) -> bool:
        """Whether this is a placement, a start or a removal that needs nothing more from a controller."""
        if step.do == "placed":
            return self._runtime.static_pods.scheduler_runs and bool(self.waiting_pod(step))
        if step.do not in ("ready", "removed") or not self._names.is_matched(step):
            return False
        pod = self._names.on_its_node(step)
        if step.do == "ready":
            return bool(pod and is_active(pod))
        return not pod or (is_deleting(pod) and step.node in self._informer.nodes)

    async def place(self, step: Step) -> None:
        by_hand = step.do == "bind"
        if not by_hand and not self._runtime.static_pods.scheduler_runs:
            raise Impossible("no scheduler was running")

        async def when_idle() -> None:
            await self._when_idle()
            # A journal may not say when the pod's claims were bound.
            for claim in {name for each in self._names.candidates(step) for name, _ in claim_names(each)}:
                await self._volumes.sync_claim(step.namespace, claim, {})

        if not (pod := await self._waiter.until(lambda: self.waiting_pod(step), f"a pod for {step.node}", when_idle)):
            raise Impossible(f"no such pod could go to {step.node}")
        binding = {"metadata": {"name": name_of(pod), "annotations": self._cost(step)}, "target": {"name": step.node}}
        path = f"{path_of('pods', step.namespace, name_of(pod))}/binding"
        # A binding by hand is made in the learner's name, so that the grader sees it as it did live.
        if not await (self._learner if by_hand else self._api).request("POST", path, binding, tolerate=(404, 409)):
            raise Impossible("the pod was deleted before it could be placed")
        self._names.match(step, pod)
        if not by_hand:
            notice = Notice("Scheduled", f"Successfully assigned {step.namespace}/{name_of(pod)} to {step.node}")
            self._runtime.events.record(pod, notice, "default-scheduler")
        await self._informer.until_newer_than(pod)

    async def preempt(self, step: Step) -> None:
        victim = await self.find(step)

        def fits_in_its_place(pod: Json) -> bool:
            def stays(obj: Json) -> bool:
                return obj["kind"] != "Pod" or node_of(obj) != node_of(victim) or priority_of(obj) >= priority_of(pod)

            view = ClusterView.of(filter(stays, self._runtime.cached_objects()))
            return node_of(victim) in view.nodes and bool(first_fit(pod, view, [node_of(victim)]))

        def has_preemptor() -> bool:
            waiting = [pod for pod in self._pods() if not node_of(pod) and is_active(pod) and may_preempt(pod)]
            return any(priority_of(pod) > priority_of(victim) and fits_in_its_place(pod) for pod in waiting)

        await self._until(
            has_preemptor, "a pod that preempts", "no waiting pod of a higher priority would fit in its place"
        )
        await self._delete(victim, {})

    async def _delete(self, pod: Json, options: Json) -> None:
        options = options | {"preconditions": {"uid": uid_of(pod)}}
        await self._api.request(
            "DELETE", path_of("pods", namespace_of(pod), name_of(pod)), options, tolerate=(404, 409)
        )
        # Deleting a pod again changes it only if that shortens its grace period.
        is_shorter = "gracePeriodSeconds" in options and dig(pod, "metadata", "deletionGracePeriodSeconds")
        if not is_deleting(pod) or is_shorter:
            await self._informer.until_newer_than(pod)

    async def remove(self, step: Step) -> None:
        """The pod's controller removes it, unless it was removed by a timer, which a replay does not wait for."""
        if not self._names.is_matched(step) or not (pod := next(iter(self._names.candidates(step)), None)):
            return

        def now() -> Json | None:
            return next((each for each in self._names.candidates(step) if uid_of(each) == uid_of(pod)), None)

        def is_gone_or_due() -> bool:
            return not (found := now()) or not is_active(found) or self._is_on_a_timer(found)

        async def when_idle() -> None:
            await self._when_idle()
            # A Job removes a pod whose container has failed too often.
            if controller_of(pod).get("kind") == "Job" and pod["spec"]["restartPolicy"] == "OnFailure":
                self._runtime.pods.fast_forward(pod, has_ended)

        if not await self._waiter.until(is_gone_or_due, f"the removal of {step.name}", when_idle):
            raise Impossible("no controller removed that pod")
        if found := now():
            if node_of(found) not in self._informer.nodes:
                await self._delete(found, {"gracePeriodSeconds": 0})
            elif is_active(found):
                await self._delete(found, {})

    def _is_on_a_timer(self, pod: Json) -> bool:
        """Kubernetes removes a pod whose node is gone, and one whose toleration of a NoExecute taint runs out."""
        if not (node := self._informer.nodes.get(node_of(pod))):
            return True
        lasting = [each for each in items(pod, "spec", "tolerations") if "tolerationSeconds" not in each]
        evicting = (taint for taint in taints_of(node) if taint["effect"] == "NoExecute")
        return any(not any(covers(each, taint) for each in lasting) for taint in evicting)

    def _subject(self, step: Step) -> Json | None:
        """Of an outcome. A pod that names its node has no placement by which it was matched."""
        if self._names.is_matched(step):
            return self._names.on_its_node(step)
        if step.do == "ready":
            return self._names.on_its_node(
                step, lambda pod: not is_finished(pod) and uid_of(pod) not in self._started_before
            )
        # Of several equal pods, the kubelet may already have evicted one.
        evicted = self._names.on_its_node(
            step, lambda pod: self._runtime.pods.is_over(pod) and uid_of(pod) not in self._finished_before
        )
        return evicted or self._likeliest(step, lambda pod: not is_finished(pod))

    def begin_outcome(self, step: Step) -> Json | None:
        if pod := self._subject(step):
            self._names.match(step, pod)
            self._runtime.pods.fast_forward(pod, is_serving if step.do == "ready" else has_ended)
        return pod

    async def start_or_finish(self, step: Step) -> None:
        was_matched = self._names.is_matched(step)
        pod = await self._until(lambda: self.begin_outcome(step), step.name, "there is no such pod")
        if not was_matched and self._cost(step):
            await self._rank(step, pod)

        def has_happened() -> bool:
            found = self._names.on_its_node(step)
            return not found or not is_active(found) or (step.do == "ready" and is_ready(found))

        await self._until(has_happened, f"{step.name} to be {step.do}", f"that pod cannot be {step.do}")
