"""A lab that is part of an assignment: its work is kept where nbgrader collects it."""

from dataclasses import replace
from pathlib import Path

from ..session.session import Session
from ..session.work_dir import WorkDir
from .folders import assignment_folder, is_instructors
from .nbgrader_run import is_nbgrader_running


class AssignmentSession(Session):
    @property
    def is_saved(self) -> bool:
        """nbgrader's run of a notebook must never write to the journal that it grades, not even by a reset."""
        return not is_nbgrader_running()

    def _work_dir(self, beside: Path | None) -> WorkDir:
        in_home, folder = super()._work_dir(None), assignment_folder(Path(self.spec.folder))
        return in_home if is_instructors(folder) else replace(in_home, folder=folder)
