"""Which pod a kubelet evicts when its machine runs out of memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...kube.objects import Json, dig
from ..scheduling.requests import container_requests, pod_requests, priority_of
from .host import SYSTEM_USAGE
from .preemption import is_critical

if TYPE_CHECKING:
    # Every command loads this module, and few need the shell.
    from ..containers.pod_run import PodRun

_THRESHOLD = 100 * 2**20


def _used(run: PodRun) -> int:
    return sum(container.memory for container in run.containers)


def eviction_rank(pod: Json, used: int) -> tuple[bool, bool, int, int]:
    """The lowest goes first. Pods that use more than they request lead: by priority, and then by how much more."""
    excess = used - pod_requests(pod)["memory"]
    return is_critical(pod), excess <= 0, priority_of(pod), -excess


def next_eviction(runs: Sequence[PodRun], capacity: int) -> tuple[PodRun, str] | None:
    """Only pods with a known use of memory are weighed, since evicting any other would free nothing here."""
    available = capacity - SYSTEM_USAGE["memory"] - sum(map(_used, runs))
    evictable = [run for run in runs if _used(run) and not is_critical(run.pod)]
    if available >= _THRESHOLD or not evictable:
        return None
    victim = min(evictable, key=lambda run: eviction_rank(run.as_granted, _used(run)))
    message = (
        f"The node was low on resource: memory. Threshold quantity: 100Mi, available: {max(available, 0) // 1024}Ki. "
    )
    for container in victim.containers:
        if container.memory > container_requests({"resources": container.resources})["memory"]:
            request = dig(container.resources, "requests", "memory") or 0
            usage = f"was using {container.memory // 1024}Ki, request is {request}"
            message += f"Container {container.spec['name']} {usage}, has larger consumption of memory. "
    return victim, message
