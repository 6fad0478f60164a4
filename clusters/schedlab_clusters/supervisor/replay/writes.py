"""Replays a write to an object. It goes through the API server in the learner's name, as it did live."""

from http import HTTPStatus

from ...errors import ApiError
from ...journal.resources import DEFINITIONS, RESOURCES, group_and_plural
from ...journal.safety import unsafe_content, unsafe_target
from ...journal.steps import Write
from ...journal.user_fields import patched, user_fields, with_user_fields
from ...kube.kinds import Kind
from ...kube.objects import Json, eviction_of, is_deleting, uid_of, version_of
from ...kube.templates import resources_of
from ...parts.base import Runtime
from ...parts.replaying import Impossible, TimedOut
from .waiting import Waiter

# For a namespace or a claim to finish terminating.
_TERMINATION_ROUNDS = 400
_MADE_BY_CONTROLLERS = ("replicasets", "persistentvolumeclaims", "serviceaccounts", "configmaps")


class Writes:
    def __init__(self, runtime: Runtime, waiter: Waiter) -> None:
        self._learner, self._informer, self._waiter = runtime.learner, runtime.informer, waiter
        self._learner.forget_kinds()

    async def write(self, step: Write, name: str) -> None:
        """It worked when it was recorded, so whatever refuses it may be about to go away."""
        async for count in self._waiter.rounds():
            try:
                await self._try(step, name)
                return
            except ApiError as error:
                if self._is_done_already(step, error):
                    return
                self._raise_unless_transient(step, error, count)

    def _is_done_already(self, step: Write, error: ApiError) -> bool:
        """The real controller may have done here what it did live."""
        done = {"create": HTTPStatus.CONFLICT, "delete": HTTPStatus.NOT_FOUND}
        # It gives its EndpointSlices other names in each run, and makes a deleted one again at once.
        is_its_slice = (step.do, step.resource) == ("delete", "endpointslices")
        return (step.by == "controller" or is_its_slice) and error.status == done.get(step.do)

    def _raise_unless_transient(self, step: Write, error: ApiError, count: int) -> None:
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            if count > self._waiter.idle_rounds:
                raise TimedOut(f"The API server failed at the step `{step.title}`: {error}") from error
        elif "being deleted" in str(error) or "being terminated" in str(error):
            if count > _TERMINATION_ROUNDS:
                raise TimedOut(f"Timed out waiting to do the step `{step.title}`: {error}") from error
        elif not _may_pass(step, error):
            raise Impossible(str(error)) from error
        elif count > self._waiter.idle_rounds:
            self._waiter.note_fruitless()
            raise Impossible(str(error)) from error

    async def _try(self, step: Write, name: str) -> None:
        if not (kind := await self._learner.resolve(*group_and_plural(step.resource))):
            raise ApiError(HTTPStatus.NOT_FOUND, f"the API server does not serve {step.resource}")
        namespace = step.namespace or "default"
        if reason := unsafe_target(kind, namespace, name):
            raise Impossible(reason)
        if step.resource == DEFINITIONS:
            self._learner.forget_kinds()
        path = f"{kind.path(namespace)}/{name}"
        if step.do == "create":
            made = await self._learner.request("POST", kind.path(namespace), _wanted(kind, step, name, None))
            if self._informer.holds_all(kind.qualified_name):
                await self._informer.until(lambda: uid_of(made) in self._informer.seen_uids, "a replayed write")
            return
        current = await self._learner.request("GET", path)
        has_changed = not is_deleting(current)
        if step.do == "evict":
            pods = RESOURCES["pods"].path(namespace)
            await self._learner.request("POST", f"{pods}/{name}/eviction", eviction_of(name))
        elif step.do == "delete":
            options = {"propagationPolicy": step.cascade, "gracePeriodSeconds": step.grace}
            await self._learner.request("DELETE", path, options)
        else:
            obj = _wanted(kind, step, name, current)
            is_resize = step.resource == "pods" and resources_of(obj) != resources_of(current)
            stored = await self._learner.request("PUT", f"{path}/resize" if is_resize else path, obj)
            has_changed = version_of(stored) != version_of(current)
        if has_changed:
            await self._informer.until_newer_than(current | {"kind": kind.qualified_name})


def _may_pass(step: Write, error: ApiError) -> bool:
    if error.status == HTTPStatus.NOT_FOUND:
        # A kind that has just been defined is served a moment later.
        return step.resource in _MADE_BY_CONTROLLERS or step.resource not in RESOURCES
    return error.status in (HTTPStatus.FORBIDDEN, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)


def _wanted(kind: Kind, step: Write, name: str, current: Json | None) -> Json:
    try:
        if current is None:
            head = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name}}
            obj = dict(patched(user_fields(kind.qualified_name, step.content), head))
        elif step.do == "change":
            wanted = patched(user_fields(kind.qualified_name, current), step.content)
            obj = with_user_fields(kind.qualified_name, current, wanted)
        else:
            obj = with_user_fields(kind.qualified_name, current, step.content)
        if reason := unsafe_content(kind, step.namespace or "default", obj, current or {}):
            raise Impossible(reason)
        return obj
    except (KeyError, TypeError, AttributeError) as error:
        # Only here is a stranger's content taken apart, so only here can such an error be the journal's fault.
        raise Impossible(f"its content does not have the structure of a {kind.name} ({error!r})") from error
