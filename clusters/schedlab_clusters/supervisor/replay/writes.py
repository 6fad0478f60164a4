"""Replays a write to an object. It goes through the API server in the learner's name, as it did live."""

from contextlib import AsyncExitStack
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import quote

from ...errors import ApiError
from ...journal.resources import DEFINITIONS, RESOURCES, group_and_plural
from ...journal.sharing import with_stand_ins
from ...journal.steps import Owner, Write
from ...kube.kinds import Kind
from ...kube.objects import Json, eviction_of, is_deleting, items, uid_of, version_of
from ...kube.templates import resources_of
from ...parts.base import Runtime
from ...parts.kubelet.part import Kubelets
from ...parts.replaying import Impossible, TimedOut
from .lifting import lifted, obstacle_in, until_admission_follows
from .objects import changed_object, changed_subresource, new_object, taking_apart, user_fields_after
from .waiting import Waiter
from .withholding import Withheld

# For a namespace or a claim to finish terminating.
_TERMINATION_ROUNDS = 400
_MOST_LIFTS = 5
_MADE_BY_CONTROLLERS = ("replicasets", "persistentvolumeclaims", "serviceaccounts", "configmaps")
# Their names differ from run to run, and they are made again at once or are only a record.
_NAMED_BY_CHANCE = ("endpointslices", "events", "events.events.k8s.io")


class Writes:
    def __init__(self, runtime: Runtime, waiter: Waiter) -> None:
        self._learner, self._informer, self._waiter = runtime.learner, runtime.informer, waiter
        self.withheld = Withheld(runs_containers=runtime.part(Kubelets).nodes.are_real)
        self._learner.forget_kinds()

    async def write(self, step: Write, name: str, *, is_own: bool) -> None:
        """It worked when it was recorded, so whatever refuses it may be about to go away."""
        async with AsyncExitStack() as lifts:
            async for count in self._waiter.rounds():
                try:
                    await self._try(step, name, is_own=is_own)
                    break
                except ApiError as error:
                    if _is_done_already(step, error):
                        break
                    if is_own and count < _MOST_LIFTS and (obstacle := await obstacle_in(error, self._learner)):
                        await lifts.enter_async_context(lifted(obstacle, self._learner))
                    else:
                        self._raise_unless_transient(step, error, count)
        self.withheld.release(step)
        if "admissionpolic" in step.resource and step.resource.endswith(".admissionregistration.k8s.io"):
            await until_admission_follows()

    def _raise_unless_transient(self, step: Write, error: ApiError, count: int) -> None:
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            if count > self._waiter.idle_rounds:
                raise TimedOut(f"The API server failed at the step `{step.title}`: {error}") from error
        elif "being deleted" in str(error) or "being terminated" in str(error) or "is terminating" in str(error):
            if count > _TERMINATION_ROUNDS:
                raise TimedOut(f"Timed out waiting to do the step `{step.title}`: {error}") from error
        elif not _may_pass(step, error):
            raise Impossible(str(error)) from error
        elif count > self._waiter.idle_rounds:
            self._waiter.note_fruitless()
            raise Impossible(str(error)) from error

    async def _try(self, step: Write, name: str, *, is_own: bool) -> None:
        kind = await self._kind_of(step)
        path = _path(kind, step.namespace, name)
        if step.do in ("delete", "evict"):
            await self._delete(kind, step, name, is_own=is_own)
            return
        current = {}
        if step.do != "create" or step in self.withheld:
            read = f"{path}/scale" if step.subresource == "scale" else path
            current = await self._read(read, may_be_absent=step in self.withheld and not step.subresource)
        with taking_apart(kind):
            obj = self._object_to_write(kind, step, name, current, is_own=is_own)
        if step.owners is not None:
            obj["metadata"]["ownerReferences"] = [await self._reference(each, step, current) for each in step.owners]
        stored = await self._store(kind, step, path, obj, current)
        if step.managed_fields and is_own:
            # Otherwise the next apply on the server would conflict with the replay, which has set every field.
            patch = {"metadata": {"managedFields": step.managed_fields}}
            await self._learner.request("PATCH", path, patch, tolerate=(404,))
        if not current and self._informer.holds_all(kind.qualified_name):
            await self._informer.until(lambda: uid_of(stored) in self._informer.seen_uids, "a replayed write")
        elif current and version_of(stored) != version_of(current):
            await self._informer.until_newer_than(current | {"kind": kind.qualified_name})

    async def _kind_of(self, step: Write) -> Kind:
        if not (kind := await self._learner.resolve(*group_and_plural(step.resource))):
            raise ApiError(HTTPStatus.NOT_FOUND, f"the API server does not serve {step.resource}")
        if step.resource == DEFINITIONS:
            self._learner.forget_kinds()
        return replace(kind, api_version=f"{kind.group}/{step.version}".removeprefix("/")) if step.version else kind

    async def _read(self, path: str, *, may_be_absent: bool) -> Json:
        return await self._learner.request("GET", path, tolerate=(404,) if may_be_absent else ()) or {}

    def _object_to_write(self, kind: Kind, step: Write, name: str, current: Json, *, is_own: bool) -> Json:
        if step.subresource:
            obj = changed_subresource(step, current)
        else:
            fields = user_fields_after(kind, step, self.withheld.fields_before(step) or current)
            if not is_own:
                fields = with_stand_ins(kind.qualified_name, fields, current)
            obj = changed_object(kind, step, current, fields) if current else new_object(kind, name, fields)
        if not is_own:
            self.withheld.require_safe(kind, step, obj, current)
        return obj

    async def _store(self, kind: Kind, step: Write, path: str, obj: Json, current: Json) -> Json:
        if not current:
            return dict(await self._learner.request("POST", kind.path(step.namespace or "default"), obj))
        is_resize = step.resource == "pods" and resources_of(obj) != resources_of(current)
        subresource = step.subresource or ("resize" if is_resize else "")
        return dict(await self._learner.request("PUT", f"{path}/{subresource}".removesuffix("/"), obj))

    async def _delete(self, kind: Kind, step: Write, name: str, *, is_own: bool) -> None:
        path = _path(kind, step.namespace, name)
        current = await self._read(path, may_be_absent=step in self.withheld)
        if not is_own:
            self.withheld.require_safe(kind, step, None, current)
        if not current:
            return
        if step.do == "evict":
            pod = _path(RESOURCES["pods"], step.namespace, name)
            await self._learner.request("POST", f"{pod}/eviction", eviction_of(name))
        else:
            options = {"propagationPolicy": step.cascade, "gracePeriodSeconds": step.grace}
            await self._learner.request("DELETE", path, options)
        if not is_deleting(current):
            await self._informer.until_newer_than(current | {"kind": kind.qualified_name})

    async def _reference(self, owner: Owner, step: Write, current: Json) -> Json:
        named = {"apiVersion": owner.api_version, "kind": owner.kind, "name": owner.name}
        present = (each for each in items(current, "metadata", "ownerReferences") if named.items() <= each.items())
        if not (reference := next(present, None)):
            kind = await self._learner.resolve_name(owner.api_version.rpartition("/")[0], owner.kind)
            found = await self._read(_path(kind, step.namespace, owner.name), may_be_absent=True) if kind else {}
            # The garbage collector then removes the object, as it did live.
            reference = named | {"uid": uid_of(found) if found else "absent"}
        flags = {"controller": owner.is_controller, "blockOwnerDeletion": owner.blocks_deletion}
        return reference | {flag: is_set or None for flag, is_set in flags.items()}


def _path(kind: Kind, namespace: str, name: str) -> str:
    return f"{kind.path(namespace or 'default')}/{quote(name, safe='')}"


def _is_done_already(step: Write, error: ApiError) -> bool:
    """The real controller may have done here what it did live."""
    if error.status == HTTPStatus.NOT_FOUND and step.finalizers is not None:
        return True
    done = {"create": HTTPStatus.CONFLICT, "delete": HTTPStatus.NOT_FOUND}
    is_by_chance = step.do == "delete" and step.resource in _NAMED_BY_CHANCE
    return (step.by == "controller" or is_by_chance) and error.status == done.get(step.do)


def _may_pass(step: Write, error: ApiError) -> bool:
    if error.status == HTTPStatus.NOT_FOUND:
        # A kind that has just been defined is served a moment later.
        return step.resource in _MADE_BY_CONTROLLERS or step.resource not in RESOURCES
    return error.status in (HTTPStatus.FORBIDDEN, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
