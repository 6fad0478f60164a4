"""The files that one shell sees: several trees, each mounted at a path."""

import errno
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..kube.file_paths import absolute, is_within
from .engine import FileSystem
from .files import FOLDER, Changes, Entry, Files, Listed, Tree, failure, link_to

# The library mounts only whole trees. So a part of one is a link into this folder.
WHOLE_TREES = "/proc/1/mounted"
_MOST_LINKS = 20
_LONGEST_MOUNT_PATH = 200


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
