"""The commands with which a `SupervisedCluster` does its own work."""

from abc import abstractmethod
from collections.abc import Sequence

from ..commands import Commands
from ..kube.objects import Json
from ..layout import Layout
from ..parts.steps import StoredStep


class Supervising(Commands):
    @abstractmethod
    async def require_running(self) -> None:
        """Raise if a program that this supervisor started has ended."""

    @abstractmethod
    async def rebuild(self, layout: Layout) -> None:
        """End the present staging, empty the cluster, and give it this shape."""

    @abstractmethod
    async def finish_staging(self) -> None: ...


class Watching(Commands):
    @abstractmethod
    async def objects_since(self, seen: int) -> tuple[int, list[Json | str]]:
        """The change counter, and every object. One that has not changed since that count is given by its UID."""

    @abstractmethod
    async def wait_for_change(self, seen: int, timeout: float) -> int: ...

    @abstractmethod
    async def until_cached(self, objects: list[Json]) -> None: ...

    @abstractmethod
    async def state_outside_the_api(self) -> Json:
        """The fields of a snapshot that no Kubernetes object holds."""


class Replays(Commands):
    @abstractmethod
    async def begin_replay(self, steps: Sequence[StoredStep], is_trusted: bool, patience: int) -> None: ...

    @abstractmethod
    async def replay_towards(self, end: int) -> dict[int, str] | None:
        """Do some of the steps before this one. Once all are done, it returns why each was skipped, by its number."""

    @abstractmethod
    async def end_replay(self) -> None: ...
