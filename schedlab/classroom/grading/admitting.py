"""Decides for each journal whether it is replayed, and as which variant."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...scenario.loading import Scenario
from ...session.spec import LabSpec, plain_id, seed_for
from ..marking import not_theirs
from ..students.class_list import ClassList
from ..students.roster import Student
from .entries import Entry
from .rows import printable

Labs = Mapping[tuple[str, str], Scenario]  # by assignment and name


def note_owners(entries: Sequence[Entry], listed: Collection[Student]) -> None:
    counts = Counter((entry.row.student, entry.row.title) for entry in entries if entry.head)
    for entry in entries:
        if listed and entry.owner not in listed:
            entry.row.notes.append("This student is not on the roster.")
        if entry.head and (count := counts[entry.row.student, entry.row.title]) > 1:
            entry.row.notes.append(f"This is one of {count} journals for this student and lab.")


def admit(entry: Entry, known: Labs, people: ClassList, enrolled: Collection[Student], *, takes_any_id: bool) -> None:
    """Set the entry's spec, or record in its row why it is not replayed.

    With `takes_any_id`, the journal's id may be the name of an account on the student's own computer.
    """
    row, head = entry.row, entry.head
    scenario = known.get((row.assignment, row.lab))
    row.max_score = scenario.max_score if scenario else None
    if head is None:
        return
    if scenario is None:
        row.message = f"Could not grade: {_why_unknown(entry, known)}"
        return
    spec = LabSpec(scenario.name, folder=str(scenario.folder), seed=head.seed)
    if head.student or row.assignment:
        # The variant follows from the id that the student typed, which may be any of theirs.
        named = people.with_id(head.student) if head.student else None
        if head.student and named != entry.owner and named not in enrolled:
            row.other_id = printable(head.student)
        is_an_account = takes_any_id and row.other_id and "@" not in row.other_id
        student = head.student if head.student and (named == entry.owner or is_an_account) else row.student
        if is_an_account:
            row.notes.append(f"The journal has the id {row.other_id}, which is taken as this student's own account.")
        elif plain_id(student) != plain_id(row.student):
            row.notes.append(f"The journal has the id {printable(student)}, which is also this student's.")
        seed = seed_for(student, row.assignment, row.lab)
        spec = replace(spec, seed=seed, student=student).in_assignment(row.assignment)
    if reason := not_theirs(head, spec):
        row.status, row.score, row.message = "flagged", 0, printable(f"Flagged: {reason}")
    else:
        entry.spec = spec


def _why_unknown(entry: Entry, known: Labs) -> str:
    row, due = entry.row, sorted({assignment for assignment, _ in known if assignment})
    if due and row.assignment not in due:
        return f"the journal is for {row.lab} in {row.assignment or 'self-study'}, and not for {' or '.join(due)}."
    advice = "--course" if row.assignment else "--lab, and no course"
    return f"the lab {row.title} is not among those given. Name it with {advice}."
