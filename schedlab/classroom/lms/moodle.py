"""Moodle: an assignment's grading worksheet, the gradebook's export, Download all submissions, and feedback files."""

import re
from collections import Counter
from datetime import datetime, timedelta

from .sheet import Cells, Sheet, number_in
from .system import GradeColumn, Receipt, SideFileReader, System, Timing, time_in_one_of

# The number is the worksheet's "Participant N". The name is a folder's, or goes on with the file's own.
_ENTRY = re.compile(r"(?P<prefix>(?P<name>[^_]*)_(?P<participant>\d{1,20})_assignsubmission_[a-z]+_?)(?P<rest>.*)")
_LATE = re.compile(r"((?:\d{1,4} [a-z]+ ){1,3})late")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_ASSIGNMENT = re.compile(r"Assignment: (.*) \(Real\)")
_EXTENSION = re.compile(r"Extension granted until:? *(.*?)(?: - |\n|$)")


def _time(text: str) -> datetime | None:
    """Each language pack has a form of its own. The status then still says who was late."""
    return time_in_one_of(("%A, %d %B %Y, %I:%M %p", "%A, %d %B %Y, %H:%M", "%A, %B %d, %Y, %I:%M %p"), text)


class Moodle(System):
    name = "Moodle"
    id_columns = ("username", "idnumber", "emailaddress", "identifier")
    comment_column = "feedbackcomments"
    takes_only_commas = True
    needs_points = True

    def wrote(self, sheet: Sheet) -> bool:
        return self.has_one_assignment(sheet) or "lastdownloadedfromthiscourse" in sheet.keys

    def has_one_assignment(self, sheet: Sheet) -> bool:
        return {"identifier", "grade"} <= set(sheet.keys)

    def is_locked(self, cells: Cells) -> bool:
        return cells.get("gradecanbechanged", "").casefold() == "no"

    def account(self, cells: Cells) -> str:
        return re.sub(r"\D", "", cells.get("identifier", ""))

    def usual_cells(self, sheet: Sheet) -> Cells:
        """Once one student's due date is overridden, the worksheet has everyone's."""
        rows = (dict(zip(sheet.keys, row, strict=False)) for row in sheet.body)
        dates = Counter(cells["duedate"].strip() for cells in rows if "duedate" in cells)
        earliest_first = sorted(dates, key=lambda text: time.timestamp() if (time := _time(text)) else 0)
        return {"duedate": max(earliest_first, key=dates.__getitem__)} if dates else {}

    def timing(self, cells: Cells) -> Timing:
        status = cells.get("status", "")
        late, extension = _LATE.search(status), _EXTENSION.search(status)
        parts = re.findall(r"(\d+) ([a-z]+?)s? ", late[1]) if late else []
        seconds = sum(int(count) * _SECONDS.get(unit, 0) for count, unit in parts)
        own_due = _time(extension[1] if extension else cells.get("duedate", ""))
        time = _time(cells.get("lastmodifiedsubmission", ""))
        return Timing(time, bool(late), timedelta(seconds=seconds) or None, own_due=own_due)

    def grade_columns(self, sheet: Sheet) -> list[GradeColumn]:
        if self.has_one_assignment(sheet):
            first = dict(zip(sheet.keys, next(iter(sheet.body), []), strict=False))
            return [GradeColumn(sheet.keys.index("grade"), "Grade", number_in(first.get("maximumgrade", "")))]
        titles = ((place, _ASSIGNMENT.fullmatch(heading.strip())) for place, heading in enumerate(sheet.headings))
        return [GradeColumn(place, title[1]) for place, title in titles if title]

    def columns_to_keep(self, sheet: Sheet, id_column: str) -> set[str]:
        """By the time of the last change, the import passes over a grade that was given after the download."""
        return super().columns_to_keep(sheet, id_column) | {"lastmodifiedgrade"}

    def receipts(self, entry: str, read_side_file: SideFileReader) -> list[Receipt]:
        if not (found := _ENTRY.fullmatch(entry)):
            return []
        feedback = f"{found['prefix']}{'' if found['rest'] else '/'}feedback.html"
        return [Receipt(self.name, found["name"], found["participant"], feedback_name=feedback)]
