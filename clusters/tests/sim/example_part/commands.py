from abc import abstractmethod

from ...commands import Commands


class Ringing(Commands):
    @abstractmethod
    async def ring(self, times: int) -> int: ...
