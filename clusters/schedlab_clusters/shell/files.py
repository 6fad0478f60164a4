"""Files in memory: trees of them, and the view of several trees that one shell has."""

import errno
import logging
import os
import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from .engine import FileSystem, new_file_system

# The library mounts only whole trees. So a part of one is a link into this folder.
WHOLE_TREES = "/proc/1/mounted"
_MOST_LINKS = 20
_LONGEST_MOUNT_PATH = 200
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


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


@lru_cache(maxsize=4096)
def absolute(path: str, folder: str = "/") -> str:
    return posixpath.normpath("/" + posixpath.join(folder, path).lstrip("/"))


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


def folders_above(path: str) -> list[str]:
    return [path[:index] for index, letter in enumerate(path) if letter == "/" and index]


@dataclass(frozen=True)
class Mount:
    path: str
    tree: Tree
    refusal: int = 0  # the errno of every write, if it cannot be written
    part: str = ""  # the one file or folder of the tree that is seen there, as with a subPath

    def inside(self, path: str) -> str:
        return absolute(f"{self.part}/{path.removeprefix(self.path.rstrip('/'))}")


# Thousands of replicas ask the same few questions at their start.
@lru_cache(maxsize=4096)
def _without_aliases(path: str, aliases: tuple[tuple[str, str], ...]) -> str:
    path = absolute(path)
    return next((target + path.removeprefix(alias) for alias, target in aliases if is_within(path, alias)), path)


@lru_cache(maxsize=4096)
def _location(path: str, mount_points: tuple[str, ...]) -> tuple[int, str]:
    """The number of the mount that has it, and the rest of its path."""
    number = max(number for number, point in enumerate(mount_points) if is_within(path, point))
    return number, path.removeprefix(mount_points[number].rstrip("/"))


@lru_cache(maxsize=4096)
def _names_towards(folder: str, mount_points: tuple[str, ...]) -> tuple[str, ...]:
    """Those in the folder that are mount points, or lead to one."""
    prefix = folder.rstrip("/") + "/"
    return tuple(point.removeprefix(prefix).partition("/")[0] for point in mount_points[1:] if point.startswith(prefix))


class View:
    def __init__(self, mounts: Sequence[Mount], aliases: Mapping[str, str] | None = None) -> None:
        """One mount is at `/`. `aliases` are the root's links to folders, such as /var/run."""
        self._aliases = tuple((aliases or {}).items())
        self.mounts = sorted(
            (Mount(self.real_path(each.path), each.tree, each.refusal, each.part) for each in mounts),
            key=lambda mount: mount.path,
        )
        self._paths = tuple(mount.path for mount in self.mounts)

    def real_path(self, path: str) -> str:
        return _without_aliases(path, self._aliases)

    def mount_of(self, path: str) -> Mount:
        return self.mounts[_location(self.real_path(path), self._paths)[0]]

    def locate(self, path: str) -> tuple[Tree, str]:
        number, rest = _location(self.real_path(path), self._paths)
        return self.mounts[number].tree, absolute(f"{self.mounts[number].part}/{rest}")

    def _followed(self, path: str) -> tuple[Files, str]:
        """Where it is after all links. A tree by itself follows none, since a link may lead into another."""
        tree, inside = self.locate(path)
        kind = tree.for_reading.kind_of(inside)
        if kind in ("file", "directory") or (
            not kind and tree.for_reading.kind_of(inside.rpartition("/")[0] or "/") == "directory"
        ):
            return tree.for_reading, inside
        done, rest, links = "/", self.real_path(path).split("/"), 0
        while rest and links < _MOST_LINKS:
            done = absolute(rest.pop(0), done)
            tree, inside = self.locate(done)
            if tree.for_reading.kind_of(inside) == "symlink":
                target = absolute(tree.for_reading.target_of(inside), posixpath.dirname(done))
                done, rest, links = "/", target.split("/") + rest, links + 1
        return tree.for_reading, inside

    def read(self, path: str) -> bytes:
        files, inside = self._followed(path)
        return files.read(inside)

    def stat(self, path: str) -> Listed:
        files, inside = self._followed(path)
        return files.stat(inside)

    def kind_of(self, path: str) -> str | None:
        if self._mounted_in(path):
            return "directory"
        mount = self.mount_of(path)
        if not mount.part and mount.path == self.real_path(path):
            return "directory"
        files, inside = self._followed(path)
        return files.kind_of(inside)

    def names_in(self, folder: str) -> list[str]:
        files, inside = self._followed(folder)
        own = files.listing(inside) if files.kind_of(inside) == "directory" else {}
        return sorted({*own, *self._mounted_in(folder)})

    def _mounted_in(self, folder: str) -> tuple[str, ...]:
        return _names_towards(self.real_path(folder), self._paths)

    def has_mount_within(self, path: str) -> bool:
        return any(is_within(mount.path, self.real_path(path)) for mount in self.mounts)

    def require_writable(self, path: str) -> None:
        if self.kind_of(posixpath.dirname(self.real_path(path))) != "directory":
            raise failure(errno.ENOENT, path)
        if refusal := self.mount_of(path).refusal:
            raise failure(refusal, path)

    def for_a_shell(self) -> list[tuple[str, FileSystem, bool]]:
        self.restore_mount_points()
        possible = (each for each in self.mounts if len(each.path) < _LONGEST_MOUNT_PATH and each.path.isprintable())
        return [(self._place_of(each), each.tree.files.system, bool(each.refusal)) for each in possible]

    def _place_of(self, mount: Mount) -> str:
        return f"{WHOLE_TREES}/{self.mounts.index(mount)}" if mount.part else mount.path

    def restore_mount_points(self) -> list[str]:
        """Returns the paths at which something else stood in place of a mounted part of a tree."""
        replaced = []
        for number, mount in enumerate(self.mounts[1:], 1):
            outer = next(each for each in reversed(self.mounts[:number]) if is_within(mount.path, each.path))
            files, inside, place = outer.tree.files, outer.inside(mount.path), self._place_of(mount)
            mount.tree.files.restore_root()
            if not mount.part:
                files.apply_what_fits({inside: FOLDER})
                continue
            self.mounts[0].tree.files.apply_what_fits({place: FOLDER})
            if files.kind_of(inside) in ("file", "directory"):
                replaced.append(mount.path)
            files.apply_what_fits({inside: link_to(place + absolute(mount.part))})
        return replaced

    def writable_content(self) -> dict[str, Entry]:
        """By the path in this view."""
        found: dict[str, Entry] = {}
        for mount in self.mounts:
            if mount.refusal:
                continue
            top = absolute(mount.part)
            for inside, entry in mount.tree.files.content().items():
                path = absolute(f"{mount.path}/{inside.removeprefix(top)}")
                is_ours = is_within(inside, top) and self.mount_of(path) is mount and not is_within(path, "/proc")
                if is_ours and not (entry.kind == "directory" and self._mounted_in(path)):
                    found[path] = entry
        return found

    def apply(self, changes: Changes) -> None:
        """As a program in the container could."""
        for path, entry in changes.items():
            if refusal := self.mount_of(path).refusal:
                raise failure(refusal, path)
            tree, inside = self.locate(path)
            if inside != "/":
                tree.files.apply({inside: entry})
