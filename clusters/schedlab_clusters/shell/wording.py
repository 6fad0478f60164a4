"""Rewrites the library's error messages as the shell and the tools of the real image would word them."""

import errno
import os
import re

from ..kube.file_paths import absolute
from .calls import Place

_SHELL = r"(?:ba)?sh: (?:line \d+: )?"
_UNKNOWN = re.compile(rf"^{_SHELL}(\S+): command not found.*", re.MULTILINE)
_REFUSED = re.compile(r"^(.*?)('?)([^\s':]+)\2: (?:io error: )?filesystem is read-only$", re.MULTILINE)
_REDIRECTION = re.compile(rf"^{_SHELL}(\S+): (Read-only file system|Permission denied)$", re.MULTILINE)
_PREFIX = re.compile(r"^(?:ba)?sh: line \d+: ", re.MULTILINE)
_MARKS = (b"command not found", b"read-only", b"sh: line ", b"No such file", b"symbolic links", b"filesystem full")
_BUSYBOX = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^cat: ([^\s']+): (No such file)", r"cat: can't open '\1': \2"),
        (r"^touch: cannot touch '(\S+)':", r"touch: \1:"),
        (r"^head: cannot open '(\S+)' for reading:", r"head: \1:"),
        (r"^cp: cannot copy ('\S+': No such)", r"cp: can't stat \1"),
        (r"^(rm|mkdir|mv): cannot ", r"\1: can't "),
        (r"^sh: cd: (\S+): (No such file)", r"sh: cd: can't cd to \1: \2"),
    )
]


def not_found(place: Place, name: str, *, is_bash: bool) -> str:
    if is_bash:
        return f"bash: {name}: command not found"
    return f"sh: {name}: not found" if place.is_busybox else f"sh: 1: {name}: not found"


def as_the_real_one(data: bytes, place: Place, *, is_bash: bool) -> bytes:
    if not any(mark in data for mark in _MARKS):
        return data

    def unknown(found: re.Match[str]) -> str:
        if place.may_have_any_program:
            return f"schedlab: The program {found[1]} is not simulated."
        return not_found(place, found[1], is_bash=is_bash)

    def refused(found: re.Match[str]) -> str:
        number = place.view.mount_of(absolute(found[3], place.folder)).refusal or _usual_refusal(place)
        return f"{found[1]}{found[2]}{found[3]}{found[2]}: {os.strerror(number)}"

    text = _REFUSED.sub(refused, _UNKNOWN.sub(unknown, data.decode("latin-1")))
    text = re.sub(r"(io error: )?filesystem full: .*", os.strerror(errno.ENOSPC), text)
    if place.user.number:
        # A file that this user may not read is a link to itself.
        text = re.sub(r"(?i)(io error: )?too many levels of symbolic links", os.strerror(errno.EACCES), text)
    if not is_bash:
        text = _REDIRECTION.sub(r"sh: can't create \1: \2" if place.is_busybox else r"sh: cannot create \1: \2", text)
    text = _PREFIX.sub("bash: " if is_bash else "sh: ", text)
    for pattern, replacement in _BUSYBOX if place.is_busybox else ():
        text = pattern.sub(replacement, text)
    return text.encode("latin-1", errors="replace")


def _usual_refusal(place: Place) -> int:
    """For a relative path, since the message does not say in which folder the command ran."""
    return errno.EACCES if place.user.number else errno.EROFS
