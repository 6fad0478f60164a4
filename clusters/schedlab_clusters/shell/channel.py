"""A user's connection to a shell: its streams, and its terminal if it has one."""

import asyncio
import re
from abc import ABC, abstractmethod

_KEYS = re.compile(rb"[^\r\n\x03\x04]{0,1024}(\r\n?|[\n\x03\x04])?")
_MOST_UNREAD = 16 * 2**20


class Channel(ABC):
    def __init__(self, *, has_input: bool, is_terminal: bool) -> None:
        self.has_input, self.is_terminal = has_input, is_terminal
        self.columns, self.rows = 80, 24
        self.interrupted = asyncio.Event()  # Ctrl-C is among the keys that nobody has read
        self.has_dropped_input = False
        self._unread = bytearray()
        self._has_ended = not has_input
        self._arrival = asyncio.Event()

    @abstractmethod
    def show(self, data: bytes, *, is_error: bool = False) -> None:
        """Send it as it is, in order, without waiting."""

    @abstractmethod
    async def drain(self) -> None:
        """Wait until most of what was shown has been sent."""

    def ask_for_input(self, through: bytes | None) -> None:  # noqa: B027
        """For a client that reads its own input only on request: some of it, or all up to the end of that line."""

    def receive(self, data: bytes) -> None:
        """No bytes are the end of the input. What nobody reads is dropped in the end."""
        self.has_dropped_input |= len(self._unread) > _MOST_UNREAD
        self._has_ended |= not data or self.has_dropped_input
        if not self._has_ended:
            self._unread += data
        if self.is_terminal and b"\x03" in data:
            self.interrupted.set()
        self._arrival.set()

    def forget_keys(self) -> None:
        """As a terminal does for Ctrl-C."""
        del self._unread[: self._unread.rfind(b"\x03") + 1]
        self.interrupted.clear()

    async def _more(self, through: bytes | None = None) -> bool:
        if not self._has_ended:
            self._arrival.clear()
            self.ask_for_input(through)
            await self._arrival.wait()
        return not self._has_ended

    def _take(self, count: int) -> bytes:
        data = bytes(self._unread[:count])
        del self._unread[:count]
        return data

    async def read(self) -> bytes:
        while not self._unread and await self._more():
            pass
        return self._take(2**16)

    async def read_keys(self) -> bytes:
        """At most to the end of one line."""
        while not self._unread and await self._more():
            pass
        keys = _KEYS.match(self._unread)
        assert keys
        data = self._take(keys.end())
        if b"\x03" in data:
            self.interrupted.clear()
        return data.replace(b"\r\n", b"\r")

    async def read_lines(self, through: bytes, most: int) -> bytes:
        """All up to the end of that line, or one line if it is empty. It gives up after `most` bytes."""
        end = re.compile(rb"(?m)^\t*" + re.escape(through) + rb"\r?\n" if through else rb"\n")
        while not end.search(self._unread) and len(self._unread) <= most and await self._more(through):
            pass
        return self._take(found.end() if (found := end.search(self._unread)) else len(self._unread))

    async def output(self, data: bytes) -> None:
        self.show(data.replace(b"\n", b"\r\n") if self.is_terminal else data)
        await self.drain()

    async def errors(self, data: bytes) -> None:
        if self.is_terminal:
            await self.output(data)
        else:
            self.show(data, is_error=True)
            await self.drain()
