"""Finds what was handed in, among files, folders, zip files and courses. Nothing is unpacked to disk."""

import io
import mimetypes
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.steps import MAX_BYTES

from ...runner.journal import SUFFIX, Journal, NotAJournal, parse_journal
from ..folders import ASSIGNED_LABS, is_course, labs_of
from ..lms import SYSTEMS, nbgrader
from ..lms.system import Receipt
from .archives import ZIP_FAULTS, inner_zip, read_member
from .receipts import Read, Receipts

MAX_FILES = 20_000
_CLUTTER = ("Thumbs.db", "desktop.ini", *nbgrader.SIDE_FILES)
_MEDIA = {"image": "a picture", "video": "a video", "audio": "a recording", "application/pdf": "a PDF file"}


class UntouchedNotebook(NotAJournal):
    pass


class NotebookAlone(NotAJournal):
    pass


@dataclass(frozen=True)
class HandIn:
    source: str  # where it is, within what was named
    read: Callable[[], Journal] | None  # None if it is expected and absent
    receipt: Receipt | None = None
    bundle: str = ""  # the folder or zip file that it came in with other files
    # Known only from a course's folders.
    student: str = ""
    assignment: str = ""
    lab: str = ""


def collect(path: Path, assignment: str | None, own: Collection[Path], archives: ExitStack) -> Iterator[HandIn]:
    """`own` has the instructor's files and folders, which may lie among the students'."""

    def from_zip(name: str, file: Path) -> Iterator[HandIn]:
        return _from_zip(name, lambda: archives.enter_context(zipfile.ZipFile(file)), is_download=file == path)

    if is_course(path):
        yield from _from_course(path, assignment)
    elif not path.exists():
        raise SchedlabError(f"There is no file or folder {path}.")
    elif path.is_dir():
        found = [file for file in sorted(path.rglob("*")) if not (file.is_dir() or any(map(file.is_relative_to, own)))]
        files = {file.relative_to(path).as_posix(): file for file in found}
        zips = {name: partial(from_zip, name, file) for name, file in files.items() if _is_ordinary(file)}
        yield from _among({name: partial(_read_file, file) for name, file in files.items()}, zips)
    elif _is_zip(path.name):
        yield from from_zip(path.name, path)
    else:
        read = partial(_read_file, path.resolve())
        receipts = Receipts({path.name: read}).of(path.name)
        journal = None if _is_side_file(path.name) else partial(_journal, path.name, read)
        if journal or receipts:
            yield HandIn(str(path), journal, next(iter(receipts), None))


def _from_course(course: Path, assignment: str | None) -> Iterator[HandIn]:
    for lab in labs_of(course, assignment):
        for student in sorted(course.glob("submitted/[!.]*/")):
            journal, read = student / lab.parent.name / f"{lab.name}{SUFFIX}", None
            for file in (journal.with_name(f"{lab.name}.ipynb"), journal):
                if file.exists() or file.is_symlink():
                    read = partial(_journal, file.name, partial(_read_file, file))
            receipt = Receipt("nbgrader", timing=nbgrader.timing(course, student.name, lab.parent.name))
            source = journal.relative_to(course).as_posix()
            yield HandIn(source, read, receipt, student=student.name, assignment=lab.parent.name, lab=lab.name)


def _among(
    files: Mapping[str, Read], zips: Mapping[str, Callable[[], Iterator[HandIn]]], prefix: str = ""
) -> Iterator[HandIn]:
    """`zips` can open those of the files that may be zip files."""
    if len(files) > MAX_FILES:
        raise SchedlabError(f"There are more than {MAX_FILES} files to look through. Name a smaller folder.")
    visible = {name: read for name, read in files.items() if not _is_hidden(name)}
    receipts = Receipts(visible)
    for name, reason in receipts.faults.items():
        yield HandIn(prefix + name, partial(_refuse, reason))
    # Someone whose submission holds nothing to read is in the class all the same.
    yield from (HandIn(prefix + entry, None, receipt) for entry, own in receipts.by_entry.items() for receipt in own)
    for name, read in visible.items():
        if not _is_worth_reading(name, files):
            continue
        folder = (prefix + name).rpartition("/")[0]
        alone = [HandIn(prefix + name, partial(_journal, name, read), bundle=folder)]
        for hand_in in zips[name]() if _is_zip(name) and name in zips else alone:
            yield from [replace(hand_in, receipt=receipt) for receipt in receipts.of(name)] or [hand_in]


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__")) and part != ".." for part in PurePosixPath(name).parts)


def _is_side_file(name: str) -> bool:
    return name in _CLUTTER or any(system.is_side_file(name) for system in SYSTEMS)


def _is_worth_reading(name: str, files: Collection[str]) -> bool:
    """Not the files that accompany a journal. Any other is looked at, so that no work is missed."""
    *folders, base = PurePosixPath(name).parts or [""]
    is_given = any(folder == ASSIGNED_LABS or folder.endswith("-files") for folder in folders)
    has_journal = name.removesuffix(".ipynb") + SUFFIX in files
    return not (has_journal or _is_side_file(base) or (is_given and not base.endswith(".json")))


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    return {member.filename.replace("\\", "/"): member for member in archive.infolist() if not member.is_dir()}


def _from_zip(name: str, open_it: Callable[[], zipfile.ZipFile], *, is_download: bool) -> Iterator[HandIn]:
    prefix = "" if is_download else f"{name}/"
    try:
        members = _members(archive := open_it())
        files = {inner: partial(read_member, archive, member) for inner, member in members.items()}
        zips = {inner: partial(_from_inner_zip, prefix + inner, archive, member) for inner, member in members.items()}
        for hand_in in _among(files, zips, prefix):
            yield hand_in if is_download or hand_in.receipt else replace(hand_in, bundle=name)
    except (*ZIP_FAULTS, SchedlabError) as error:
        yield HandIn(name, partial(_refuse, f"the zip file cannot be read ({error})"))


def _from_inner_zip(name: str, outer: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[HandIn]:
    def read(inner: zipfile.ZipInfo, limit: int) -> bytes:
        return read_member(inner_zip(outer, member), inner, limit)

    try:
        files = {inner: partial(read, each) for inner, each in _members(inner_zip(outer, member)).items()}
        found = [replace(hand_in, bundle=name) for hand_in in _among(files, {}, f"{name}/")]
    except (*ZIP_FAULTS, SchedlabError) as error:
        found = [HandIn(name, partial(_refuse, f"the zip file cannot be read ({error})"))]
    yield from found


def _refuse(reason: str) -> Journal:
    raise SchedlabError(reason)


def _journal(name: str, read: Read) -> Journal:
    """A journal is known by its content, so one that was renamed is graded too."""
    if name.endswith(".ipynb"):
        if nbgrader.is_untouched(read(MAX_BYTES)):
            raise UntouchedNotebook("the notebook has no code of the student's, and there is no journal")
        raise NotebookAlone("it is a notebook without its journal, and only nbgrader runs cells")
    kind = mimetypes.guess_type(f"file{PurePosixPath(name).suffix}")[0] or ""
    if media := _MEDIA.get(kind) or _MEDIA.get(kind.partition("/")[0]):
        raise NotAJournal(f"it is {media}. Ask the student for the file whose name ends in {SUFFIX}")
    return parse_journal(io.BytesIO(read(MAX_BYTES + 1)))


def _is_ordinary(path: Path) -> bool:
    """A link could lead to any of the instructor's files, and a pipe would never end."""
    return path.is_file() and not path.is_symlink()


def _read_file(path: Path, limit: int) -> bytes:
    if not _is_ordinary(path):
        raise SchedlabError("it is not an ordinary file")
    try:
        with path.open("rb") as stream:
            return stream.read(limit)
    except OSError as error:
        raise SchedlabError(f"it cannot be opened: {error.strerror}") from None
