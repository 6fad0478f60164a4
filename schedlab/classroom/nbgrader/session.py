"""A lab that is part of an assignment: its work is kept where nbgrader collects it."""

import logging
from dataclasses import replace
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json

from ...session.session import Session
from ...session.spec import AssignmentSpec
from ...session.work_dir import WorkDir
from ..folders import assignment_folder, is_instructors
from .run import is_nbgrader_running


class AssignmentSession(Session):
    spec: AssignmentSpec

    @property
    def is_saved(self) -> bool:
        """nbgrader's run of a notebook must never write to the journal that it grades, not even by a reset."""
        return not is_nbgrader_running()

    def help_used(self) -> Json:
        """Progress also has the hints of self-study, and lacks those of another computer. The journal has its own."""
        try:
            saved = self.work_dir.saved_work()
        except SchedlabError as error:
            logging.getLogger(__name__).warning("The hints that were used earlier are not known: %s", error)
            saved = None
        state = self.own_state()
        shown = state.hints if state else 0
        return super().help_used() | {"hints": max(shown, saved.help.hints if saved and saved.help else 0)}

    def _work_dir(self, notebook_folder: str = "") -> WorkDir:
        in_home, folder = super()._work_dir(), assignment_folder(Path(self.spec.folder))
        return in_home if is_instructors(folder) else replace(in_home, folder=folder)
