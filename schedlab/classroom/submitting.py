"""Writes the file that a student hands in, and tells them what it will score."""

import io
from collections.abc import Iterator
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file
from schedlab_grader.wording import counted

from ..runner.grading import grade_journal
from ..runner.journal import Journal, parse_journal, read_journal
from ..runner.run import Stalled
from ..runner.scratch import scratch_home
from ..session.session import Session
from ..session.spec import names_of_user, plain_id
from ..session.stopping import require_saved


def submit_work(session: Session, output: Path | None) -> Iterator[str]:
    lab, saved, scenario = session.spec.shown_name, session.work_dir.journal, session.graded_scenario
    if session.is_current():
        try:
            # The journal then has all that follows from the last command, and the result.
            session.grade_and_record()
        except Stalled as error:
            yield str(error)
            require_saved(session.home, session.cluster)
    if not saved.exists():
        raise SchedlabError(f"No work on {lab} has been saved. Start it with: {session.spec.start_command(None)}")
    data = read_journal(saved, is_own=True).shared(scenario.graded_secrets, scenario.graded_files).as_text().encode()
    try:
        journal = parse_journal(io.BytesIO(data))
    except SchedlabError as error:
        raise SchedlabError(
            f"This journal cannot be handed in: {error}. Your work is kept. Deleting large ConfigMaps and Jobs that "
            "you do not need makes the journal smaller."
        ) from None
    target = output / saved.name if output and output.is_dir() else output or Path(saved.name)
    if target.resolve() == saved.resolve():
        raise SchedlabError(f"{saved} is private, and is not for handing in. Give another place with -o.")
    write_file(target, data, mode=0o644)
    own = sum(step.by == "learner" for step in journal.steps)
    yield f"Wrote {target}: {lab}, with {counted(own, 'step')} of yours. Hand that file in."
    if journal.assignment:
        yield _whose(journal)
    if session.gives_feedback:
        yield "Replaying it as your instructor will, on a separate cluster."
        yield from _preview(session, journal)


def _whose(journal: Journal) -> str:
    """The grader compares the journal's id with the one that the file arrives under, which is not known here."""
    is_accounts = plain_id(journal.student) == plain_id(names_of_user()[0])
    origin = ", which is the name of your account on this computer" if is_accounts else ""
    return (
        f"It is recorded as the work of {journal.student}{origin}. If your course knows you by another id, tell your "
        "instructor before you hand it in: work under another id is flagged, and gets no score until they accept it."
    )


def _preview(session: Session, journal: Journal) -> Iterator[str]:
    try:
        with session.hooks.around_staging(), scratch_home() as home:
            graded = grade_journal(home, session.scenario, journal, run_learner_code=True)
    except SchedlabError as error:
        yield f"It could not be replayed here, so its score is not known: {error}"
        return
    report = graded.report
    if graded.doubt:
        yield f"It will be marked as needing review, and your instructor will decide its score. {graded.doubt}"
        yield "Tell your instructor, or run `schedlab reset` and do your fix again. A reset can be undone."
    else:
        yield f"It will get {report.score} of {report.max_score} points."
    if journal.assignment:
        yield "Your instructor's copy of the lab may test the same goals more strictly."
