"""Keeps the journal's files current, and says at once if it cannot."""

import asyncio
import logging
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..controlplane.audit import Audit
from ..fakes.kubelet.manifest_folders import StaticPods
from ..files import write_file
from ..journal.steps import MAX_BYTES, MAX_STEPS, journal_text
from ..kube.objects import Json

_POLL_SECONDS = 0.1
# A journal is compacted from the first share of a limit on, and its learner is warned from the second.
_COMPACTING_SHARE = 0.1
_WARNING_SHARE = 0.8


class JournalWriter:
    def __init__(self, audit: Audit, static_pods: StaticPods, release: str) -> None:
        self._audit, self._static_pods, self._release = audit, static_pods, release
        self._head: Json = {}
        self._journals: list[Path] = []
        self._files: dict[str, Path] = {}
        self._warning_file: Path | None = None
        self._written: object = None
        self._state: Json = {"failures": [], "is_saved": True, "warning": ""}
        # What the learner saw, when, and with which texts of their files.
        self._seen: tuple[Json, float, Mapping[str, str]] | None = None

    def take_choices(self) -> list[Json]:
        self._audit.catch_up()
        return self._audit.recording.take()

    def save_to(self, head: Json, journals: Iterable[str], files: Mapping[str, str], warning_file: str) -> None:
        self._journals, self._warning_file = [Path(path) for path in journals], Path(warning_file)
        self._files, self._written = {name: Path(path) for name, path in files.items()}, None
        self.update_head(head | {"kubernetes": self._release})

    def update_head(self, fields: Json) -> None:
        self._head = self._head | fields

    def note_result(self, seen: Json, as_of: float, texts: Mapping[str, str]) -> None:
        if not self._seen or as_of >= self._seen[1]:
            self._seen = seen, as_of, texts

    async def flush(self) -> Json:
        await self._static_pods.catch_up()
        self.write()
        return self._state

    def _content(self) -> tuple[Json, list[Json]]:
        recording, paths = self._audit.recording, self._files.items()
        texts = {name: path.read_text(encoding="utf-8-sig", errors="replace") for name, path in paths if path.is_file()}
        head = self._head | ({"files": texts} if texts else {})
        if self._seen and self._seen[1] >= recording.last_learner_step and self._seen[2] == texts:
            head["seen"] = self._seen[0]
        return head, recording.steps

    def write(self) -> None:
        self._audit.catch_up()
        if not self._journals or (content := self._content()) == self._written:
            return
        text = journal_text(*content)
        if content[1] and _share_of_limit(text, content[1]) > _COMPACTING_SHARE:
            self._audit.recording.compact()
            text = journal_text(*(content := self._content()))
        failures = []
        for path in self._journals:
            try:
                write_file(path, text, mode=0o644)
            except OSError as error:
                failures.append(f"Your work cannot be saved to {path}: {error.strerror}.")
        self._written = None if failures else content
        warning = _size_warning(text, content[1])
        self._publish({"failures": failures, "is_saved": len(failures) < len(self._journals), "warning": warning})

    def _publish(self, state: Json) -> None:
        """The lab's kubectl prints the warning file before each command."""
        before, self._state = self._state, state
        if state != before and self._warning_file:
            text = "".join(f"schedlab: {line}\n" for line in (*state["failures"], state["warning"]) if line)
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


def _share_of_limit(text: str, steps: list[Json]) -> float:
    return max(len(text) / MAX_BYTES, len(steps) / MAX_STEPS)


def _size_warning(text: str, steps: list[Json]) -> str:
    if (share := _share_of_limit(text, steps)) < _WARNING_SHARE:
        return ""
    if len(text) / MAX_BYTES == share:
        limit, advice = f"{MAX_BYTES // 2**20} MiB", "Delete large ConfigMaps that you do not need."
    else:
        limit, advice = f"{MAX_STEPS} steps", "Stop any loop that writes to the cluster, and delete Jobs that are done."
    state = "is over" if share > 1 else "is near"
    return f"Your journal {state} the limit for handing in, which is {limit}. It is still saved, and resumes. {advice}"
