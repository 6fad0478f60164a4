"""Replays a journal's steps on a newly staged cluster.

The scheduler and the autoscaler are paused meanwhile, so that no tie is broken again. A recorded placement is
repeated only for a pod that really waits, on a node that the filter model allows. Whatever still waits at the end is
left to the real scheduler.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from ..client.asynchronous import AsyncApi
from ..client.events import Notice
from ..cloud import aws_api
from ..cloud.groups import CloudError
from ..errors import ApiError, ClusterUnavailable, SchedlabError
from ..journal.steps import MAX_PODS, REPLAY_SECONDS, RESOURCES, Step
from ..journal.user_fields import patched, user_fields, with_user_fields
from ..kube.objects import (
    Json,
    dig,
    is_active,
    is_deleting,
    is_the_schedulers,
    items,
    name_of,
    namespace_of,
    node_of,
    uid_of,
    version_of,
)
from ..layout import MAX_NODES
from ..scheduling import first_fit
from ..scheduling.preemption import may_preempt
from ..scheduling.requests import priority_of
from ..state.settling import controllers_at_work
from .runtime import LabRuntime

# Of several equal pods, a ReplicaSet removes the one with the lowest cost first.
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_SUFFIX_LENGTH = 5
_IDLE_SECONDS = 0.05
_LATENESS_SECONDS = 3
# The total wait for late controllers, so that a journal full of impossible steps is still graded quickly.
_WAIT_BUDGET_SECONDS = 9.0
_ADMISSION_LAG_SECONDS = 1
_BUDGET_LAG_SECONDS = 5
_STEP_TIMEOUT_SECONDS = 40


class _Skipped(Exception):
    pass


class Replay:
    def __init__(self, runtime: LabRuntime, api: AsyncApi, learner: AsyncApi, steps: Sequence[Step]) -> None:
        """Writes go in the learner's name, so that the grader sees a binding by hand as it did live."""
        self._runtime, self._api, self._learner, self._steps = runtime, api, learner, steps
        self._informer, self._done = runtime.informer, 0
        self._deadline, self._wait_budget = time.monotonic() + REPLAY_SECONDS, _WAIT_BUDGET_SECONDS
        self._removals = {step.name: number for number, step in enumerate(steps) if step.do == "removed"}
        self._uids: dict[tuple[str, str], str] = {}  # by namespace and recorded name
        self.aliases: dict[str, str] = {}  # a pod's name here -> its recorded name
        self._skipped: dict[int, str] = {}

    async def run_to(self, end: int) -> dict[int, str]:
        """Do the steps before this one, and return when the controllers have caught up."""
        if self._done == 0:
            await self._rank_staged_pods()
        for number in range(self._done, end):
            try:
                self._require_bounds()
                await self._do(self._steps[number])
            except (_Skipped, ApiError, CloudError) as error:
                self._skipped[number] = str(error)
            except (KeyError, TypeError, AttributeError):
                self._skipped[number] = "its content does not have the structure of that kind of object"
        self._done = end
        await self._until_idle()
        return self._skipped

    async def _do(self, step: Step) -> None:
        match step.do:
            case "create" | "change" | "replace" | "delete" | "evict":
                await self._write(step)
            case "placed" | "bind":
                await self._place(step)
            case "removed":
                uid = self._uids.get((step.namespace, step.name))
                await self._wait_for(lambda: not any(uid_of(pod) == uid and is_active(pod) for pod in self._pods()))
            case "static-pod":
                await self._runtime.static_pods.replay(step)
            case "resize":
                await self._resize(step)
            case "scale-down":
                autoscaler = self._runtime.autoscaler
                await self._until_idle()
                await self._wait_for(lambda: step.node in autoscaler.removable())
                if not await autoscaler.remove_if_unneeded(step.node):
                    raise _Skipped("the autoscaler could not remove that node")
            case "fail-node" | "restore-node":
                host = self._runtime.nodes.hosts.get(step.node)
                if host is None or host.machine.control_plane:
                    raise _Skipped("there is no such worker")
                await (self._runtime.fail_node if step.do == "fail-node" else self._runtime.restore_node)(step.node)

    def _pods(self) -> list[Json]:
        return self._informer.of_kind("Pod")

    def _require_bounds(self) -> None:
        if time.monotonic() > self._deadline:
            raise SchedlabError(f"The journal took more than {REPLAY_SECONDS} s to replay.")
        if len(self._pods()) > MAX_PODS or len(self._informer.nodes) > 2 * MAX_NODES:
            raise SchedlabError(f"The journal makes more than {MAX_PODS} pods or {2 * MAX_NODES} nodes.")

    async def _wait_for(self, find: Callable[[], Any]) -> Any:
        """What `find` returns, or None if it is not going to find anything.

        Some work of the controllers, such as a DaemonSet's pod for a changed node, shows nowhere until it is done.
        """
        if (found := await self._until_idle(find)) or self._wait_budget <= 0:
            return found
        began = time.monotonic()
        with suppress(ClusterUnavailable):
            await self._informer.until(find, "a late controller", min(_LATENESS_SECONDS, self._wait_budget))
        self._wait_budget -= time.monotonic() - began
        return await self._until_idle(find)

    async def _until_idle(self, find: Callable[[], Any] = lambda: None) -> Any:
        """What `find` returns, or None once no controller is seen to have anything left to do."""
        idle_at, give_up = None, time.monotonic() + _STEP_TIMEOUT_SECONDS
        while not (found := find()):
            self._require_bounds()
            seen, began = self._informer.changes, time.monotonic()
            if idle_at == seen or began > give_up:
                return None
            idle_at = None if controllers_at_work(self._runtime.cached_snapshot()) else seen
            # The watches must get as much time as this check takes.
            await asyncio.sleep(time.monotonic() - began)
            await self._informer.wait_for_change(seen, _IDLE_SECONDS)
        return found

    def _claim(self, step: Step, pod: Json) -> None:
        self._uids[step.namespace, step.name] = uid_of(pod)
        self.aliases[name_of(pod)] = step.name

    def _candidates(self, step: Step) -> list[Json]:
        """The pods that the recorded one may be. A generated name tells the owner, and so the revision."""
        pods = [pod for pod in self._pods() if namespace_of(pod) == step.namespace]
        uid = self._uids.get((step.namespace, step.name))
        if same := [pod for pod in pods if uid_of(pod) == uid or name_of(pod) == step.name]:
            return same
        return [
            pod
            for pod in pods
            if pod["metadata"].get("generateName")
            and name_of(pod)[:-_SUFFIX_LENGTH] == step.name[:-_SUFFIX_LENGTH]
            and name_of(pod) not in self.aliases
            and not is_deleting(pod)
        ]

    def _pod_on_its_node(self, step: Step) -> Json | None:
        return next((pod for pod in self._candidates(step) if node_of(pod) == step.node), None)

    def _cost(self, step: Step) -> Json:
        number = self._removals.get(step.name)
        return {} if number is None else {_DELETION_COST: str(number - len(self._steps))}

    async def _rank_staged_pods(self) -> None:
        placed = {step.name for step in self._steps if step.do in ("placed", "bind")}
        for step in self._steps:
            if step.do == "removed" and step.name not in placed and (pod := self._pod_on_its_node(step)):
                self._claim(step, pod)
                patch = {"metadata": {"annotations": self._cost(step)}}
                await self._api.request("PATCH", _path("pods", step.namespace, name_of(pod)), patch, tolerate=(404,))

    async def _place(self, step: Step) -> None:
        by_hand = step.do == "bind"
        if not by_hand and not self._runtime.static_pods.scheduler_runs:
            raise _Skipped("no scheduler was running")

        def waiting_pod() -> Json | None:
            waiting = [pod for pod in self._candidates(step) if not node_of(pod) and is_active(pod)]
            if by_hand or not waiting:
                return next(iter(waiting), None)
            view = self._runtime.cached_snapshot().view
            allowed = (pod for pod in waiting if is_the_schedulers(pod) and step.node in view.nodes)
            return next((pod for pod in allowed if first_fit(pod, view, [step.node])), None)

        if not (pod := await self._wait_for(waiting_pod)):
            raise _Skipped(f"no such pod could go to {step.node}")
        binding = {"metadata": {"name": name_of(pod), "annotations": self._cost(step)}, "target": {"name": step.node}}
        path = f"{_path('pods', step.namespace, name_of(pod))}/binding"
        await (self._learner if by_hand else self._api).request("POST", path, binding)
        self._claim(step, pod)
        if not by_hand:
            notice = Notice("Scheduled", f"Successfully assigned {step.namespace}/{name_of(pod)} to {step.node}")
            self._runtime.events.record(pod, notice, "default-scheduler")
        await self._until_cached(pod)

    async def _until_cached(self, before: Json) -> None:
        """Wait until the informer no longer holds this version of the object, or an older one."""

        def is_behind(obj: Json) -> bool:
            return uid_of(obj) == uid_of(before) and version_of(obj) <= version_of(before)

        await self._informer.until(lambda: not any(map(is_behind, self._cached(before["kind"]))), "a replayed write")

    def _cached(self, kind: str) -> list[Json]:
        return self._informer.of_kind(kind) if self._informer.holds_all(kind) else []

    async def _write(self, step: Step) -> None:
        if step.resource not in RESOURCES or not step.name:
            raise _Skipped("a journal may not write that")
        if any((dig(step.content, "spec", size) or 0) > MAX_PODS for size in ("replicas", "parallelism")):
            raise _Skipped(f"it asks for more than {MAX_PODS} pods")
        name = step.name
        if step.resource == "pods" and step.do != "create":
            pod = await self._wait_for(lambda: self._pod_on_its_node(step)) or next(iter(self._candidates(step)), None)
            if pod is None:
                raise _Skipped("there is no such pod")
            self._claim(step, pod)
            name = name_of(pod)
            if (step.do, step.by) == ("delete", "scheduler"):
                return await self._preempt(pod)
        began = time.monotonic()
        while True:
            try:
                return await self._try_write(step, name)
            except ApiError as error:
                # It worked when it was recorded, so whatever blocks it may be about to go away.
                is_transient = "being deleted" in str(error) or "being terminated" in str(error)
                timeout = _STEP_TIMEOUT_SECONDS if is_transient else _ADMISSION_LAG_SECONDS
                if error.status == HTTPStatus.TOO_MANY_REQUESTS:
                    timeout = _BUDGET_LAG_SECONDS
                if error.status not in (403, 409, 429) or time.monotonic() > began + timeout:
                    raise
            self._require_bounds()
            await asyncio.sleep(_IDLE_SECONDS)

    async def _preempt(self, victim: Json) -> None:
        def has_preemptor() -> bool:
            waiting = (pod for pod in self._pods() if not node_of(pod) and is_active(pod) and may_preempt(pod))
            return any(priority_of(pod) > priority_of(victim) for pod in waiting)

        if not await self._wait_for(has_preemptor):
            raise _Skipped("no waiting pod has a higher priority")
        await self._api.request("DELETE", _path("pods", namespace_of(victim), name_of(victim)), tolerate=(404,))
        if not is_deleting(victim):
            await self._until_cached(victim)

    async def _try_write(self, step: Step, name: str) -> None:
        version, kind = RESOURCES[step.resource].api_version, RESOURCES[step.resource].name
        path = _path(step.resource, step.namespace, name)
        if step.do == "create":
            obj = patched(
                user_fields(kind, step.content), {"apiVersion": version, "kind": kind, "metadata": {"name": name}}
            )
            made = await self._learner.request("POST", path.rpartition("/")[0], obj)
            if self._informer.holds_all(kind):
                await self._informer.until(lambda: uid_of(made) in self._informer.seen_uids, "a replayed write")
            return
        current = await self._learner.request("GET", path)
        if step.do == "evict":
            eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
            await self._learner.request("POST", f"{_path('pods', step.namespace, name)}/eviction", eviction)
            has_changed = not is_deleting(current)
        elif step.do == "delete":
            await self._learner.request(
                "DELETE", path, {"propagationPolicy": step.cascade, "gracePeriodSeconds": step.grace}
            )
            has_changed = not is_deleting(current)
        else:
            wanted = patched(user_fields(kind, current), step.content) if step.do == "change" else step.content
            obj = with_user_fields(kind, current, wanted)
            is_resize = kind == "Pod" and _resources(obj) != _resources(current)
            stored = await self._learner.request("PUT", f"{path}/resize" if is_resize else path, obj)
            has_changed = version_of(stored) != version_of(current)
        if has_changed:
            await self._until_cached(current)

    async def _resize(self, step: Step) -> None:
        cloud, sizes = self._runtime.cloud, {"MinSize": step.min, "MaxSize": step.max, "DesiredCapacity": step.size}
        form = {"Action": "UpdateAutoScalingGroup", "AutoScalingGroupName": step.name}
        form |= {field: str(size) for field, size in sizes.items() if size is not None}
        aws_api.answer(form, cloud.groups, time.time())
        await cloud.publish()
        await self._informer.until(lambda: not any(group.is_resizing for group in cloud.groups), "the node groups")


def _path(resource: str, namespace: str, name: str) -> str:
    return f"{RESOURCES[resource].path(namespace or 'default')}/{name}"


def _resources(pod: Json) -> list[Json]:
    return [container.get("resources") or {} for container in items(pod, "spec", "containers")]
