"""The API server's audit log, as the lines that have not been read yet."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path


class AuditLog:
    """A file. kind's API server may be in a virtual machine, with which no pipe can be shared."""

    def __init__(self, path: Path) -> None:
        self._path, self._position, self._unread = path, 0, bytearray()

    def new_lines(self) -> list[bytes]:
        self._take_in()
        whole, _, rest = bytes(self._unread).rpartition(b"\n")
        self._unread = bytearray(rest)
        return whole.split(b"\n") if whole else []

    def _take_in(self) -> None:
        with self._path.open("rb") as log:
            log.seek(self._position)
            self._unread += log.read()
            self._position = log.tell()

    def clear(self) -> None:
        os.truncate(self._path, 0)
        self._position, self._unread = 0, bytearray()


class AuditPipe(AuditLog):
    """A named pipe. It needs no room on the disk, so it loses no write when that is full."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # With a writer of its own, it does not end when the API server does.
        self._pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        # The API server answers no write while the pipe is full.
        asyncio.get_running_loop().add_reader(self._pipe, self._take_in)

    def _take_in(self) -> None:
        with suppress(BlockingIOError):
            while True:
                self._unread += os.read(self._pipe, 2**16)

    def clear(self) -> None:
        self.new_lines()
