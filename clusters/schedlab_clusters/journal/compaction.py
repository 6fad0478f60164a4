"""Drops from a long journal what can no longer change the outcome of its replay."""

from collections.abc import Iterator

from ..kube.index import Key
from ..kube.objects import Json, dig
from .steps import Action, InPod, NotReplayed, PodEvent, Step, Write
from .user_fields import patched

# A write to one of these makes no controller act on a pod or a node.
_PASSIVE = (
    *("configmaps", "secrets", "services", "serviceaccounts", "resourcequotas", "limitranges"),
    *("poddisruptionbudgets", "priorityclasses", "runtimeclasses", "storageclasses"),
    *("endpointslices", "roles", "rolebindings", "clusterroles", "clusterrolebindings"),
)
_VALUE_MAPS = (("data",), ("binaryData",), ("metadata", "annotations"))
_LONGEST_OLD_VALUE = 200
_SUFFIX_LENGTH = 5


def compact(steps: list[Step]) -> list[Step]:
    return _without_old_values(_merged(_without_deleted_jobs(steps)))


def _without_deleted_jobs(steps: list[Step]) -> list[Step]:
    """A Job that was created and deleted again, with its pods, leaves nothing unless it displaced another pod."""
    lives: dict[tuple[str, str], list[int]] = {}  # of each Job that may be dropped, the numbers of its steps
    deleted: dict[tuple[str, str], list[int]] = {}
    by_hand: set[tuple[str, str]] = set()  # pods whose names only look like those of a Job's
    dropped: set[int] = set()
    for number, step in enumerate(steps):
        match step:
            case Action() | Write(do="delete", by="scheduler"):
                lives.clear()
            case Write(resource="jobs", do="create"):
                lives[step.namespace, step.name] = [number]
                deleted.pop((step.namespace, step.name), None)
            case Write(resource="jobs") if (job := (step.namespace, step.name)) in lives:
                lives[job].append(number)
                if step.do == "delete":
                    life = lives.pop(job)
                    if step.cascade in ("Background", "Foreground"):
                        dropped.update(deleted.setdefault(job, life))
            case Write(resource="pods", do="create"):
                by_hand.add((step.namespace, step.name))
            case PodEvent() | InPod() | Write(resource="pods", do="delete" | "evict"):
                owner, _, suffix = step.name.rpartition("-")
                if (step.namespace, step.name) not in by_hand and len(suffix) == _SUFFIX_LENGTH:
                    lives.get((step.namespace, owner), []).append(number)
                    if (step.namespace, owner) in deleted:
                        dropped.add(number)
    return [step for number, step in enumerate(steps) if number not in dropped]


def _can_be_merged(step: Write) -> bool:
    """A finalizer changes what a later deletion does."""
    return step.is_plain and not dig(step.content, "metadata", "finalizers")


def _is_passive(step: Write) -> bool:
    only_metadata = step.do == "change" and step.content.keys() == {"metadata"}
    return step.do != "evict" and (step.resource in _PASSIVE or only_metadata)


def _merged(steps: list[Step]) -> list[Step]:
    """Between two steps that make something happen, the writes to one object become one write."""
    kept: list[Step | None] = []
    latest: dict[Key, int] = {}
    noted: set[str] = set()
    for step in steps:
        if isinstance(step, NotReplayed):
            if step.resource not in noted:
                kept.append(step)
            noted.add(step.resource)
        elif not isinstance(step, Write) or not _can_be_merged(step):
            latest = {}
            kept.append(step)
        else:
            # The same pod written over and over, as by a loop that sets a label.
            is_repeat = step.do == "replace" and latest.get(step.key) == len(kept) - 1
            if _is_passive(step) or is_repeat:
                _merge(step, kept, latest)
            else:
                latest = {step.key: len(kept)} if step.do == "replace" else {}
                kept.append(step)
    return [step for step in kept if step]


def _merge(step: Write, kept: list[Step | None], latest: dict[Key, int]) -> None:
    earlier = kept[latest[step.key]] if step.key in latest else None
    if isinstance(earlier, Write) and (earlier.imported, earlier.version) == (step.imported, step.version):
        if (earlier.do, step.do) == ("create", "delete"):
            kept[latest.pop(step.key)] = None
            return
        if both := _as_one(earlier, step):
            kept[latest[step.key]], step = None, both
    latest[step.key] = len(kept)
    kept.append(step)


def _as_one(first: Write, second: Write) -> Write | None:
    """One step with the effect of both, if there is such a step."""
    match first.do, second.do:
        case "change" | "replace", "delete" | "replace":
            return second
        case "create", "replace":
            return second.model_copy(update={"do": "create"})
        case "create" | "replace", "change":
            return second.model_copy(update={"do": first.do, "content": patched(first.content, second.content)})
        case "change", "change" if (both := _composed(first.content, second.content)) is not None:
            return second.model_copy(update={"content": both})
    return None


def _composed(first: Json, second: Json) -> Json | None:
    """A merge patch cannot say "remove this map, and then set a key in it"."""
    both = dict(first)
    for key, value in second.items():
        both[key] = value
        if isinstance(value, dict) and key in first:
            both[key] = _composed(first[key], value) if isinstance(first[key], dict) else None
            if both[key] is None:
                return None
    return both


def _without_old_values(steps: list[Step]) -> list[Step]:
    """A pod needs only a ConfigMap's keys to start. So a long value that was overwritten or deleted is emptied."""
    gone: set[Key] = set()
    overwritten: set[tuple[Key, tuple[str, ...], str]] = set()
    result = []
    for step in reversed(steps):
        if isinstance(step, Action):
            # What an action requires is checked on the cluster of that moment.
            gone, overwritten = set(), set()
        elif isinstance(step, Write) and step.resource == "configmaps":
            key = step.key
            for path, name, value in list(_values(step)):
                if (key in gone or (key, path, name) in overwritten) and len(str(value)) > _LONGEST_OLD_VALUE:
                    emptied: Json = {name: ""}
                    for part in reversed(path):
                        emptied = {part: emptied}
                    step = step.model_copy(update={"content": _composed(step.content, emptied)})
                overwritten.add((key, path, name))
            if step.do != "change":
                gone.add(key)
        result.append(step)
    return result[::-1]


def _values(step: Write) -> Iterator[tuple[tuple[str, ...], str, object]]:
    for path in _VALUE_MAPS:
        for name, value in (dig(step.content, *path) or {}).items():
            yield path, name, value
