"""A folder among the learner's files that is the same as a node's folder of static pods."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path

from ...files import write_file
from ...model.machine.disk import MAX_FILE_BYTES, Changes, files_in
from ...model.machine.stock import MANIFESTS

_LOG = "kubelet.log"


class ManifestFolder:
    def __init__(self, folder: Path, files: Mapping[str, str], hidden: Collection[str]) -> None:
        """A folder that is missing is created from the node's files. `hidden` are the paths that it does not show."""
        self._folder, self._hidden = folder, hidden
        self._log: str | None = None
        self._errors: dict[str, str] = {}
        self._seen: dict[str, str] = {} if not folder.exists() else self._shared(files)
        folder.mkdir(parents=True, exist_ok=True)
        self.copy_from(files)

    def _shared(self, files: Mapping[str, str]) -> dict[str, str]:
        return files_in({path: text for path, text in files.items() if path not in self._hidden}, MANIFESTS)

    def copy_from(self, files: Mapping[str, str]) -> None:
        shared = self._shared(files)
        for name in self._seen.keys() - shared.keys():
            if f"{MANIFESTS}{name}" not in self._hidden:
                (self._folder / name).unlink(missing_ok=True)
                del self._seen[name]
        for name, text in shared.items() - self._seen.items():
            write_file(self._folder / name, text, mode=0o644)
            self._seen[name] = text

    def changes(self) -> Changes:
        """What the learner has done to the folder, and `accept` has not been told of."""
        texts, self._errors = {}, {}
        for path in filter(Path.is_file, self._folder.glob("[!.]*")):
            try:
                if path.stat().st_size > MAX_FILE_BYTES:
                    raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1024} KiB")
                data = path.read_bytes()
                texts[path.name] = data.decode(json.detect_encoding(data))
            except (OSError, ValueError) as error:
                self._errors[path.name] = str(error)
        # Hidden files are an editor's own, and a kubelet does not read them.
        names = (name for name in texts.keys() | self._seen.keys() if not name.startswith("."))
        return {f"{MANIFESTS}{name}": texts.get(name) for name in names if texts.get(name) != self._seen.get(name)}

    def accept(self, changes: Changes) -> None:
        texts = self._seen | {path.removeprefix(MANIFESTS): text for path, text in changes.items()}
        self._seen = {name: text for name, text in texts.items() if text is not None}

    def report(self, errors: Mapping[str, str]) -> None:
        """Write, beside the folder, why files are refused."""
        log = "".join(f"{Path(path).name}: {why}\n" for path, why in {**self._errors, **errors}.items())
        if log != self._log and self._folder.parent.exists():
            write_file(self._folder.parent / _LOG, log, mode=0o644)
            self._log = log
