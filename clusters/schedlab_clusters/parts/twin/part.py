"""Makes the cluster the twin of another one."""

from ...kube.objects import Json, is_tainted_as_failed
from ..base import Part
from ..kubelet.part import Kubelets
from ..machine.part import Machines
from .commands import Importing
from .loader import Loader


class Twin(Part, Importing):
    async def finish_start(self) -> None:
        informer = self.runtime.informer
        down = [machine.name for machine in self.runtime.layout.nodes if machine.imported and machine.imported.down]
        for name in down:
            await self.runtime.part(Machines).switch_off(self.runtime.part(Kubelets).nodes.hosts[name])

        def are_tainted() -> bool:
            return all(is_tainted_as_failed(informer.nodes[name]) for name in down)

        await informer.until(are_tainted, "the failed nodes to be NotReady")

    async def load(self, objects: list[Json]) -> list[str]:
        await self.runtime.control_plane.set_running(scheduler=False, controllers=False)
        try:
            return await Loader(self.runtime, self.runtime.part(Kubelets)).load(objects)
        finally:
            await self.runtime.follow_components()


PART = Twin
