"""Keeps the journal's files current, and says at once if it cannot."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path

from ..files import set_aside, write_file
from ..kube.objects import Json
from .audit import Audit
from .commands import Copies, Journaling, Saving
from .sharing import shared_head, shared_step
from .steps import MAX_BYTES, MAX_STEPS, Step, journal_text

_POLL_SECONDS = 0.1
# A journal is compacted from the first share of a limit on, and its learner is warned from the second.
_COMPACTING_SHARE = 0.1
_WARNING_SHARE = 0.8


class JournalWriter(Journaling):
    def __init__(self, audit: Audit, catch_up: Callable[[], Awaitable[None]], release: str) -> None:
        self._audit, self._catch_up, self._release = audit, catch_up, release
        self._head: Json = {}
        self._copies: Copies | None = None
        self._shared: dict[int, tuple[Step, Step | None]] = {}  # by its id, each step and its shared form
        self._files: dict[str, Path] = {}
        self._warning_file: Path | None = None
        self._deadline_file: Path | None = None
        self._texts: dict[str, str] = {}
        self._on_disk: dict[Path, str] = {}
        self._written: object = None
        self._state = Saving([], True, "")
        # What the learner saw, when, and with which texts of their files.
        self._seen: tuple[Json, float, Mapping[str, str]] | None = None

    async def save_to(self, head: Json, copies: Copies | None, files: dict[str, Path], warning_file: Path) -> None:
        self._copies, self._files, self._warning_file, self._written = copies, files, warning_file, None
        paths = [copies.own, *copies.shared] if copies else []
        self._on_disk = {path: text for path, text in self._on_disk.items() if path in paths}
        await self.update_head(head | {"kubernetes": self._release})

    async def stop_saving_at(self, deadline_file: Path) -> None:
        self._deadline_file = deadline_file

    def is_past_deadline(self) -> bool:
        try:
            # The deadline is in whole seconds, and its last second still counts.
            return bool(self._deadline_file and time.time() > int(self._deadline_file.read_text()) + 1)
        except FileNotFoundError:
            return False

    async def update_head(self, fields: Json) -> None:
        self._head = self._head | fields

    async def note_result(self, seen: Json, as_of: float, texts: Mapping[str, str]) -> None:
        if not self._seen or as_of >= self._seen[1]:
            self._seen = seen, as_of, texts

    async def flush(self) -> Saving:
        try:
            await self._catch_up()
        except OSError:
            logging.exception("A manifest folder could not be read")
        self.write()
        return self._state

    def _read_files(self) -> list[str]:
        """A file that cannot be read keeps its last text. Returns a sentence about each such file."""
        failures = []
        for name, path in self._files.items():
            try:
                self._texts[name] = path.read_text(encoding="utf-8-sig", errors="replace")
            except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
                self._texts.pop(name, None)
            except OSError as error:
                failures.append(f"Your changes to {path} cannot be saved: {error.strerror}.")
        return failures

    def _content(self) -> tuple[Json, list[Step]]:
        recording = self._audit.recording
        head = self._head | ({"files": dict(self._texts)} if self._texts else {})
        if self._seen and self._seen[1] >= recording.last_learner_step and self._seen[2] == self._texts:
            head["seen"] = self._seen[0]
        return head, recording.steps

    def _in_shared_form(self, steps: list[Step], copies: Copies) -> list[Step]:
        """Each step is worked out once, since a search for keys reads all its text."""
        known, self._shared = self._shared, {}
        for step in steps:
            self._shared[id(step)] = known.get(id(step)) or (
                step,
                shared_step(step, copies.graded_secrets, copies.graded_files),
            )
        return [shared for step in steps if (shared := self._shared[id(step)][1])]

    def _write_copy(self, path: Path, text: str, mode: int) -> None:
        # Someone has put another journal there, as from another computer.
        if path in self._on_disk and path.is_file() and path.read_bytes() != self._on_disk[path].encode():
            logging.warning("%s was replaced, and is kept as %s", path, set_aside(path).name)
        write_file(path, text, mode=mode)
        self._on_disk[path] = text

    def write(self) -> None:
        self._audit.catch_up()
        if self.is_past_deadline():
            return
        unread = self._read_files()
        if not (copies := self._copies) or (self._content() == self._written and not unread):
            return
        head, steps = self._content()
        own = journal_text(head, steps)
        if steps and _share_of_limit(own, steps) > _COMPACTING_SHARE:
            self._audit.recording.compact()
            head, steps = self._content()
            own = journal_text(head, steps)
        shared = journal_text(shared_head(head), self._in_shared_form(steps, copies))
        texts = [(copies.own, own, 0o600), *((path, shared, 0o644) for path in copies.shared)]
        failures = []
        for path, text, mode in texts:
            try:
                self._write_copy(path, text, mode)
            except OSError as error:
                failures.append(f"Your work cannot be saved to {path}: {error.strerror}.")
        self._written = None if failures or unread else (head, steps)
        self._publish(Saving(failures + unread, len(failures) < len(texts), _size_warning(shared, steps)))

    def _publish(self, state: Saving) -> None:
        """The lab's kubectl prints the warning file before each command."""
        before, self._state = self._state, state
        if state != before and self._warning_file:
            text = "".join(f"schedlab: {line}\n" for line in (*state.failures, state.warning) if line)
            logging.warning("%s", text or "The journal is saved again")
            try:
                write_file(self._warning_file, text)
            except OSError:
                logging.exception("That warning could not be written")

    async def run(self) -> None:
        while True:
            began = time.monotonic()
            self.write()
            # A large journal must leave the kubelets their share of the time.
            await asyncio.sleep(max(_POLL_SECONDS, 4 * (time.monotonic() - began)))


def _share_of_limit(text: str, steps: list[Step]) -> float:
    return max(len(text) / MAX_BYTES, len(steps) / MAX_STEPS)


def _size_warning(text: str, steps: list[Step]) -> str:
    if (share := _share_of_limit(text, steps)) < _WARNING_SHARE:
        return ""
    if len(text) / MAX_BYTES == share:
        limit, advice = f"{MAX_BYTES // 2**20} MiB", "Delete large ConfigMaps that you do not need."
    else:
        limit, advice = f"{MAX_STEPS} steps", "Stop any loop that writes to the cluster, and delete Jobs that are done."
    state = "is over" if share > 1 else "is near"
    return f"Your journal {state} the limit for handing in, which is {limit}. It is still saved, and resumes. {advice}"
