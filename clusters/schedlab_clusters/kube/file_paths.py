"""Paths in a container or on a node, as text."""

import posixpath
from functools import lru_cache


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


@lru_cache(maxsize=4096)
def absolute(path: str, folder: str = "/") -> str:
    return posixpath.normpath("/" + posixpath.join(folder, path).lstrip("/"))


def folders_above(path: str) -> list[str]:
    return [path[:index] for index, letter in enumerate(path) if letter == "/" and index]
