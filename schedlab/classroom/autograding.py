"""An assignment's notebook while nbgrader runs it.

The first cell stages a private cluster, and the student's cells work on it. If there is a journal, the test cell sets
that work aside, and grades the journal alone on a fresh staging.
"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..runner.journal import SUFFIX, Journal, read_journal
from ..scenario.catalog import find_lab
from ..scenario.loading import load_scenario
from ..session.session import Session
from ..session.spec import spec_for
from ..session.work_dir import ANSWERS, is_instructors
from ..views.result import CheckResult
from .marking import not_theirs, skipped_notes
from .private_home import EXECUTION, use_private_home


@dataclass(frozen=True)
class Run:
    session: Session
    whole_lab: Path  # with its hidden checks, where they are at hand
    # Read before any of the student's cells has run.
    journal: Journal | SchedlabError | None
    is_instructors_trial: bool


_runs: dict[str, Run] = {}


def is_under_way() -> bool:
    return bool(os.environ.get(EXECUTION))


def run_for(lab: str, seed: int | None, student: str) -> Run | None:
    """None, unless nbgrader is running an assignment's lab."""
    use_private_home()
    if not is_under_way() or not (released := load_scenario(find_lab(lab))).assignment:
        return None
    if released.name not in _runs:
        spec = spec_for(released, "sim", seed, student)
        folder, whole_lab = spec.assignment_folder, released.folder
        assert folder
        if os.environ[EXECUTION] == "autograde":
            # nbgrader names the student nowhere but in the path: COURSE/autograded/STUDENT/ASSIGNMENT.
            spec = spec_for(released, "sim", None, folder.parent.name)
            whole_lab = folder.parents[2] / ANSWERS / released.assignment / released.name
        elif is_instructors(folder):
            whole_lab = folder.parents[1] / ANSWERS / released.assignment / released.name
        if not whole_lab.is_dir():
            raise SchedlabError(f"Could not grade: {whole_lab} is missing. Run `schedlab assign` in this course again.")
        session, journal = Session(Home.default(), spec), _journal(folder / f"{spec.lab}{SUFFIX}")
        session.restage([])
        saved = journal if isinstance(journal, Journal) else None
        session.work_dir.lay_out_files(session.cluster, session.scenario, saved, discard=False)
        _runs[released.name] = Run(session, whole_lab, journal, is_instructors(folder))
    return _runs[released.name]


def _journal(path: Path) -> Journal | SchedlabError | None:
    try:
        return read_journal(path) if path.is_file() else None
    except SchedlabError as error:
        return error


def score(session: Session) -> int:
    run = _runs.get(session.spec.lab)
    points = _score(run) if run else session.check().score
    # nbgrader gives full marks to a cell that shows no number, and a student's cell can turn off the showing.
    sys.displayhook(points)
    return points


def _score(run: Run) -> int:
    session, journal = run.session, run.journal
    session.scenario = load_scenario(run.whole_lab, session.spec.seed)
    if isinstance(journal, SchedlabError):
        raise SchedlabError(f"Could not grade: {journal}")
    if run.is_instructors_trial:
        from ..authoring.verify import run_attempt

        print("This is the course's own copy, so the lab's first fix is graded.")
        if fault := next((run_attempt(session, fix) for fix in session.scenario.fixes()), "there is none"):
            raise SchedlabError(f"The fix could not be run: {fault}")
    elif journal is None:
        print("There is no journal beside this notebook, so its cells are graded.")
    elif reason := not_theirs(journal, session.spec):
        print(f"FLAGGED, and scored 0: {reason}")
        return 0
    else:
        print("Graded from the journal, on a fresh cluster.")
        print(*skipped_notes(journal, session.restage(journal.steps, journal.files)), sep="\n")
    result = CheckResult(session.scenario, session.check())
    print(result)
    return result.score
