"""`ls`, which knows owners and terminals, and `tail`, which can follow a file."""

import posixpath
import re
import stat
import textwrap
from datetime import UTC, datetime

from ..calls import Call, whole_number
from ..files import Listed
from ..view import WHOLE_TREES

_TYPES = {"directory": stat.S_IFDIR, "symlink": stat.S_IFLNK}
_BLOCK = 4096


async def ls(call: Call) -> int:
    words = [word for word in call.arguments if not word.startswith("--color")]
    pairs, names = call.option_list("laAhtrd1FRLSnC", "all", words)
    options, status = {name[0] for name, _ in pairs}, 0
    if call.shell.writes_to_a_terminal and "1" not in options:
        options.add("C")
    files, folders = {}, []
    for name in sorted(names) or ["."]:
        try:
            found = _as_seen(call, call.path(name), follows="L" in options or not options & {"l", "d"})
        except OSError as error:
            reason = "Permission denied" if "symbolic" in str(error) else error.strerror
            where = name if call.place.is_busybox else f"cannot access '{name}'"
            await call.complain(f"ls: {where}: {reason}")
            status = 1 if call.place.is_busybox else 2
            continue
        if found.kind == "directory" and "d" not in options:
            folders.append(name)
        else:
            files[name] = found
    blocks = [_lines(call, ".", files, options)] if files else []
    while folders:
        folder = folders.pop(0)
        inside = _inside(call, call.path(folder), options)
        heading = [f"{folder}:"] if len(names) > 1 or "R" in options else []
        total = [f"total {4 * sum(-(-_size(each) // _BLOCK) for each in inside.values())}"] if "l" in options else []
        blocks.append([*heading, *total, *_lines(call, folder, inside, options)])
        if "R" in options:
            below = (name for name, each in inside.items() if each.kind == "directory" and name not in (".", ".."))
            folders[:0] = [posixpath.join(folder, name) for name in below]
    if text := "\n\n".join("\n".join(block) for block in blocks):
        await call.print(text)
    return status


def _as_seen(call: Call, path: str, *, follows: bool) -> Listed:
    folder, name = posixpath.split(path)
    try:
        listed = call.files.listing(folder).get(name)
    except OSError:
        listed = None
    return _without_disguise(call, path, listed, follows=follows) if listed else call.files.stat(path)


def _without_disguise(call: Call, path: str, listed: Listed, *, follows: bool) -> Listed:
    """Two kinds of link stand for something else: a mounted part of a volume, and a file that may not be read."""
    if listed.kind != "symlink":
        return listed
    target = call.files.target_of(path)
    if target == path == "/root":
        return call.files.stat(path) if follows else listed._replace(kind="directory", mode=0o700)
    if target == path:
        return listed._replace(kind="file", mode=0o600)
    return call.files.stat(path) if follows or target.startswith(WHOLE_TREES) else listed


def _inside(call: Call, folder: str, options: set[str]) -> dict[str, Listed]:
    inside = {name: call.files.stat(folder) for name in (".", "..")} if "a" in options else {}
    for name, listed in call.files.listing(folder).items():
        if not name.startswith(".") or options & {"a", "A"}:
            inside[name] = _without_disguise(call, posixpath.join(folder, name), listed, follows="L" in options)
    return inside


def _size(listed: Listed) -> int:
    return {"directory": _BLOCK, "symlink": 0}.get(listed.kind, listed.size)


def _lines(call: Call, folder: str, entries: dict[str, Listed], options: set[str]) -> list[str]:
    names = list(entries)
    if options & {"t", "S"}:
        names.sort(key=lambda name: -(entries[name].size if "S" in options else entries[name].modified))
    if "r" in options:
        names.reverse()
    if options & {"l", "n"}:
        return [_details(call, call.path(posixpath.join(folder, name)), name, entries[name]) for name in names]
    shown = [f"{name}/" if "F" in options and entries[name].kind == "directory" else name for name in names]
    return (
        textwrap.wrap("  ".join(shown), 78, break_on_hyphens=False, break_long_words=False) if "C" in options else shown
    )


def _details(call: Call, path: str, name: str, listed: Listed) -> str:
    mode = stat.filemode(_TYPES.get(listed.kind, stat.S_IFREG) | listed.mode)
    owner, is_folder = call.place.owner_of(path), listed.kind == "directory"
    when = datetime.fromtimestamp(listed.modified, UTC).strftime("%b %e %H:%M")
    name += f" -> {call.files.target_of(path)}" if listed.kind == "symlink" else ""
    links, size = (2, _BLOCK) if is_folder else (1, listed.size)
    if call.place.is_busybox:
        return f"{mode} {links:4} {owner:8} {owner:8} {size:9} {when} {name}"
    return f"{mode} {links} {owner} {owner} {size:5} {when} {name}"


async def tail(call: Call) -> int:
    words = [re.sub(r"^-(\d+)(f?)$", r"-\2n\1", word) for word in call.arguments[:1]] + call.arguments[1:]
    pairs, names = call.option_list("n:c:fFqs:", "lines= bytes= follow retry", words)
    options = {{"lines": "n", "bytes": "c", "follow": "f"}.get(name, name): value for name, value in pairs}
    if not names or names == ["-"]:
        await call.write(_end_of(await call.read_input(), options))
        return 0
    shown: dict[str, int] = {}  # how much of each file
    for name in names:
        try:
            data = call.read(name)
        except OSError as error:
            reason = "Permission denied" if "symbolic" in str(error) else error.strerror
            where = f"can't open '{name}'" if call.place.is_busybox else f"cannot open '{name}' for reading"
            await call.complain(f"tail: {where}: {reason}")
            continue
        if len(names) > 1 and "q" not in options:
            await call.print(*([""] if shown else []), f"==> {name} <==")
        shown[name] = len(data)
        await call.write(_end_of(data, options))
    if "F" in options or ("f" in options and shown):
        await _follow(call, names if "F" in options else list(shown), shown)
    if not shown and ("f" in options or call.place.is_busybox):
        await call.complain("tail: no files" if call.place.is_busybox else "tail: no files remaining")
    return int(len(shown) < len(names))


def _end_of(data: bytes, options: dict[str, str]) -> bytes:
    amount = options.get("c") or options.get("n", "10")
    pieces = [data[index : index + 1] for index in range(len(data))] if "c" in options else data.splitlines(True)
    count = whole_number(amount.lstrip("+-"))
    return b"".join(pieces[max(count - 1 if amount.startswith("+") else len(pieces) - count, 0) :])


async def _follow(call: Call, names: list[str], shown: dict[str, int]) -> None:
    while True:
        await call.shell.until_files_change()
        for name in names:
            if call.files.kind_of(call.path(name)) != "file" or call.files.stat(call.path(name)).size == shown.get(
                name
            ):
                continue
            data = call.read(name)
            if name not in shown:
                await call.complain(f"tail: {name} has appeared; following end of new file")
            await call.write(data[shown[name] :] if shown.get(name, len(data) + 1) <= len(data) else data)
            shown[name] = len(data)
