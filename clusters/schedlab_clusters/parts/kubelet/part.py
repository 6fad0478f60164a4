"""The kubelets of all machines, as one part."""

import asyncio
import time
from collections import Counter
from collections.abc import Collection, Sequence

from ...errors import SchedlabError
from ...journal.steps import Removal, Step
from ...kube.objects import Json, uid_of
from ...layout import Machine
from ...layout.system_pods import system_workloads
from ...model.containers.container import Container
from ...model.containers.pod_run import PodRun
from ...model.containers.usage import usage_of
from ...model.kubelet.host import SYSTEM_USAGE, Host
from ..base import LogLines, Part, Runtime
from ..replaying import Replaying
from .commands import Joining, Usage, Used
from .nodes import Nodes
from .outcomes import Outcomes
from .pods import Pods
from .replay import OutcomeSteps
from .silence import Silence
from .static_pods import StaticPods
from .steps import STEPS, Outcome
from .system_pods import create_on_fixed_nodes, create_system_workloads


class Kubelets(Part, Joining, Usage):
    steps = STEPS
    # These two belong to the present replay.
    _outcome_steps: OutcomeSteps
    _silence: Silence

    def __init__(self, runtime: Runtime, nodes: Nodes | None = None) -> None:
        super().__init__(runtime)
        self.nodes = nodes or Nodes(runtime)
        self.pods = Pods(runtime, self.nodes)
        self.static_pods = StaticPods(runtime, self.nodes, self.pods.registry)
        self._outcomes = Outcomes(runtime.informer, self.nodes, self.pods, runtime.audit.recording)
        self._is_staged = False

    async def start(self) -> None:
        hosts = [self._add_host(machine) for machine in self.runtime.layout.nodes if not machine.joins_later]
        await asyncio.gather(*map(self.nodes.boot, hosts))

    async def finish_start(self) -> None:
        await self.until_ready(self.nodes.hosts)
        layout = self.runtime.layout
        workloads = system_workloads(layout, self.runtime.control_plane.release)
        if workloads and (layout.node_groups or not any(machine.control_plane for machine in layout.nodes)):
            await create_on_fixed_nodes(self.runtime, workloads)
        else:
            await create_system_workloads(self.runtime.api, workloads)

    async def until_ready(self, names: Collection[str]) -> None:
        what = f"{', '.join(list(names)[:3])} to be Ready"
        await self.runtime.informer.until(lambda: self.nodes.accept_pods(names), what)

    async def join(self, name: str) -> None:
        waiting = {m.name: m for m in self.runtime.layout.nodes if m.joins_later and m.name not in self.nodes.hosts}
        if name not in waiting:
            raise SchedlabError(f"The layout has no node {name} that is still to join.")
        await self.nodes.boot(self._add_host(waiting[name]))
        await self.until_ready([name])

    def _add_host(self, machine: Machine) -> Host:
        number, release = self.nodes.free_number(), self.runtime.control_plane.release
        self.nodes.hosts[machine.name] = Host(machine, f"10.89.0.{2 + number}", number, release)
        return self.nodes.hosts[machine.name]

    async def finish_staging(self) -> None:
        self._is_staged, self.pods.skips_delays = True, False
        self._outcomes.begin()

    def follow(self, host: Host) -> None:
        """Its kubelet may have started or stopped."""
        if host.is_up and host.has_rebooted:
            host.has_rebooted = False
            self.pods.reboot(host.name)
        self.pods.wake(host.name)
        self._outcomes.review(host.name, by_learner=False)
        self.runtime.informer.note_change()

    def finish_pods(self, uids: Collection[str]) -> set[str]:
        return self.pods.finish(uids)

    def share(self) -> Json:
        return {
            "machines": {name: host.is_up for name, host in self.nodes.hosts.items()},
            "scheduler_runs": self.static_pods.scheduler_runs,
            "controllers_run": self.static_pods.controllers_run,
            "unnoticed": sorted(self.nodes.unnoticed),
            "readiness": self._outcomes.readiness,
            **self.pods.forecast(),
        }

    def log_lines(self, run: PodRun, container: Container) -> LogLines:
        """With their line breaks."""
        for part in self.runtime.parts:
            if (lines := part.log_of(run.pod)) is not None:
                return [(at, f"{text}\n") for at, text in lines]
        return container.log(self.pods.time_of(run))

    def log_of(self, pod: Json) -> LogLines | None:
        if (program := self.pods.registry.program_of(pod)) and program.works:
            return [(time.time(), line) for line in self.runtime.control_plane.log_of(program.component).splitlines()]
        return None

    def replay_mode(self, is_replay: bool) -> None:
        self.pods.skips_delays = is_replay or not self._is_staged
        self.nodes.unnoticed.clear()
        if is_replay:
            self._silence = Silence(self.runtime.informer, self.nodes)
            self._outcome_steps = OutcomeSteps(
                self.runtime.informer, self.pods, lambda: self.static_pods.controllers_run
            )
        else:
            self.pods.stop_time(False)

    def before_step(self, step: Step) -> None:
        # Steps of format 1 do not say when pods started or finished, so there the pods keep their own time.
        self.pods.stop_time(bool(step.time))
        self._silence.before_step(step)

    async def replay(self, step: Step, replay: Replaying) -> None:
        assert isinstance(step, Outcome)
        if step.do == "unready":
            self.nodes.unnoticed.discard(step.node)
        await self._outcome_steps.start_or_finish(step, replay)

    async def help_along(self, step: Step, just_after: Sequence[Step], replay: Replaying) -> None:
        if isinstance(step, Removal):
            self.nodes.unnoticed.discard(step.node)
        self._outcome_steps.help_along(step, just_after, replay.names)

    async def of_nodes(self) -> dict[str, Used]:
        usage: dict[str, Used] = {}
        for name in self._reporting_nodes():
            total = Counter(SYSTEM_USAGE)
            for containers in self.usage_on(name).values():
                for used in containers.values():
                    total.update(used)
            usage[name] = total
        return usage

    async def of_pods(self) -> dict[str, dict[str, Used]]:
        return {uid: used for name in self._reporting_nodes() for uid, used in self.usage_on(name).items()}

    def _reporting_nodes(self) -> list[str]:
        return [name for name, host in self.nodes.hosts.items() if host.is_up and name in self.runtime.informer.nodes]

    def usage_on(self, node: str) -> dict[str, dict[str, Used]]:
        """By a pod's UID, and by the name of each of its running containers."""
        return {
            uid_of(run.pod): {
                c.spec["name"]: usage_of(run.pod, c.spec, c.memory) for c in run.containers if c.is_running
            }
            for run in self.pods.runs(node)
        }


PART = Kubelets
