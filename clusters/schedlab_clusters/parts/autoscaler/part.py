"""The cloud and the cluster autoscaler, as one part."""

import asyncio
import time

from ...client.events import Recorder
from ...journal.steps import Step
from ...kube.objects import Json
from ...model.cloud import aws_api
from ...model.cloud.groups import CloudError
from ...model.cloud.status import is_autoscaler
from ..base import LogLines, Part, Runtime
from ..kubelet.part import Kubelets
from ..replaying import Impossible, Replaying
from .autoscaler import Autoscaler
from .node_groups import Cloud
from .steps import STEPS, Resize, ScaleDown


class Autoscaling(Part):
    steps = STEPS

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._nodes, self._events = runtime.part(Kubelets).nodes, Recorder(runtime.api)
        self.cloud = Cloud(runtime, self._nodes)
        self._autoscaler = Autoscaler(runtime, self._events, self.cloud)

    async def start(self) -> None:
        if self.cloud.groups:
            await asyncio.gather(*map(self._nodes.boot, self.cloud.launch_first_instances()))
            await self.cloud.publish()
            self.runtime.tasks.start(self.cloud.run)

    async def finish_staging(self) -> None:
        if self.cloud.groups:
            self.runtime.tasks.start(self._events.run)
            await self._autoscaler.scan()
            self.runtime.tasks.start(self._autoscaler.run)

    def share(self) -> Json:
        return {"removing": self._autoscaler.removing}

    def log_of(self, pod: Json) -> LogLines | None:
        return list(self._autoscaler.log) if is_autoscaler(pod) else None

    def replay_mode(self, is_replay: bool) -> None:
        self.cloud.skips_delays = self._autoscaler.is_paused = is_replay

    async def replay(self, step: Step, replay: Replaying) -> None:
        match step:
            case Resize():
                await self._resize(step)
            case ScaleDown(node=node):
                otherwise = "the autoscaler could not remove that node"
                await replay.until(lambda: self._autoscaler.begin_removing(node), node, otherwise)

    async def _resize(self, step: Resize) -> None:
        groups, sizes = self.cloud.groups, {"MinSize": step.min, "MaxSize": step.max, "DesiredCapacity": step.size}
        form = {"Action": "UpdateAutoScalingGroup", "AutoScalingGroupName": step.name}
        form |= {field: str(size) for field, size in sizes.items() if size is not None}
        try:
            aws_api.answer(form, groups, time.time())
        except CloudError as refusal:
            raise Impossible(str(refusal)) from refusal
        await self.cloud.publish()
        await self.runtime.informer.until(lambda: not any(group.is_resizing for group in groups), "the node groups")


PART = Autoscaling
