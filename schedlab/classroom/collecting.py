"""Finds what was handed in, among files, folders, zip files and courses. Nothing is unpacked to disk."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

from schedlab_clusters.errors import SchedlabError

from ..runner.journal import SUFFIX, Journal, parse_journal
from .folders import ANSWERS, ASSIGNED_LABS

Entry = TypeVar("Entry")
MAX_FILES = 20_000
_MAX_INNER_ZIP_BYTES = 20 * 2**20
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
_NOTEBOOK_ALONE = "it is a notebook without its journal, and only nbgrader runs cells"


@dataclass(frozen=True)
class HandIn:
    source: str  # where it is, within what was named
    read: Callable[[], Journal] | None  # None if it is expected and absent
    # Known only from a course's folders.
    student: str = ""
    assignment: str = ""
    lab: str = ""


def is_course(path: Path) -> bool:
    return (path / ANSWERS).is_dir()


def labs_of(course: Path, assignment: str | None) -> list[Path]:
    labs = [lab for lab in sorted((course / ANSWERS).glob("[!.]*/*/")) if assignment in (None, lab.parent.name)]
    if not labs:
        raise SchedlabError(f"{course} has no assignment {assignment or ''} that was made with `schedlab assign`.")
    return labs


def collect(path: Path, assignment: str | None, out: Path, archives: ExitStack) -> list[HandIn]:
    if is_course(path):
        return list(_from_course(path, assignment))
    if not path.exists():
        raise SchedlabError(f"There is no file or folder {path}.")
    if not path.is_dir():
        is_zip = path.suffix.lower() == ".zip"
        return (
            list(_from_zip("", path, archives)) if is_zip else [HandIn(str(path), partial(_read_file, path.resolve()))]
        )
    found = [file for file in sorted(path.rglob("*")) if not file.is_dir() and not file.is_relative_to(out)]
    hand_ins: list[HandIn] = []
    for name, file in _worth_reading({file.relative_to(path).as_posix(): file for file in found}).items():
        if name.lower().endswith(".zip") and not file.is_symlink() and file.is_file():
            hand_ins += _from_zip(f"{name}/", file, archives)
        else:
            hand_ins.append(HandIn(name, partial(_read_file, file)))
    return hand_ins


def _from_course(course: Path, assignment: str | None) -> Iterator[HandIn]:
    for lab in labs_of(course, assignment):
        for student in sorted(course.glob("submitted/[!.]*/")):
            journal, read = student / lab.parent.name / f"{lab.name}{SUFFIX}", None
            for file in (journal.with_name(f"{lab.name}.ipynb"), journal):
                if file.exists() or file.is_symlink():
                    read = partial(_read_file, file)
            yield HandIn(journal.relative_to(course).as_posix(), read, student.name, lab.parent.name, lab.name)


def _worth_reading(files: dict[str, Entry]) -> dict[str, Entry]:
    """Leave out the files that accompany a journal. Any other file gets a row, so that no work is missed."""
    if len(files) > MAX_FILES:
        raise SchedlabError(f"There are more than {MAX_FILES} files to look through. Name a smaller folder.")
    kept = {}
    for name, entry in files.items():
        *folders, base = PurePosixPath(name).parts or [""]
        is_hidden = any(part.startswith((".", "__")) and part != ".." for part in [*folders, base])
        is_given = any(folder == ASSIGNED_LABS or folder.endswith("-files") for folder in folders)
        has_journal = name.removesuffix(".ipynb") + SUFFIX in files
        if not (is_hidden or has_journal or base == "timestamp.txt" or (is_given and not base.endswith(".json"))):
            kept[name] = entry
    return kept


def _from_zip(prefix: str, file: Path, archives: ExitStack) -> Iterator[HandIn]:
    try:
        archive = archives.enter_context(zipfile.ZipFile(file))
        for name, member in _members(archive).items():
            if name.lower().endswith(".zip"):
                yield from _from_inner_zip(f"{prefix}{name}", archive, member)
            else:
                yield HandIn(f"{prefix}{name}", partial(_read_member, archive, member))
    except (*_ZIP_FAULTS, SchedlabError) as error:
        yield HandIn(prefix.rstrip("/") or file.name, partial(_refuse, f"the zip file cannot be read ({error})"))


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    return _worth_reading({m.filename.replace("\\", "/"): m for m in archive.infolist() if not m.is_dir()})


def _from_inner_zip(name: str, outer: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[HandIn]:
    """A student's own zip, inside the LMS's. It is opened again for each reading, so that few are in memory."""

    def opened() -> zipfile.ZipFile:
        with outer.open(member) as stream:
            data = stream.read(_MAX_INNER_ZIP_BYTES + 1)
        if len(data) > _MAX_INNER_ZIP_BYTES:
            raise SchedlabError(f"it is larger than {_MAX_INNER_ZIP_BYTES // 2**20} MiB")
        return zipfile.ZipFile(io.BytesIO(data))

    try:
        for inner_name, inner in _members(opened()).items():
            yield HandIn(f"{name}/{inner_name}", partial(lambda inner: _read_member(opened(), inner), inner))
    except (*_ZIP_FAULTS, SchedlabError) as error:
        yield HandIn(name, partial(_refuse, f"the zip file cannot be read ({error})"))


def _refuse(reason: str) -> Journal:
    raise SchedlabError(reason)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Journal:
    if member.filename.endswith(".ipynb"):
        raise SchedlabError(_NOTEBOOK_ALONE)
    try:
        with archive.open(member) as stream:
            return parse_journal(stream)
    except _ZIP_FAULTS as error:
        raise SchedlabError(f"it cannot be unpacked ({error})") from None


def _read_file(path: Path) -> Journal:
    if path.suffix == ".ipynb":
        raise SchedlabError(_NOTEBOOK_ALONE)
    # A link could lead to any of the instructor's files, and a pipe would never end.
    if path.is_symlink() or not path.is_file():
        raise SchedlabError("it is not an ordinary file")
    try:
        with path.open("rb") as stream:
            return parse_journal(stream)
    except OSError as error:
        raise SchedlabError(f"it cannot be opened: {error.strerror}") from None
