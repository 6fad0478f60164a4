"""Connects this process's terminal, or its standard streams, to a node's console."""

import json
import os
import select
import signal
import socket
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from schedlab_clusters import console_wire as wire
from schedlab_clusters.errors import SchedlabError

from .destinations import OWN_MACHINES, SshLine

_CHUNK = 2**16
_BROKEN_PIPE = 141


class NoConsole(SchedlabError):
    """Nothing listens, and nothing was sent."""


def log_in(tools: str, line: SshLine) -> int:
    """Run the line's command, or else each that is typed. Returns the last one's exit status."""
    # A cell's commands have a terminal too, but nobody can type into it.
    is_in_a_cell = os.isatty(0) and "no-editor" in os.environ.get("KUBE_EDITOR", "")
    if is_in_a_cell and not line.command:
        raise SchedlabError(
            f"A cell has no terminal. Give the command too, as in: ssh {line.host} systemctl status kubelet"
        )
    # An argument keeps a byte that is not UTF-8 in a form that can be neither saved nor printed.
    command = os.fsencode(line.command).decode(errors="replace")
    request = {
        "host": line.host,
        "user": line.user,
        "command": command,
        "has_terminal": os.isatty(0) and not is_in_a_cell,
    }
    with _connected(tools) as connection:
        connection.sendall(wire.message(wire.LOG_IN, json.dumps(request).encode()))
        client = _Client(connection, line.host, has_input=not is_in_a_cell)
        try:
            return client.run()
        except BrokenPipeError:
            return _BROKEN_PIPE
        finally:
            client.release_terminal()


@contextmanager
def _connected(tools: str) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            with open(f"{tools}/console-folder", "rb") as file:  # noqa: PTH123
                # A socket's whole path may be too long to connect to.
                before = os.open(".", os.O_RDONLY)
                os.chdir(file.read().removesuffix(b"\n"))
            try:
                connection.connect(wire.SOCKET)
            finally:
                os.fchdir(before)
        except OSError as error:
            raise NoConsole(f"The lab's nodes do not answer ({error.strerror}). Look at: schedlab status") from error
        yield connection


class _Client:
    def __init__(self, connection: socket.socket, host: str, *, has_input: bool) -> None:
        self._connection, self._host, self._has_input = connection, host, has_input
        self._usual_mode: list[Any] | None = None  # of the terminal, while the console takes every key
        self._is_asked = False
        self._copy = ""  # of the file that was last edited

    def _send(self, kind: bytes, data: bytes) -> None:
        # The console may have ended, and then its last messages are still to be read.
        with suppress(ConnectionError):
            self._connection.sendall(wire.message(kind, data))

    def _receive(self, length: int) -> bytes:
        data = b""
        while len(data) < length:
            try:
                more = self._connection.recv(length - len(data))
            except ConnectionResetError:
                more = b""
            if not more:
                raise SchedlabError(f"Connection to {self._host} closed: the lab was stopped or started again.")
            data += more
        return data

    def run(self) -> int:
        while True:
            ready = select.select(
                [self._connection.fileno(), *([0] if self._usual_mode or self._is_asked else [])], [], []
            )[0]
            if self._connection.fileno() not in ready:
                self._is_asked = False
                self._send(wire.INPUT, typed := os.read(0, _CHUNK))
                if not typed:
                    self.release_terminal()
                continue
            kind, length = wire.HEAD.unpack(self._receive(wire.HEAD.size))
            data = self._receive(length)
            if kind == wire.EXIT:
                return data[0]
            self._obey(kind, data)

    def _obey(self, kind: bytes, data: bytes) -> None:
        if kind in (wire.OUTPUT, wire.ERRORS):
            while data:
                data = data[os.write(1 if kind == wire.OUTPUT else 2, data) :]
        elif kind in (wire.READ, wire.READ_THROUGH) and not self._has_input:
            self._send(wire.INPUT, b"")
        elif kind == wire.READ:
            self._is_asked = True
        elif kind == wire.READ_THROUGH:
            self._send(wire.INPUT, _lines_through(data))
        elif kind == wire.TAKE_KEYS:
            self._take_terminal()
        elif kind == wire.NO_SUCH_NODE:
            raise SchedlabError(
                f"ssh: {self._host} is not a node of this lab. Its nodes: {data.decode()}. {OWN_MACHINES}"
            )
        else:
            self._edit(kind, data)

    def _edit(self, kind: bytes, data: bytes) -> None:
        from . import editing

        had_keys = bool(self._usual_mode)
        self.release_terminal()
        if kind == wire.EDIT:
            editor, node, name, text = data.split(b"\0", 3)
            try:
                self._copy, text = editing.edit(editor.decode(), node.decode(), name.decode(), text)
                self._send(wire.EDITED, b"\0" + text)
            except SchedlabError as error:
                self._send(wire.EDITED, f"{error}\0".encode())
        else:
            editing.finish(self._copy, is_saved=bool(data))
        if had_keys:
            self._take_terminal()

    def _take_terminal(self) -> None:
        def send_size(*_: object) -> None:
            size = os.get_terminal_size(0)
            self._send(wire.SIZE, json.dumps([size.columns or 80, size.lines or 24]).encode())

        self._usual_mode = termios.tcgetattr(0)
        tty.setraw(0, termios.TCSANOW)
        signal.signal(signal.SIGWINCH, send_size)
        send_size()

    def release_terminal(self) -> None:
        if mode := self._usual_mode:
            self._usual_mode = None
            with suppress(termios.error):
                termios.tcsetattr(0, termios.TCSANOW, mode)


def _lines_through(last: bytes) -> bytes:
    """Unbuffered, so that a script that feeds this console goes on after its `exit`."""
    data = b""
    with open(0, "rb", buffering=0, closefd=False) as stream:
        while len(data) < _CHUNK and (line := stream.readline(_CHUNK)):
            data += line
            if not last or line.strip() == last:
                break
    return data
