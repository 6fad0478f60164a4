"""The file that the LMS imports. It has ids and final grades, and nothing that could undo another mark."""

import html
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace

from ...session.spec import plain_id
from ...views.spreadsheet import as_text
from ..lms.sheet import Sheet, number_in, words
from ..lms.system import GradeColumn
from ..students.roster import Roster
from .assignment import Assignment
from .batch import Batch
from .columns import other_owner, scaled, usual_column
from .feedback import in_words
from .ledger import Given
from .request import Request
from .rows import printable
from .totals import Grade, Total

_OUR_COMMENT = "schedlab: "
_FOREIGN = "These marks are not what schedlab last wrote, so they stay until you clear them in the LMS"
_PARTIAL = "These marks were earned by work that is not in this batch, so they stay"
_LOCKED = "Left out, since the LMS does not let these grades be changed"


@dataclass
class _Import:
    """One assignment's part."""

    assignment: Assignment
    column: GradeColumn
    is_new: bool
    grades: dict[int, tuple[Grade, float]] = field(default_factory=dict)  # by the student's place in the sheet
    unchanged: int = 0
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # students, by the reason


def file_name(assignment: str) -> str:
    """An assignment is named only if it needs a second file."""
    return f"upload-{'-'.join(words(assignment))}.csv" if assignment else "upload.csv"


def uploads(batch: Batch, request: Request, roster: Roster) -> tuple[dict[str, Sheet], list[str]]:
    """Returns the files by name, and what the instructor should know. It enters their grades in the ledger."""
    imports, notices = [], []
    for assignment in batch.scope.due:
        column, is_new = _column_for(assignment, batch, request, roster)
        if obstacle := _obstacle(column, is_new, assignment, batch, roster):
            notices.append(f"There is no file to import for {assignment.title}. {obstacle}")
        else:
            imports.append(_fill(_Import(assignment, column, is_new), batch, request, roster))
    # An empty cell can erase a mark, so assignments share a file only if they have grades for the same students.
    together = defaultdict(list)
    for each in sorted(imports, key=lambda each: -len(each.grades)):
        together[tuple(each.grades)].append(each)
    files: dict[str, Sheet] = {}
    for places, group in together.items():
        name = file_name(group[0].assignment.title if files else "")
        if places or not files:
            files[name] = _sheet(group, roster)
        notices += [line for each in group for line in _summary(each, name if places else "", roster)]
    return files, list(map(printable, notices))


def _column_for(assignment: Assignment, batch: Batch, request: Request, roster: Roster) -> tuple[GradeColumn, bool]:
    """Also returns whether it is new."""
    if column := request.column or usual_column(roster, assignment, batch.scope, batch.ledger):
        return replace(column, points=request.column_points or column.points), False
    counts_written = request.counts_written or batch.scope.is_from_nbgrader
    usual_points = assignment.all_points if counts_written else assignment.lab_points
    # A typed roster has no place for a column's points, so it takes the totals as they are.
    points = usual_points if roster.system.states_points_of_new_columns else None
    return GradeColumn(-1, assignment.title, request.column_points or points), True


def _obstacle(column: GradeColumn, is_new: bool, assignment: Assignment, batch: Batch, roster: Roster) -> str:
    system = roster.system
    if is_new and system.advice_on_new_columns:
        return f"No column has that name. Name one with --column. {system.advice_on_new_columns}"
    if system.needs_points and not column.points:
        return f"This export does not say how many points the column {column.title!r} has. Give them with --points."
    is_shared = is_new or system.has_one_assignment(roster.sheet) or not assignment.name
    if not is_shared and (owner := other_owner(column, assignment, batch.scope, batch.ledger)):
        return f"The column {column.title!r} is for the grades of {owner}. Name another with --column."
    return ""


def _fill(part: _Import, batch: Batch, request: Request, roster: Roster) -> _Import:
    record, export = batch.ledger.entry(part.assignment.title), str(roster.path.stat().st_mtime_ns)
    if not part.is_new and not roster.system.has_one_assignment(roster.sheet):
        record.is_column_named = bool(request.column) or (record.is_column_named and record.column == part.column.title)
        record.column = part.column.title
    totals, number = {total.student: total for total in batch.totals}, batch.scope.due.index(part.assignment)
    for place, student in roster.by_row.items():
        total = totals[printable(student.id)]
        grade = total.grades[number]
        if (earned := grade.points) is None:
            continue
        value, given = scaled(grade, earned, part.column.points), record.given.get(plain_id(student.id))
        mark = "" if part.is_new else roster.mark_in(place, part.column)
        if value is None:
            part.left_out[_no_room(part.assignment)].append(student.id)
        elif number_in(mark) == value:
            part.unchanged += 1
        elif mark and not _is_ours(mark, given, export):
            part.left_out[_FOREIGN].append(f"{student.id} has {mark[:20]}, and earned {value:g}")
        elif mark and given and value < given.value and not request.keeps_latest and _lacks_work(total, given):
            part.left_out[_PARTIAL].append(f"{student.id} has {mark}, and this work earns {value:g}")
        elif roster.system.is_locked(roster.cells(place)):
            part.left_out[_LOCKED].append(student.id)
        else:
            part.grades[place] = grade, value
            journals = [row.journal for row in grade.counted.values() if row.journal]
            given = Given(value=value, journals=journals, replaces=number_in(mark), export=export)
            record.given[plain_id(student.id)] = given
    return part


def _is_ours(mark: str, given: Given | None, export: str) -> bool:
    if given is None or (number := number_in(mark)) is None:
        return False
    return number == given.value or (number == given.replaces and export == given.export)


def _lacks_work(total: Total, given: Given) -> bool:
    """Whether a journal that earned the earlier grade is not in this batch. An override is final all the same."""
    is_overridden = any(row.is_overridden for row in total.rows)
    return not is_overridden and not set(given.journals) <= {row.journal for row in total.rows}


def _no_room(assignment: Assignment) -> str:
    return (
        "Left out, since they have a mark for a written answer and the column's points are all the labs'. Give the "
        f"column {assignment.all_points:g} points, or count everyone's written answers with --written"
    )


def _summary(part: _Import, file: str, roster: Roster) -> Iterator[str]:
    column = f"{'the new' if part.is_new else 'the'} column {part.column.title!r}"
    if file:
        scale = f", out of {part.column.points:g}" if part.column.points else ""
        count = f"{len(part.grades)} of {len(roster.students)}"
        line = f"{file} has {part.assignment.title} for {count} students, in {column}{scale}."
    else:
        line = f"There is nothing to import for {part.assignment.title}, into {column}."
    if part.unchanged:
        line += f" The LMS has the right grade already for {part.unchanged}."
    yield f"{line} To fill in another column, name it with --column." if part.is_new else line
    for reason, students in part.left_out.items():
        yield f"{reason}: {'; '.join(students)}."


def _sheet(parts: list[_Import], roster: Roster) -> Sheet:
    system, sheet, filled = roster.system, deepcopy(roster.sheet), []
    for row in sheet.body:
        row[:] = [*row, *[""] * len(sheet.headings)][: len(sheet.headings)]
    has_decimal_commas = _has_decimal_commas(sheet, roster)
    for part in parts:
        column = system.add_column(sheet, part.column.title, part.column.points or 0) if part.is_new else part.column
        filled.append(column.place)
        for place, (_, value) in part.grades.items():
            text = f"{value:.2f}".rstrip("0").rstrip(".")
            sheet.rows[place][column.place] = text.replace(".", ",") if has_decimal_commas else text
    keys = system.columns_to_keep(sheet, roster.id_column)
    if system.comment_column in sheet.keys and [part.column.place for part in parts] == _only_grade_column(roster):
        _comment(sheet, system.comment_column, parts[0])
        keys |= {system.comment_column, "feedbackformat"}
    kept = [place for place, each in enumerate(sheet.keys) if each in keys or place in filled]
    rows = [*system.rows_to_keep(sheet), *(sheet.rows[place] for place in parts[0].grades)]
    table = [[sheet.headings[place] for place in kept], *([_safe(row[place]) for place in kept] for row in rows)]
    if system.takes_only_commas:
        return Sheet(table, [], encoding="utf-8" if sheet.encoding == "utf-8" else "utf-8-sig")
    return Sheet(table, [], delimiter=sheet.delimiter, encoding=sheet.encoding)


def _has_decimal_commas(sheet: Sheet, roster: Roster) -> bool:
    """Only what a system writes itself tells. Anyone can type 1,2 into a note."""
    places = [column.place for column in roster.system.grade_columns(sheet)]
    places += [place for place, each in enumerate(sheet.keys) if each == "maximumgrade" or not roster.system.name]
    return any("," in row[place] and number_in(row[place]) is not None for row in sheet.body for place in places)


def _only_grade_column(roster: Roster) -> list[int]:
    """A column of comments goes with one column of grades."""
    columns = roster.system.grade_columns(roster.sheet)
    return [columns[0].place] if len(columns) == 1 else []


def _safe(cell: str) -> str:
    """A system matches rows by their ids, which never begin like a formula, and Moodle writes - for no time."""
    return cell if cell.strip() == "-" or number_in(cell) is not None else as_text(cell)


def _comment(sheet: Sheet, column: str, part: _Import) -> None:
    """What the instructor has written there is kept. The systems show this cell as HTML."""
    cell = sheet.keys.index(column)
    for place, (grade, _) in part.grades.items():
        row = sheet.rows[place]
        if not row[cell].strip() or row[cell].startswith(_OUR_COMMENT):
            row[cell] = _OUR_COMMENT + html.escape(" ".join(in_words(grade)), quote=False)
