"""Reads the class list, as someone typed it or as a system exported it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ...scenario.files import suggestion
from ...session.spec import hub_login, plain_id
from ..lms import SYSTEMS, nbgrader
from ..lms.sheet import Cells, Sheet, key, number_in, read_sheet, words
from ..lms.system import NAME_COLUMNS, GradeColumn, System, Timing

_WHOLE_NAMES = ("name", "fullname", "student")
_OTHER_COLUMNS = (*NAME_COLUMNS, "section", "role", "grade", "status")
_STAFF = {"ta", "teachingassistant", "instructor", "teacher", "noneditingteacher", "editingteacher", "manager"}
_STAFF |= {"reader", "grader", "observer", "designer", "coursebuilder", "guest", "staff", "faculty", "lecturer"}
# What gradebooks write in place of a student's name, in a row about the columns.
_LABELS = {"date", "duedate", "points", "maxpoints", "maximumpoints", "pointspossible", "weight", "category"}
_LABELS |= {"average", "classaverage", "overallaverage", "groupaverage", "mean", "median", "total"}


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    other_ids: tuple[str, ...] = field(default=(), compare=False)
    account: str = field(default="", compare=False)  # the system's own number for them
    timing: Timing = field(default=Timing(), compare=False)

    @cached_property
    def spellings(self) -> list[str]:
        """Every way to write one of their ids, the main id first. Most logins are the first part of an address."""
        ids = [plain_id(each) for each in (self.id, *self.other_ids)]
        logins = [hub_login(login) for each in ids for login in (each, each.partition("@")[0])]
        return list(dict.fromkeys([*ids, *logins, *(f"jupyter-{login}" for login in logins)]))

    @cached_property
    def id_words(self) -> list[list[str]]:
        """Of the ids that a path may have. A second id that is a number could be anything there."""
        return [words(each) for each in (self.id, *(other for other in self.other_ids if not other.isdigit()))]

    @cached_property
    def name_words(self) -> list[str]:
        return words(self.name)

    @cached_property
    def joined_names(self) -> set[str]:
        """Canvas runs the names together, the last one first."""
        name = self.name_words
        return {"".join(name[turn:] + name[:turn]) for turn in range(len(name))}

    @cached_property
    def all_words(self) -> set[str]:
        return self.joined_names.union(self.name_words, *self.id_words)


@dataclass(frozen=True)
class Roster:
    path: Path
    sheet: Sheet
    system: System
    by_row: dict[int, Student]  # by the row's place in the sheet
    id_column: str  # its key

    @property
    def students(self) -> list[Student]:
        return list(dict.fromkeys(self.by_row.values()))

    def cells(self, place: int) -> Cells:
        return dict(zip(self.sheet.keys, map(str.strip, self.sheet.rows[place]), strict=False))

    def mark_in(self, place: int, column: GradeColumn) -> str:
        """Empty if the student has none."""
        return self.system.mark_in("".join(self.sheet.rows[place][column.place : column.place + 1]).strip())


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    known = {column for system in (System(), *SYSTEMS) for column in system.id_columns}
    sheet = nbgrader.student_list(path) or read_sheet(
        path, {*known, key(id_column)} if id_column else known, _OTHER_COLUMNS
    )
    system, keys = next((system for system in SYSTEMS if system.wrote(sheet)), System()), sheet.keys
    if id_column and key(id_column) not in keys:
        raise SchedlabError(f"{path} has no column {id_column!r}. {suggestion(id_column, sheet.headings)}")
    wanted = [*([key(id_column)] if id_column else []), *system.id_columns, *System.id_columns]
    columns = [column for column in dict.fromkeys(wanted) if column in keys]
    if not columns:
        raise SchedlabError(f"{path} has no id column. Name one with --id-column.")
    if keys.count(columns[0]) > 1:
        raise SchedlabError(f"{path} has two columns called {sheet.headings[keys.index(columns[0])]}. Rename one.")
    # Beside another id, a column called Student holds names.
    columns = [column for column in columns if column != "student" or column == columns[0]]
    usual = system.usual_cells(sheet)
    by_row: dict[int, Student] = {}
    by_id: dict[str, Student] = {}
    for place, row in enumerate(sheet.body, sheet.top + 1):
        where, cells = f"{path}, line {sheet.lines[place]}", dict(zip(keys, map(str.strip, row), strict=False))
        if "".join(row[len(keys) :]).strip():
            raise SchedlabError(f"{where}: it has more cells than the first row. Put quotes around a name.")
        if row == sheet.headings or key(cells.get("role", "")) in _STAFF or not system.is_student(cells):
            continue
        if _is_about_the_columns(cells, columns):
            continue
        ids = [found for column in columns if (found := system.id_in(cells.get(column, "")))]
        # A system leaves some of its id columns empty. In a typed roster, that is a mistake.
        if not ids or not (system.name or cells.get(columns[0])):
            raise SchedlabError(f"{where}: the id is missing. Fill it in, or remove the row.")
        name = _name({column: cell for column, cell in cells.items() if column != columns[0]})
        timing = system.timing({column: cell for column, cell in cells.items() if cell != usual.get(column)})
        student = Student(ids[0], name, tuple(ids[1:]), system.account(cells), timing)
        by_row[place] = by_id.setdefault(plain_id(student.id), student)
        if (by_row[place].name, by_row[place].account) != (name, student.account):
            raise SchedlabError(
                f"{where}: the id {student.id} is already another student's. Correct it, or use --id-column."
            )
    return Roster(path, sheet, system, by_row, columns[0])


def _is_about_the_columns(cells: Cells, id_columns: list[str]) -> bool:
    """Such a row has a label where a student has a name and an id, or has only numbers."""
    about_a_person = [cells[column] for column in {*id_columns, *NAME_COLUMNS} if cells.get(column)]
    if about_a_person:
        # One word alone in a list of ids may well be someone's login.
        is_only_an_id = sum(map(bool, cells.values())) == 1 and bool(cells.get(id_columns[0]))
        return not is_only_an_id and all(key(cell) in _LABELS for cell in about_a_person)
    return all(number_in(cell) is not None for cell in cells.values() if cell)


def _name(cells: Cells) -> str:
    whole = next((cells[column] for column in _WHOLE_NAMES if cells.get(column)), "")
    parts = [cells.get("firstname"), cells.get("lastname") or cells.get("surname")]
    return " ".join((whole or " ".join(filter(None, parts))).split())
