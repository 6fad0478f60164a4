"""The autoscaler's loop. It acts only while its pod runs, and reports through events, its log and its status."""

import asyncio
import time
from collections import deque
from datetime import UTC, datetime
from functools import partial

import yaml

from ...client.blocking import COLLECTIONS
from ...client.events import Recorder
from ...kube.index import Index
from ...kube.notice import Notice
from ...kube.objects import (
    TO_BE_DELETED,
    Json,
    eviction_of,
    is_unschedulable,
    name_of,
    namespace_of,
    pod_path,
    taints_of,
    uid_of,
)
from ...model.cloud.groups import Instance, NodeGroup
from ...model.cloud.scale_down import plan_scale_down
from ...model.cloud.scale_up import ScaleUpPlan, plan_scale_up
from ...model.cloud.status import AUTOSCALER, STATUS_CONFIG_MAP, autoscaler_runs, status_report
from ...model.controllers.next_pod import daemon_pods
from ...model.scheduling import ClusterView
from ..base import Runtime
from .node_groups import Cloud
from .steps import Resize, ScaleDown

SCAN_SECONDS = 1
UNNEEDED_SECONDS = 15
DELAY_AFTER_ADD_SECONDS = 15
_DRAIN_SECONDS = 120
# An unchanged finding is repeated as often as in production, not at every shortened scan.
_REPORT_SECONDS = 10
_EVENT_REPEAT_SECONDS = 300
_VIEWED_KINDS = ("Node", "Pod", "Namespace", "PersistentVolume", "PersistentVolumeClaim", "StorageClass")


def _title(pod: Json) -> str:
    return f"{namespace_of(pod)}/{name_of(pod)}"


class Autoscaler:
    def __init__(self, runtime: Runtime, recorder: Recorder, cloud: Cloud) -> None:
        self._api, self._informer, self._tasks = runtime.api, runtime.informer, runtime.tasks
        self._audit, self._recorder, self._cloud = runtime.audit, recorder, cloud
        self.is_paused = False
        self.log: deque[tuple[float, str]] = deque(maxlen=2000)
        self._findings: list[tuple[str, str]] = []
        self._reported: tuple[object, float] = (None, 0)
        self._refusals: dict[tuple[str, str], float] = {}
        self._unneeded_since: dict[str, float] = {}
        self._removing: dict[str, bool] = {}  # node -> whether it has pods to drain
        self._last_growth = time.monotonic()
        self._status: Json = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(SCAN_SECONDS)
            await self.scan()

    async def scan(self) -> None:
        pods, groups = self._informer.of_kind("Pod"), self._cloud.groups
        if self.is_paused or not autoscaler_runs(pods):
            self._unneeded_since.clear()
            return
        if not self._status:
            await self._report()
        self._findings = [("static_autoscaler.go", "Starting main loop")]
        waiting = [pod for pod in pods if is_unschedulable(pod)]
        index = Index(obj for kind in COLLECTIONS for obj in self._informer.of_kind(kind))
        plan = plan_scale_up(waiting, self._view(), groups, daemon_pods(index))
        self._explain(plan)
        if plan.growth:
            self._grow(plan)
            await self._cloud.publish()
        else:
            self._shrink(plan.view)
        await self._report()

    def begin_removing(self, node: str) -> bool:
        """Without the usual wait, and only if the node is unneeded. The drain goes on in the background."""
        if node not in self._removing and autoscaler_runs(self._informer.of_kind("Pod")):
            plan = plan_scale_down(self._view(), self._cloud.groups, self._informer.of_kind("PodDisruptionBudget"))
            for group in self._cloud.groups:
                for instance in group.instances:
                    if instance.node == node and node in plan.unneeded:
                        self._removing[node] = bool(plan.unneeded[node])
                        self._tasks.start(partial(self._remove, group, instance, plan.unneeded[node]))
        return node in self._removing

    @property
    def removing(self) -> list[str]:
        return list(self._removing)

    def _view(self) -> ClusterView:
        return ClusterView.of(obj for kind in _VIEWED_KINDS for obj in self._informer.of_kind(kind))

    def _explain(self, plan: ScaleUpPlan) -> None:
        for pod in plan.unhelped[:20]:
            self._findings.append(("klogx.go", f"Pod {_title(pod)} is unschedulable"))
        for name in plan.at_maximum:
            self._findings.append(("orchestrator.go", f"Skipping node group {name} - max size reached"))
        logged = set()
        for pod in plan.unhelped:
            for name, rejection in plan.misfits.get(uid_of(pod), {}).items():
                if rejection.plugin and (name, rejection) not in logged:
                    logged.add((name, rejection))
                    why = f"predicate checking error: {rejection.reason}; predicateName={rejection.plugin}"
                    self._findings.append(("orchestrator.go", f"Pod {_title(pod)} can't be scheduled on {name}, {why}"))
        if not plan.unhelped:
            self._findings.append(("static_autoscaler.go", "No unschedulable pods"))
        elif not plan.growth:
            self._findings.append(("orchestrator.go", "No expansion options"))
            now = time.monotonic()
            self._refusals = {key: at for key, at in self._refusals.items() if now - at < _EVENT_REPEAT_SECONDS}
            for pod in plan.unhelped:
                message = f"pod didn't trigger scale-up: {plan.refusal(pod)}"
                if self._refusals.setdefault((uid_of(pod), message), now) == now:
                    self._event(pod, "NotTriggerScaleUp", message)

    def _grow(self, plan: ScaleUpPlan) -> None:
        assert plan.growth
        group = next(group for group in self._cloud.groups if group.name == plan.growth.group)
        before, after = group.size, group.size + plan.growth.nodes
        change = f"[{{{group.name} {before}->{after} (max: {group.max})}}]"
        self._findings += [
            ("orchestrator.go", f"Best option to resize: {group.name}"),
            ("orchestrator.go", f"Estimated {plan.growth.nodes} nodes needed in {group.name}"),
            ("orchestrator.go", f"Final scale-up plan: {change}"),
            ("executor.go", f"Scale-up: setting group {group.name} size to {after}"),
        ]
        group.set_desired_capacity(time.time(), after)
        self._audit.note(Resize(do="resize", by="autoscaler", name=group.name, size=after))
        self._last_growth = time.monotonic()
        for pod in plan.growth.pods:
            self._event(pod, "TriggeredScaleUp", f"pod triggered scale-up: {change}")
        message = f"Scale-up: group {group.name} size set to {after} instead of {before} (max: {group.max})"
        self._event(self._status, "ScaledUpGroup", message)

    def _shrink(self, view: ClusterView) -> None:
        if self._removing or any(group.is_resizing for group in self._cloud.groups):
            return
        plan = plan_scale_down(view, self._cloud.groups, self._informer.of_kind("PodDisruptionBudget"))
        now = time.monotonic()
        self._unneeded_since = {node: self._unneeded_since.get(node, now) for node in plan.unneeded}
        for node, (resource, share) in plan.busy.items():
            load = f"{resource} requested ({share * 100:.4g}% of allocatable)"
            why = f"{load} is above the scale-down utilization threshold"
            self._findings.append(("eligibility.go", f"Node {node} unremovable: {why}"))
        self._findings += [("cluster.go", f"Node {node} cannot be removed: {why}") for node, why in plan.pinned.items()]
        self._findings += [("nodes.go", f"{node} is unneeded") for node in plan.unneeded]
        if now - self._last_growth < DELAY_AFTER_ADD_SECONDS:
            return
        for group in self._cloud.groups:
            for instance in group.instances:
                if now - self._unneeded_since.get(instance.node, now) < UNNEEDED_SECONDS:
                    continue
                to_move = plan.unneeded[instance.node]
                # Empty nodes go together. Of the others, one goes at a time.
                if not (to_move and any(self._removing.values())):
                    self._removing[instance.node] = bool(to_move)
                    self._findings.append(("actuator.go", f"Scale-down: removing node {instance.node}"))
                    self._audit.note(ScaleDown(do="scale-down", by="autoscaler", node=instance.node))
                    self._tasks.start(partial(self._remove, group, instance, to_move))

    async def _remove(self, group: NodeGroup, instance: Instance, to_move: list[Json]) -> None:
        name = instance.node
        if node := await self._mark_for_deletion(name, marked=True):
            self._event(node, "ScaleDown", "marked the node as toBeDeleted/unschedulable")
            drained = await self._drain(to_move)
            if drained and instance in group.instances and group.size > group.min:
                await self._cloud.terminate(group, instance, shrink=True)
                await self._cloud.publish()
                reason, kind = ("ScaleDown", "node") if to_move else ("ScaleDownEmpty", "empty node")
                self._event(self._status, reason, f"Scale-down: {kind} {name} removed")
            else:
                await self._mark_for_deletion(name, marked=False)
        self._unneeded_since.pop(name, None)
        del self._removing[name]

    async def _mark_for_deletion(self, name: str, *, marked: bool) -> Json | None:
        node = await self._api.request("GET", f"/api/v1/nodes/{name}", tolerate=(404,))
        if node is None:
            return None
        taints = [taint for taint in taints_of(node) if taint["key"] != TO_BE_DELETED]
        taints += [{"key": TO_BE_DELETED, "value": str(int(time.time())), "effect": "NoSchedule"}] if marked else []
        node["spec"]["taints"] = taints
        return dict(await self._api.request("PUT", f"/api/v1/nodes/{name}", node))

    async def _drain(self, pods: list[Json]) -> bool:
        for pod in pods:
            self._event(pod, "ScaleDown", "deleting pod for node scale down")
        deadline = time.monotonic() + _DRAIN_SECONDS
        while pods and time.monotonic() < deadline:
            for pod in pods:
                eviction = eviction_of(name_of(pod)) | {"deleteOptions": {"preconditions": {"uid": uid_of(pod)}}}
                await self._api.request("POST", f"{pod_path(pod)}/eviction", eviction, tolerate=(404, 409, 429, 500))
            await asyncio.sleep(0.05 if self.is_paused else 0.5)
            present = {uid_of(pod) for pod in self._informer.of_kind("Pod")}
            pods = [pod for pod in pods if uid_of(pod) in present]
        return not pods

    async def _report(self) -> None:
        status, now = status_report(self._cloud.groups, self._informer.nodes, self._unneeded_since), time.time()
        content = (self._findings, status)
        if content == self._reported[0] and now - self._reported[1] < _REPORT_SECONDS:
            return
        self._reported, moment = (content, now), datetime.fromtimestamp(now, UTC)
        self.log += [(now, f"I{moment:%m%d %H:%M:%S.%f}       1 {file}] {text}") for file, text in self._findings]
        stamp = f"{moment:%Y-%m-%d %H:%M:%S.%f} +0000 UTC"
        config_map = {
            "metadata": {"name": STATUS_CONFIG_MAP, "annotations": {f"{AUTOSCALER}.kubernetes.io/last-updated": stamp}},
            "data": {"status": yaml.safe_dump({"time": stamp, **status}, sort_keys=False)},
        }
        self._status = await self._api.put_in_place("/api/v1/namespaces/kube-system/configmaps", config_map)

    def _event(self, subject: Json, reason: str, message: str) -> None:
        self._recorder.record(subject, Notice(reason, message), AUTOSCALER)
