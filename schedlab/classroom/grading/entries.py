"""What a batch knows about each file before any journal is replayed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from schedlab_clusters.errors import SchedlabError

from ...runner.journal import Journal, NotAJournal
from ...session.spec import LabSpec, plain_id
from ..lms.sheet import key
from ..students.roster import Student
from .collecting import HandIn, NotebookAlone, UntouchedNotebook
from .rows import Row, printable
from .similarity import Traces

_MOST_FILES_NAMED = 3


@dataclass
class Entry:
    hand_in: HandIn
    row: Row
    head: Journal | None = None  # without its steps, which are read again when its turn comes
    traces: Traces = field(default_factory=Traces)
    owner: Student | None = None
    doubt: str = ""  # about its owner
    spec: LabSpec | None = None

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.row.source).name


def open_entry(hand_in: HandIn) -> Entry:
    row = Row("", printable(hand_in.source), hand_in.assignment, hand_in.lab, receipt=hand_in.receipt)
    entry = Entry(hand_in, row)
    if hand_in.read is None:
        row.status, row.message = "missing", "Nothing was handed in."
        return entry
    try:
        journal = hand_in.read()
    except SchedlabError as error:
        entry.row.is_other_file = isinstance(error, NotAJournal) and ".journal" not in entry.file_name
        row.is_notebook_alone = isinstance(error, NotebookAlone)
        row.message = printable(f"Could not grade: {error}.")
        if isinstance(error, UntouchedNotebook):
            row.status, row.message = "missing", f"The lab was not started: {error}."
        return entry
    entry.head, entry.traces = journal.model_copy(update={"steps": [], "files": {}, "staging": []}), Traces.of(journal)
    row.journal = journal.id
    row.last_step_time = max((step.time or 0 for step in journal.steps), default=0)
    if not row.lab:
        row.assignment, row.lab = printable(journal.assignment), printable(journal.lab)
    return entry


def without_companions(entries: Sequence[Entry], labs: Collection[tuple[str, str]]) -> list[Entry]:
    """A file that is no journal keeps its row only if it stands in place of one. `labs` are those that are due."""
    by_student: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        named = [(len(lab), assignment, lab) for assignment, lab in labs if key(lab) in key(entry.file_name)]
        may_be_the_work = entry.file_name.endswith((".ipynb", ".json")) or not entry.row.is_other_file
        if named and may_be_the_work and not entry.row.lab:
            _, entry.row.assignment, entry.row.lab = max(named)
        by_student[plain_id(entry.row.student)].append(entry)
    kept = []
    for own in by_student.values():
        rows, left_out = [entry for entry in own if not entry.row.is_other_file], []
        for entry in sorted((entry for entry in own if entry.row.is_other_file), key=lambda entry: not entry.row.lab):
            if not rows or (entry.row.lab and entry.row.title not in {each.row.title for each in rows}):
                rows.append(entry)
            elif not entry.file_name.endswith(".ipynb"):
                left_out.append(entry.file_name)
        if left_out:
            names = ", ".join(left_out[:_MOST_FILES_NAMED])
            if len(left_out) > _MOST_FILES_NAMED:
                names += f" and {len(left_out) - _MOST_FILES_NAMED} more"
            rows[0].row.notes.append(f"Also handed in, and not graded: {names}.")
        kept += rows
    return kept
