"""What a program written in Python is given when the shell calls it, and what it may ask of the place where it runs."""

import getopt
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..kube.file_paths import absolute
from .engine import CommandContext
from .files import Files
from .view import View

if TYPE_CHECKING:
    from .shell import Shell

Program = Callable[["Call"], Awaitable[int | None]]
NOT_SIMULATED = 126  # an exit status that no test of a real program's result would take for an answer


class Failure(Exception):
    """A program ends with this message, after its name."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class NotSimulated(Exception):
    """The real program could do that. It says what, and continues "... is not simulated"."""

    def __init__(self, what: str, *, cause: str = "", may_last: bool = False) -> None:
        super().__init__(what)
        self.cause = cause  # the word in a configuration that asked for it, if it was not a command
        self.may_last = may_last  # whether it may be a server


class Clock(Protocol):
    def now(self) -> float: ...

    async def sleep(self, seconds: float) -> None: ...

    async def until_files_change(self) -> None:
        """It may return without a change."""


class User(NamedTuple):
    number: int = 0
    name: str = "root"  # empty if the image has none for that number
    group: int = 0
    other_groups: tuple[int, ...] = ()


class Response(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


class Request(NamedTuple):
    port: int
    path: str = "/"
    is_tls: bool = False
    host: str = ""
    agent: str = ""
    method: str = "GET"


class WrongProtocol(ConnectionError):
    """The port is open, and answers with something else than was asked for."""


class Place(ABC):
    """A container, or a login on a node."""

    view: View
    environment: Mapping[str, str]
    folder: str
    hostname: str
    user: User
    address: str
    is_busybox = False
    programs: Mapping[str, Program]  # those that are written in Python
    unsimulated: Collection[str]  # the real one has these, and the library's imitation, if any, would mislead
    absent: Collection[str]  # the real one lacks these, though the library has them
    may_have_any_program = False
    installed = 0.0  # when a node got its certificates

    @abstractmethod
    def answer(self, request: Request) -> Response:
        """For a request to one of its own ports. Raises ConnectionError or NotSimulated."""

    @abstractmethod
    def processes(self) -> list[tuple[int, str]]:
        """The id and the command line of each."""

    @abstractmethod
    def ports(self) -> list[tuple[str, int, str]]:
        """The address, the port and the program of each listener."""

    def owner_of(self, path: str) -> str:
        return "root"

    def words_after(self, words: Sequence[str]) -> Sequence[str]:
        """What Tab offers after these, besides files."""
        return ()

    async def around(self, program: Program, call: "Call") -> int | None:
        """It wraps each call of a program that is written in Python."""
        return await program(call)


@dataclass
class Call:
    shell: "Shell"
    context: CommandContext

    @property
    def place(self) -> Place:
        return self.shell.place

    @property
    def name(self) -> str:
        return self.context.name

    @property
    def arguments(self) -> list[str]:
        return self.context.argv

    @property
    def files(self) -> Files:
        return Files(self.context.fs)

    def path(self, name: str) -> str:
        return absolute(name, self.context.cwd)

    def read(self, name: str) -> bytes:
        return b"" if name == "/dev/null" else self.files.read(self.path(name))

    async def read_input(self) -> bytes:
        return b"".join([chunk async for chunk in self.context.stdin])

    async def write(self, data: bytes) -> None:
        await self.context.stdout.write(data)

    async def print(self, *lines: str) -> None:
        await self.write("".join(f"{line}\n" for line in lines).encode())

    async def complain(self, *lines: str) -> None:
        await self.context.stderr.write("".join(f"{line}\n" for line in lines).encode())

    def options(self, short: str = "", long: str = "") -> tuple[dict[str, str], list[str]]:
        """The options by name, without their dashes, and the other arguments."""
        pairs, rest = self.option_list(short, long)
        return dict(pairs), rest

    def option_list(
        self, short: str = "", long: str = "", words: Sequence[str] | None = None
    ) -> tuple[list[tuple[str, str]], list[str]]:
        try:
            pairs, rest = getopt.gnu_getopt(list(self.arguments if words is None else words), short, long.split())
        except getopt.GetoptError as error:
            if "requires argument" in error.msg:
                raise Failure(error.msg, 2) from None
            raise NotSimulated(f"The option {'-' * min(len(error.opt), 2)}{error.opt} of {self.name}") from None
        return [(name.lstrip("-"), value) for name, value in pairs], rest


def whole_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 12:
        raise Failure(f"invalid number '{text}'")
    return int(text)


def table(rows: Sequence[Sequence[object]], gap: int) -> list[str]:
    widths = [max(len(str(cell)) for cell in column) + gap for column in zip(*rows, strict=True)]
    return ["".join(f"{cell!s:{width}}" for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
