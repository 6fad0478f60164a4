"""A machine's files. They exist only in the supervisor's memory."""

import posixpath
from collections.abc import Mapping

from ...errors import SchedlabError

MAX_FILE_BYTES = 64 * 1024
_MAX_BYTES = 1024 * 1024
_MAX_ENTRIES = 400
_MAX_PATH = 255

Changes = Mapping[str, str | None]  # None removes a file. A folder's path ends with a slash, and its text is empty


def _folders_above(path: str) -> list[str]:
    return [path[: index + 1] for index, letter in enumerate(path[:-1]) if letter == "/"]


def changed(files: Mapping[str, str], changes: Changes) -> dict[str, str]:
    """The files after the changes, with every folder above each. The changes may come from a stranger's journal."""
    for path, text in changes.items():
        plain = path.removesuffix("/")
        is_normal = plain.startswith("/") and not plain.startswith("//") and posixpath.normpath(plain) == plain != "/"
        if not is_normal or not path.isprintable() or len(path.encode()) > _MAX_PATH:
            raise SchedlabError(f"{path[:60]!r} cannot be the path of a node's file.")
        if not isinstance(text, str | None) or len((text or "").encode(errors="replace")) > MAX_FILE_BYTES:
            raise SchedlabError(f"{path}: a simulated node's file is text, of at most {MAX_FILE_BYTES // 1024} KiB.")
    after = {path: text for path, text in {**files, **changes}.items() if text is not None}
    after |= {folder: "" for path in after for folder in _folders_above(path)}
    if both := next((path for path in after if f"{path}/" in after), None):
        raise SchedlabError(f"{both} cannot be both a file and a folder.")
    if len(after) > _MAX_ENTRIES or sum(map(len, after.values())) > _MAX_BYTES:
        raise SchedlabError(f"A simulated node has room for {_MAX_ENTRIES} files, of {_MAX_BYTES // 1024} KiB in all.")
    return after


def files_in(files: Mapping[str, str], folder: str) -> dict[str, str]:
    """By name, those that are directly in the folder."""
    below = {path.removeprefix(folder): text for path, text in files.items() if path.startswith(folder)}
    return {name: text for name, text in below.items() if name and "/" not in name}
