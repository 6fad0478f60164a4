"""Begins an exam, moves between its tasks and ends it. A task is graded, unseen, whenever it is left."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from schedlab_clusters.cluster import open_cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file

from ..home import Home
from ..scenario.catalog import entry_of, find_labs, lab_folders, lab_name
from ..scenario.loading import load_scenario
from ..session.lifecycle import stop
from ..session.session import Session
from ..session.spec import LabSpec, chosen_cluster
from .paper import Form, draw, is_exam_material
from .state import Exam


@contextmanager
def one_command_at_a_time(home: Home) -> Iterator[None]:
    home.create()
    with FileLock(home.folder / "exam.lock"):
        yield


def begin(home: Home, form: Form, seed: int | None, cluster: str | None, labs: Sequence[str]) -> Exam:
    kind = chosen_cluster(cluster)
    open_cluster(kind, home.folder)
    pool = list(map(entry_of, dict.fromkeys(find_labs(labs)) if labs else lab_folders()))
    pool = [lab for lab in pool if (labs or is_exam_material(lab)) and (kind == "sim" or not lab.simulator_only)]
    if not pool:
        raise SchedlabError("None of those labs runs on that cluster. Use --cluster sim")
    seed = secrets.randbelow(10**6) if seed is None else seed
    tasks = draw(pool, form.tasks, seed)
    # A faulty lab is reported now, and not when the clock is running.
    for task in tasks:
        task.max_score = sum(goal.points for goal in load_scenario(Path(task.folder), task.seed).goals)
    previous = Exam.latest(home)
    exam = Exam(previous.number + 1 if previous else 1, seed, kind, 0, 0, tasks)
    # The clock starts once the cluster is up, which on kind or at a first download takes a while.
    session_of(home, exam, 1).start()
    exam.began = int(time.time())
    exam.ends = exam.began + 60 * form.minutes
    _open(home, exam, 1)
    return exam


def session_of(home: Home, exam: Exam, number: int) -> Session:
    task = exam.tasks[number - 1]
    # schedlab may have been installed elsewhere since.
    moved = (str(folder) for folder in lab_folders() if lab_name(folder) == task.lab)
    folder = task.folder if Path(task.folder).is_dir() else next(moved, task.folder)
    return Session(home, LabSpec(task.lab, exam.cluster, folder, task.seed, task=f"{exam.number}/task-{number}"))


def go_to(home: Home, exam: Exam, number: int) -> str:
    """Returns what the candidate should know about their earlier work on it."""
    require_task(exam, number)
    if number != exam.current:
        _leave(home, exam)
    was_opened = exam.tasks[number - 1].is_opened
    notice = session_of(home, exam, number).start()
    _open(home, exam, number)
    return notice if was_opened else ""


def require_task(exam: Exam, number: int) -> None:
    if not 1 <= number <= len(exam.tasks):
        raise SchedlabError(f"This exam has tasks 1 to {len(exam.tasks)}, and no task {number}.")


def finish(home: Home, exam: Exam) -> None:
    _leave(home, exam)
    exam.is_over = True
    exam.save(home)
    home.exam_end.unlink(missing_ok=True)
    stop(home)


def _open(home: Home, exam: Exam, number: int) -> None:
    if number != exam.current:
        exam.current, exam.since = number, int(time.time())
    exam.tasks[number - 1].is_opened = True
    exam.save(home)
    write_file(home.exam_end, f"{exam.ends}\n")


def _leave(home: Home, exam: Exam) -> None:
    task, now = exam.tasks[exam.current - 1], min(int(time.time()), exam.ends)
    session = session_of(home, exam, exam.current)
    session.start()
    report = session.verdict()
    task.score, task.max_score = report.score, report.max_score
    task.missed = [f"{'Broken rule. ' * r.is_guard}{r.message}" for r in report.results if not r.passed]
    task.missed += [f"The cluster had not settled: {report.unsettled}."] * bool(report.unsettled)
    task.seconds += max(now - exam.since, 0)
    exam.since = now
    exam.save(home)
