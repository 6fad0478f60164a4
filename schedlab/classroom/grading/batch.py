"""Grades many journals, each by its own lab, and works out each student's grade."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_grader.wording import counted

from ...home import Home
from ...runner.scratch import on_scratch_clusters
from ...session.spec import plain_id
from ..folders import DATABASE, is_course
from ..students.class_list import ClassList
from ..students.roster import Student, read_roster
from .admitting import admit, note_owners
from .assignment import Assignment
from .collecting import collect
from .deciding import Decided, check_aliases
from .entries import Entry, open_entry, without_companions
from .hand_marks import take_marks
from .lateness import LatePolicy, note_lateness, set_days_late
from .ledger import Ledger
from .owners import name_owners
from .request import Request
from .row_grader import RowGrader
from .rows import Row, printable
from .scope import Scope, scope_of
from .similarity import Group, similar_groups
from .totals import Paper, Papers, Total, totals_of

_NO_MARK = "The written answer has no mark under marks."


@dataclass(frozen=True)
class Batch:
    rows: list[Row]
    totals: list[Total]
    scope: Scope
    similar: list[Group]
    notices: list[str]
    ledger: Ledger


def grade_batch(request: Request) -> Batch:
    enrolled = request.roster.students if request.roster else _in_databases(request.paths)
    check_aliases(request.decisions, enrolled or _with_folders(request.paths), is_whole_class=bool(request.roster))
    people, ledger = ClassList(enrolled, request.decisions.aliases), Ledger.of(request.out)
    with ExitStack() as archives:
        entries = _open_entries(request, archives)
        if not entries and not enrolled:
            raise SchedlabError(f"Nothing has been handed in at {', '.join(map(str, request.paths))}.")
        name_owners(entries, request.roster, people)
        in_class = enrolled + [entry.owner for entry in entries if entry.owner and not entry.hand_in.read]
        scope = scope_of(request, entries, ledger)
        entries = without_companions([entry for entry in entries if scope.includes(entry)], scope.labs_due)
        decided = Decided(request.decisions, people, scope.due, scope.names, ledger, served=scope.served)
        listed = set(enrolled)
        any_id = scope.labs_without_id() if request.takes_any_id else []
        note_owners(entries, listed if request.roster else ())
        for entry in entries:
            entry.row.is_stray = bool(entry.head) and (entry.row.assignment, entry.row.lab) not in scope.labs_due
            admit(entry, scope.scenarios, people, listed, takes_any_id=(entry.row.assignment, entry.row.lab) in any_id)
        _replay(entries, request, scope)
    rows = [entry.row for entry in entries]
    rows += _missing(rows, in_class, scope)
    _note_lateness(entries, request.late_policy, decided)
    papers = _papers(entries, rows, request, scope)
    decided.apply(rows, papers)
    rows.sort(key=lambda row: (plain_id(row.student), row.assignment, row.lab, row.source))
    totals = totals_of(rows, scope.due, papers, keeps_latest=request.keeps_latest)
    notices = [*scope.notices, *decided.notices, *_notices(entries, request)]
    similar = similar_groups([(entry.row, entry.traces) for entry in entries if entry.head])
    return Batch(rows, totals, scope, similar, list(map(printable, notices)), ledger)


def _in_databases(paths: Sequence[Path]) -> list[Student]:
    databases = (path / DATABASE for path in paths if is_course(path))
    return [student for database in databases if database.is_file() for student in read_roster(database).students]


def _with_folders(paths: Sequence[Path]) -> list[Student]:
    return [Student(folder.name) for path in paths if is_course(path) for folder in path.glob("submitted/[!.]*/")]


def _open_entries(request: Request, archives: ExitStack) -> list[Entry]:
    roster = [request.roster.path] if request.roster else []
    own = [path.resolve() for path in (request.out, request.decisions_file, *roster)]
    named = dict.fromkeys(path.resolve() if path.is_dir() else path for path in request.paths)
    return [open_entry(found) for path in named for found in collect(path, request.assignment, own, archives)]


def _replay(entries: Sequence[Entry], request: Request, scope: Scope) -> None:
    request.out.mkdir(mode=0o700, parents=True, exist_ok=True)
    grader = RowGrader(request.out / ".results", bool(scope.course), request.latest_goals, request.runs_code)

    def grade_entry(home: Home, entry: Entry) -> Row:
        assert entry.spec and entry.hand_in.read
        row = grader.fill(entry.row, home, entry.spec, entry.hand_in.read)
        if entry.doubt and row.status == "graded":
            row.status, row.message = "needs-review", f"Needs review. {entry.doubt}"
        return row

    admitted = [entry for entry in entries if entry.spec]
    with closing(on_scratch_clusters(grade_entry, admitted, request.jobs)) as graded:
        for number, row in enumerate(graded, 1):
            print(f"[{number}/{len(admitted)}] {row.student}, {row.title}: {row.message}", file=sys.stderr, flush=True)


def _missing(rows: Sequence[Row], in_class: Iterable[Student], scope: Scope) -> list[Row]:
    """A file that cannot be read may be any of its student's labs, so none of those is called missing."""
    present = {(row.student, row.assignment, row.lab) if scope.due else (row.student, "", "") for row in rows}
    return [
        Row(printable(student.id), "", assignment, lab, printable(student.name), "missing", "Nothing was handed in.")
        for student in dict.fromkeys(in_class)
        for assignment, lab in scope.labs_due or [("", "")]
        if present.isdisjoint({(printable(student.id), assignment, lab), (printable(student.id), "", "")})
    ]


def _note_lateness(entries: Sequence[Entry], policy: LatePolicy, decided: Decided) -> None:
    extensions, by_student = decided.extensions(), defaultdict(list)
    for entry in entries:
        assert entry.owner
        if not (row := entry.row).is_stray:
            note_lateness(row, entry.owner.timing, policy, extensions.get((row.student, row.assignment)))
            by_student[row.student, row.assignment].append(row)
    for whose, days in decided.days_late().items():
        set_days_late(by_student[whose], days, policy)


def _papers(entries: Sequence[Entry], rows: Sequence[Row], request: Request, scope: Scope) -> Papers:
    papers: Papers = defaultdict(Paper)
    for assignment in scope.due:
        if request.counts_written or scope.is_from_nbgrader:
            for row in rows:
                papers[row.student, assignment.name].counts_written = True
            _await_marks(assignment, [entry.row for entry in entries if not entry.hand_in.student], papers)
        if scope.course and scope.is_from_nbgrader:
            take_marks(scope.course.folder, assignment, entries, papers, charges=bool(request.late_policy.penalty))
    return papers


def _await_marks(assignment: Assignment, rows: Sequence[Row], papers: Papers) -> None:
    """For work that did not come through nbgrader."""
    for row in rows:
        # A file that cannot be read may be any of the labs.
        labs = [row.lab] if row.lab else assignment.labs
        if row.assignment in ("", assignment.name) and row.status != "missing" and not row.is_stray:
            waiting = (lab for lab in labs if lab in assignment.written)
            papers[row.student, assignment.name].to_mark |= dict.fromkeys(waiting, _NO_MARK)


def _notices(entries: Sequence[Entry], request: Request) -> Iterable[str]:
    rows = [entry.row for entry in entries if entry.hand_in.read]
    if strays := [f"{row.student} ({row.title})" for row in rows if row.is_stray]:
        yield f"Not for this assignment, and in no total: the journals of {', '.join(strays)}."
    if request.roster:
        listed = set(request.roster.students)
        others = {entry.row.student: None for entry in entries if entry.hand_in.read and entry.owner not in listed}
        if others:
            yield f"Not on the roster, so no import has their grades: {', '.join(others)}."
    if any(row.status == "flagged" and row.other_id and row.assignment and "@" not in row.other_id for row in rows):
        yield "Unless students were asked for an id, a journal has their own account's name. --any-id accepts those."
    policy, untimed = request.late_policy, sum(not row.handed_in for row in rows)
    if policy.due and untimed:
        yield (
            f"Nothing says when {counted(untimed, 'file')} came in. There --due is compared with the journal's last "
            "step, and the LMS's mark of late work is used."
        )
    elif policy.penalty and not policy.due and not any(row.late for row in rows):
        yield "Nobody got a late penalty: no file is marked as late, and no --due was given."
