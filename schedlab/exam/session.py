"""A lab while it is an exam's task: it has no name, gives no help, and leaves the learner's progress alone."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NoReturn

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json
from schedlab_grader import Report

from ..runner.journal import SUFFIX
from ..session.progress import LabProgress
from ..session.session import Session
from ..session.work_dir import WorkDir


def _refuse(what: str) -> NoReturn:
    raise SchedlabError(f"An exam has no {what} until its end. To end it: schedlab exam finish")


class TaskSession(Session):
    gives_feedback = False
    title = "Exam"

    def _work_dir(self, beside: Path | None) -> WorkDir:
        folder = self.home.exams / self.spec.task
        return WorkDir(self.spec, folder / f"work{SUFFIX}", beside or folder)

    def _updating_progress(self) -> AbstractContextManager[LabProgress]:
        return nullcontext(LabProgress())

    def help_used(self) -> Json:
        return {}

    def note_result(self, report: Report, as_of: float, texts: Mapping[str, str]) -> None:
        """A candidate could read it in the journal."""

    def check(self) -> NoReturn:
        _refuse("checks")

    def next_hints(self) -> NoReturn:
        _refuse("hints")

    def solution(self) -> NoReturn:
        _refuse("solutions")
