"""The inside of containers, as one part."""

import asyncio
import math
import time

from ...journal.steps import InPod, Step
from ...kube.file_paths import absolute
from ...kube.objects import name_of, namespace_of, node_of, uid_of
from ...model.containers.container import Container
from ...model.containers.life import Ending
from ...model.containers.pod_run import PodRun
from ...shell.files import Content
from ...state.inquiry import Look, Seen
from ..base import Part, Runtime
from ..kubelet.part import Kubelets
from ..kubelet.replay_clock import Goal, has_ended
from ..replaying import Impossible, Replaying
from .commands import Looking
from .steps import STEPS, ContainerWork, DiskFiles, Restart
from .stored_files import entries_of, stored

_SAVING_SECONDS = 5
_YOUNG_SECONDS = 20  # a script may still write what a check looks for


class Insides(Part, Looking):
    steps = STEPS

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self.kubelets = runtime.part(Kubelets)
        self._pods, self._disks = self.kubelets.pods, self.kubelets.pods.disks
        self._pods.on_restart = self._note_restart
        self._saved: dict[str, Content] = {}  # of each disk
        self._restored: dict[str, DiskFiles] = {}
        self._is_recording = self._is_staged = False

    async def finish_staging(self) -> None:
        self._is_staged = True
        self.replay_mode(False)
        self.runtime.tasks.start(self._keep_saving)

    def replay_mode(self, is_replay: bool) -> None:
        self._is_recording = self._is_staged and not is_replay
        self._saved = self._contents()

    def _contents(self) -> dict[str, Content]:
        return {name: tree.files.content() for name, tree in self._disks.trees.items()}

    async def _keep_saving(self) -> None:
        while True:
            await asyncio.sleep(_SAVING_SECONDS)
            await self.catch_up()

    async def catch_up(self) -> None:
        for name, content in self._contents().items() if self._is_recording else ():
            if content != self._saved.get(name, {}):
                self._saved[name] = content
                files = {path: stored(entry) for path, entry in content.items()}
                self.runtime.audit.recording.put_last(
                    DiskFiles(do="disk-files", by="kubelet", name=name, content=files), time.time()
                )

    def note(self, kind: type[InPod], run: PodRun, container: Container, **fields: object) -> None:
        name = self.runtime.pod_names.aliases.get(name_of(run.pod), name_of(run.pod))
        where = {"namespace": namespace_of(run.pod), "name": name, "node": node_of(run.pod)}
        self.runtime.audit.note(kind.model_validate({**where, "container": container.spec["name"], **fields}))

    def _note_restart(self, run: PodRun, container: Container) -> None:
        if self._is_recording and run.disturbed_at is not None:
            self.note(Restart, run, container, do="restarted", by="kubelet", count=container.restarts)

    def disturb(self, run: PodRun) -> None:
        """Its files or its first process were changed from outside."""
        run.disturbed_at = self._pods.time_of(run)
        run.sandbox.changes += 1
        self._pods.run_scripts(run)
        self._pods.wake(node_of(run.pod))
        self.runtime.informer.note_change()

    async def look(self, namespace: str, pod: str, look: Look) -> Seen:
        run = self._pods.find(namespace, pod)
        container = run.container(look.container) if run else None
        if not run or not container or not container.life:
            return Seen(None)
        await self._pods.bring_up_to_date(run)
        life, now = container.life, self._pods.time_of(run)
        may_change = run.sandbox.timeline.next_change < math.inf and now - life.started < _YOUNG_SECONDS
        if look.at == "log":
            return Seen("".join(text for _, text in container.log(now)), may_change)
        if not container.is_running:
            return Seen(None)
        if look.at == "variable":
            return Seen(life.environment.get(look.name))
        try:
            return Seen(life.view.read(absolute(look.name)).decode(errors="replace"), may_change)
        except OSError:
            return Seen(None, may_change)

    async def replay(self, step: Step, replay: Replaying) -> None:
        match step:
            case DiskFiles():
                self._restored[step.name] = step
                self._restore(step)
            case ContainerWork():
                await self._work_again(step, replay)
            case Restart():
                await self._restart_again(step, replay)

    def _restore(self, step: DiskFiles) -> None:
        content = {path: entry for path, entry in entries_of(step.content).items() if entry and path != "/"}
        self._disks.trees[step.name].replace(content.copy)

    async def finish_replay(self) -> None:
        """A pod that the journal saw start only after its first write has now written again."""
        for step in self._restored.values():
            self._restore(step)
        self._restored = {}

    async def _reach(self, step: InPod, replay: Replaying, goal: Goal, what: str) -> PodRun:
        def find() -> PodRun | None:
            pod = replay.names.on_its_node(step)
            if not pod:
                return None
            replay.names.match(step, pod)
            run = self._pods.find(namespace_of(pod), name_of(pod))
            if run and uid_of(run.pod) == uid_of(pod) and goal(run):
                return run
            self._pods.fast_forward(pod, lambda run: goal(run) or has_ended(run))
            return None

        return await replay.until(find, f"{step.name} to {what}", f"its container {step.container} cannot {what}")

    async def _work_again(self, step: ContainerWork, replay: Replaying) -> None:
        def is_running(run: PodRun) -> bool:
            container = run.container(step.container)
            return bool(container and container.is_running)

        run = await self._reach(step, replay, is_running, "run")
        container = run.container(step.container)
        assert container and container.life
        await self._pods.bring_up_to_date(run)
        life, now = container.life, self._pods.time_of(run)
        try:
            life.view.apply(entries_of(step.content))
        except OSError as error:
            raise Impossible(f"{error.filename}: {error.strerror}") from error
        for signal in step.signals:
            life.receive(signal, now)
        life.signals.clear()
        if step.exit_code is not None and life.awaits_input:
            life.planned = Ending(now, step.exit_code)
        self.disturb(run)

    async def _restart_again(self, step: Restart, replay: Replaying) -> None:
        def has_restarted(run: PodRun) -> bool:
            container = run.container(step.container)
            return bool(container and container.restarts >= step.count)

        before = (pod := replay.names.on_its_node(step)) and self._pods.find(namespace_of(pod), name_of(pod))
        was_serving = bool(before and before.is_serving)
        run = await self._reach(step, replay, has_restarted, "start again")
        if was_serving:
            # A journal says only once that a pod became ready.
            self._pods.fast_forward(run.pod, lambda run: run.is_serving or has_ended(run))


PART = Insides
