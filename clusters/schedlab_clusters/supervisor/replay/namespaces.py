"""Gives the namespace controller the time that it had live.

It begins 5 s after a deletion. A replay skips such pauses, so a later step, such as a broken APIService, could stop the
controller before it has removed a namespace that was gone when that step was made.
"""

import time

from ...journal.resources import group_and_plural
from ...journal.steps import Step, Write
from ...kube.objects import Json, condition, is_deleting, name_of
from ...parts.base import Runtime
from .waiting import Waiter

_BEGINS_AFTER_SECONDS = 5
_LONGEST_WAIT_SECONDS = 40
_GROUPS_THAT_IT_DEPENDS_ON = [
    f"{name}.k8s.io" for name in ("apiregistration", "apiextensions", "admissionregistration", "rbac.authorization")
]
_OBSTACLES = ("NamespaceDeletionDiscoveryFailure", "NamespaceDeletionContentFailure", "NamespaceFinalizersRemaining")


class NamespaceDeletions:
    def __init__(self, runtime: Runtime, waiter: Waiter) -> None:
        self._informer, self._waiter = runtime.informer, waiter
        self._deletions: dict[str, tuple[float, float]] = {}  # when each was deleted: live, and in this replay

    def note(self, step: Write) -> None:
        if (step.do, step.resource) == ("delete", "namespaces") and step.time:
            self._deletions[step.name] = (step.time, time.monotonic())

    async def catch_up_with(self, step: Step) -> None:
        for name, (deleted_live, deleted_here) in self._deletions.items():
            had_live = (step.time or 0) - deleted_live
            if had_live < _BEGINS_AFTER_SECONDS or not _may_stop_the_controller(step):
                continue
            deadline = deleted_here + min(had_live, _LONGEST_WAIT_SECONDS)
            async for _ in self._waiter.rounds():
                namespace = self._terminating(name)
                if not namespace or _is_stuck(namespace) or time.monotonic() > deadline:
                    break

    def _terminating(self, name: str) -> Json | None:
        found = (each for each in self._informer.of_kind("Namespace") if name_of(each) == name)
        return next(filter(is_deleting, found), None)


def _may_stop_the_controller(step: Step) -> bool:
    """Besides writes, that is anything done to a machine."""
    if isinstance(step, Write):
        return group_and_plural(step.resource)[0] in _GROUPS_THAT_IT_DEPENDS_ON
    return step.by == "learner"


def _is_stuck(namespace: Json) -> bool:
    return any(condition(namespace, obstacle).get("status") == "True" for obstacle in _OBSTACLES)
