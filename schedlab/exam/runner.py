"""Starts an exam, moves between its tasks and ends it. A task is graded silently whenever it is left."""

import logging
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

from ..home import Home
from ..progress_messages import say
from ..runner.scratch import scratch_home
from ..scenario.catalog import entry_of, find_labs, lab_folders
from ..scenario.folder import lab_name
from ..scenario.loading import load_scenario
from ..session.hooks import Hooks
from ..session.spec import TaskSpec, chosen_cluster
from ..session.stopping import stop
from .grading import grade_from_journal, grade_live, leave_for_later
from .paper import Form, draw
from .session import TaskSession
from .state import Exam, Outcome, Task


def _require_task(exam: Exam, number: int) -> None:
    if not 1 <= number <= len(exam.tasks):
        raise SchedlabError(f"This exam has tasks 1 to {len(exam.tasks)}, and no task {number}.")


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
        self.grade_the_rest(exam)
        exam.is_over = True
        exam.save(self.home)
        self.home.exam_end.unlink(missing_ok=True)
        stop(self.home)

    def grade_the_rest(self, exam: Exam) -> None:
        """Grade from its journal each task that has no grade yet. The home's own cluster is not touched."""
        due = [(number, task) for number, task in enumerate(exam.tasks, 1) if task.outcome == Outcome.NOT_GRADED]
        if not due:
            return
        with scratch_home() as scratch:
            for number, task in due:
                say(f"Grading task {number} from its journal.")
                grade_from_journal(task, self.session_of(exam, number), scratch)
                exam.save(self.home)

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
            session.discard_work_after(exam.ends)
        if not (session.is_current() and self._could_grade_live(task, session)):
            leave_for_later(task, session)
        task.seconds += max(now - exam.since, 0)
        exam.since = now
        exam.save(self.home)

    def _could_grade_live(self, task: Task, session: TaskSession) -> bool:
        """An error would keep the candidate from moving on. So only work that cannot be saved raises one."""
        try:
            grade_live(task, session)
        except Exception:
            logging.getLogger(__name__).exception("%s could not be graded on its cluster", session.spec.shown_name)
            stop(self.home)
            return False
        return True
