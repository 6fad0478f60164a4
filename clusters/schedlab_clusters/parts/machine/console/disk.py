"""A machine's files as the shell sees them. The machine's own copy is the true one, and this follows it."""

import asyncio
import errno
import re
from collections.abc import Collection, Mapping

from ....errors import SchedlabError
from ....kube.file_paths import is_within
from ....model.machine.stock import PROGRAM
from ....shell.engine import program_file
from ....shell.files import FOLDER, Content, Entry, Tree, differences, link_to
from ....shell.view import Mount, View

USER = "learner"
HOME = f"/home/{USER}"
_PRIVATE = re.compile(r"/etc/kubernetes/[^/]*\.conf|/etc/kubernetes/manifests/.+|/(etc|var)/.*\.(key|pem)|/root")
_LOGS = "/var/log"


class NodeDisk:
    def __init__(self, programs: Collection[str]) -> None:
        # They are no part of the machine's state, so a change to them is not kept.
        self._fixed = {f"/usr/bin/{name}": Entry(program_file(name), mode=0o755) for name in programs}
        self._fixed |= {"/bin": link_to("usr/bin"), "/dev": FOLDER, "/var": FOLDER, _LOGS: FOLDER}
        self._public, self._logs, self._log_links = Tree(self._fixed.copy, is_root=True), Tree(), Tree()
        shared = [Mount("/tmp", Tree()), Mount(HOME, Tree()), Mount(f"{_LOGS}/pods", self._logs, errno.EROFS)]
        shared.append(Mount(f"{_LOGS}/containers", self._log_links, errno.EROFS))
        self.of_root = View([Mount("/", Tree(self._fixed.copy, is_root=True)), *shared])
        self.of_user = View([Mount("/", self._public, errno.EACCES), *shared])
        self.keeping = asyncio.Lock()  # the commands of a pipe run at the same time
        self._known: Content = {}  # as it was last the same in both places
        self._as_built = self.of_root.writable_content()

    def show_logs(self, files: Content) -> None:
        """Each path is /NAMESPACE_POD_UID/CONTAINER/RESTARTS.log."""
        links = {}
        for path in files:
            pod, container, _ = path[1:].split("/")
            namespace, name, uid = pod.split("_")
            links[f"/{name}_{namespace}_{container}-{uid.replace('-', '')}.log"] = link_to(f"{_LOGS}/pods{path}")
        self._logs.replace(lambda: files)
        self._log_links.replace(lambda: links)

    def follow(self, files: Mapping[str, str]) -> None:
        wanted = {path.rstrip("/"): _entry(path, text) for path, text in files.items() if self._can_hold(path)}
        changes, self._known = differences(self._known, wanted), wanted
        self.of_root.apply({path: entry for path, entry in changes.items() if entry or path not in self._fixed})
        own = (path for path in changes if self.of_root.mount_of(path).path == "/" and not path.startswith("/root/"))
        # The library has no owners. A file that may not be read is a link to itself, which is reported as that.
        self._public.files.apply(
            {path: link_to(path) if changes[path] and _PRIVATE.fullmatch(path) else changes[path] for path in own}
        )

    def _can_hold(self, path: str) -> bool:
        """A journal can name any path."""
        is_taken = any(is_within(path.rstrip("/"), folder) for folder in ("/dev", "/bin"))
        return path != "/" and not is_taken and not self.of_root.mount_of(path).refusal

    def changes(self) -> dict[str, Entry | None]:
        """What the shell has done since `follow`. Only the content of a file counts."""
        present = self.of_root.writable_content()
        mount_points = [mount.path for mount in self.of_root.mounts[1:]]
        return {
            path: entry
            for path, entry in differences(self._known, present).items()
            if path not in self._fixed and not (path in self._as_built and path not in self._known and entry)
            if not any(is_within(point, path) for point in mount_points)
            if not (entry and path in self._known and entry[:2] == self._known[path][:2])
        }

    def take(self, changes: Mapping[str, Entry | None]) -> dict[str, str | None]:
        """In the machine's form. The next `follow` undoes whatever of them the machine has not accepted."""
        before = self._known
        # No file has the mode 0, so `follow` will write each of these again, in both views.
        self._known = {**before, **{path: (entry or Entry())._replace(mode=0) for path, entry in changes.items()}}
        texts: dict[str, str | None] = {_name(path, before[path]): None for path in changes if path in before}
        for path, entry in changes.items():
            if entry and entry.kind == "symlink":
                raise SchedlabError(f"{path}: a link on a node is not simulated.")
            if entry:
                texts[_name(path, entry)] = entry.data.decode("utf-8-sig", errors="replace")
        return texts


def _name(path: str, entry: Entry) -> str:
    return f"{path}/" if entry.kind == "directory" else path


def _entry(path: str, text: str) -> Entry:
    if path.endswith("/"):
        return FOLDER
    mode = 0o755 if text == PROGRAM else 0o600 if _PRIVATE.fullmatch(path) else 0o644
    return Entry(text.encode(errors="replace"), mode=mode)
