"""Where things are in an nbgrader course, who may read them, and where they are in a fetched assignment."""

import logging
import re
import stat
from pathlib import Path
from typing import TYPE_CHECKING

from schedlab_clusters.errors import SchedlabError

from ..progress_messages import say

if TYPE_CHECKING:
    from ..scenario.archive import Archive

# An assignment keeps its labs in a folder of this name, beside its notebooks.
ASSIGNED_LABS = "labs"
# In a course, beside source/ and release/. It holds each assignment's complete labs.
ANSWERS = "schedlab-answers"
REVISIONS = ".revisions"

CONFIG, DATABASE, _EXPORT = "nbgrader_config.py", "gradebook.db", "grades.csv"
# nbgrader makes these when it first needs them, with whatever rights the umask leaves.
_WORK_FOLDERS = ("submitted", "autograded", "feedback")
# Only the top of each is closed. nbgrader copies what is inside to students, with its rights.
_PRIVATE = (ANSWERS, "source", *_WORK_FOLDERS, CONFIG, f"{DATABASE}*", _EXPORT)
_SHARED_WITH_GROUP = re.compile(rb"^c\.CourseDirectory\.groupshared\s*=\s*True\b", re.MULTILINE)


def is_course(path: Path) -> bool:
    return (path / ANSWERS).is_dir()


def labs_of(course: Path, assignment: str | None) -> list[Path]:
    labs = [lab for lab in sorted((course / ANSWERS).glob("[!.]*/*/")) if assignment in (None, lab.parent.name)]
    if not labs:
        raise SchedlabError(f"{course} has no assignment {assignment or ''} that was made with `schedlab assign`.")
    return labs


def is_instructors(assignment_folder: Path) -> bool:
    """nbgrader would hand what is in these folders to every student, or put it in place of their own."""
    step = assignment_folder.parent
    return step.name in ("source", "release") and is_course(step.parent)


def assignment_folder(lab: Path) -> Path:
    return lab.parent.parent if lab.parent.name == ASSIGNED_LABS else lab


def archive_of(whole_lab: Path) -> "Archive":
    """Every revision that an assignment released. It holds answers, so it is kept with them."""
    # Each terminal that JupyterLab opens imports this module, and should not wait for the scenario's models.
    from ..scenario.archive import Archive

    return Archive(whole_lab.parents[1] / REVISIONS / whole_lab.parent.name)


def make_private(course: Path, *, may_add: bool = True) -> None:
    """Keeps answers, work and grades from other accounts. The folder itself is left as it is: it may be a home.

    With `may_add`, what nbgrader would create later is created now, so that it is private too.
    """
    config = course / CONFIG
    try:
        is_shared = config.is_file() and _SHARED_WITH_GROUP.search(config.read_bytes())
        others = stat.S_IRWXO if is_shared else stat.S_IRWXO | stat.S_IRWXG
        if may_add and config.is_file() and course.stat().st_mode & others:
            _create_ahead_of_nbgrader(course)
    except OSError as error:
        _warn(course, error)
        return
    for path in (path for pattern in _PRIVATE for path in course.glob(pattern)):
        try:
            if (mode := stat.S_IMODE(path.stat().st_mode)) & others:
                path.chmod(mode & ~others)
        except OSError as error:
            _warn(path, error)


def _create_ahead_of_nbgrader(course: Path) -> None:
    """nbgrader keeps the rights of what exists."""
    for name in _WORK_FOLDERS:
        (course / name).mkdir(exist_ok=True)
    if not (course / _EXPORT).exists():
        (course / _EXPORT).touch()
    if not (database := course / DATABASE).exists():
        from nbgrader.api import Gradebook

        database.touch()
        Gradebook(f"sqlite:///{database.resolve()}").close()


def _warn(path: Path, error: OSError) -> None:
    logging.getLogger(__name__).warning("%s could not be made private: %s", path, error)
    say(f"Warning: other accounts may be able to read {path}. It could not be made private: {error.strerror}.")
