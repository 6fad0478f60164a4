"""A user at a shell, in real time: one command, a script on the input, or a prompt."""

import asyncio
import re
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass

from . import limits
from .channel import Channel
from .engine import Outcome
from .shell import INTERRUPTED, Shell, Streams
from .syntax import awaited_line, reads_input

_LOOKING_SECONDS = 0.2
_NEW_SHELL = re.compile(r"\s*(/usr)?(/bin/)?(ba|a)?sh\s*")
_MOST_SHELLS = 20


@dataclass
class _Level:
    shell: Shell
    status: int = 0


class Session(ABC):
    """It is its shells' clock."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.is_over = False
        self.has_run_out = False  # of input, without an `exit`
        self._levels: list[_Level] = []

    @abstractmethod
    def prompt(self, shell: Shell) -> str: ...

    @abstractmethod
    def inner_shell(self, line: str, shell: Shell) -> Shell | None:
        """The shell that this line would start and keep open, if it is such a line."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Bring the files up to date, before a command runs or goes on."""

    @abstractmethod
    async def keep(self) -> bool:
        """Keep what was changed. Returns whether that was possible, having said why if it was not."""

    def now(self) -> float:
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await self.keep()
        await asyncio.sleep(min(seconds, 10**8))
        await self.catch_up()

    async def until_files_change(self) -> None:
        await self.sleep(_LOOKING_SECONDS)

    async def say(self, note: str) -> None:
        """A note of schedlab's own, which no pipe or redirection takes."""
        await self.channel.errors(f"schedlab: {note}\n".encode())

    async def run(self, shell: Shell, script: str, *, takes_input: bool) -> int:
        channel = self.channel
        read = self._read_typed_line if channel.is_terminal else channel.read
        streams = Streams(channel.output, channel.errors, read if takes_input else None, channel.is_terminal)
        if len(script.encode(errors="replace")) > limits.SCRIPT_BYTES:
            await self.say(f"A script here has at most {limits.SCRIPT_BYTES // 1024} KiB. Nothing of it was run.")
            self.is_over = not channel.is_terminal
            return 2
        await self.catch_up()
        interrupting = asyncio.ensure_future(self._interrupt(shell))
        try:
            outcome = await shell.run(script, streams)
        finally:
            interrupting.cancel()
            is_kept = await asyncio.shield(self.keep())
        if outcome.limit:
            await self.say(f"The command was stopped at a limit of the simulator: {outcome.limit}.")
        elif channel.has_dropped_input and outcome.status:
            await self.say("The input was too large for the simulator, and its end was dropped.")
        elif shell.has_ended_jobs:
            await self.say("A background job is not simulated. It has ended with its command line.")
        return outcome.status or int(not is_kept)

    async def _interrupt(self, shell: Shell) -> None:
        await self.channel.interrupted.wait()
        self.channel.forget_keys()
        self.channel.show(b"^C\r\n")
        shell.stop(Outcome(INTERRUPTED))

    async def _read_typed_line(self) -> bytes:
        """As a terminal gives it to a program."""
        line = bytearray()
        while keys := await self.channel.read_keys():
            for key in keys:
                if key in b"\x7f\b":
                    self.channel.show(b"\b \b" if line else b"")
                    del line[-1:]
                elif key == 3:
                    self.channel.receive(b"\x03")
                    await asyncio.Event().wait()
                elif key == 4:
                    return bytes(line)
                else:
                    line += b"\n" if key in b"\r\n" else bytes([key])
                    self.channel.show(b"\r\n" if key in b"\r\n" else bytes([key]))
            if line.endswith(b"\n"):
                break
        return bytes(line)

    async def converse(self, shell: Shell) -> int:
        """Run each command that is typed or sent. Returns the last one's exit status."""
        self._levels, status = [_Level(shell)], 0
        if self.channel.is_terminal:
            # It takes long to import, and most labs never show a prompt.
            from .keyboard import Keyboard

            self._keyboard = Keyboard(self.channel)
        while self._levels and not self.is_over:
            level = self._levels[-1]
            script = await self._next_script(level.shell)
            self.has_run_out = script is None and not self.channel.is_terminal
            if script is None or not await self._run_line(level, script):
                self._levels.pop()
                for outer in self._levels[-1:]:
                    outer.status = level.status
            status = level.status
        return status

    async def _run_line(self, level: _Level, script: str) -> bool:
        """Returns whether that shell goes on."""
        if not script.strip():
            return True
        if len(self._levels) < _MOST_SHELLS and (inner := self.inner_shell(script, level.shell)):
            self._levels.append(_Level(inner))
            return True
        takes_input = self.channel.is_terminal and reads_input(script) and "read " not in script
        script = re.sub(r"^\s*logout\b", "exit", script)
        # The library forgets the last exit status between two scripts.
        level.status = await self.run(level.shell, f"(exit {level.status})\n{script}", takes_input=takes_input)
        return not level.shell.has_exited

    async def _next_script(self, shell: Shell) -> str | None:
        """None at the end of the input."""
        script, awaited = "", ""
        while True:
            if self.channel.is_terminal:
                try:
                    line = await self._keyboard.read_line("> " if script else self.prompt(shell), shell)
                except EOFError:
                    return script or None
                if line is None:
                    return ""
                script += f"{line}\n"
            elif data := await self.channel.read_lines(awaited.encode(), limits.SCRIPT_BYTES):
                script += data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
            else:
                return script or None
            if len(script) > limits.SCRIPT_BYTES or (wanted := awaited_line(script)) is None:
                return script
            awaited = wanted


def asks_for_a_shell(line: str) -> bool:
    return bool(_NEW_SHELL.fullmatch(line))
