"""A lab while it is an exam's task: it has no name, gives no help, and leaves the learner's progress alone."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import set_aside, write_file
from schedlab_clusters.journal.commands import Journaling
from schedlab_clusters.kube.objects import Json
from schedlab_grader import Report

from ..progress_messages import say
from ..runner.journal import SUFFIX, Journal
from ..scenario.loading import Scenario
from ..session.progress import LabProgress
from ..session.session import Session
from ..session.spec import TaskSpec
from ..session.work_dir import WorkDir
from .state import USED_EXPLAIN, Exam

_OVER = "That exam is over. For its result: schedlab exam result. To practise: schedlab drill"
# The clock counts whole seconds.
_GRACE_SECONDS = 1


class TaskSession(Session):
    gives_feedback = False
    title = "Exam"
    spec: TaskSpec

    def _work_dir(self, notebook_folder: str = "") -> WorkDir:
        folder = self.home.exams / self.spec.task
        return WorkDir(self.home, self.spec, folder / f"work{SUFFIX}", Path(notebook_folder or folder))

    def _updating_progress(self) -> AbstractContextManager[LabProgress]:
        return nullcontext(LabProgress())

    def help_used(self) -> Json:
        return {}

    def note_result(self, report: Report, as_of: float, texts: Mapping[str, str]) -> None:
        """A candidate could read it in the journal."""

    def note_explain(self) -> None:
        write_file(self.work_dir.journal.with_name(USED_EXPLAIN), "")

    def exam(self) -> Exam | None:
        """None while the first task is staged."""
        exam = Exam.latest(self.home)
        return exam if exam and self.spec.task.startswith(f"{exam.number}/") else None

    def _require_unfinished(self) -> None:
        if (exam := self.exam()) and exam.is_over:
            raise SchedlabError(_OVER)

    def require_current(self) -> str:
        if not self.home.exam_end.exists():
            self._require_unfinished()
        return super().require_current()

    def require_time_left(self) -> None:
        if (exam := self.exam()) and not exam.seconds_left:
            raise SchedlabError("The exam's time is up. For your result: schedlab exam finish")

    def reset(self, *, undo: bool = False) -> str:
        self._require_unfinished()
        self.require_time_left()
        return super().reset(undo=undo)

    def _save_work(
        self, work_dir: WorkDir, scenario: Scenario, saved: Journal | None, head: Json, *, discard: bool
    ) -> None:
        self.cluster.call(Journaling.stop_saving_at, self.home.exam_end)
        super()._save_work(work_dir, scenario, saved, head, discard=discard)

    def discard_work_after(self, end: int) -> None:
        """The cluster must be stopped. Late files are set aside, and the next start restores them from the journal."""
        work_dir, end = self.work_dir, end + _GRACE_SECONDS
        if journal := work_dir.saved_work():
            steps = list(takewhile(lambda step: (step.time or 0) <= end, journal.steps))
            work_dir.write_journals(journal.model_copy(update={"steps": steps}))
        folder = work_dir.files_folder
        if folder.exists() and any(path.lstat().st_mtime > end for path in (folder, *folder.rglob("*"))):
            say(f"Files that were changed after the end do not count. They are kept in {set_aside(folder)}")

    def _refuse(self, what: str) -> NoReturn:
        self._require_unfinished()
        raise SchedlabError(f"An exam has no {what} until its end. To end it: schedlab exam finish")

    def check(self) -> NoReturn:
        self._refuse("checks")

    def next_hints(self) -> NoReturn:
        self._refuse("hints")

    def solution(self) -> NoReturn:
        self._refuse("solutions")
