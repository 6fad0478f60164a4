"""Works out which assignments a run of `grade` is about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from schedlab_clusters.errors import SchedlabError

from ...scenario.catalog import find_labs, lab_folders
from ...scenario.loading import Scenario, load_scenario
from ..folders import is_course, labs_of
from ..lms.sheet import key
from .assignment import Assignment, Course, assignment_of_most, labs_of_most
from .entries import Entry
from .ledger import Graded, Ledger
from .request import Request


@dataclass(frozen=True)
class Scope:
    due: list[Assignment]
    scenarios: dict[tuple[str, str], Scenario]  # those that can be replayed, by assignment and name
    # For every assignment that is known: from each name of a lab to the one that students see.
    names: dict[str, dict[str, str]]
    served: list[str]  # the assignments for which the file of decisions may have been written
    course: Course | None = None
    is_from_nbgrader: bool = False
    notices: list[str] = field(default_factory=list)

    @cached_property
    def labs_due(self) -> list[tuple[str, str]]:
        return [(assignment.name, lab) for assignment in self.due for lab in assignment.labs]

    def labs_without_id(self) -> list[tuple[str, str]]:
        if not self.course:
            return []
        return [(each.name, lab) for each in self.due for lab in self.course.labs_without_id(each.name)]

    def includes(self, entry: Entry) -> bool:
        """A course has a folder for each student, whether or not an assignment has been collected."""
        if entry.hand_in.student:
            return (entry.hand_in.assignment, entry.hand_in.lab) in self.labs_due
        return bool(entry.hand_in.read)


def scope_of(request: Request, entries: Sequence[Entry], ledger: Ledger) -> Scope:
    """It also enters the assignments in the ledger."""
    courses = {path.resolve() for path in [*request.paths, request.course] if path and is_course(path)}
    if len(courses) > 1:
        raise SchedlabError("Grade one course at a time, each with an --out of its own.")
    if folder := request.course or next(iter(courses), None):
        scope = _of_course(request, Course(folder), entries, ledger)
    else:
        scope = _without_course(request, entries, ledger)
    for assignment in scope.due:
        record = ledger.entry(assignment.title)
        record.labs, record.options = list(assignment.labs), request.grading_options
        students = {entry.row.student for entry in entries if entry.head and entry.row.assignment == assignment.name}
        record.students = max(record.students, len(students))
    return scope


def _of_course(request: Request, course: Course, entries: Sequence[Entry], ledger: Ledger) -> Scope:
    """Only the course's labs count. A journal from self-study is of a lab whose answers are public."""
    # This refuses an assignment that the course does not have.
    labs_of(course.folder, request.assignment)
    names = {name: course.lab_names(name) for name in course.names()}
    chosen = _chosen(request, list(names), entries, ledger)
    if len(chosen) > 1 and (obstacle := _needs_one_assignment(request)):
        raise SchedlabError(f"{obstacle}, and the course has work for {' and '.join(chosen)}. Give --assignment.")
    if not ledger.assignments and (request.out / "gradebook.csv").exists():
        # The folder has no record of what was graded in it, so that may have been any assignment.
        for name in names:
            ledger.entry(name)
    scenarios = {name: course.scenarios(name) for name in chosen}
    return Scope(
        [course.assignment(name, labs) for name, labs in scenarios.items()],
        {(name, lab): scenario for name, labs in scenarios.items() for lab, scenario in labs.items()},
        _of_ledger(ledger) | names,
        list(names) if request.named_decisions else [*ledger.assignments, *chosen],
        course,
        is_from_nbgrader=any(map(is_course, request.paths)),
    )


def _chosen(request: Request, names: list[str], entries: Sequence[Entry], ledger: Ledger) -> list[str]:
    if request.assignment:
        return [request.assignment]
    if request.column and (named := [name for name in names if key(name) == key(request.column.title)]):
        return named[:1]
    rows = [entry.row for entry in entries if entry.head and not entry.hand_in.student]
    if of_download := assignment_of_most((row.student, row.assignment) for row in rows if row.assignment in names):
        record = ledger.assignments.get(of_download)
        if len(names) > 1 and record and 2 * len({row.student for row in rows}) <= record.students:
            raise SchedlabError(
                f"The few journals here are for {of_download}, which was graded before. They may have been handed in "
                "for another assignment by mistake. Name this download's with --assignment."
            )
        return [of_download]
    collected = {entry.hand_in.assignment for entry in entries if entry.hand_in.read}
    if found := [name for name in names if name in collected]:
        for name in found:
            # This week's options must not change last week's grades.
            options = ledger.assignments.get(name, Graded()).options
            if len(names) > 1 and options not in (None, request.grading_options):
                raise SchedlabError(f"{name} was graded with other options ({options or 'none'}). Give --assignment.")
        return found
    if len(names) > 1:
        raise SchedlabError(f"No journal here is for an assignment of the course. It has {', '.join(names)}.")
    return names


def _needs_one_assignment(request: Request) -> str:
    if request.column or request.column_points:
        return "A column takes the grades of one assignment"
    if request.roster and request.roster.system.has_one_assignment(request.roster.sheet):
        return "This roster takes the grades of one assignment"
    return "--due is the time of one assignment" if request.late_policy.due else ""


def _without_course(request: Request, entries: Sequence[Entry], ledger: Ledger) -> Scope:
    named = [load_scenario(folder) for folder in find_labs(request.labs)]
    rows = [entry.row for entry in entries if entry.head]
    scenarios = {(each.assignment, each.name): each for each in [*map(load_scenario, lab_folders()), *named]}
    rows = [row for row in rows if (row.assignment, row.lab) in scenarios]
    name = assignment_of_most((row.student, row.assignment) for row in rows) or ""
    handed_in = [(row.student, row.lab) for row in rows if row.assignment == name]
    labs = labs_of_most(handed_in, [each.name for each in named if each.assignment == name])
    points = {lab: scenarios[name, lab].max_score for lab in labs}
    due = [Assignment(name, points, given_title=_given_title(request, labs, ledger))] if labs else []
    # Any other lab may have been another week's assignment.
    names = {lab: {lab: lab} for _, lab in scenarios if lab not in labs} | _of_ledger(ledger)
    names |= {each.title: {lab: lab for lab in labs} for each in due}
    unclear = "There are no totals, since students handed in different labs. Name each lab that was due with --lab."
    return Scope(due, scenarios, names, list(names), notices=[unclear] if handed_in and not labs else [])


def _given_title(request: Request, labs: list[str], ledger: Ledger) -> str:
    """The same labs may be due in two weeks. Only the instructor's words tell those apart."""
    if request.assignment:
        return request.assignment
    of_these_labs = {title: graded for title, graded in ledger.assignments.items() if graded.labs == labs}
    if request.column:
        column = request.column.title
        return next((title for title, graded in of_these_labs.items() if graded.column == column), column)
    earlier = [title for title in of_these_labs if title != "+".join(labs)]
    if len(earlier) > 1:
        raise SchedlabError(f"These labs were graded here as {' and '.join(earlier)}. Name one with --assignment.")
    return "".join(earlier)


def _of_ledger(ledger: Ledger) -> dict[str, dict[str, str]]:
    return {title: {lab: lab for lab in graded.labs} for title, graded in ledger.assignments.items()}
