"""A kernel that nbgrader runs gets a home and a copy of its folder, so it never touches anyone's lab or files."""

import atexit
import os
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...home import Home
from ..folders import ASSIGNED_LABS
from .run import NbgraderRun, require_plug_in

_MOST_BYTES_COPIED = 20 * 2**20


@dataclass(frozen=True)
class PrivateCopy:
    original: Path
    copy: Path
    users_home: Home

    def original_of(self, path: Path) -> Path:
        return self.original / path.relative_to(self.copy) if path.is_relative_to(self.copy) else path

    def redirect(self, text: str) -> str:
        """A brief gives the learner's files by their full paths, and cells are written with those."""
        return text.replace(f"{self.original}{os.sep}", f"{self.copy}{os.sep}")


@cache
def use_private_copy() -> PrivateCopy:
    from ...runner.scratch import scratch_home

    require_plug_in(Path.cwd())
    cleanup, users_home, original = ExitStack(), Home.default(), Path.cwd()
    atexit.register(cleanup.close)
    copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="schedlab-"))).resolve() / original.name
    copy.mkdir(exist_ok=True)
    entries = {entry.name: entry for entry in original.iterdir()}
    if (course := NbgraderRun.current().course) and ASSIGNED_LABS in entries:
        # Loading a lab runs its Python checks, so the copy that the student handed in is never used.
        entries[ASSIGNED_LABS] = Path(course, "source", original.name, ASSIGNED_LABS)
    for entry in entries.values():
        if entry.is_dir() and (entry.name == ASSIGNED_LABS or entry.name.endswith("-files")):
            shutil.copytree(entry, copy / entry.name, ignore_dangling_symlinks=True, copy_function=shutil.copyfile)
        elif entry.is_file() and entry.stat().st_size <= _MOST_BYTES_COPIED:
            shutil.copy(entry, copy / entry.name)
        else:
            # The notebook may lie in a home folder, which is too large to copy.
            (copy / entry.name).symlink_to(entry)
    os.chdir(copy)
    os.environ["PWD"] = str(copy)
    os.environ["SCHEDLAB_HOME"] = str(cleanup.enter_context(scratch_home()).folder)
    return PrivateCopy(original, copy, users_home)
