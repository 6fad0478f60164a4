"""What a client can ask of the kubelets."""

from abc import abstractmethod

from ...commands import Commands

Used = dict[str, int]  # CPU and memory


class Joining(Commands):
    @abstractmethod
    async def join(self, name: str) -> None:
        """Add a node that the layout marks as joining later."""


class Usage(Commands):
    @abstractmethod
    async def of_nodes(self) -> dict[str, Used]:
        """For each node that reports it."""

    @abstractmethod
    async def of_pods(self) -> dict[str, dict[str, Used]]:
        """For each running container, by its pod's UID and its name."""
