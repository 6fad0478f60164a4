"""What a client can ask of a twin."""

from abc import abstractmethod

from ...commands import Commands
from ...kube.objects import Json


class Importing(Commands):
    @abstractmethod
    async def load(self, objects: list[Json]) -> list[str]:
        """Put objects in place as they were in another cluster, while no controller runs. Returns what was refused."""
