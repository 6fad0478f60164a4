"""The provisioners of volumes, as one part."""

from collections.abc import Sequence

from ...journal.steps import Step
from ..base import Part, Runtime
from ..kubelet.part import Kubelets
from ..replaying import Replaying
from .provisioner import Provisioner
from .replay import VolumeSteps
from .steps import STEPS, Bound, Provisioned


class Provisioning(Part):
    steps = STEPS

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._provisioner = Provisioner(runtime, has_real_nodes=runtime.part(Kubelets).nodes.are_real)
        self._steps = VolumeSteps(runtime, self._provisioner)

    async def start(self) -> None:
        self.runtime.tasks.start(self._provisioner.run)

    async def finish_staging(self) -> None:
        self._provisioner.record_bindings()

    def replay_mode(self, is_replay: bool) -> None:
        self._provisioner.pause(is_replay)

    async def replay(self, step: Step, replay: Replaying) -> None:
        match step:
            case Provisioned():
                await self._steps.provision(step, replay)
            case Bound():
                await self._steps.bind(step, replay)

    async def finish_replay(self) -> None:
        await self._steps.remove_marks()

    async def help_along(self, step: Step, just_after: Sequence[Step], replay: Replaying) -> None:
        await self._steps.help_along(step, replay)


PART = Provisioning
