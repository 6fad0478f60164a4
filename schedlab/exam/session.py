"""A lab while it is an exam's task: it has no name, gives no help, and leaves the learner's progress alone."""

import logging
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from itertools import takewhile
from pathlib import Path
from typing import NoReturn

from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from schedlab_clusters.files import set_aside, write_file
from schedlab_clusters.journal.commands import Journaling
from schedlab_clusters.kube.objects import Json
from schedlab_grader import Report

from ..progress_messages import say
from ..runner.journal import SUFFIX, Journal, Seen
from ..runner.run import Run
from ..scenario.loading import Scenario
from ..session.progress import LabProgress
from ..session.session import Session
from ..session.spec import TaskSpec
from ..session.state import SessionState
from ..session.stopping import stop
from ..session.work_dir import WorkDir
from .resumes import Resumes, digest_of
from .state import USED_EXPLAIN, Exam

_OVER = "That exam is over. For its result: schedlab exam result. To practise: schedlab drill"
_DIFFERS = "This task's cluster did not come back exactly as you left it."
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

    @property
    def _resumes_file(self) -> Path:
        return self.home.exams / self.spec.task / "resumes.json"

    def resumes(self) -> Resumes:
        return Resumes.read(self._resumes_file)

    @property
    def differences(self) -> str:  # type: ignore[override]
        warning = self.resumes().warning
        return warning and f"**Look over your work.** {warning}"

    def _work_digest(self) -> str:
        return digest_of(self.work_dir.saved_work(), self.work_dir.read_files(self.scenario))

    def note_live_grade(self, report: Report) -> None:
        self.resumes().save(self._resumes_file, live=Seen.of(report), work=self._work_digest())

    def live_grade(self) -> Seen | None:
        """None unless the work is as it was when it got that grade."""
        return self.resumes().live_grade_of(self._work_digest())

    def work_to_replay(self) -> tuple[Scenario, Journal]:
        if not (journal := self.work_dir.saved_work()):
            raise SchedlabError(f"{self.work_dir.journal} is missing.")
        scenario = self._staged_as(journal.revision)
        # The files may have been edited while no cluster ran.
        texts = journal.files | self.work_dir.read_files(scenario)
        seen = self.resumes().live_grade_of(digest_of(journal, texts))
        return scenario, journal.model_copy(update={"files": texts, "seen": seen})

    def _stage_once(
        self, state: SessionState, work_dir: WorkDir, scenario: Scenario, work: Journal | None, *, discard: bool
    ) -> list[str]:
        remarks = super()._stage_once(state, work_dir, scenario, work, discard=discard)
        if discard:
            self._resumes_file.unlink(missing_ok=True)
        if not work or not any(step.by == "learner" for step in work.steps):
            return remarks
        # They are shown with the task from now on, in the panel too.
        self._review_replay(scenario, work, " ".join(remarks))
        return []

    def _review_replay(self, scenario: Scenario, work: Journal, remarks: str) -> None:
        """Compare the cluster with the one that was left. `remarks` says what the replay could not do."""
        resumes, texts = self.resumes(), self.work_dir.read_files(scenario)
        live = resumes.live_grade_of(digest_of(work, texts))
        if live and live.is_settled:
            differs = not self._grades_as(live, scenario, texts)
        else:
            differs, resumes = bool(remarks), resumes.model_copy(update={"is_unconfirmed": True})
        warning = f"{_DIFFERS} {remarks}".strip() if differs or remarks else resumes.warning
        resumes.save(self._resumes_file, has_differed=differs or resumes.has_differed, warning=warning)

    def _grades_as(self, live: Seen, scenario: Scenario, texts: Mapping[str, str]) -> bool:
        try:
            report, _ = Run(self.home, self.cluster, scenario).settle_and_grade(texts, run_learner_code=True)
        except ClusterUnavailable as error:
            logging.getLogger(__name__).warning("The replay of %s could not be graded: %s", self.spec.task, error)
            return False
        return Seen.of(report) == live

    def discard_work_after(self, end: int) -> None:
        """A cluster that holds late work is stopped. Late files are set aside: the journal has them as they were."""
        work_dir, end = self.work_dir, end + _GRACE_SECONDS
        folder, journal = work_dir.files_folder, self._readable_work()
        has_late_files = folder.exists() and any(path.lstat().st_mtime > end for path in (folder, *folder.rglob("*")))
        if not has_late_files and self.is_current() and not self._may_have_steps_after(end):
            return
        stop(self.home)
        if journal:
            steps = list(takewhile(lambda step: (step.time or 0) <= end, journal.steps))
            work_dir.write_journals(journal.model_copy(update={"steps": steps}))
        if has_late_files:
            say(f"Files that were changed after the end do not count. They are kept in {set_aside(folder)}")

    def _readable_work(self) -> Journal | None:
        """A damaged journal must not keep the exam from ending. Grading reports it."""
        try:
            return self.work_dir.saved_work()
        except SchedlabError as error:
            logging.getLogger(__name__).warning("%s", error)
            return None

    def _may_have_steps_after(self, end: int) -> bool:
        """The journal is not saved after the end, so its deadline is lifted for one write."""
        try:
            self.cluster.call(Journaling.stop_saving_at, self.home.exam_end.with_name("no-exam-end"))
            is_saved = self.cluster.call(Journaling.flush).is_saved
            self.cluster.call(Journaling.stop_saving_at, self.home.exam_end)
        except SchedlabError as error:
            logging.getLogger(__name__).warning("The cluster of %s does not answer: %s", self.spec.task, error)
            return True
        journal = self._readable_work() if is_saved else None
        return not journal or any(step.by == "learner" and (step.time or 0) > end for step in journal.steps)

    def _refuse(self, what: str) -> NoReturn:
        self._require_unfinished()
        raise SchedlabError(f"An exam has no {what} until its end. To end it: schedlab exam finish")

    def check(self) -> NoReturn:
        self._refuse("checks")

    def next_hints(self) -> NoReturn:
        self._refuse("hints")

    def solution(self) -> NoReturn:
        self._refuse("solutions")
