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
from ..session.spec import Plan, chosen_cluster
from .paper import Form, draw, is_exam_material
from .state import Sitting


@contextmanager
def one_command_at_a_time(home: Home) -> Iterator[None]:
    home.create()
    with FileLock(home.folder / "exam.lock"):
        yield


def begin(home: Home, form: Form, seed: int | None, cluster: str | None, labs: Sequence[str]) -> Sitting:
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
    previous = Sitting.latest(home)
    sitting = Sitting(previous.number + 1 if previous else 1, seed, kind, 0, 0, tasks)
    # The clock starts once the cluster is up, which on kind or at a first download takes a while.
    session_of(home, sitting, 1).start()
    sitting.began = int(time.time())
    sitting.ends = sitting.began + 60 * form.minutes
    _open(home, sitting, 1)
    return sitting


def session_of(home: Home, sitting: Sitting, number: int) -> Session:
    task = sitting.tasks[number - 1]
    # schedlab may have been installed elsewhere since.
    moved = (str(folder) for folder in lab_folders() if lab_name(folder) == task.lab)
    folder = task.folder if Path(task.folder).is_dir() else next(moved, task.folder)
    return Session(home, Plan(task.lab, sitting.cluster, folder, task.seed, task=f"{sitting.number}/task-{number}"))


def go_to(home: Home, sitting: Sitting, number: int) -> str:
    """Returns what the candidate should know about their earlier work on it."""
    require_task(sitting, number)
    if number != sitting.current:
        _leave(home, sitting)
    was_opened = sitting.tasks[number - 1].is_opened
    notice = session_of(home, sitting, number).start()
    _open(home, sitting, number)
    return notice if was_opened else ""


def require_task(sitting: Sitting, number: int) -> None:
    if not 1 <= number <= len(sitting.tasks):
        raise SchedlabError(f"This exam has tasks 1 to {len(sitting.tasks)}, and no task {number}.")


def finish(home: Home, sitting: Sitting) -> None:
    _leave(home, sitting)
    sitting.is_over = True
    sitting.save(home)
    home.exam_end.unlink(missing_ok=True)
    stop(home)


def _open(home: Home, sitting: Sitting, number: int) -> None:
    if number != sitting.current:
        sitting.current, sitting.since = number, int(time.time())
    sitting.tasks[number - 1].is_opened = True
    sitting.save(home)
    write_file(home.exam_end, f"{sitting.ends}\n")


def _leave(home: Home, sitting: Sitting) -> None:
    task, now = sitting.tasks[sitting.current - 1], min(int(time.time()), sitting.ends)
    session = session_of(home, sitting, sitting.current)
    session.start()
    report = session.verdict()
    task.score, task.max_score = report.score, report.max_score
    task.missed = [f"{'Broken rule. ' * r.is_guard}{r.message}" for r in report.results if not r.passed]
    task.missed += [f"The cluster had not settled: {report.unsettled}."] * bool(report.unsettled)
    task.seconds += max(now - sitting.since, 0)
    sitting.since = now
    sitting.save(home)
