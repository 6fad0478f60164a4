"""Lets `ssh` connect to the consoles, and a lab's staging run a script at one."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from .... import console_wire as wire
from ....errors import SchedlabError
from ....model.kubelet.host import Host
from ....shell.calls import Failure
from ....shell.channel import Channel
from ....shell.shell import Shell
from ....shell.syntax import reads_input
from ...base import Runtime
from ...kubelet.part import Kubelets
from ..commands import Ran, Scripts
from ..consoles import Consoles
from .disk import NodeDisk
from .session import INSTALLED, ConsoleSession

_LONGEST_MESSAGE = 2**24


class _Connection(Channel):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__(has_input=True, is_terminal=False)
        self._reader, self._writer = reader, writer
        self._has_asked = False
        self.edits: asyncio.Queue[bytes] = asyncio.Queue()

    def send(self, kind: bytes, data: bytes = b"") -> None:
        if not self._writer.is_closing():
            self._writer.write(wire.message(kind, data))

    def show(self, data: bytes, *, is_error: bool = False) -> None:
        self.send(wire.ERRORS if is_error else wire.OUTPUT, data)

    async def drain(self) -> None:
        with suppress(ConnectionError):
            await self._writer.drain()

    def ask_for_input(self, through: bytes | None) -> None:
        if not self.is_terminal and not self._has_asked:
            self._has_asked = True
            self.send(wire.READ if through is None else wire.READ_THROUGH, through or b"")

    async def next_message(self) -> tuple[bytes, bytes]:
        kind, length = wire.HEAD.unpack(await self._reader.readexactly(wire.HEAD.size))
        return kind, await self._reader.readexactly(min(length, _LONGEST_MESSAGE))

    async def listen(self) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                kind, data = await self.next_message()
                if kind == wire.INPUT:
                    self._has_asked = False
                    self.receive(data)
                elif kind == wire.SIZE:
                    self.columns, self.rows = json.loads(data)
                elif kind == wire.EDITED:
                    self.edits.put_nowait(data)


class _Remote(ConsoleSession):
    channel: _Connection
    runtime: Runtime
    has_editor = False

    async def edit(self, editor: str, name: str, text: bytes, save: Callable[[bytes], Awaitable[bool]]) -> None:
        if not self.has_editor:
            await super().edit(editor, name, text, save)
        self.channel.send(wire.EDIT, f"{editor}\0{self.host.name}\0{name}\0".encode() + text)
        failure, _, edited = (await self.channel.edits.get()).partition(b"\0")
        if failure:
            raise Failure(failure.decode())
        is_saved = False
        try:
            is_saved = edited == text or await save(edited)
        finally:
            self.channel.send(wire.SAVED, b"yes" if is_saved else b"")
        if not is_saved:
            raise Failure("the file is not saved")

    async def run(self, shell: Shell, script: str, *, takes_input: bool) -> int:
        if self.runtime.journal.is_past_deadline():
            raise SchedlabError("The exam's time is up. For your result: schedlab exam finish")
        self.consoles.reachable(self.host.name)
        status = await super().run(shell, script, takes_input=takes_input)
        saving = await self.runtime.journal.flush()
        if not saving.is_saved:
            raise SchedlabError("\n".join(saving.failures))
        await self.report(list(filter(None, [*saving.failures, saving.warning])))
        return status


class _Transcript(Channel):
    def __init__(self, script: str) -> None:
        super().__init__(has_input=True, is_terminal=False)
        self.receive(script.encode(errors="replace") + b"\n")
        self.receive(b"")
        self.texts = {False: bytearray(), True: bytearray()}  # by whether it is the stream of errors

    def show(self, data: bytes, *, is_error: bool = False) -> None:
        self.texts[is_error] += data

    async def drain(self) -> None:
        pass


class _Scripted(ConsoleSession):
    async def report(self, notes: list[str]) -> None:
        """They are about the simulator, and no error of the script."""
        for note in notes:
            self.channel.show(f"schedlab: {note}\n".encode())


class ConsoleServer(Scripts):
    def __init__(self, runtime: Runtime, kubelets: Kubelets, consoles: Consoles) -> None:
        self._runtime, self._kubelets, self._consoles = runtime, kubelets, consoles
        self._disks: dict[str, NodeDisk] = {}

    def _disk_of(self, host: Host) -> NodeDisk:
        if host.name not in self._disks:
            self._disks[host.name] = NodeDisk(INSTALLED)
        return self._disks[host.name]

    async def run_on(self, node: str, script: str, is_root: bool) -> Ran:
        host, channel = self._consoles.reachable(node), _Transcript(script)
        session = _Scripted(channel, host, self._disk_of(host), self._consoles, self._kubelets)
        await session.catch_up()
        status = await session.converse(session.shell(is_root=is_root))
        return Ran(status, *(channel.texts[is_error].decode(errors="replace") for is_error in (False, True)))

    async def serve(self) -> None:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._runtime.tasks.start(lambda: self._serve(reader, writer))

        server = await asyncio.start_unix_server(accept, wire.SOCKET)
        try:
            await asyncio.Event().wait()
        finally:
            server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = _Connection(reader, writer)
        tasks = []
        try:
            request = json.loads((await connection.next_message())[1])
            tasks = [
                asyncio.ensure_future(self._log_in(connection, **request)),
                asyncio.ensure_future(connection.listen()),
            ]
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if tasks[0].done():
                tasks[0].result()
        except (asyncio.IncompleteReadError, ConnectionError) as error:
            logging.info("A console's client has gone: %r", error)
        except Exception as error:
            if not isinstance(error, SchedlabError):
                logging.exception("A console failed")
            said = (
                str(error)
                if isinstance(error, SchedlabError)
                else f"schedlab failed: {error!r}. This is not your mistake."
            )
            await connection.errors(f"{said}\n".encode())
            connection.send(wire.EXIT, bytes([2]))
        finally:
            for task in tasks:
                task.cancel()
            writer.close()

    async def _log_in(self, connection: _Connection, host: str, user: str, command: str, has_terminal: bool) -> None:
        hosts = self._kubelets.nodes.hosts
        if not (node := next((name for name, each in hosts.items() if host in (name, each.address)), None)):
            connection.send(wire.NO_SUCH_NODE, ", ".join(sorted(hosts)[:10]).encode())
            return
        found = self._consoles.reachable(node)
        session = _Remote(connection, found, self._disk_of(found), self._consoles, self._kubelets)
        session.runtime, session.has_editor = self._runtime, has_terminal
        await session.keep()
        shell = session.shell(is_root=user == "root")
        inner = session.inner_shell(command, shell) if command.strip() else shell
        if inner and has_terminal:
            connection.is_terminal = True
            connection.send(wire.TAKE_KEYS)
            await connection.output(
                f"This is a simulated console of {node}. Type `help`, or `exit` to leave.\n".encode()
            )
        if inner:
            status = await session.converse(inner)
        else:
            status = await session.run(shell, command, takes_input=reads_input(command))
        connection.send(wire.EXIT, bytes([status % 256]))
