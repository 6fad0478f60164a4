"""One login to a node: who is logged in, where they are, and what they may read and write."""

import getopt
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.kube.objects import Json
from schedlab_clusters.parts.machine.commands import Console, Inspection

USER = "learner"
_PRIVATE = re.compile(r"/root/.*|/etc/kubernetes/[^/]*\.conf|/etc/kubernetes/manifests/.+|/(etc|var)/.*\.(key|pem)")
_WRITABLE = ("/tmp/", f"/home/{USER}/")


class Failure(Exception):
    """A command ends with this message, after its name."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def is_private(path: str) -> bool:
    return bool(_PRIVATE.fullmatch(path))


def home_of(*, is_root: bool) -> str:
    return "/root" if is_root else f"/home/{USER}"


@dataclass
class Login:
    cluster: Cluster
    node: str
    say: Callable[[str], None]  # a note of schedlab's own, which no pipe or redirection takes
    has_terminal: bool = False
    is_root: bool = False
    folder: str = ""
    outer: list[tuple[bool, str]] = field(default_factory=list)  # what `exit` goes back to
    status: int = 0
    is_over: bool = False

    def __post_init__(self) -> None:
        self.folder = self.folder or home_of(is_root=self.is_root)


@dataclass
class Call:
    """One command as it runs."""

    login: Login
    arguments: list[str]
    is_root: bool
    read_input: Callable[[], str]
    write: Callable[[str], object]

    @cached_property
    def machine(self) -> Json:
        return self.login.cluster.call(Inspection.machine, self.login.node)

    def require_simulated(self) -> None:
        if self.machine["real"]:
            raise Failure("on kind, the console has only systemctl and journalctl. For more, use: --cluster sim")

    @property
    def files(self) -> dict[str, str]:
        self.require_simulated()
        files: dict[str, str] = self.machine["files"]
        return files

    def print(self, *lines: str) -> None:
        self.write("".join(f"{line}\n" for line in lines))

    def options(self, short: str = "", long: str = "") -> tuple[dict[str, str], list[str]]:
        """The options by name, without their dashes, and the other arguments."""
        pairs, rest = self.option_list(short, long)
        return dict(pairs), rest

    def option_list(self, short: str = "", long: str = "") -> tuple[list[tuple[str, str]], list[str]]:
        try:
            pairs, rest = getopt.gnu_getopt(self.arguments, short, long.split())
        except getopt.GetoptError as error:
            known = [f"-{letter}" for letter in short if letter != ":"] + [f"--{w.rstrip('=')}" for w in long.split()]
            raise Failure(f"{error}. In this console it has: {' '.join(known) or 'no options'}", 2) from None
        return [(name.lstrip("-"), value) for name, value in pairs], rest

    def require_root(self, refusal: str) -> None:
        if not self.is_root:
            raise Failure(refusal)

    def path(self, name: str) -> str:
        if name == "~" or name.startswith("~/"):
            name = home_of(is_root=self.login.is_root) + name[1:]
        return "/" + posixpath.normpath(posixpath.join(self.login.folder, name)).lstrip("/")

    def is_folder(self, name: str) -> bool:
        return as_folder(self.path(name)) in self.files

    def tree(self, name: str) -> list[str]:
        """The path of that file, or those of that folder and of all that is in it."""
        path = self.path(name)
        if not self.is_root and f"{path}/".startswith("/root/"):
            raise Failure(f"{name}: Permission denied")
        if not (found := sorted(each for each in self.files if each == path or each.startswith(as_folder(path)))):
            raise Failure(f"{name}: No such file or directory")
        return found

    def read(self, name: str) -> str:
        if name == "-":
            return self.read_input()
        if (path := self.path(name)) == "/dev/null":
            return ""
        if self.tree(name) != [path]:
            raise Failure(f"{name}: Is a directory")
        if is_private(path) and not self.is_root:
            raise Failure(f"{name}: Permission denied")
        return self.files[path]

    def require_writable(self, path: str) -> None:
        if not self.is_root and not (path.startswith(_WRITABLE) and path not in _WRITABLE):
            raise Failure(f"{path}: Permission denied")

    def target(self, name: str) -> str:
        """The path of a file that may be written."""
        path = self.path(name)
        if self.is_folder(name):
            raise Failure(f"{name}: Is a directory")
        if not self.is_folder(posixpath.dirname(path)) or name.endswith("/"):
            raise Failure(f"{name}: No such file or directory")
        self.require_writable(path)
        return path

    def save(self, name: str, text: str, *, append: bool = False) -> None:
        if self.path(name) != "/dev/null":
            path = self.target(name)
            self.change({path: self.files.get(path, "") * append + text})

    def change(self, changes: Mapping[str, str | None]) -> None:
        for path in changes:
            self.require_writable(path)
        if new := {path: text for path, text in changes.items() if self.files.get(path) != text}:
            self.report(self.login.cluster.call(Console.write, self.login.node, new))

    def report(self, notes: list[str]) -> None:
        """Call it after any change to the machine."""
        vars(self).pop("machine", None)
        for note in notes:
            self.login.say(note)


def as_folder(path: str) -> str:
    return path.rstrip("/") + "/"
