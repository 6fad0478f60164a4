"""Which pod a StatefulSet's controller creates or deletes next. It first scales, and only then updates."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from ...kube.objects import Json, dig, is_deleting, is_finished, is_ready
from .next_pod import ordinal_of
from .revisions import first_ordinal, is_below_partition


class PodChange(NamedTuple):
    verb: Literal["create", "delete"]
    ordinal: int


def members_of(pods: Iterable[Json]) -> dict[int, Json]:
    """By ordinal. The controller ignores a pod that has none."""
    return {ordinal: pod for pod in pods if (ordinal := ordinal_of(pod)) is not None}


def next_change(stateful_set: Json, members: Mapping[int, Json], outdated: Iterable[int]) -> PodChange | None:
    """None if it is done, or waits for a pod. `outdated` has the ordinals of the pods of earlier revisions."""
    spec, first = stateful_set["spec"], first_ordinal(stateful_set)
    wanted, in_order = range(first, first + spec["replicas"]), spec.get("podManagementPolicy") != "Parallel"
    for ordinal in wanted:
        if ordinal not in members:
            return PodChange("create", ordinal)
        if is_finished(members[ordinal]) and not is_deleting(members[ordinal]):
            return PodChange("delete", ordinal)
        if in_order and not _is_available(members[ordinal]):
            return None
    surplus = {ordinal: pod for ordinal, pod in members.items() if ordinal not in wanted}
    if surplus and in_order:
        return _scale_down_in_order(surplus)
    if remaining := [ordinal for ordinal, pod in surplus.items() if not is_deleting(pod)]:
        return PodChange("delete", max(remaining))
    if dig(spec, "updateStrategy", "type") == "OnDelete":
        return None
    updatable = {ordinal: members[ordinal] for ordinal in wanted if not is_below_partition(stateful_set, ordinal)}
    return _update(updatable, set(outdated))


def _scale_down_in_order(surplus: Mapping[int, Json]) -> PodChange | None:
    """The last pod goes first. If it is not available, it goes only once all before it are."""
    last = max(surplus)
    unavailable = [ordinal for ordinal, pod in surplus.items() if not _is_available(pod)]
    if is_deleting(surplus[last]) or (last in unavailable and len(unavailable) > 1):
        return None
    return PodChange("delete", last)


def _update(members: Mapping[int, Json], outdated: set[int]) -> PodChange | None:
    for ordinal in sorted(members, reverse=True):
        if ordinal in outdated and not is_deleting(members[ordinal]):
            return PodChange("delete", ordinal)
        if not _is_available(members[ordinal]):
            break
    return None


def _is_available(pod: Json) -> bool:
    return is_ready(pod) and not is_deleting(pod)
