"""Starts an exam, moves between its tasks and ends it. A task is graded silently whenever it is left."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from schedlab_clusters.backends import DEFAULT, backend_named
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file
from schedlab_grader import Report

from ..home import Home
from ..runner.run import Stalled
from ..scenario.catalog import entry_of, find_labs, lab_folders
from ..scenario.folder import lab_name
from ..scenario.loading import load_scenario
from ..session.hooks import Hooks
from ..session.spec import TaskSpec, chosen_cluster
from ..session.stopping import stop
from .paper import Form, draw
from .session import TaskSession
from .state import Exam


def _require_task(exam: Exam, number: int) -> None:
    if not 1 <= number <= len(exam.tasks):
        raise SchedlabError(f"This exam has tasks 1 to {len(exam.tasks)}, and no task {number}.")


def _missed(report: Report) -> list[str]:
    """Each goal and rule by its title. A message that several of them share is given once."""
    lines, said = [], set()
    for result in (result for result in report.results if not result.passed):
        why = "" if result.message in said or not result.look_at else f" {result.message}"
        lines.append(f"{'Broken rule' if result.is_guard else 'Missed'}: {result.title.replace('`', '')}.{why}")
        said.add(result.message)
    if report.unsettled:
        lines.append(f"The cluster had not settled: {report.unsettled}.")
    return lines


@dataclass(frozen=True)
class ExamRunner:
    home: Home
    hooks: Hooks

    @contextmanager
    def one_command_at_a_time(self) -> Iterator[None]:
        self.home.create()
        with FileLock(self.home.folder / "exam.lock"):
            yield

    def begin(self, form: Form, seed: int | None, cluster: str | None, labs: Sequence[str]) -> Exam:
        backend = backend_named(chosen_cluster(cluster))
        given = map(entry_of, dict.fromkeys(find_labs(labs)))
        pool = [lab for lab in given if backend.simulates_machines or not lab.simulator_only]
        if labs and not pool:
            raise SchedlabError(f"None of those labs runs on {backend.title}. Use --cluster {DEFAULT.name}")
        seed = secrets.randbelow(10**6) if seed is None else seed
        if labs:
            tasks = draw(pool, form.tasks, seed)
        else:
            from .fresh_paper import draw_fresh

            tasks = draw_fresh(self.home, form.tasks, seed, real_nodes=not backend.simulates_machines)
        # A faulty lab is reported now, and not when the clock is running.
        for task in tasks:
            scenario = load_scenario(Path(task.folder), task.seed)
            scenario.require_runs_on(backend.open(self.home.folder).version())
            task.max_score = scenario.max_score
        previous = Exam.latest(self.home)
        exam = Exam(previous.number + 1 if previous else 1, seed, backend.name, 0, 0, tasks)
        # The clock starts once the cluster is up, which on kind or at a first download takes a while.
        self.session_of(exam, 1).start()
        exam.began = int(time.time())
        exam.ends = exam.began + 60 * form.minutes
        self._open(exam, 1)
        return exam

    def session_of(self, exam: Exam, number: int) -> TaskSession:
        task = exam.tasks[number - 1]
        # schedlab may have been installed elsewhere since.
        moved = (str(folder) for folder in lab_folders() if lab_name(folder) == task.lab)
        folder = task.folder if Path(task.folder).is_dir() else next(moved, task.folder)
        spec = TaskSpec(task.lab, exam.cluster, folder=folder, seed=task.seed, task=f"{exam.number}/task-{number}")
        return TaskSession(self.home, spec, self.hooks)

    def go_to(self, exam: Exam, number: int) -> str:
        """Open a task. Return what the candidate should know about their earlier work on it."""
        _require_task(exam, number)
        if number != exam.current:
            self._leave(exam)
        was_opened = exam.tasks[number - 1].is_opened
        notice = self.session_of(exam, number).start()
        self._open(exam, number)
        return notice if was_opened else ""

    def toggle_flag(self, exam: Exam, number: int) -> bool:
        """Returns whether the task is now flagged."""
        _require_task(exam, number)
        task = exam.tasks[number - 1]
        task.is_flagged = not task.is_flagged
        exam.save(self.home)
        return task.is_flagged

    def finish(self, exam: Exam) -> None:
        self._leave(exam)
        exam.is_over = True
        exam.save(self.home)
        self.home.exam_end.unlink(missing_ok=True)
        stop(self.home)

    def _open(self, exam: Exam, number: int) -> None:
        if number != exam.current:
            exam.current, exam.since = number, int(time.time())
        exam.tasks[number - 1].is_opened = True
        exam.save(self.home)
        write_file(self.home.exam_end, f"{exam.ends}\n")

    def _leave(self, exam: Exam) -> None:
        task, now = exam.tasks[exam.current - 1], min(int(time.time()), exam.ends)
        session = self.session_of(exam, exam.current)
        if not exam.seconds_left:
            stop(self.home)
            session.discard_work_after(exam.ends)
        session.start()
        try:
            report = session.grade_and_record()
        except Stalled:
            report = self._grade_on_a_new_cluster(session)
        task.score, task.max_score = report.score, report.max_score
        task.missed = _missed(report)
        task.seconds += max(now - exam.since, 0)
        exam.since = now
        exam.save(self.home)

    def _grade_on_a_new_cluster(self, session: TaskSession) -> Report:
        """If that stalls too, the work is the cause. An error would then keep the candidate from ever moving on."""
        stop(self.home)
        session.start()
        try:
            return session.grade_and_record()
        except Stalled as stalled:
            return stalled.report
