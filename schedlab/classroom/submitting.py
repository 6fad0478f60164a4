"""Writes the file that a student hands in."""

from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file

from ..runner.journal import parse_journal
from ..session.session import Session


def write_submission(session: Session, output: Path | None) -> str:
    lab, saved = session.graded_scenario.name, session.work_dir.journal
    if session.is_current():
        # So that the journal has the placements that follow from the last command.
        session.wait_until_settled()
        session.cluster.journal.flush()
    if not saved.exists():
        raise SchedlabError(f"No work on {lab} has been saved. Start it with: schedlab start {session.spec.folder}")
    try:
        with saved.open("rb") as stream:
            journal = parse_journal(stream)
    except SchedlabError as error:
        raise SchedlabError(f"This journal could not be graded: {error}. Reset the lab, and redo your fix.") from None
    target = output / saved.name if output and output.is_dir() else output or Path(saved.name)
    write_file(target, saved.read_text(encoding="utf-8"), mode=0o644)
    own = sum(step.by == "learner" for step in journal.steps)
    return f"Wrote {target}: {lab}, with {own} step{'s' * (own != 1)} of yours. Hand that file in."
