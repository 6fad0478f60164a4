"""Replays the starts, failures and ends of pods, by moving their clocks forward."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from ...client.informer import Informer
from ...journal.steps import Removal, Step
from ...kube.objects import Json, controller_of, is_active, is_finished, is_ready, uid_of
from ..pod_names import PodNames
from ..replaying import Replaying
from .pods import Pods
from .replay_clock import has_ended, has_stopped_serving, is_serving
from .steps import Outcome

_GOALS = {"ready": is_serving, "unready": has_stopped_serving, "finished": has_ended}


class OutcomeSteps:
    def __init__(self, informer: Informer, pods: Pods, controllers_run: Callable[[], bool]) -> None:
        """Make it when the replay begins."""
        self._informer, self._pods, self._controllers_run = informer, pods, controllers_run
        self._started_before = {uid_of(pod) for pod in informer.of_kind("Pod") if is_ready(pod)}
        self._finished_before = {uid_of(pod) for pod in informer.of_kind("Pod") if is_finished(pod)}

    async def start_or_finish(self, step: Outcome, replay: Replaying) -> None:
        names = replay.names
        was_matched = names.is_matched(step)
        pod = await replay.until(lambda: self._begin(step, names), step.name, "there is no such pod")
        if not was_matched:
            await names.rank(step, pod)

        def has_happened() -> bool:
            found = names.on_its_node(step)
            if not found or not is_active(found):
                return True
            return step.do != "finished" and is_ready(found) == (step.do == "ready")

        if step.do == "unready" and self._pods.has_a_stopped_kubelet(pod) and self._controllers_run():
            # The node controller acts on a timer, which is longer than a replay's usual wait.
            await self._informer.until(has_happened, f"{step.name} to be unready")
        await replay.until(has_happened, f"{step.name} to be {step.do}", f"that pod cannot be {step.do}")

    def help_along(self, step: Step, just_after: Sequence[Step], names: PodNames) -> None:
        # The step may depend on an outcome that was noticed, and so recorded, just after it.
        # A failure must keep its place among the other steps, since their order decides whether there was an outage.
        for later in takewhile(lambda each: each.do != "unready", [step, *just_after]):
            if isinstance(later, Outcome) and later is not step:
                self._begin(later, names)
        if isinstance(step, Removal):
            # A Job removes a pod whose container has failed too often.
            for pod in names.candidates(step):
                if controller_of(pod).get("kind") == "Job" and pod["spec"]["restartPolicy"] == "OnFailure":
                    self._pods.fast_forward(pod, has_ended)

    def _begin(self, step: Outcome, names: PodNames) -> Json | None:
        if pod := self._subject(step, names):
            names.match(step, pod)
            self._pods.fast_forward(pod, _GOALS[step.do])
        return pod

    def _subject(self, step: Outcome, names: PodNames) -> Json | None:
        """A pod that names its node has no placement by which it was matched."""
        if names.is_matched(step):
            return names.on_its_node(step)
        if step.do == "ready":
            return names.on_its_node(step, lambda pod: not is_finished(pod) and uid_of(pod) not in self._started_before)
        if step.do == "unready":
            return names.likeliest(step, is_ready)
        # Of several equal pods, the kubelet may already have evicted one.
        evicted = names.on_its_node(
            step, lambda pod: self._pods.is_over(pod) and uid_of(pod) not in self._finished_before
        )
        return evicted or names.likeliest(step, lambda pod: not is_finished(pod))
