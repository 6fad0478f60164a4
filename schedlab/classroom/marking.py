"""Messages about a journal that batch grading and nbgrader share."""

from collections.abc import Mapping

from ..runner.journal import Journal
from ..session.spec import LabSpec, plain_id

_MOST_NOTES = 10


def not_theirs(journal: Journal, spec: LabSpec) -> str | None:
    """Why the journal is not this student's work on this lab, if it is not."""
    if spec.owns(journal):
        return None
    if journal.student and plain_id(journal.student) != plain_id(spec.student):
        return f"the journal was recorded by {journal.student}, not by {spec.student}."
    if (journal.lab, journal.assignment) != (spec.lab, spec.work_id.assignment):
        return f"the journal is for {journal.lab} in {journal.assignment or 'self-study'}, not for the assigned lab."
    return f"the journal was recorded on another variant than that of {spec.student}."


def skipped_notes(journal: Journal, skipped: Mapping[int, str]) -> list[str]:
    notes = [
        f"A write to {step.subject} earns nothing, and was not replayed."
        if step.do == "not-replayed"
        else f"Step {number + 1} ({step.title}) could not be done: {skipped[number][:300]}"
        for number, step in enumerate(journal.steps)
        if step.do == "not-replayed" or (number in skipped and step.by == "learner")
    ]
    notes = list(dict.fromkeys(notes))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES} more."]
    return notes
