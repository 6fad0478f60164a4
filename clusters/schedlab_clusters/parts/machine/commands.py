"""What a client can do to a machine."""

from abc import abstractmethod
from pathlib import Path
from typing import NamedTuple

from ...commands import Commands
from ...kube.objects import Json


class Power(Commands):
    @abstractmethod
    async def fail_node(self, node: str) -> None: ...

    @abstractmethod
    async def restore_node(self, node: str) -> bool:
        """Returns whether its kubelet works now."""


class Console(Commands):
    @abstractmethod
    async def follow_manifests(self, folders: dict[str, Path]) -> None:
        """Keep each folder the same as its node's folder of static pods. A missing one is created from that."""

    @abstractmethod
    async def stop_scheduler(self) -> None:
        """Move its manifest one folder up, as people do to stop it."""


class Ran(NamedTuple):
    status: int
    output: str
    errors: str


class Scripts(Commands):
    @abstractmethod
    async def run_on(self, node: str, script: str, is_root: bool) -> Ran:
        """As if its lines were typed at the node's console."""


class Inspection(Commands):
    @abstractmethod
    async def addresses(self) -> dict[str, str]:
        """By the machine's name."""

    @abstractmethod
    async def machine(self, node: str) -> Json:
        """Its files, units, containers, memory and disk. Raises, as ssh would, if it cannot be reached."""
