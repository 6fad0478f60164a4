"""Turns the API server's audit entries into steps.

An entry does not say which kind of patch was sent. So a step holds what the write did to the object, which is the
same for edit, apply, patch, replace, restart and undo.
"""

import logging
from bisect import insort
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import get_args

from pydantic import ValidationError

from ..kube.index import Key
from ..kube.objects import (
    CONTROLLER_MANAGER,
    SCHEDULER,
    Json,
    dig,
    is_finished,
    items,
    name_of,
    namespace_of,
    node_of,
    parse_time,
)
from .admitted import admission_digest, unusual_owner
from .compaction import compact
from .entries import chosen_address, fields_set_in_subresource, is_too_deep, shared_metadata, unusual_version
from .resources import ADMISSION_INPUTS, RESOURCES, resource_name
from .steps import MAX_STEPS, Binding, NotReplayed, Placement, PodEvent, Removal, Step, Subresource, Write
from .user_fields import difference, patched, user_fields

_CHANGES_NOTHING = ("exec", "attach", "portforward", "proxy", "token")
_QUESTIONS = ("authentication.k8s.io", "authorization.k8s.io")
# Controllers change these too, so the last version that the journal knows may be out of date.
_NEVER_KNOWN = ("Pod", "ReplicaSet", "PersistentVolume")
_MOST_WITH_PODS = MAX_STEPS * 7 // 10


def took_effect(entry: Json) -> bool:
    code = dig(entry, "responseStatus", "code") or 500
    # A deletion or an eviction asks for a dry run in its body.
    body = entry.get("requestObject")
    in_body = isinstance(body, dict) and (body.get("dryRun") or dig(body, "deleteOptions", "dryRun"))
    return "objectRef" in entry and 200 <= code < 300 and "dryRun=" not in entry["requestURI"] and not in_body


def resource_of(entry: Json) -> str:
    return resource_name(entry["objectRef"].get("apiGroup", ""), entry["objectRef"]["resource"])


class Recording:
    def __init__(self) -> None:
        self._timed: list[tuple[float, Step]] = []
        self._known: dict[Key, Json] = {}
        self._versions: dict[Key, str] = {}  # of the API in which each was last written
        self._placements: dict[tuple[str, str], str] = {}
        self._aliases: Mapping[str, str] = {}
        self._waiting: dict[tuple[str, str], Json] = {}  # each pod as it was before it was placed
        self._has_admission_changed = False
        self.last_learner_step = 0.0  # its time, if there was one since `begin`

    @property
    def steps(self) -> list[Step]:
        return [step for _, step in self._timed]

    def take(self) -> list[Step]:
        """Returns the steps so far, and forgets them."""
        steps, self._timed = self.steps, []
        return steps

    def compact(self) -> None:
        # A step that is read late is put in its place by time, so the times must stay in order.
        steps = compact(self.steps)
        times = accumulate((step.time or 0 for step in reversed(steps)), min, initial=self._timed[-1][0])
        self._timed = list(zip(reversed(list(times)[1:]), steps, strict=True))

    def begin(self, objects: Collection[Json], earlier: Iterable[Step], aliases: Mapping[str, str]) -> None:
        """Continue from the earlier steps. `aliases` gives the names by which those steps know today's pods."""
        self._timed, self._aliases = [(0, step) for step in earlier], aliases
        self._known = {
            Key.of(obj): user_fields(obj["kind"], obj) for obj in objects if obj["kind"] not in (*_NEVER_KNOWN, "Event")
        }
        self._versions = {}
        self._placements = {(namespace_of(o), name_of(o)): node_of(o) for o in objects if o["kind"] == "Pod"}
        self.last_learner_step = 0

    def note_pod(self, pod: Json, _gone: bool) -> None:
        if not node_of(pod):
            self._waiting[namespace_of(pod), name_of(pod)] = pod

    def add(self, time: float, step: Step) -> None:
        if step.by == "learner":
            self.last_learner_step = max(self.last_learner_step, time)
        # Thousands of replicas must not use up the room that the learner's own steps need.
        if not isinstance(step, PodEvent) or len(self._timed) < _MOST_WITH_PODS:
            insort(self._timed, (time, step.model_copy(update={"time": round(time, 3)})), key=lambda timed: timed[0])

    def put_last(self, step: Step, time: float) -> None:
        """It replaces any step of the same title."""
        self._timed = [timed for timed in self._timed if timed[1].do != step.do or timed[1].title != step.title]
        self.add(time, step)

    def add_about_pod(self, time: float, step: PodEvent) -> None:
        # A pod that names its node has no binding, so this may be the first that is heard of it.
        self._placements[step.namespace, step.name] = step.node
        self.add(time, step.model_copy(update={"name": self._aliases.get(step.name, step.name)}))

    def read(self, entry: Json) -> None:
        # A cause is received before its effect, but may be answered after it.
        time = parse_time(entry["requestReceivedTimestamp"])
        try:
            for step in self._steps_of(entry):
                # What an autoscaler or a CronJob writes on its timer is replayed as if a user had written it.
                is_controllers = entry["user"]["username"] == CONTROLLER_MANAGER
                self.add(time, step.model_copy(update={"by": "controller"}) if is_controllers else step)
        except ValidationError as error:
            logging.warning("A write to %s cannot be recorded: %s", resource_of(entry), error.errors()[0]["msg"])
            self.add(time, NotReplayed(do="not-replayed", resource=resource_of(entry)[:200]))

    def _steps_of(self, entry: Json) -> Iterator[Step]:
        target, user = entry["objectRef"], entry["user"]["username"]
        resource, part = resource_of(entry), target.get("subresource")
        name = target.get("name") or dig(entry, "responseObject", "metadata", "name") or ""
        namespace = "" if resource == "namespaces" else target.get("namespace", "")
        self._has_admission_changed |= resource in ADMISSION_INPUTS
        if part == "binding" or resource == "bindings":
            name, node = entry["requestObject"]["metadata"]["name"], entry["requestObject"]["target"]["name"]
            self._placements[namespace, name] = node
            if user == SCHEDULER:
                pod = self._waiting.pop((namespace, name), None)
                admitted = admission_digest(pod) if pod and self._has_admission_changed else ""
                owner = unusual_owner(pod) if pod else ""
                fields = {"do": "placed", "by": "scheduler", "node": node, "admitted": admitted, "owner": owner}
                yield self._about_pod(Placement, namespace, name, **fields)
            else:
                yield self._about_pod(Binding, namespace, name, do="bind", node=node)
        elif user == CONTROLLER_MANAGER and resource == "pods":
            # It may remove a pod twice: gracefully, and then by force once the node is gone.
            if node := self._placements.get((namespace, name)):
                yield self._about_pod(Removal, namespace, name, do="removed", by="controller", node=node)
        elif user == SCHEDULER or part == "eviction":
            node, by = self._placements.get((namespace, name), ""), "scheduler" if user == SCHEDULER else "learner"
            do = "evict" if part == "eviction" else "delete"
            yield self._about_pod(Write, namespace, name, do=do, resource="pods", by=by, node=node)
        elif part in _CHANGES_NOTHING or target.get("apiGroup") in _QUESTIONS:
            return
        elif part and not _is_an_ordinary_write(resource, part):
            yield self._write_to_subresource(resource, namespace, name, entry)
        elif entry["verb"] == "deletecollection":
            for obj in items(entry, "responseObject", "items"):
                yield self._deletion(resource, namespace, name_of(obj), obj, entry)
        elif entry["verb"] == "delete":
            yield self._deletion(resource, namespace, name, entry.get("responseObject") or {}, entry)
        elif is_too_deep(entry["responseObject"]):
            yield NotReplayed(do="not-replayed", resource=resource)
        else:
            yield from self._write(resource, namespace, name, entry)

    def _about_pod(self, kind: type[Step], namespace: str, name: str, **fields: object) -> Step:
        return kind.model_validate({"namespace": namespace, "name": self._aliases.get(name, name), **fields})

    def _deletion(self, resource: str, namespace: str, name: str, obj: Json, entry: Json) -> Step:
        self._known.pop(Key(_kind_name(resource), namespace, name), None)
        options = entry.get("requestObject") or {}
        fields = {"cascade": options.get("propagationPolicy"), "grace": options.get("gracePeriodSeconds")}
        if resource == "pods":
            # An evicted pod and its replacement can have the same owner and node, and then only this tells them apart.
            fields |= {"content": {"finished": True}} if is_finished(obj) else {}
            return self._about_pod(Write, namespace, name, do="delete", resource=resource, node=node_of(obj), **fields)
        return Write(do="delete", resource=resource, namespace=namespace, name=name, **fields)

    def _write(self, resource: str, namespace: str, name: str, entry: Json) -> Iterator[Step]:
        kind, obj = _kind_name(resource), entry["responseObject"]
        key = Key(kind, namespace, name)
        where: Json = {"resource": resource, "namespace": namespace, "name": name}
        known = self._known.get(key)
        if entry["objectRef"].get("subresource") == "scale":
            patch = {"spec": {"replicas": dig(obj, "spec", "replicas") or 0}}
            if known:
                self._known[key] = patched(known, patch)
            yield Write.model_validate({"do": "change", **where, "content": patch})
            return
        own = user_fields(kind, obj)
        if kind == "PersistentVolume" and dig(obj, "spec", "claimRef") and not dig(obj, "spec", "claimRef", "uid"):
            # Removing the UID frees a released volume for its next claim, so the step must show that there is none.
            own["spec"]["claimRef"]["uid"] = ""
        version, metadata = unusual_version(resource, obj), shared_metadata(entry)
        where |= {"version": version, **metadata}
        if version != self._versions.get(key, ""):
            known = None
        self._versions[key] = version
        if kind not in _NEVER_KNOWN:
            self._known[key] = own
        # Server-side apply creates with a patch.
        if entry["responseStatus"]["code"] == 201:
            yield Write.model_validate({"do": "create", **where, "content": patched(own, chosen_address(kind, entry))})
        elif kind == "Pod":
            fields = {"do": "replace", "resource": resource, "node": node_of(obj), "content": own, **metadata}
            yield self._about_pod(Write, namespace, name, **fields)
        elif known is None:
            yield Write.model_validate({"do": "replace", **where, "content": own})
        elif (change := difference(known, own)) or metadata:
            yield Write.model_validate({"do": "change", **where, "content": change})

    def _write_to_subresource(self, resource: str, namespace: str, name: str, entry: Json) -> Step:
        part = entry["objectRef"]["subresource"]
        if part not in get_args(Subresource):
            return NotReplayed(do="not-replayed", resource=f"{resource}/{part}")
        self._known.pop(Key(_kind_name(resource), namespace, name), None)
        obj = entry["responseObject"]
        fields = {"do": "change", "resource": resource, "subresource": part}
        fields |= {"version": "" if part == "scale" else unusual_version(resource, obj)}
        fields |= {"content": fields_set_in_subresource(entry)}
        if resource == "pods":
            return self._about_pod(Write, namespace, name, node=node_of(obj), **fields)
        return Write.model_validate({"namespace": namespace, "name": name, **fields})


def _is_an_ordinary_write(resource: str, subresource: str) -> bool:
    """Each custom resource keeps its number of replicas in a field of its own."""
    return resource in RESOURCES and subresource in ("scale", "resize")


def _kind_name(resource: str) -> str:
    """No rule is about one of the other kinds, so there the resource serves as well."""
    return RESOURCES[resource].name if resource in RESOURCES else resource
