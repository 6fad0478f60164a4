"""Follows the API server's audit log, for the journal and for the writes that imitate a component."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..kube.kinds import Use, kinds_for
from ..kube.objects import CONTROLLER_MANAGER, SCHEDULER, Json, dig, items, labels_of, name_of, parse_time
from .recording import Recording, resource_of, took_effect
from .resources import is_custom
from .steps import Step

_WATCHED = {kind.plural for kind in kinds_for(Use.SNAPSHOT).values()}


class Audit:
    def __init__(self, log: Path, note_change: Callable[[], None] = lambda: None) -> None:
        """`note_change` is called for each write that no watch reports, so that the panel grades again."""
        self._log, self._position, self._note_change = log, 0, note_change
        self.recording = Recording()
        self.hand_writes: list[Json] = []
        self.events_since = 0.0

    def note(self, step: Step) -> None:
        self.recording.add(time.time(), step)

    def catch_up(self) -> None:
        with self._log.open("rb") as log:
            log.seek(self._position)
            # The last line is empty, or still being written.
            lines = log.read().split(b"\n")[:-1]
        self._position += sum(len(line) + 1 for line in lines)
        for entry in filter(took_effect, _entries(lines)):
            is_by_hand = entry["user"]["username"] not in (SCHEDULER, CONTROLLER_MANAGER)
            if is_by_hand and not is_custom(entry["objectRef"].get("apiGroup", "")):
                self._note_hand_write(entry)
            self.recording.read(entry)
            if resource_of(entry) not in _WATCHED:
                self._note_change()

    def _note_hand_write(self, entry: Json) -> None:
        target, when = entry["objectRef"], parse_time(entry["stageTimestamp"])
        if target["resource"] == "events" and entry["verb"].startswith("delete"):
            self.events_since = when
        elif names := _pods_removed(entry):
            where = {"resource": "pods/delete", "namespace": target.get("namespace", ""), "time": when}
            self.hand_writes += [where | {"name": name} for name in names]
        elif resource := _hand_write_kind(entry):
            name = dig(entry, "responseObject", "metadata", "name") or target.get("name")
            name = name or dig(entry, "requestObject", "metadata", "name") or ""
            namespace = target.get("namespace", "")
            labels = {"labels": labels_of(entry.get("responseObject") or {})} if resource == "pods/edit" else {}
            self.hand_writes.append(
                {"resource": resource, "namespace": namespace, "name": name, "time": when, **labels}
            )


def _entries(lines: Iterable[bytes]) -> Iterator[Json]:
    for line in lines:
        # An API server that is killed while writing leaves half an entry, which the next one follows without a break.
        try:
            yield json.loads(line)
        except ValueError:
            with suppress(ValueError):
                yield json.loads(line[line.rindex(b'{"kind":"Event","apiVersion":"audit.k8s.io/') :])


def _pods_removed(entry: Json) -> list[str]:
    """Return the pods removed other than by eviction. OWNER-* means all pods of a deleted or zero-replica owner."""
    target, answer = entry["objectRef"], entry.get("responseObject") or {}
    names = [name_of(obj) for obj in items(answer, "items")] or list(filter(None, [target.get("name")]))
    is_deletion = entry["verb"].startswith("delete")
    if target["resource"] == "pods":
        return names if is_deletion else []
    is_emptied = entry["verb"] != "create" and "spec" in answer and not answer["spec"].get("replicas")
    is_owner = target["resource"] in ("deployments", "replicasets", "statefulsets")
    return [f"{name}-*" for name in names] if is_owner and (is_deletion or is_emptied) else []


def _hand_write_kind(entry: Json) -> str | None:
    resource, subresource = entry["objectRef"]["resource"], entry["objectRef"].get("subresource")
    is_new_pod = resource == "pods" and entry["responseStatus"]["code"] == 201
    if resource == "bindings" or (is_new_pod and dig(entry, "responseObject", "spec", "nodeName")):
        return "pods/binding"
    if subresource in ("status", "binding"):
        return f"{resource}/{subresource}"
    if resource == "pods" and not subresource and entry["verb"] in ("update", "patch"):
        return "pods/edit"
    return "events" if resource == "events" else None
