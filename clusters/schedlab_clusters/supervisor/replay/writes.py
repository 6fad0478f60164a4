"""Replays a write to an object. It goes through the API server in the learner's name, as it did live."""

from http import HTTPStatus

from ...client.asynchronous import AsyncApi
from ...client.informer import Informer
from ...errors import ApiError
from ...journal.safety import unsafe_content, unsafe_target
from ...journal.steps import RESOURCES, Step
from ...journal.user_fields import patched, user_fields, with_user_fields
from ...kube.objects import Json, is_deleting, items, uid_of, version_of
from ...parts.replaying import Impossible, TimedOut
from .waiting import Waiter

# For a namespace or a claim to finish terminating.
_TERMINATION_ROUNDS = 400
_MADE_BY_CONTROLLERS = ("replicasets", "persistentvolumeclaims", "serviceaccounts", "configmaps")


def path_of(resource: str, namespace: str, name: str) -> str:
    return f"{RESOURCES[resource].path(namespace or 'default')}/{name}"


class Writes:
    def __init__(self, learner: AsyncApi, informer: Informer, waiter: Waiter) -> None:
        self._learner, self._informer, self._waiter = learner, informer, waiter

    async def write(self, step: Step, name: str) -> None:
        """It worked when it was recorded, so whatever refuses it may be about to go away."""
        if reason := unsafe_target(RESOURCES[step.resource], step.namespace or "default", name):
            raise Impossible(reason)
        async for count in self._waiter.rounds():
            try:
                await self._try(step, name)
                return
            except ApiError as error:
                if self._is_done_already(step, error):
                    return
                self._raise_unless_transient(step, error, count)

    def _is_done_already(self, step: Step, error: ApiError) -> bool:
        """The real controller may have done here what it did live."""
        done = {"create": HTTPStatus.CONFLICT, "delete": HTTPStatus.NOT_FOUND}
        # It gives its EndpointSlices other names in each run, and makes a deleted one again at once.
        is_its_slice = (step.do, step.resource) == ("delete", "endpointslices")
        return (step.by == "controller" or is_its_slice) and error.status == done.get(step.do)

    def _raise_unless_transient(self, step: Step, error: ApiError, count: int) -> None:
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            if count > self._waiter.idle_rounds:
                raise TimedOut(f"The API server failed at the step `{step.title}`: {error}") from error
        elif "being deleted" in str(error) or "being terminated" in str(error):
            if count > _TERMINATION_ROUNDS:
                raise TimedOut(f"Timed out waiting to do the step `{step.title}`: {error}") from error
        elif error.status not in (403, 409, 429) and (error.status != 404 or step.resource not in _MADE_BY_CONTROLLERS):
            raise Impossible(str(error)) from error
        elif count > self._waiter.idle_rounds:
            self._waiter.note_fruitless()
            raise Impossible(str(error)) from error

    async def _try(self, step: Step, name: str) -> None:
        kind, path = RESOURCES[step.resource], path_of(step.resource, step.namespace, name)
        if step.do == "create":
            made = await self._learner.request("POST", path.rpartition("/")[0], _wanted(step, name, None))
            if self._informer.holds_all(kind.name):
                await self._informer.until(lambda: uid_of(made) in self._informer.seen_uids, "a replayed write")
            return
        current = await self._learner.request("GET", path)
        has_changed = not is_deleting(current)
        if step.do == "evict":
            eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
            await self._learner.request("POST", f"{path_of('pods', step.namespace, name)}/eviction", eviction)
        elif step.do == "delete":
            options = {"propagationPolicy": step.cascade, "gracePeriodSeconds": step.grace}
            await self._learner.request("DELETE", path, options)
        else:
            obj = _wanted(step, name, current)
            is_resize = kind.name == "Pod" and _resources(obj) != _resources(current)
            stored = await self._learner.request("PUT", f"{path}/resize" if is_resize else path, obj)
            has_changed = version_of(stored) != version_of(current)
        if has_changed:
            await self._informer.until_newer_than(current)


def _wanted(step: Step, name: str, current: Json | None) -> Json:
    kind = RESOURCES[step.resource]
    try:
        if current is None:
            head = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name}}
            obj = dict(patched(user_fields(kind.name, step.content), head))
        else:
            wanted = patched(user_fields(kind.name, current), step.content) if step.do == "change" else step.content
            obj = with_user_fields(kind.name, current, wanted)
        if reason := unsafe_content(kind, step.namespace or "default", obj, current or {}):
            raise Impossible(reason)
        return obj
    except (KeyError, TypeError, AttributeError) as error:
        # Only here is a stranger's content taken apart, so only here can such an error be the journal's fault.
        raise Impossible(f"its content does not have the structure of a {kind.name} ({error!r})") from error


def _resources(pod: Json) -> list[Json]:
    containers = items(pod, "spec", "initContainers") + items(pod, "spec", "containers")
    return [container.get("resources") or {} for container in containers]
