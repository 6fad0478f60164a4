"""Keeps the journal's files current."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..controlplane.audit import Audit
from ..errors import SchedlabError
from ..fakes.kubelet.manifest_folders import StaticPods
from ..files import write_file
from ..journal.steps import journal_text
from ..kube.objects import Json

_POLL_SECONDS = 0.1


class JournalWriter:
    def __init__(self, audit: Audit, static_pods: StaticPods, objects: Callable[[], list[Json]]) -> None:
        self._audit, self._static_pods, self._objects = audit, static_pods, objects
        self.aliases: Mapping[str, str] = {}  # after a replay: a pod's name here -> its name in the journal
        self._head: Json = {}
        self._journals: list[Path] = []
        self._files: dict[str, Path] = {}
        self._written: object = None

    def begin(self, steps: Iterable[Json]) -> None:
        self._audit.catch_up()
        self._audit.recording.begin(self._objects(), steps, self.aliases)

    def save_to(self, head: Json, journals: Iterable[str], files: Mapping[str, str]) -> None:
        self._head, self._journals = head, [Path(path) for path in journals]
        self._files, self._written = {name: Path(path) for name, path in files.items()}, None
        self.write()

    async def flush(self) -> None:
        await self._static_pods.catch_up()
        self.write()

    def write(self) -> None:
        self._audit.catch_up()
        texts = {}
        for name, path in self._files.items():
            with suppress(OSError):
                texts[name] = path.read_text(encoding="utf-8-sig", errors="replace")
        content = (self._head | ({"files": texts} if texts else {}), self._audit.recording.steps)
        if content != self._written:
            for path in self._journals:
                try:
                    write_file(path, journal_text(*content), mode=0o644)
                except OSError as error:
                    raise SchedlabError(f"Your work cannot be saved to {path}: {error.strerror}.") from error
            self._written = content

    async def run(self) -> None:
        while True:
            self.write()
            await asyncio.sleep(_POLL_SECONDS)
