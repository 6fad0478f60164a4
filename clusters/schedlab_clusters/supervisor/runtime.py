"""The parts and the journal of one staging. A reset ends it and builds another."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ..client.asynchronous import AsyncApi
from ..client.blocking import COLLECTIONS
from ..client.events import Recorder
from ..client.informer import Informer
from ..client.tasks import Tasks
from ..cluster import Scripting
from ..controlplane.stale_events import StaleEvents
from ..errors import ApiError, ClusterUnavailable
from ..files import LAST_MEGABYTES, require_room
from ..journal.audit import Audit
from ..journal.audit_log import AuditLog
from ..journal.steps import Action, Step
from ..journal.writer import JournalWriter
from ..kube.objects import Json
from ..layout import Layout
from ..parts import declared
from ..parts.base import ControlPlane, Part, Runtime, SomePart
from ..parts.kubelet.part import Kubelets
from ..parts.pod_names import PodNames
from ..state.snapshot import Snapshot
from .commands import Replays, Watching
from .replay.engine import Replay

# They are imported with this module, while the API server is still starting.
_PARTS: list[type[Part]] = declared("part", "PART")
# For a part, what makes the subclass that a back end has in its place.
StandIns = Mapping[type[Part], Callable[[Runtime], Part]]


class LabRuntime(Watching, Scripting, Replays):
    def __init__(
        self,
        clients: tuple[AsyncApi, AsyncApi],
        control_plane: ControlPlane,
        layout: Layout,
        retired_uids: Collection[str],
        log: AuditLog,
        folder: Path,
        stand_ins: StandIns,
    ) -> None:
        """The clients are the supervisor's and the learner's."""
        self.api, self.learner = clients
        self.control_plane, self.layout = control_plane, layout
        self._folder = folder
        self.tasks, self.informer, self.events = Tasks(), Informer(self.api), Recorder(self.api)
        self.audit = Audit(log, self.informer.note_change)
        self.journal = JournalWriter(self.audit, self.catch_up, control_plane.release)
        self.pod_names = PodNames(self.api, self.informer)
        self._replay: Replay | None = None
        self._is_scheduler_held = False
        self._played: list[str] = []
        self.parts: list[Part] = []
        for kind in _PARTS:
            self.parts.append(stand_ins.get(kind, kind)(self))
        self.kubelets = self.part(Kubelets)
        self._stale_events = StaleEvents(self.api, self.informer, self.tasks, retired_uids)
        self.informer.listen("Pod", self.audit.recording.note_pod)

    def part(self, kind: type[SomePart]) -> SomePart:
        return next(part for part in self.parts if isinstance(part, kind))

    def serves(self) -> list[object]:
        return [self, self.journal, *(each for part in self.parts for each in part.serves())]

    async def build(self) -> None:
        self.informer.start(self.tasks)
        await asyncio.gather(*(part.start() for part in self.parts))
        for part in self.parts:
            await part.finish_start()

    async def finish_staging(self) -> None:
        for part in self.parts:
            await part.finish_staging()
        self._stale_events.is_staging = False
        self.tasks.start(self.events.run)
        self.tasks.start(self.journal.run)
        self._begin_journal([])

    async def end(self) -> None:
        try:
            self.journal.write()
        except OSError:
            logging.exception("The journal's last steps were not written")
        await self.tasks.end()
        self.informer.note_change()

    async def follow_components(self) -> None:
        pods = self.kubelets.static_pods
        has_scheduler = pods.scheduler_runs and self._replay is None and not self._is_scheduler_held
        await self.control_plane.set_running(scheduler=has_scheduler, controllers=pods.controllers_run)

    async def hold_scheduler(self, is_held: bool) -> None:
        self._is_scheduler_held = is_held
        await self.follow_components()

    async def catch_up(self) -> None:
        for part in self.parts:
            await part.catch_up()

    async def objects_since(self, seen: int) -> tuple[int, list[Json | str]]:
        return self.informer.since(seen)

    async def wait_for_change(self, seen: int, timeout: float) -> int:
        return await self.informer.wait_for_change(seen, timeout)

    async def until_cached(self, objects: list[Json]) -> None:
        await self.informer.until(lambda: all(map(self.informer.has_seen, objects)), "the lab's objects")

    def cached_objects(self) -> list[Json]:
        return [obj for kind in COLLECTIONS for obj in self.informer.of_kind(kind)]

    def cached_snapshot(self) -> Snapshot:
        return Snapshot.model_construct(time=time.time(), objects=self.cached_objects(), **self._shares())

    async def state_outside_the_api(self) -> Json:
        require_room(self._folder, LAST_MEGABYTES)
        self.tasks.require_no_crash()
        await self.catch_up()
        self.audit.catch_up()
        history = {"hand_writes": self.audit.hand_writes, "events_since": self.audit.events_since}
        return history | {"played": self._played} | self._shares()

    def _shares(self) -> Json:
        return {name: value for part in self.parts for name, value in part.share().items()}

    async def take_choices(self) -> list[Step]:
        self.audit.catch_up()
        return [step.model_copy(update={"time": None}) for step in self.audit.recording.take() if step.is_a_choice]

    async def run_action(self, action: str, finish: list[str]) -> None:
        ending = self.kubelets.finish_pods(finish) if finish else set()
        self.audit.note(Action(do="act", name=action))
        self._played.append(action)
        self.informer.note_change()
        # Until the kubelets have reported, the cluster would look settled to whoever reads it next.
        await self.informer.until(lambda: self.kubelets.pods.are_seen_to_end(ending), "the Job's pods to end")

    async def begin_replay(self, steps: Sequence[Step], is_trusted: bool, patience: int) -> None:
        self._replay = Replay(self, steps, is_trusted=is_trusted, patience=patience)
        for part in self.parts:
            part.replay_mode(True)
            if steps:
                part.before_step(steps[0])
        await self.follow_components()

    async def replay_towards(self, end: int) -> dict[int, str] | None:
        if self._replay is None:
            raise ClusterUnavailable("The cluster was reset during the replay.")
        return await self._replay.run_towards(end)

    async def end_replay(self) -> None:
        try:
            await asyncio.gather(self.pod_names.remove_ranks(), *(part.finish_replay() for part in self.parts))
        except ApiError as error:
            # A webhook or a policy of the learner's may refuse it.
            logging.warning("The replay's annotations are left: %s", error)
        replay, self._replay = self._replay, None
        self._begin_journal(replay.steps if replay else [])
        for part in self.parts:
            part.replay_mode(False)
        await self.follow_components()

    def _begin_journal(self, earlier: Iterable[Step]) -> None:
        """Record from here on, after these steps."""
        self.audit.catch_up()
        self.audit.recording.begin(self.cached_objects(), earlier, self.pod_names.aliases)
