"""What the supervisor asks of every part, and what it gives them. A part is made anew for each staging."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol, TypeVar

from aiohttp import web

from ..client.asynchronous import AsyncApi
from ..client.events import Recorder
from ..client.informer import Informer
from ..client.tasks import Tasks
from ..journal.audit import Audit
from ..journal.steps import Step
from ..journal.writer import JournalWriter
from ..kube.objects import Json
from ..layout import Layout
from ..state.snapshot import Snapshot
from .pod_names import PodNames
from .replaying import Replaying

SomePart = TypeVar("SomePart", bound="Part")
LogLines = list[tuple[float, str]]


class ControlPlane(Protocol):
    release: str
    programs: Path  # the folder of the real ones

    async def set_running(self, *, scheduler: bool, controllers: bool) -> None: ...

    def log_of(self, component: str) -> str: ...


class Runtime(Protocol):
    api: AsyncApi
    learner: AsyncApi  # with the learner's name and rights
    informer: Informer
    tasks: Tasks
    events: Recorder  # it holds them back until staging is over, since writing them would only slow it
    audit: Audit
    journal: JournalWriter
    layout: Layout
    control_plane: ControlPlane
    pod_names: PodNames
    parts: list["Part"]

    def part(self, kind: type[SomePart]) -> SomePart: ...

    def cached_snapshot(self) -> Snapshot: ...

    async def catch_up(self) -> None:
        """Have every part catch up."""

    async def follow_components(self) -> None:
        """Run the real scheduler and controller manager, or pause them, as their simulated pods say."""

    async def hold_scheduler(self, is_held: bool) -> None:
        """Keep the real scheduler paused, so that a part can place pods itself."""


class Routes(NamedTuple):
    """They outlive each staging, so each request must ask for the present runtime."""

    for_the_api_server: Sequence[web.RouteDef] = ()  # it reaches them through its tunnel
    for_the_learner: Sequence[web.RouteDef] = ()  # on loopback


class Part:
    """Every method has a default that does nothing."""

    steps: ClassVar[tuple[type[Step], ...]] = ()  # those that it replays

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime

    def serves(self) -> list[object]:
        """The objects whose subclasses of `Commands` a client can call."""
        return [self]

    async def start(self) -> None:
        """The cluster is empty. All parts start at once."""

    async def finish_start(self) -> None:
        """All parts have started, and the lab's objects come next. The parts are called in order."""

    async def finish_staging(self) -> None:
        """The learner's work begins."""

    async def catch_up(self) -> None:
        """Take in what no watch reports, before the cluster is read or the journal is written."""

    def share(self) -> Json:
        """The fields of its subclasses of `Share`, for a snapshot."""
        return {}

    def log_of(self, pod: Json) -> LogLines | None:
        """The log of a pod whose program the part plays."""
        return None

    def replay_mode(self, is_replay: bool) -> None:
        """In a replay, a part takes no time and decides nothing: the steps say what happened."""

    def before_step(self, step: Step) -> None:
        """It is called for every step of a replay, whoever owns it."""

    async def replay(self, step: Step, replay: Replaying) -> None:
        """Do one of its own steps again, or raise Impossible."""

    async def finish_replay(self) -> None:
        """Remove from the learner's objects whatever only the replay needed."""

    async def help_along(self, step: Step, just_after: Sequence[Step], replay: Replaying) -> None:
        """This step still waits, and the controllers are idle. Do what it may need and the journal does not say."""
