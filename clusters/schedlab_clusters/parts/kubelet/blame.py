"""Whether it is the learner's doing that a kubelet reports a pod as no longer ready."""

from collections.abc import Iterable

from ...kube.objects import Json, dig, items, uid_of
from ...kube.templates import containers_of

# The rest of a container's spec cannot stop it once it runs.
_DECIDES_ITS_LIFE = ("image", "command", "args", "resources", "startupProbe", "readinessProbe", "livenessProbe")


class Blame:
    def __init__(self, staged_pods: Iterable[Json] = ()) -> None:
        self._staged_programs = [_programs_of(pod) for pod in staged_pods]
        self._changed_in_place: set[str] = set()

    def notice_edit(self, before: Json, pod: Json) -> None:
        if _programs_of(before) != _programs_of(pod):
            self._changed_in_place.add(uid_of(pod))

    def was_restarted_by_an_edit(self, before: Json, pod: Json) -> bool:
        """Its container may be back before any status says that it was gone."""
        return uid_of(pod) in self._changed_in_place and _restarts_of(pod) > _restarts_of(before)

    def is_the_learners(self, pod: Json) -> bool:
        """Not after a power cut, and not if containers that are as the lab staged them fail by themselves."""
        # The kubelet gives a reason, or this condition, when it ends a pod itself. An idle lab never makes it do so.
        is_a_target = any(each["type"] == "DisruptionTarget" for each in items(pod, "status", "conditions"))
        if is_a_target or dig(pod, "status", "reason"):
            return True
        stopped = [status for status in _statuses_of(pod) if not status.get("ready")]
        if all(map(_lost_power, stopped)):
            return False
        return uid_of(pod) in self._changed_in_place or _programs_of(pod) not in self._staged_programs


def _programs_of(pod: Json) -> list[list[object]]:
    return [[container.get(field) for field in _DECIDES_ITS_LIFE] for container in containers_of(pod["spec"])]


def _statuses_of(pod: Json) -> list[Json]:
    return items(pod, "status", "initContainerStatuses") + items(pod, "status", "containerStatuses")


def _restarts_of(pod: Json) -> int:
    return sum(status.get("restartCount", 0) for status in _statuses_of(pod))


def _lost_power(status: Json) -> bool:
    latest_end = dig(status, "state", "terminated") or dig(status, "lastState", "terminated")
    return bool(dig(latest_end, "reason") == "Unknown")
