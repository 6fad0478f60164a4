"""What a kubelet knows of one pod."""

import asyncio
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from ...kube.notice import Notice
from ...kube.objects import Json, version_of
from ...model.containers.pod_run import PodRun
from .replay_clock import ReplayClock


@dataclass(frozen=True)
class Adoption:
    """A pod that another kubelet has admitted, perhaps before its node changed. It is not judged again."""

    is_left_alone: Callable[[Json], bool]  # whether, as the pod is now, its status is not to be touched
    final_status: Json | None  # if it has ended


@dataclass
class Worker:
    pod: Json
    signal: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[None] | None = None
    run: PodRun | None = None
    rejected: Json | None = None  # the status that says so
    clock: ReplayClock | None = None
    # When it began to report that the pod is ready or has finished, which is before anything could react to that.
    outcome_time: float | None = None
    outcome: tuple[bool, str] = (False, "")  # whether it served then, and its final phase
    preempted: Collection[str] = ()  # the UIDs of the pods that must end before it starts
    adoption: Adoption | None = None
    is_stale: bool = False  # a ConfigMap or Secret that it uses has changed
    attach_error: Notice | None = None
    due: float = 0  # when its pod next changes by itself
    script_seconds: float = 0  # that its scripts and probes took the last time
    paid_seconds: float = 0  # that it was promised, while it waits for its turn

    @property
    def is_left_alone(self) -> bool:
        return bool(self.adoption and self.adoption.is_left_alone(self.pod))

    @property
    def now(self) -> float:
        return self.clock.now if self.clock else time.time()

    def take(self, pod: Json) -> None:
        if version_of(pod) > version_of(self.pod):
            self.pod = pod
            self.signal.set()
