"""Finds what a system recorded about each file of its download, in names and in side files."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from schedlab_clusters.errors import SchedlabError

from ..lms import SYSTEMS
from ..lms.system import Parsed, Receipt

Read = Callable[[int], bytes]  # a file's first bytes, up to a limit
_MAX_SIDE_FILE_BYTES = 64 * 2**20
# A download may have been put into a folder or two. Anything deeper is a student's own.
_MAX_DEPTH = 4


class Receipts:
    def __init__(self, files: Mapping[str, Read]) -> None:
        self._files = files
        self._parsed: dict[str, Any] = {}
        self.by_entry: dict[str, list[Receipt]] = {}  # by the path of a file or folder
        self.faults: dict[str, str] = {}  # by the path of a side file
        for depth in range(_MAX_DEPTH):
            entries: dict[str, set[str]] = defaultdict(set)
            # The outermost name is the system's. Whatever lies inside it, the student has named.
            for parts in (path.split("/") for path in files if not self.of(path)):
                entries["".join(f"{part}/" for part in parts[:depth])].update(parts[depth : depth + 1])
            for folder, names in entries.items():
                self.by_entry |= self._in_folder(folder, sorted(names))

    def of(self, path: str) -> list[Receipt]:
        parts = path.split("/")
        outer = ("/".join(parts[: depth + 1]) for depth in range(_MAX_DEPTH))
        return next((self.by_entry[entry] for entry in outer if entry in self.by_entry), [])

    def _in_folder(self, folder: str, names: list[str]) -> dict[str, list[Receipt]]:
        """One name may fit two systems, so a folder is read as of the system that most of its names fit."""
        read_side_file = partial(self._read, folder)
        readings = (
            {folder + name: receipts for name in names if (receipts := system.receipts(name, read_side_file))}
            for system in SYSTEMS
        )
        return max(readings, key=len)

    def _read(self, folder: str, name: str, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        if (path := folder + name) in self._files and path not in self._parsed:
            try:
                if len(data := self._files[path](_MAX_SIDE_FILE_BYTES + 1)) > _MAX_SIDE_FILE_BYTES:
                    raise SchedlabError(f"it is larger than {_MAX_SIDE_FILE_BYTES // 2**20} MiB")
                self._parsed[path] = parse(data)
            except SchedlabError as error:
                self._parsed[path], self.faults[path] = None, f"the owners that it names are not known, since {error}"
        parsed: Parsed | None = self._parsed.get(path)
        return parsed
