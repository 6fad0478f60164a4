"""What schedlab needs to know about a system. The base class is a roster that someone typed."""

import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol, TypeVar

from .sheet import Cells, Sheet

Parsed = TypeVar("Parsed")
NAME_COLUMNS = ("name", "fullname", "student", "firstname", "lastname", "surname")


@dataclass(frozen=True)
class Timing:
    """What is known of when work was handed in."""

    time: datetime | None = None
    is_late: bool = False
    late_by: timedelta | None = None
    # A system states an extension as a length, or as the student's own due time.
    extension: timedelta = timedelta()
    own_due: datetime | None = None


@dataclass(frozen=True)
class Receipt:
    """What a system recorded about a file or folder in its download. Students cannot choose any of it."""

    system: str
    name: str = ""
    account: str = ""  # the system's own number for the student
    ids: tuple[str, ...] = ()
    timing: Timing = Timing()
    order: int = 0  # it is higher for a later upload
    feedback_name: str = ""  # under which the system takes a file back

    @property
    def owner(self) -> str:
        return self.ids[0] if self.ids else "_".join(filter(None, [self.name, self.account]))


class SideFileReader(Protocol):
    def __call__(self, name: str, parse: Callable[[bytes], Parsed]) -> Parsed | None:
        """What a file in the same folder holds, or None if there is no such file."""


@dataclass(frozen=True)
class GradeColumn:
    place: int
    title: str
    points: float | None = None


class System:
    name = ""
    # By their keys. The first that a roster has holds the students' ids, and the others hold more ids of theirs.
    id_columns: tuple[str, ...] = (
        *("sisloginid", "username", "login", "studentid", "id", "student"),
        *("sid", "idnumber", "sisuserid", "emailaddress", "email", "lmsuserid"),
        *("uniqueuserid", "userid", "uid", "netid", "uin", "orgdefinedid", "studentnumber", "githubusername"),
    )
    comment_column = ""
    takes_only_commas = False
    states_points_of_new_columns = False
    # What to do, where an import cannot make a column that counts.
    advice_on_new_columns = ""
    # Whether each column has points, so that a total which is not scaled to them would be a wrong grade.
    needs_points = False

    def wrote(self, sheet: Sheet) -> bool:
        return False

    def is_student(self, cells: Cells) -> bool:
        return True

    def id_in(self, cell: str) -> str:
        return cell

    def mark_in(self, cell: str) -> str:
        """Empty if the cell only says that there is no mark."""
        return "" if cell == "-" else cell

    def is_locked(self, cells: Cells) -> bool:
        """Whether the import would pass over this student's grade."""
        return False

    def account(self, cells: Cells) -> str:
        return ""

    def usual_cells(self, sheet: Sheet) -> Cells:
        """What a student's row has where nothing was set for them alone."""
        return {}

    def timing(self, cells: Cells) -> Timing:
        return Timing()

    def grade_columns(self, sheet: Sheet) -> list[GradeColumn]:
        return []

    def has_one_assignment(self, sheet: Sheet) -> bool:
        """Whether the sheet can take only one assignment's grades, in a column that it has already."""
        return False

    def columns_to_keep(self, sheet: Sheet, id_column: str) -> set[str]:
        """Those that an import needs beside the grades, by their keys. Any other could undo a later change."""
        return {id_column, *self.id_columns, *NAME_COLUMNS}

    def rows_to_keep(self, sheet: Sheet) -> list[list[str]]:
        """Those that an import needs between the headings and the students."""
        return []

    def add_column(self, sheet: Sheet, title: str, points: float) -> GradeColumn:
        sheet.headings.append(title)
        for row in sheet.body:
            row.append("")
        return GradeColumn(len(sheet.headings) - 1, title, points)

    def receipts(self, entry: str, read_side_file: SideFileReader) -> list[Receipt]:
        """Of a file or folder in a download, by its name. Work of a group has one for each member."""
        return []

    def is_side_file(self, name: str) -> bool:
        return False


def time_in_one_of(forms: Iterable[str], text: str) -> datetime | None:
    """As a system writes it for people, in this computer's time zone."""
    for form in forms:
        with suppress(ValueError):
            return datetime.strptime(text.strip(), form).astimezone()
    return None


def time_in(text: str) -> datetime | None:
    """From year to second, as most systems write it. With no offset, it is in this computer's time zone."""
    iso = re.sub(r" (?=[+-]\d\d:?\d\d$)| [A-Z]{3,5}$", "", re.sub(r" ?(Z|UTC)$", "+00:00", text.strip()))
    try:
        return datetime.fromisoformat(iso).astimezone() if iso else None
    except (ValueError, OverflowError, OSError):
        logging.getLogger(__name__).warning("%r is not a time", text[:80])
        return None
