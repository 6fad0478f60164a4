"""What every back end offers to the layers above: a small protocol for each subject."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from .commands import Answer, Arguments, Command, Commands
from .controlplane.conda import Progress
from .journal.steps import Step
from .kube.objects import Json
from .kube.version import Minor
from .layout import Layout
from .parts.steps import StoredStep
from .state.inquiry import Question
from .state.snapshot import Snapshot


@dataclass(frozen=True)
class Access:
    """How the learner's tools reach the cluster and its cloud."""

    kubeconfig: Json
    kubectl: Path
    cloud_url: str
    cloud_key: str
    process_group: int
    console_folder: Path  # it holds the socket of the nodes' consoles


@dataclass(frozen=True)
class Needs:
    """What a lab will ask of a cluster."""

    layout: Layout
    images: Collection[str] = ()
    say: Callable[[str], None] = print  # prints a line for each slow step


class Prerequisites(Protocol):
    """What a back end needs of this machine and of the network."""

    def examine(self) -> Iterator[tuple[bool, str]]:
        """Yield, for each requirement, whether it is met and what was found."""

    def require_usable(self, layout: Layout) -> None:
        """Raise, before anything is changed, if this layout cannot be built here."""

    def fetch(self, labs: Sequence[Needs]) -> None:
        """Download what these labs need, other than the Kubernetes programs."""


class Lifecycle(Protocol):
    def is_running(self) -> bool: ...

    def is_outdated(self) -> bool:
        """Whether it runs, but was started by another release of schedlab. It can then only be stopped."""

    def version(self) -> Minor:
        """Of Kubernetes: that of the running cluster, or else the one that a start would give."""

    def start(self, progress: Progress, needs: Needs | None = None) -> None:
        """Start the cluster unless it is running. It then runs until `stop`, even if this process ends."""

    def stop(self) -> None: ...

    def ephemeral(self) -> AbstractContextManager[None]:
        """A cluster that is started inside this block ends with it, even if this process is killed."""

    def access(self) -> Access: ...


class Reader(Protocol):
    def snapshot(self) -> Snapshot: ...

    def cached_snapshot(self) -> Snapshot:
        """A cheap snapshot that may be a moment old, but shows what staging wrote. Use it to wait, never to grade."""

    def read(self, kinds: Sequence[str]) -> list[Json]:
        """All objects of these kinds, which must be among those that are read on request."""

    def secret_values(self, namespace: str, name: str) -> Json:
        """Its `data`, which no other reading has. There is a mark in place of each private key."""

    def review(self, questions: Sequence[Question]) -> dict[str, bool]:
        """Whether the API server would allow each request, by the question's key."""

    def wait_for_change(self, seen: int, timeout: float) -> int:
        """Block until the cluster's change counter differs from `seen`, and return the counter."""

    def scores(self, pod: Json) -> dict[str, dict[str, int]]:
        """Node -> plugin -> the score that the scheduler gave when it placed the pod. Empty if unknown."""


class Staging(Protocol):
    def create(self, objects: Sequence[Json]) -> None: ...

    def patch(self, patches: Sequence[Json]) -> None:
        """Each is a strategic merge patch, which names its object as a manifest would."""

    def place(self, pod: Json, node: str) -> None:
        """Bind a waiting pod as the scheduler would, with its event. Call it while a replay pauses the scheduler."""

    def evict(self, pods: Sequence[Json]) -> None:
        """Raise if a disruption budget refuses."""


class Replay(Protocol):
    def run_to(self, end: int) -> dict[int, str]:
        """Do the steps before this one, other than lab actions. Returns why each was skipped, by its number."""


class Scripting(Commands):
    """For the steps of a lab's staging, and for its actions."""

    @abstractmethod
    async def take_choices(self) -> list[StoredStep]:
        """Where pods were placed and which were removed since the last call. It forgets every step so far."""

    @abstractmethod
    async def run_action(self, action: str, finish: list[str]) -> None:
        """Record that a lab's action took place, and make the containers of the pods with these UIDs succeed."""


class Cluster(Prerequisites, Lifecycle, Reader, Protocol):
    def call(
        self, command: Command[Arguments, Answer], *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Answer:
        """Have the supervisor carry out a method of a subclass of `Commands`, and wait for its answer."""

    def stage(self, layout: Layout) -> AbstractContextManager[Staging]:
        """Empty the cluster and give it this shape. Inside the block, machines take no time and report no events."""

    def replay(
        self, steps: Sequence[Step], *, is_trusted: bool = False, patience: int = 1
    ) -> AbstractContextManager[Replay]:
        """Inside the block, pods are placed as the steps say, and not by the scheduler.

        Trusted steps are the user's own. They have no limits, and one that fails for any reason is only skipped.
        Otherwise a timeout, a server error or a bug of ours raises. `patience` multiplies every wait.
        """
