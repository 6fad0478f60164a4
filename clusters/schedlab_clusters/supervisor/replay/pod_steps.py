"""Replays what Kubernetes did to pods: placing, preempting and removing."""

from collections.abc import Sequence

from ...journal.admitted import admission_digest, unusual_owner
from ...journal.steps import Binding, ObjectStep, Placement, PodEvent, Removal, Step, Write
from ...kube.objects import (
    Json,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_finished,
    is_the_schedulers,
    items,
    node_of,
    pod_path,
    taints_of,
    uid_of,
)
from ...model.scheduling import ClusterView, first_fit
from ...model.scheduling.preemption import may_preempt
from ...model.scheduling.requests import priority_of
from ...model.scheduling.taint_toleration import covers
from ...parts.base import Runtime
from ...parts.kubelet.binding import bind_as_the_scheduler, bind_by_hand
from ...parts.kubelet.part import Kubelets
from ...parts.replaying import Impossible
from .waiting import Waiter


class PodSteps:
    def __init__(self, runtime: Runtime, waiter: Waiter) -> None:
        self._runtime, self._informer, self._api = runtime, runtime.informer, runtime.api
        self._names, self._waiter = runtime.pod_names, waiter
        self._staged = set(map(uid_of, self._informer.of_kind("Pod")))
        self._early: set[str] = set()

    @property
    def _scheduler_runs(self) -> bool:
        return self._runtime.part(Kubelets).static_pods.scheduler_runs

    async def rank_staged_pods(self, steps: Sequence[Step]) -> None:
        """The others are ranked when they are placed or start."""
        later = {step.name for step in steps if isinstance(step, ObjectStep) and step.do in ("placed", "bind", "ready")}
        for step in steps:
            if isinstance(step, Removal) and step.name not in later and (pod := self._names.likeliest(step, is_active)):
                self._names.match(step, pod)
                await self._names.rank(step, pod)

    async def find(self, step: Write) -> Json:
        """The pod that a write is about."""
        suits = is_finished if step.content.get("finished") else is_active
        found = await self._waiter.until(lambda: self._names.likeliest(step, suits), step.name)
        if not (pod := found or next(iter(self._names.candidates(step)), None)):
            raise Impossible("there is no such pod")
        self._names.match(step, pod)
        return pod

    def note_early_pods(self) -> None:
        """Admission is about to change. Live, a controller may have made any of these waiting pods only afterwards."""
        waiting = (pod for pod in self._informer.of_kind("Pod") if not node_of(pod) and controller_of(pod))
        self._early |= set(map(uid_of, waiting)) - self._staged

    async def _remake_if_too_early(self, step: Placement) -> None:
        """The placement shows whether it did: by what its pod had been given, or else by the node that it went to."""
        if self._early and not self._waiting_pod(step):
            early = (pod for pod in self._names.candidates(step) if uid_of(pod) in self._early and not node_of(pod))
            if pod := next(early, None):
                await self._delete(pod, {})

    def _was_admitted_otherwise(self, pod: Json, step: Placement) -> bool:
        return uid_of(pod) in self._early and admission_digest(pod) != step.admitted

    def _waiting_pod(self, step: Placement | Binding) -> Json | None:
        """A pod that really waits and, unless it was bound by hand, that the filters allow on the step's node."""
        waiting = [pod for pod in self._names.candidates(step) if not node_of(pod) and is_active(pod)]
        if isinstance(step, Binding) or not waiting:
            return next(iter(waiting), None)
        if step.owner:
            waiting = [pod for pod in waiting if unusual_owner(pod) == step.owner]
        else:
            # An older journal names no owner, so the pods that have such an owner stay as a second choice.
            waiting.sort(key=lambda pod: bool(unusual_owner(pod)))
        if step.admitted:
            waiting = [pod for pod in waiting if not self._was_admitted_otherwise(pod, step)]
        view = self._runtime.cached_snapshot().view
        allowed = (pod for pod in waiting if is_the_schedulers(pod) and step.node in view.nodes)
        return next((pod for pod in allowed if first_fit(pod, view, [step.node])), None)

    def is_possible_now(self, step: PodEvent) -> bool:
        """Whether this is a placement, a start or a removal that needs nothing more from a controller."""
        if isinstance(step, Placement):
            return self._scheduler_runs and bool(self._waiting_pod(step))
        if step.do not in ("ready", "removed") or not self._names.is_matched(step):
            return False
        pod = self._names.on_its_node(step)
        if step.do == "ready":
            return bool(pod and is_active(pod))
        return not pod or (is_deleting(pod) and step.node in self._informer.nodes)

    async def place(self, step: Placement | Binding) -> None:
        by_hand = isinstance(step, Binding)
        if not by_hand and not self._scheduler_runs:
            raise Impossible("no scheduler was running")
        if isinstance(step, Placement):
            await self._remake_if_too_early(step)
        otherwise = f"no such pod could go to {step.node}"
        pod = await self._waiter.require(lambda: self._waiting_pod(step), f"a pod for {step.node}", otherwise)
        place = bind_by_hand if by_hand else bind_as_the_scheduler
        if not await place(self._runtime, pod, step.node, self._names.removal_order(step)):
            raise Impossible("the pod was deleted before it could be placed")
        self._names.match(step, pod)
        await self._informer.until_newer_than(pod)

    async def preempt(self, step: Write) -> None:
        victim = await self.find(step)

        def fits_in_its_place(pod: Json) -> bool:
            def stays(obj: Json) -> bool:
                return obj["kind"] != "Pod" or node_of(obj) != node_of(victim) or priority_of(obj) >= priority_of(pod)

            view = ClusterView.of(filter(stays, self._runtime.cached_snapshot().objects))
            return node_of(victim) in view.nodes and bool(first_fit(pod, view, [node_of(victim)]))

        def has_preemptor() -> bool:
            waiting = (pod for pod in self._informer.of_kind("Pod") if not node_of(pod) and is_active(pod))
            higher = (pod for pod in waiting if may_preempt(pod) and priority_of(pod) > priority_of(victim))
            return any(map(fits_in_its_place, higher))

        await self._waiter.require(
            has_preemptor, "a pod that preempts", "no waiting pod of a higher priority would fit in its place"
        )
        await self._delete(victim, {})

    async def _delete(self, pod: Json, options: Json) -> None:
        options = options | {"preconditions": {"uid": uid_of(pod)}}
        await self._api.request("DELETE", pod_path(pod), options, tolerate=(404, 409))
        # Deleting a pod again changes it only if that shortens its grace period.
        is_shorter = "gracePeriodSeconds" in options and dig(pod, "metadata", "deletionGracePeriodSeconds")
        if not is_deleting(pod) or is_shorter:
            await self._informer.until_newer_than(pod)

    async def remove(self, step: Removal) -> None:
        """The pod's controller removes it, unless it was removed by a timer, which a replay does not wait for."""
        if not self._names.is_matched(step) or not (pod := next(iter(self._names.candidates(step)), None)):
            return

        def now() -> Json | None:
            return next((each for each in self._names.candidates(step) if uid_of(each) == uid_of(pod)), None)

        def is_gone_or_due() -> bool:
            return not (found := now()) or not is_active(found) or self._is_on_a_timer(found)

        await self._waiter.require(is_gone_or_due, f"the removal of {step.name}", "no controller removed that pod")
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
