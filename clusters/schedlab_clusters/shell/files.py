"""Trees of files in memory."""

import errno
import logging
import os
import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, NamedTuple

from ..kube.file_paths import folders_above
from .engine import FileSystem, new_file_system

_ERRORS = {
    "is a directory": errno.EISDIR,
    "not a directory": errno.ENOTDIR,
    "read-only": errno.EROFS,
    "not found": errno.ENOENT,
    "no such file": errno.ENOENT,
    "too many levels": errno.ELOOP,
    "full": errno.ENOSPC,
    "too large": errno.ENOSPC,
    "limit": errno.ENOSPC,
}


class Entry(NamedTuple):
    data: bytes = b""  # for a link, where it points
    kind: Literal["file", "directory", "symlink"] = "file"
    mode: int = 0o644


FOLDER = Entry(kind="directory", mode=0o755)
Content = Mapping[str, Entry]  # by absolute path. The folders above an entry need not be listed
Changes = Mapping[str, Entry | None]


def link_to(target: str) -> Entry:
    return Entry(target.encode(), "symlink", 0o777)


def differences(before: Content, after: Content) -> dict[str, Entry | None]:
    removed = dict.fromkeys(path for path in before if path not in after)
    return removed | {path: entry for path, entry in after.items() if before.get(path) != entry}


def failure(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


@contextmanager
def _as_os_error(path: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, UnicodeError) as error:
        number = next((number for words, number in _ERRORS.items() if words in str(error).lower()), errno.EINVAL)
        raise failure(number, path) from error


class Listed(NamedTuple):
    kind: str
    mode: int
    size: int
    modified: float


class Files:
    """Every method raises OSError, as on a real disk."""

    def __init__(self, system: FileSystem) -> None:
        self.system = system

    def read(self, path: str) -> bytes:
        with _as_os_error(path):
            return self.system.read_file(path)

    def target_of(self, link: str) -> str:
        with _as_os_error(link):
            return self.system.read_link(link)

    def stat(self, path: str) -> Listed:
        with _as_os_error(path):
            return _listed(self.system.stat(path))

    def kind_of(self, path: str) -> str | None:
        try:
            return str(self.system.stat(path)["file_type"])
        except (RuntimeError, UnicodeError):
            return None

    def restore_root(self) -> None:
        """The library lets `find -delete` and `rmdir` remove the folder at which a tree is mounted."""
        if not self.system.exists("/"):
            self.system.mkdir("/")

    def listing(self, folder: str) -> dict[str, Listed]:
        self.restore_root()
        with _as_os_error(folder):
            return dict(sorted((each["name"], _listed(each["metadata"])) for each in self.system.read_dir(folder)))

    def content(self, folder: str = "/") -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for name, listed in self.listing(folder).items():
            path = posixpath.join(folder, name)
            if path == "/dev" and self.kind_of("/dev/urandom"):
                continue
            if listed.kind == "directory":
                found |= {path: FOLDER._replace(mode=listed.mode)} | self.content(path)
            elif listed.kind == "symlink":
                found[path] = link_to(self.target_of(path))
            elif listed.kind == "file":
                found[path] = Entry(self.read(path), mode=listed.mode)
        return found

    def apply(self, changes: Changes) -> None:
        for path, entry in changes.items():
            with _as_os_error(path):
                self._put(path, entry)

    def apply_what_fits(self, changes: Changes) -> None:
        """For files that a manifest asks for. No manifest may stop the simulator."""
        failures = []
        for path, entry in changes.items():
            try:
                self.apply({path: entry})
            except OSError as error:
                failures.append(error)
        if failures:
            logging.warning("%s files of a container are left out. The first: %.300s", len(failures), failures[0])

    def _put(self, path: str, entry: Entry | None) -> None:
        if entry is None:
            self._remove(path)
            return
        present = "symlink" if self.is_link(path) else self.kind_of(path)
        if present and (present != entry.kind or present == "symlink"):
            self._remove(path)
        self.system.mkdir(path if entry.kind == "directory" else posixpath.dirname(path), True)
        if entry.kind == "symlink":
            self.system.symlink(entry.data.decode(), path)
            return
        if entry.kind == "file":
            self.system.write_file(path, entry.data)
        self.system.chmod(path, entry.mode)

    def is_link(self, path: str) -> bool:
        try:
            return bool(self.system.read_link(path))
        except (RuntimeError, UnicodeError):
            return False

    def _remove(self, path: str) -> None:
        if self.is_link(path) or self.kind_of(path):
            self.system.remove(path, True)


def _listed(metadata: Mapping[str, object]) -> Listed:
    return Listed(*(metadata[field] for field in ("file_type", "mode", "size", "modified")))  # type: ignore[arg-type]


class Tree:
    """A volume, or a container's own files. Nobody looks at most of them, so each is built when it is first used."""

    def __init__(
        self, content: Callable[[], Content] = dict, base: "Tree | None" = None, *, is_root: bool = False
    ) -> None:
        """Until it is built, a tree with a `base` is read there. So it must differ only in what no reader needs."""
        self._content, self._base, self._is_root = content, base, is_root
        self._waiting: dict[str, Entry | None] = {}

    @property
    def is_built(self) -> bool:
        return "files" in vars(self)

    @cached_property
    def files(self) -> Files:
        files = Files(new_file_system(has_devices=self._is_root))
        files.apply_what_fits({**(self._base._content() if self._base else {}), **self._content()})
        files.apply_what_fits(self._waiting)
        return files

    @property
    def for_reading(self) -> Files:
        return self._base.files if self._base and not self.is_built else self.files

    def note(self, changes: Changes) -> None:
        """Make changes that no reader needs, without building the tree."""
        if self.is_built:
            self.files.apply(changes)
        else:
            self._waiting |= changes

    def replace(self, content: Callable[[], Content]) -> None:
        self._content, self._waiting = content, {}
        if self.is_built:
            wanted = content()
            above = {folder for path in wanted for folder in folders_above(path)}
            present = {path: entry for path, entry in self.files.content().items() if path not in above}
            self.files.apply_what_fits(differences(present, wanted))
