"""All that is asked of bashkit. Its network, its mounts of real folders and its other languages stay switched off."""

import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from bashkit import Bash, BashError, CommandContext, CommandStatus, ExecutionProfile, FileSystem

from . import limits

__all__ = ["CommandContext", "FileSystem"]

Sink = Callable[[bytes], Awaitable[None]]
_YEAR = 365 * 86400  # a shell waits on a simulated clock, so the library's own timer must never end it
_THREADS = "/proc/self/task"
CAN_SEE_WORK = sys.platform == "linux"
_RUNNING_THREAD = re.compile(rb"\(tokio[^)]*\) [RD]")
LIMIT = "resource limit exceeded: "  # it begins the library's reason


class Outcome(NamedTuple):
    status: int
    limit: str = ""  # the one that stopped it


class Outline(NamedTuple):
    """What a script's text says, before it runs."""

    commands: tuple[tuple[str | None, ...], ...] = ()  # a word that is only known at run time is None
    functions: frozenset[str] = frozenset()
    error: str = ""

    @property
    def programs(self) -> set[str | None]:
        return {words[0] for words in self.commands} - self.functions


@lru_cache(maxsize=512)
def outline_of(script: str) -> Outline:
    try:
        found = Bash(max_input_bytes=limits.SCRIPT_BYTES).analyze(script)
    except BashError as error:
        return Outline(error=str(error))
    commands = [(each.name, *each.args) for each in found.commands if not each.is_assignment_only]
    return Outline((*commands, *([(None,)] if found.truncated else [])), frozenset(found.functions))


@cache
def builtins() -> frozenset[str]:
    return frozenset(Bash().capabilities().builtins)


def is_working() -> bool:
    """Whether any thread of the library runs, or waits for a processor. It does not say so itself."""
    for thread in os.listdir(_THREADS) if CAN_SEE_WORK else ():  # noqa: PTH208
        with suppress(OSError), open(f"{_THREADS}/{thread}/stat", "rb", buffering=0) as file:  # noqa: PTH123
            if _RUNNING_THREAD.search(file.read(64)):
                return True
    return False


def program_file(name: str) -> bytes:
    """The library runs a file with this text as its command of that name."""
    return f'#!/bin/sh\n# bashkit builtin: {name}\nexec {name} "$@"\n'.encode()


def new_file_system(*, has_devices: bool) -> FileSystem:
    files = FileSystem(
        {
            "max_total_bytes": limits.TREE_BYTES,
            "max_file_size": limits.TREE_BYTES,
            "max_file_count": limits.TREE_FILES,
            "max_dir_count": limits.TREE_FILES,
        }
    )
    for entry in files.read_dir("/"):
        if entry["name"] != "dev" or not has_devices:
            files.remove(f"/{entry['name']}", True)
    return files


class Interpreter:
    """Its variables and its folder last from one script to the next."""

    def __init__(
        self,
        mounts: Iterable[tuple[str, FileSystem, bool]],
        environment: Mapping[str, str],
        folder: str,
        commands: Iterable[str],
        run_command: Callable[[CommandContext], Awaitable[int]],
    ) -> None:
        """Each mount is a path, its files, and whether they are read-only. The commands replace the library's."""

        async def answer(context: CommandContext) -> CommandStatus:
            return CommandStatus(await run_command(context))

        self._bash = Bash(
            # The usual profile drops all output after the first MiB, and does not say so.
            profile=ExecutionProfile.Interactive,
            cwd=folder,
            env=environment,
            timeout_seconds=_YEAR,
            max_commands=limits.COMMANDS,
            max_loop_iterations=limits.COMMANDS,
            max_total_loop_iterations=limits.COMMANDS,
            max_input_bytes=limits.SCRIPT_BYTES,
            max_exec_calls=10**9,
            max_session_commands=10**12,
        )
        for path, files, is_read_only in mounts:
            self._bash.mount(path, files, read_only=is_read_only)
        for name in commands:
            self._bash.add_command(name, answer)

    @property
    def folder(self) -> str:
        return self._bash.shell_state().cwd

    @property
    def files(self) -> FileSystem:
        return self._bash.fs()

    async def execute(self, script: str, output: Sink, errors: Sink) -> Outcome:
        self._bash.clear_cancel()
        result = await self._bash.execute(script, stdout=output, stderr=errors, capture=0)
        if LIMIT in (error := result.error or ""):
            return Outcome(result.exit_code, error.partition(LIMIT)[2])
        if error:
            await errors(f"bash: {error}\n".encode())
        return Outcome(result.exit_code)

    def interrupt(self) -> None:
        self._bash.cancel()
