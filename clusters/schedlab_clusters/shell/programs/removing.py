"""`rm` and `mv`. The library's would remove a mount point, and cannot move a folder to another volume."""

import errno
import os
import posixpath

from ...kube.file_paths import is_within
from ..calls import Call, Failure
from ..files import FOLDER, Entry, link_to


async def rm(call: Call) -> int:
    options, names = call.options("rRfvd", "recursive force")
    letters, status = {name[0].lower() for name in options}, 0
    if not names and "f" not in letters:
        raise Failure("missing operand")
    for name in names:
        if (path := call.path(name)) == "/":
            raise Failure("it is dangerous to operate recursively on '/'")
        kind = "symlink" if call.files.is_link(path) else call.files.kind_of(path)
        if kind == "directory" and "r" not in letters:
            number = errno.EISDIR
        else:
            number = _remove(call, path) if kind else 0 if "f" in letters else errno.ENOENT
        if number:
            status = await _refuse(call, "remove", name, number)
    return status


async def mv(call: Call) -> int:
    options, names = call.options("fnv")
    if len(names) < 2:
        raise Failure("missing file operand")
    *sources, destination = names
    is_folder, status = call.files.kind_of(call.path(destination)) == "directory", 0
    if not is_folder and (len(sources) > 1 or destination.endswith("/")):
        raise Failure(f"target '{destination}': No such file or directory")
    for name in sources:
        source = call.path(name)
        target = call.path(posixpath.join(destination, posixpath.basename(source)) if is_folder else destination)
        if is_within(target, source):
            raise Failure(f"'{name}' cannot be put in its own place")
        if not ("n" in options and call.files.kind_of(target)) and (number := _move(call, source, target)):
            status = await _refuse(call, "rename" if call.place.is_busybox else "move", name, number)
    return status


async def _refuse(call: Call, verb: str, name: str, number: int) -> int:
    cannot = "can't" if call.place.is_busybox else "cannot"
    await call.complain(f"{call.name}: {cannot} {verb} '{name}': {os.strerror(number)}")
    return 1


def _move(call: Call, source: str, target: str) -> int:
    files, view = call.files, call.place.view
    kind = "symlink" if files.is_link(source) else files.kind_of(source)
    if not kind or files.kind_of(posixpath.dirname(target)) != "directory":
        return errno.ENOENT
    if view.has_mount_within(source) or view.has_mount_within(target):
        return errno.EBUSY
    if refusal := view.mount_of(source).refusal or view.mount_of(target).refusal:
        return refusal
    if files.kind_of(target) == "directory" and (kind != "directory" or files.listing(target)):
        return errno.ENOTEMPTY if kind == "directory" else errno.EISDIR
    if kind == "directory":
        moved = {source: FOLDER, **files.content(source)}
    elif kind == "symlink":
        moved = {source: link_to(files.target_of(source))}
    else:
        moved = {source: Entry(files.read(source), mode=files.stat(source).mode)}
    files.apply({target + path.removeprefix(source): entry for path, entry in moved.items()} | {source: None})
    return 0


def _remove(call: Call, path: str) -> int:
    """Returns the errno of the first thing that stays."""
    view = call.place.view
    if not view.has_mount_within(path):
        if refusal := view.mount_of(path).refusal:
            return refusal
        call.files.apply({path: None})
        return 0
    inside = call.files.listing(path) if call.files.kind_of(path) == "directory" else {}
    numbers = [_remove(call, f"{path}/{name}") for name in inside]
    return next(filter(None, numbers), errno.EBUSY)
