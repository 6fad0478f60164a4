"""A prompt with line editing, history and completion, for a terminal at the far end of a connection."""

import asyncio
import posixpath
from collections.abc import Callable, Iterator
from typing import TextIO, cast

from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.data_structures import Size
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle

from ..kube.file_paths import absolute
from .channel import Channel
from .files import Files
from .shell import Shell

_ACCEPTING_SECONDS = 0.2  # Enter ends a search of the history, and not the line


class _Screen(Vt100_Output):
    def enable_bracketed_paste(self) -> None:
        """Pasted lines run one by one, as in a container's plain shell."""


class _Writer:
    encoding = "utf-8"

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send

    def write(self, text: str) -> None:
        self._send(text.replace("\r\n", "\n").replace("\n", "\r\n").encode(errors="replace"))

    def flush(self) -> None:
        pass


class _Names(Completer):
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *before, word = document.text_before_cursor.replace("|", " | ").replace(";", " ; ").split(" ")
        before = [each for each in before if each]
        folder, start = posixpath.split(word)
        if "/" not in word and (not before or before[-1] in ("|", ";", "&&", "||", "sudo")):
            path = self._shell.place.environment.get("PATH", "").split(":")
            names = sorted({f"{name} " for each in path for name in self._listing(each)} | {"cd ", "exit ", "export "})
        else:
            home = self._shell.place.environment.get("HOME", "/")
            inside = self._listing(home + folder[1:] if folder.startswith("~") else folder)
            names = [f"{name}/" if is_folder else f"{name} " for name, is_folder in inside.items()]
            names += [f"{each} " for each in self._shell.place.words_after(before)]
        for name in names:
            if name.startswith(start) and (start or not name.startswith(".")):
                yield Completion(name, -len(start))

    def _listing(self, name: str) -> dict[str, bool]:
        files, folder = Files(self._shell.interpreter.files), absolute(name, self._shell.interpreter.folder)
        names = files.listing(folder) if files.kind_of(folder) == "directory" else {}
        return {name: files.kind_of(f"{folder}/{name}") == "directory" for name in names}


class Keyboard:
    def __init__(self, channel: Channel) -> None:
        self._channel, self._history = channel, InMemoryHistory()

    async def read_line(self, prompt: str, shell: Shell) -> str | None:
        """None after Ctrl-C. Raises EOFError after Ctrl-D."""
        channel = self._channel
        writer = cast(TextIO, _Writer(channel.show))
        screen = _Screen(writer, lambda: Size(channel.rows, channel.columns), "xterm", enable_cpr=False)
        with create_pipe_input() as keys, create_app_session(keys, screen):
            session: PromptSession[str] = PromptSession(
                history=self._history,
                completer=_Names(shell),
                complete_style=CompleteStyle.READLINE_LIKE,
                input=keys,
                output=screen,
                interrupt_exception=InterruptedError,
            )
            feeding = asyncio.ensure_future(self._feed(keys.send_bytes, keys.close))
            try:
                return await session.prompt_async(prompt, handle_sigint=False, set_exception_handler=False)
            except InterruptedError:
                return None
            finally:
                feeding.cancel()

    async def _feed(self, send: Callable[[bytes], None], close: Callable[[], None]) -> None:
        """What is typed after the end of a line belongs to the command, or to the next line."""
        while data := await self._channel.read_keys():
            send(data)
            await asyncio.sleep(_ACCEPTING_SECONDS if data.endswith((b"\r", b"\n", b"\x03", b"\x04")) else 0.001)
        close()
