"""The machines under the kubelets, as one part."""

import difflib

from ...errors import SchedlabError
from ...journal.steps import Step
from ...kube.objects import Json, is_ready
from ...model.kubelet.host import Host
from ..base import Part, Runtime
from ..kubelet.part import Kubelets
from ..replaying import Impossible, Replaying
from .commands import Power
from .console.server import ConsoleServer
from .consoles import ConsoleRefusal, Consoles
from .inspection import NodeInspection
from .steps import STEPS, NodeFiles, PowerSwitch, Systemctl


class Machines(Part, Power):
    steps = STEPS

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._kubelets = runtime.part(Kubelets)
        self._nodes, self._informer = self._kubelets.nodes, runtime.informer
        self._consoles = Consoles(runtime, self._kubelets)
        self._server = ConsoleServer(runtime, self._kubelets, self._consoles)
        self._kubelets.pods.disks.files_of_node = lambda node: self._consoles.system_of(self._host(node)).files

    async def start(self) -> None:
        self.runtime.tasks.start(self._server.serve)

    def serves(self) -> list[object]:
        return [self, self._consoles, self._server, NodeInspection(self._kubelets, self._consoles)]

    async def catch_up(self) -> None:
        await self._consoles.catch_up()

    def share(self) -> Json:
        return {"kubelets": self._consoles.kubelet_states()}

    async def switch_off(self, host: Host) -> None:
        self._consoles.power_off(host)
        await self._nodes.cut_off(host)

    async def fail_node(self, node: str) -> None:
        host = self._host(node)
        if host.machine.control_plane:
            raise SchedlabError(f"{node} runs the control plane: without it there is nothing to watch. Fail a worker.")
        self.runtime.audit.note(PowerSwitch(do="fail-node", node=node))
        await self.switch_off(host)
        self._kubelets.follow(host)

        def is_noticed() -> bool:
            return host.is_up or node not in self._informer.nodes or not is_ready(self._informer.nodes[node])

        await self._informer.until(lambda: is_noticed() or not self._controllers_run, f"{node} to be NotReady")

    async def restore_node(self, node: str) -> bool:
        host = self._host(node)
        if not host.is_up or node not in self._informer.nodes:
            self.runtime.audit.note(PowerSwitch(do="restore-node", node=node))
            await self._consoles.restore(host)
        await self._informer.until(
            lambda: not host.is_up or not self._controllers_run or self._nodes.accept_pods([node]),
            f"{node} to be Ready",
        )
        return host.is_up

    @property
    def _controllers_run(self) -> bool:
        return self._kubelets.static_pods.controllers_run

    def _host(self, name: str) -> Host:
        if name not in self._nodes.hosts:
            nearest = difflib.get_close_matches(name, self._nodes.hosts, n=5, cutoff=0)
            raise SchedlabError(f"No machine is called {name!r}. The nearest names: {', '.join(nearest)}")
        return self._nodes.hosts[name]

    async def replay(self, step: Step, replay: Replaying) -> None:
        try:
            match step:
                case NodeFiles():
                    await self._consoles.write_again(step.node, step.content)
                case Systemctl():
                    await self._consoles.systemctl(step.node, step.verb, step.unit)
                case PowerSwitch():
                    await self._switch_again(step)
        except ConsoleRefusal as refusal:
            raise Impossible(str(refusal)) from refusal

    async def _switch_again(self, step: PowerSwitch) -> None:
        host = self._nodes.hosts.get(step.node)
        if host is None or (host.machine.control_plane and step.do == "fail-node"):
            raise Impossible("there is no such worker")
        if step.do == "fail-node":
            self._nodes.unnoticed.discard(step.node)
            await self.fail_node(step.node)
        else:
            await self.restore_node(step.node)


PART = Machines
