"""What a client can do to a machine."""

from abc import abstractmethod
from pathlib import Path

from ...commands import Commands
from ...kube.objects import Json


class Power(Commands):
    @abstractmethod
    async def fail_node(self, node: str) -> None: ...

    @abstractmethod
    async def restore_node(self, node: str) -> bool:
        """Returns whether its kubelet works now."""


class Console(Commands):
    """Each change is a step in the journal, and returns notes on what a real machine would have done differently."""

    @abstractmethod
    async def write(self, node: str, changes: dict[str, str | None]) -> list[str]:
        """Give these files this text, or remove them. A folder's path ends with a slash."""

    @abstractmethod
    async def systemctl(self, node: str, verb: str, unit: str = "") -> list[str]: ...

    @abstractmethod
    async def follow_manifests(self, folders: dict[str, Path]) -> None:
        """Keep each folder the same as its node's folder of static pods. A missing one is created from that."""

    @abstractmethod
    async def stop_scheduler(self) -> None:
        """Move its manifest one folder up, as people do to stop it."""


class Inspection(Commands):
    @abstractmethod
    async def addresses(self) -> dict[str, str]:
        """By the machine's name."""

    @abstractmethod
    async def machine(self, node: str) -> Json:
        """Its files, units, containers, memory and disk. Raises, as ssh would, if it cannot be reached."""

    @abstractmethod
    async def container_log(self, node: str, container: str) -> list[str]: ...
