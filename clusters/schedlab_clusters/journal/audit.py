"""Follows the API server's audit log, for the journal and for the writes that imitate a component."""

import json
import logging
import time
from collections.abc import Callable, Iterable, Iterator

from ..errors import ClusterUnavailable
from ..kube.kinds import Use, kinds_for
from ..kube.objects import CONTROLLER_MANAGER, SCHEDULER, Json, dig, items, labels_of, name_of, parse_time
from .audit_log import AuditLog
from .recording import Recording, resource_of, took_effect
from .resources import is_custom
from .steps import NotReplayed, Step

_WATCHED = {kind.plural for kind in kinds_for(Use.SNAPSHOT).values()}
_ENTRY_START = '{"kind":"Event","apiVersion":"audit.k8s.io/'


class Audit:
    def __init__(self, log: AuditLog, note_change: Callable[[], None] = lambda: None) -> None:
        """`note_change` is called for each write that no watch reports, so that the panel grades again."""
        self._log, self._note_change = log, note_change
        self.recording = Recording()
        self.hand_writes: list[Json] = []
        self.events_since = 0.0
        self.is_closed = False

    def note(self, step: Step) -> None:
        if self.is_closed and step.by == "learner":
            raise ClusterUnavailable("The lab is closing, so that is not saved. Do it again when the lab runs.")
        self.recording.add(time.time(), step)

    def catch_up(self) -> None:
        for entry in filter(took_effect, self._entries(self._log.new_lines())):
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

    def _entries(self, lines: Iterable[bytes]) -> Iterator[Json]:
        for line in lines:
            try:
                # A patch is logged as it was sent, in any encoding.
                yield _last_entry(line.decode(errors="replace"))
            except RecursionError:
                self.recording.add(time.time(), NotReplayed(do="not-replayed", resource="a deeply nested object"))
            except ValueError as error:
                logging.warning("A line of the audit log holds no entry: %s", error)


def _last_entry(line: str) -> Json:
    try:
        return dict(json.loads(line))
    except ValueError:
        # An API server that is killed while writing leaves half an entry, which the next one follows without a break.
        return dict(json.loads(line[line.rindex(_ENTRY_START) :]))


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
