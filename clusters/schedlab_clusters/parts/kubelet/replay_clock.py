"""A pod's time during a replay. It stands still, until a step says that the pod was ready, unready or finished."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ...kube.objects import is_deleting
from ...kube.pod_config import Unmet
from ...model.containers.pod_run import PodRun

# Enough for every init container, the restarts that use up a Job's backoff limit, and the probes of a slow start.
_MOST_JUMPS = 400
_SHARE_OF_A_PAUSE = 0.1  # a script may sleep many times before it ends

Goal = Callable[[PodRun], bool]


def is_serving(run: PodRun) -> bool:
    return run.is_serving or has_ended(run)


def has_stopped_serving(run: PodRun) -> bool:
    return not run.is_serving


def has_started(run: PodRun) -> bool:
    return run.has_started or has_ended(run)


def has_ended(run: PodRun) -> bool:
    return bool(run.final_phase)


@dataclass
class ReplayClock:
    now: float
    goal: Goal | None = None

    def advance(self, run: PodRun, unmet: Unmet, node_images: set[str], relieve: Callable[[], None]) -> None:
        """Jump from one due time to the next, so a pod gets only where it would have got by itself.

        `relieve` lets the kubelet evict on the way, since a pod that ran to its end no longer holds its memory.
        """
        goal, self.goal = has_ended if is_deleting(run.pod) or run.is_preempted else self.goal, None
        if goal is None and run.has_another_image:
            run.advance(self.now, unmet, node_images)
        jumps_left = _MOST_JUMPS if goal else 0.0
        while jumps_left > 0:
            due = run.advance(self.now, unmet, node_images)
            relieve()
            if due == math.inf or (goal and goal(run)):
                break
            jumps_left -= _SHARE_OF_A_PAUSE if due == run.sandbox.timeline.due else 1
            self.now = due
