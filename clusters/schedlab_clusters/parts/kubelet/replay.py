"""Replays the starts and the ends of pods, by moving their clocks forward."""

from collections.abc import Sequence

from ...client.informer import Informer
from ...journal.steps import Removal, Step
from ...kube.objects import Json, controller_of, is_active, is_finished, is_ready, uid_of
from ..pod_names import PodNames
from ..replaying import Replaying
from .pods import Pods
from .replay_clock import has_ended, is_serving
from .steps import Outcome


class OutcomeSteps:
    def __init__(self, informer: Informer, pods: Pods) -> None:
        """Make it when the replay begins."""
        self._pods = pods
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
            return not found or not is_active(found) or (step.do == "ready" and is_ready(found))

        await replay.until(has_happened, f"{step.name} to be {step.do}", f"that pod cannot be {step.do}")

    def help_along(self, step: Step, just_after: Sequence[Step], names: PodNames) -> None:
        # The step may depend on an outcome that was noticed, and so recorded, just after it.
        for later in just_after:
            if isinstance(later, Outcome):
                self._begin(later, names)
        if isinstance(step, Removal):
            # A Job removes a pod whose container has failed too often.
            for pod in names.candidates(step):
                if controller_of(pod).get("kind") == "Job" and pod["spec"]["restartPolicy"] == "OnFailure":
                    self._pods.fast_forward(pod, has_ended)

    def _begin(self, step: Outcome, names: PodNames) -> Json | None:
        if pod := self._subject(step, names):
            names.match(step, pod)
            self._pods.fast_forward(pod, is_serving if step.do == "ready" else has_ended)
        return pod

    def _subject(self, step: Outcome, names: PodNames) -> Json | None:
        """A pod that names its node has no placement by which it was matched."""
        if names.is_matched(step):
            return names.on_its_node(step)
        if step.do == "ready":
            return names.on_its_node(step, lambda pod: not is_finished(pod) and uid_of(pod) not in self._started_before)
        # Of several equal pods, the kubelet may already have evicted one.
        evicted = names.on_its_node(
            step, lambda pod: self._pods.is_over(pod) and uid_of(pod) not in self._finished_before
        )
        return evicted or names.likeliest(step, lambda pod: not is_finished(pod))
