"""What a client can ask about the inside of a container."""

from abc import abstractmethod

from ...commands import Commands
from ...state.inquiry import Look, Seen


class Looking(Commands):
    @abstractmethod
    async def look(self, namespace: str, pod: str, look: Look) -> Seen: ...
