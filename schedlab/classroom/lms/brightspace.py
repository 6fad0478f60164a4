"""Brightspace: the export and import of Grades, an assignment's download, and Add Feedback Files."""

import re
from datetime import datetime

from .sheet import Cells, Sheet, key, number_in
from .system import GradeColumn, Receipt, SideFileReader, System, Timing, time_in_one_of

# The user's number, which no export has, and the assignment's. The name is a folder's, or goes on with the file's own.
_ENTRY = re.compile(
    r"(?P<prefix>(?P<user>\d{1,20})-\d{1,20} ?- (?P<name>.+?) - (?P<day>[^-]*?\d{4}) "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp][Mm]))?)(?P<rest> - .+)?"
)
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y")
_COLUMN = re.compile(r"(?P<title>.*) Points Grade(?: <\w+ MaxPoints:(?P<points>[\d.,]+)[^>]*>)?", re.IGNORECASE)
_LAST = "endoflineindicator"


def _time(found: re.Match[str]) -> datetime | None:
    text = f"{found['day'].replace(',', '')} {found['hour']}:{found['minute']} {found['half'] or ''}"
    clock = "%I:%M %p" if found["half"] else "%H:%M"
    return time_in_one_of([f"{day} {clock}" for day in _DAYS], text)


class Brightspace(System):
    name = "Brightspace"
    id_columns = ("username", "orgdefinedid")
    takes_only_commas = True
    states_points_of_new_columns = True
    needs_points = True

    def wrote(self, sheet: Sheet) -> bool:
        return _LAST in sheet.keys

    def is_student(self, cells: Cells) -> bool:
        return key(cells.get("firstname", "") + cells.get("lastname", "")) not in ("demostudent", "zzdemozzstudent")

    def id_in(self, cell: str) -> str:
        """The mark keeps a spreadsheet from dropping leading zeros."""
        return cell.removeprefix("#")

    def grade_columns(self, sheet: Sheet) -> list[GradeColumn]:
        columns = ((place, _COLUMN.fullmatch(heading.strip()[:500])) for place, heading in enumerate(sheet.headings))
        return [GradeColumn(place, it["title"], number_in(it["points"] or "")) for place, it in columns if it]

    def columns_to_keep(self, sheet: Sheet, id_column: str) -> set[str]:
        return {*self.id_columns, _LAST}

    def add_column(self, sheet: Sheet, title: str, points: float) -> GradeColumn:
        place = sheet.keys.index(_LAST)
        sheet.headings.insert(place, f"{title} Points Grade <Numeric MaxPoints:{points:g}>")
        for row in sheet.body:
            row.insert(place, "")
        return GradeColumn(place, title, points)

    def receipts(self, entry: str, read_side_file: SideFileReader) -> list[Receipt]:
        if not (found := _ENTRY.fullmatch(entry[:500])):
            return []
        feedback = f"{found['prefix']}{' - ' if found['rest'] else '/'}feedback.html"
        return [Receipt(self.name, found["name"], found["user"], timing=Timing(_time(found)), feedback_name=feedback)]

    def is_side_file(self, name: str) -> bool:
        return name == "index.html"
