"""Grades many journals: whose each is, and which lab it is graded by."""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..runner.journal import SUFFIX, Journal
from ..runner.scratch import on_scratch_clusters
from ..scenario.catalog import find_labs, lab_folders
from ..scenario.loading import Scenario, load_scenario
from ..session.spec import LabSpec, plain_id, seed_for
from .collecting import HandIn, collect, is_course, labs_of
from .marking import not_theirs
from .roster import Student, named_in, read_roster
from .row_grader import RowGrader
from .rows import Row, printable

Labs = dict[tuple[str, str], Scenario]  # by assignment and name


@dataclass
class _Entry:
    hand_in: HandIn
    row: Row
    head: Journal | None = None  # without its steps, which are read again when its turn comes
    is_named_by_path: bool = False
    spec: LabSpec | None = None


def grade_batch(
    paths: Sequence[Path],
    out: Path,
    *,
    course: Path | None,
    assignment: str | None,
    labs: Sequence[str],
    roster: Path | None,
    jobs: int,
    latest_goals: bool = False,
) -> list[Row]:
    students = read_roster(roster) if roster else []
    courses = [course] if course else [path for path in paths if is_course(path)]
    known = _labs(courses, assignment, labs)
    with ExitStack() as archives:
        named = dict.fromkeys(path.resolve() if path.is_dir() else path for path in paths)
        entries = [_open(found) for path in named for found in collect(path, assignment, out.resolve(), archives)]
        if not entries and not students:
            raise SchedlabError(f"Nothing has been handed in at {', '.join(map(str, paths))}.")
        _name_owners(entries, students)
        for entry in entries:
            _admit(entry, known)
        due = [entry for entry in entries if entry.spec]
        out.mkdir(parents=True, exist_ok=True)
        grader = RowGrader(out / ".results", is_course=bool(courses), has_latest_goals=latest_goals)

        def grade_entry(home: Home, entry: _Entry) -> Row:
            assert entry.spec and entry.hand_in.read
            return grader.fill(entry.row, home, entry.spec, entry.hand_in.read)

        with closing(on_scratch_clusters(grade_entry, due, jobs)) as graded:
            for number, row in enumerate(graded, 1):
                print(f"[{number}/{len(due)}] {row.student}, {row.title}: {row.message}", file=sys.stderr, flush=True)
    rows = [entry.row for entry in entries]
    rows += _missing(rows, students, known if courses else {})
    return sorted(rows, key=lambda row: (plain_id(row.student), row.assignment, row.lab, row.source))


def _labs(courses: Sequence[Path], assignment: str | None, folders: Sequence[str]) -> Labs:
    """With a course, only its labs count. A journal from self-study is of a lab whose answers are public."""
    if courses:
        return {(lab.parent.name, lab.name): load_scenario(lab) for c in courses for lab in labs_of(c, assignment)}
    scenarios = map(load_scenario, [*lab_folders(), *find_labs(folders)])
    return {(scenario.assignment, scenario.name): scenario for scenario in scenarios}


def _open(hand_in: HandIn) -> _Entry:
    row = Row(printable(hand_in.student), printable(hand_in.source), hand_in.assignment, hand_in.lab)
    entry = _Entry(hand_in, row, is_named_by_path=bool(hand_in.student))
    if hand_in.read is None:
        row.status, row.message = "missing", "Nothing was handed in."
        return entry
    try:
        entry.head = hand_in.read().model_copy(update={"steps": [], "files": {}, "staging": []})
    except SchedlabError as error:
        row.message = printable(f"Could not grade: {error}.")
    return entry


def _name_owners(entries: Sequence[_Entry], roster: Sequence[Student]) -> None:
    """A name in the path wins over the name in the journal, since an LMS or nbgrader made the path."""
    claimed = {plain_id(e.head.student): Student(e.head.student) for e in entries if e.head and e.head.student}
    by_id = claimed | {plain_id(student.id): student for student in roster}
    for entry in entries:
        row, head = entry.row, entry.head
        path = row.source.replace(head.lab, "") if head else row.source
        if not row.student and (named := named_in(path, by_id.values())):
            row.student, entry.is_named_by_path = named.id, True
    taken = {(plain_id(e.row.student), e.head.assignment, e.head.lab) for e in entries if e.head and e.is_named_by_path}
    for entry in entries:
        row, head = entry.row, entry.head
        if not row.student:
            is_free = head and head.student and (plain_id(head.student), head.assignment, head.lab) not in taken
            row.student = printable(head.student) if head and is_free else _label(row.source, head)
        if listed := by_id.get(plain_id(row.student)):
            row.student, row.name = printable(listed.id), printable(listed.name)
        if roster and plain_id(row.student) not in {plain_id(student.id) for student in roster}:
            row.notes.append("This student is not on the roster.")
    counts = Counter((e.row.student, e.head.assignment, e.head.lab) for e in entries if e.head)
    for entry in entries:
        if entry.head and (count := counts[entry.row.student, entry.head.assignment, entry.head.lab]) > 1:
            entry.row.notes.append(f"This is one of {count} journals for this student and lab.")


def _label(source: str, head: Journal | None) -> str:
    """Name the owner of an anonymous journal: by its folder if it has the default file name, else by its file."""
    path = PurePosixPath(source)
    if head and path.name == f"{head.lab}{SUFFIX}" and path.parent.name:
        return path.parent.name if path.is_absolute() else str(path.parent)
    return (path.name if path.is_absolute() else source).removesuffix(SUFFIX).removesuffix(".json")


def _admit(entry: _Entry, known: Labs) -> None:
    """Set the entry's spec, or record in its row why it is not replayed."""
    row, head = entry.row, entry.head
    if head and not row.lab:
        row.assignment, row.lab = printable(head.assignment), printable(head.lab)
    scenario = known.get((row.assignment, row.lab))
    row.max_score = scenario.max_score if scenario else None
    if head is None:
        return
    if scenario is None:
        advice = "--course" if head.assignment else "--lab, and no course"
        row.message = f"Could not grade: the lab {row.title} is not among those given. Name it with {advice}."
        return
    spec = LabSpec(scenario.name, folder=str(scenario.folder), seed=head.seed)
    if head.student or row.assignment:
        seed = seed_for(row.student, row.assignment, row.lab)
        spec = replace(spec, seed=seed, student=row.student, assignment=row.assignment)
    if reason := not_theirs(head, spec):
        row.status, row.score, row.message = "flagged", 0, printable(f"Flagged: {reason}")
    else:
        entry.spec = spec


def _missing(rows: Sequence[Row], roster: Sequence[Student], assigned: Labs) -> list[Row]:
    handed_in = {(plain_id(row.student), row.assignment, row.lab) for row in rows}
    due = sorted({(row.assignment, row.lab) for row in rows if row.max_score is not None})
    # Of a course, the assignments that anyone has handed in are due, with all their labs.
    due = [key for key in assigned if key[0] in dict(due) or not due] or due or [("", "")]
    return [
        Row(printable(student.id), "", assignment, lab, printable(student.name), "missing", "Nothing was handed in.")
        for student in roster
        for assignment, lab in due
        if not {(plain_id(student.id), assignment, lab), (plain_id(student.id), "", "")} & handed_in
    ]
