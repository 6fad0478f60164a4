"""An assignment's notebook, in the kernel that nbgrader runs it in.

If there is a journal, the test cell grades that alone, on a private cluster. If there is none, the first cell stages
a private cluster, and the student's cells work on it.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import display

from schedlab_clusters.backends import DEFAULT
from schedlab_clusters.errors import SchedlabError
from schedlab_grader import Report

from ...authoring.verify import run_attempt
from ...home import Home
from ...lab_shell import files
from ...runner.journal import SUFFIX, Journal, read_journal
from ...scenario.archive import Archive
from ...scenario.catalog import find_lab
from ...scenario.loading import Scenario, load_scenario
from ...session.hooks import Hooks
from ...session.session import Session
from ...session.spec import LabSpec, spec_for, usual_id
from ...session.state import SessionState
from ...views.result import CheckResult, final_headline
from ..folders import ANSWERS, archive_of, assignment_folder, is_instructors
from ..marking import not_theirs, skipped_notes
from ..revisions import RevisedLab
from .filing import ids_of_others, variants_owner
from .private_copy import use_private_copy
from .run import CAUSE_TYPE, LabNotGraded, NbgraderRun, is_autograde
from .session import AssignmentSession


@dataclass(frozen=True)
class _Notebook:
    session: AssignmentSession
    whole_lab: Path  # with its hidden checks, where they are available
    # Read before any of the student's cells has run.
    journal: Journal | SchedlabError | None
    is_instructors_trial: bool


_notebooks: dict[str, _Notebook] = {}  # by lab


@contextmanager
def _never_a_score() -> Iterator[None]:
    """nbgrader takes an error for 0 points, unless it is the one that the plug-in knows."""
    try:
        yield
    except LabNotGraded:
        raise
    except SchedlabError as error:
        raise LabNotGraded(f"Could not grade: {error}") from error


@_never_a_score()
def start(lab: str, seed: int | None, student: str, hooks: Hooks) -> Session | None:
    """Return the lab's session, or None if the lab is not part of an assignment."""
    private = use_private_copy()
    if (shell := get_ipython()) and _redirect not in shell.input_transformers_post:
        shell.input_transformers_post.append(_redirect)
    if not (released := load_scenario(find_lab(private.redirect(lab)))).assignment:
        return None
    if released.name not in _notebooks:
        run, folder = NbgraderRun.current(), private.original_of(assignment_folder(released.folder))
        journal = _journal(folder / f"{released.name}{SUFFIX}")
        if journal and is_autograde() and not run.by_journal:
            raise SchedlabError("the cell that starts the lab must be read-only, and the test cell's id be `cluster`.")
        whole_lab = _whole_lab(released, folder)
        session = AssignmentSession(Home.default(), _spec(released, folder, seed, student.strip(), journal), hooks)
        if not (journal and run.by_journal):
            session.take_over()
            session.work_dir.lay_out_files(session.cluster, session.scenario, None, discard=False)
        _notebooks[released.name] = _Notebook(session, whole_lab, journal, is_instructors(folder))
    return _notebooks[released.name].session


def _redirect(lines: list[str]) -> list[str]:
    return list(map(use_private_copy().redirect, lines))


def _journal(path: Path) -> Journal | SchedlabError | None:
    try:
        return read_journal(path) if path.is_file() else None
    except SchedlabError as error:
        # The message ends up in the student's feedback, where the course's path has no place.
        return SchedlabError(str(error).replace(str(path), path.name))


def _whole_lab(released: Scenario, folder: Path) -> Path:
    if not is_autograde() and not is_instructors(folder):
        return released.folder
    course = Path(NbgraderRun.current().course or folder.parents[1])
    if not (whole_lab := course / ANSWERS / released.assignment / released.name).is_dir():
        raise SchedlabError(f"{whole_lab} is missing. Run `schedlab assign` in this course again.")
    return whole_lab


def _spec(
    released: Scenario, folder: Path, seed: int | None, typed: str, journal: Journal | SchedlabError | None
) -> LabSpec:
    run = NbgraderRun.current()
    if is_instructors(folder):
        return spec_for(released, DEFAULT.name, seed, typed or usual_id())
    if not run.student:
        return spec_for(released, DEFAULT.name, seed, typed)
    claimed = journal.student if isinstance(journal, Journal) else typed
    others = ids_of_others(Path(run.course), released.assignment, released.name, run.student) if run.course else []
    owner = variants_owner(run.student, claimed, asks_id=released.asks_id, others=others)
    if claimed and owner != claimed and not journal:
        raise LabNotGraded(f"FLAGGED: the notebook gives the id {claimed}, which another submission has too.")
    return spec_for(released, DEFAULT.name, None, owner)


@_never_a_score()
def score(session: Session) -> int:
    notebook = _notebooks.get(session.spec.lab)
    points = _score(notebook) if notebook else session.check().score
    # nbgrader gives full marks to a cell that shows no number, and a student's cell can turn off the showing.
    sys.displayhook(points)
    return points


def _score(notebook: _Notebook) -> int:
    session, journal = notebook.session, notebook.journal
    scenario = session.scenario = load_scenario(notebook.whole_lab, session.spec.seed)
    doubt = ""
    try:
        if isinstance(journal, SchedlabError):
            raise journal
        if notebook.is_instructors_trial:
            report = _try_first_fix(session, scenario)
        elif journal is None:
            print("There is no journal beside this notebook, so its cells are graded.")
            report = session.check()
        elif reason := not_theirs(journal, session.spec):
            raise LabNotGraded(f"FLAGGED: {reason}")
        else:
            scenario, report, doubt = _replay(notebook, scenario, journal)
    finally:
        # The written answer is marked even if the lab could not be graded.
        if is_autograde() and scenario.debrief:
            display({CAUSE_TYPE: scenario.debrief}, raw=True)
    if is_autograde():
        print("\n".join(_final_lines(report, is_in_doubt=bool(doubt))), flush=True)
    else:
        # Validate shows only what went to standard error.
        print(CheckResult(scenario, report), file=sys.stdout if report.passed else sys.stderr, flush=True)
    if doubt:
        raise LabNotGraded(f"NEEDS REVIEW. {doubt}")
    return report.score


def _try_first_fix(session: Session, scenario: Scenario) -> Report:
    print("This is the course's own copy, so the lab's first fix is graded.")
    # The instructor's own cells may have done a part of it, and some commands fail the second time.
    session.take_over()
    session.work_dir.lay_out_files(session.cluster, scenario, None, discard=True)
    if fault := next((run_attempt(session, fix) for fix in scenario.fixes()), "there is none"):
        raise SchedlabError(f"the fix could not be run: {fault}")
    return session.check()


def _replay(notebook: _Notebook, scenario: Scenario, journal: Journal) -> tuple[Scenario, Report, str]:
    """Returns the scenario that it was graded by, the report, and why it needs review, if it does."""
    session = notebook.session
    print("Graded from the journal, on a fresh cluster.")
    with session.hooks.around_staging():
        lab = RevisedLab(scenario, session.spec.seed, _archive(notebook))
        scenario, graded, notes = lab.grade(session.home, journal, run_learner_code=True)
    print(*notes, *skipped_notes(journal, graded.skipped), sep="\n")
    # Any later cell works on the replayed cluster.
    session.scenario = scenario
    SessionState(session.spec).save_as_staged(session.home)
    return scenario, graded.report, graded.doubt


def _archive(notebook: _Notebook) -> Archive:
    """The course's, or under a student's Validate, their own."""
    is_course = notebook.whole_lab.parents[1].name == ANSWERS
    return archive_of(notebook.whole_lab) if is_course else Archive(use_private_copy().users_home.revisions)


def _final_lines(report: Report, *, is_in_doubt: bool) -> Iterator[str]:
    """The work has been handed in, so nothing here invites another try."""
    for result in report.results:
        if result.is_guard:
            yield f"{'kept' if result.passed else 'BROKEN':>8}  {result.title}"
        else:
            yield f"{'done' if result.passed else 'not done':>8}  {result.title} ({result.points} points)"
        if not result.passed:
            yield f"{'':10}{result.message}"
    if is_in_doubt:
        yield f"\nThe replay gives {report.score} of {report.max_score} points."
    else:
        yield f"\n{final_headline(report)}"


@_never_a_score()
def prepare_further_tests() -> None:
    """Once the journal is graded, give the instructor's own tests its cluster, its files and the folder's modules."""
    for notebook in _notebooks.values():
        session, spec = notebook.session, notebook.session.spec
        if isinstance(notebook.journal, Journal) and session.is_current():
            files.connect(session.home, session.cluster.access(), files.RunningLab(spec.lab, spec.variant_key))
            session.work_dir.lay_out_files(session.cluster, session.scenario, notebook.journal, discard=False)
    # At the end, so that no file of the student's takes the place of a library.
    sys.path.append(str(Path.cwd()))
