"""Which column of the LMS takes an assignment's grades, and on what scale."""

from schedlab_clusters.errors import SchedlabError

from ...scenario.files import suggestion
from ..lms.sheet import key
from ..lms.system import GradeColumn
from ..students.roster import Roster
from .assignment import Assignment
from .ledger import Ledger
from .scope import Scope
from .totals import Grade


def _called(roster: Roster, name: str) -> list[GradeColumn]:
    """By the whole heading, or by the assignment's title alone."""
    sheet, columns = roster.sheet, roster.system.grade_columns(roster.sheet)
    found = [each for each in columns if key(name) in (key(each.title), sheet.keys[each.place])]
    about_students = roster.system.columns_to_keep(sheet, roster.id_column)
    places = [place for place, each in enumerate(sheet.keys) if each == key(name) and each not in about_students]
    return found or [GradeColumn(place, name) for place in places]


def named_column(roster: Roster, name: str) -> GradeColumn:
    found = _called(roster, name)
    if len(found) > 1:
        raise SchedlabError(f"The roster has {len(found)} columns called {name!r}. Give --column a whole heading.")
    if not found:
        titles = [each.title for each in roster.system.grade_columns(roster.sheet)] or roster.sheet.headings
        raise SchedlabError(f"The roster has no column {name!r} for grades. {suggestion(name, titles)}")
    return found[0]


def other_owner(column: GradeColumn, assignment: Assignment, scope: Scope, ledger: Ledger) -> str | None:
    """The other assignment that the column is named after, or whose grades went into it."""
    owners = {key(title): title for title in scope.names}
    owners |= {key(graded.column): title for title, graded in ledger.assignments.items() if graded.column}
    owner = owners.get(key(column.title))
    return owner if owner != assignment.title else None


def usual_column(roster: Roster, assignment: Assignment, scope: Scope, ledger: Ledger) -> GradeColumn | None:
    """The one that was named for it, else the one of its name, else the only one, if that is nobody else's."""
    sheet, columns = roster.sheet, roster.system.grade_columns(roster.sheet)
    if roster.system.has_one_assignment(sheet):
        return columns[0]
    record = ledger.entry(assignment.title)
    for title in filter(None, [record.column if record.is_column_named else "", assignment.title, record.column]):
        if len(found := _called(roster, title)) == 1:
            return found[0]
    # Work that was handed in through the LMS has a column there. Work that came through nbgrader may have none.
    if len(columns) == 1 and not scope.is_from_nbgrader and not other_owner(columns[0], assignment, scope, ledger):
        is_empty = not any(roster.mark_in(place, columns[0]) for place in roster.by_row)
        return columns[0] if is_empty else None
    return None


def includes_written(assignment: Assignment, points: float) -> bool:
    """Whether a column of so many points was made for the written answers too, as one of 110, 55 or 11 was."""
    labs, whole = assignment.lab_points, assignment.all_points
    if points > labs:
        return points == whole or points % labs != 0
    return whole % points == 0 and labs % points != 0


def scaled(grade: Grade, earned: float, points: float | None) -> float | None:
    """None if the student has a mark for which the column has no room.

    The scale never depends on a classmate's marks, and gives no points for an answer that nobody has read.
    """
    assignment = grade.assignment
    if not points:
        return earned
    if grade.paper.counts_written or includes_written(assignment, points):
        return round(earned * points / assignment.all_points, 2)
    return None if grade.paper.marks else round(earned * points / assignment.lab_points, 2)
