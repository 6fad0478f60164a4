"""Canvas: the gradebook's export and import, Download Submissions, and Re-Upload Submissions."""

import re

from .sheet import Cells, Sheet, key, number_in
from .system import GradeColumn, Receipt, SideFileReader, System, Timing

# The sortable name run together, the user's id, and then the file's id and name. Text and links have no file id.
_FILE = re.compile(
    r"(?P<prefix>(?P<name>\w+?)(?P<late>_LATE|_late)?_(?P<user>\d{1,20}))_((?P<file>\d{1,20})_.+|(text|link)\.html)"
)
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


def _points_row(sheet: Sheet) -> list[str]:
    return next((row for row in sheet.body if "pointspossible" in map(key, row)), [])


class Canvas(System):
    name = "Canvas"
    id_columns = ("sisloginid", "sisuserid", "id", "integrationid")
    states_points_of_new_columns = True
    needs_points = True

    def wrote(self, sheet: Sheet) -> bool:
        return {"id", "sisloginid"} <= set(sheet.keys) or ("id" in sheet.keys and bool(_points_row(sheet)))

    def is_student(self, cells: Cells) -> bool:
        """The rows of the posting policy and the points have no id. Student View makes an account of its own."""
        name = key(cells.get("student") or cells.get("lastname", "") + cells.get("firstname", ""))
        return bool(cells.get("id") or cells.get("sisloginid")) and name not in ("studenttest", "teststudent")

    def account(self, cells: Cells) -> str:
        """A spreadsheet may have saved the number with a decimal point."""
        return cells.get("id", "").removesuffix(".0")

    def grade_columns(self, sheet: Sheet) -> list[GradeColumn]:
        points = dict(enumerate(_points_row(sheet)))
        titles = ((place, _ASSIGNMENT.fullmatch(heading.strip())) for place, heading in enumerate(sheet.headings))
        return [GradeColumn(place, title[1], number_in(points.get(place, ""))) for place, title in titles if title]

    def columns_to_keep(self, sheet: Sheet, id_column: str) -> set[str]:
        """The import counts the students' columns, and wants Section as their last."""
        return {"student", "lastname", "firstname", "rootaccount", "section", *self.id_columns}

    def rows_to_keep(self, sheet: Sheet) -> list[list[str]]:
        return [row] if (row := _points_row(sheet)) else []

    def add_column(self, sheet: Sheet, title: str, points: float) -> GradeColumn:
        column = super().add_column(sheet, title, points)
        if row := _points_row(sheet):
            row[column.place] = f"{points:g}"
        return column

    def receipts(self, entry: str, read_side_file: SideFileReader) -> list[Receipt]:
        if not (found := _FILE.fullmatch(entry)):
            return []
        # Canvas shows an uploaded file under the name of the student's own, so a browser would not open it as a page.
        feedback = f"{found['prefix']}_{found['file']}_feedback.txt" if found["file"] else ""
        timing, order = Timing(is_late=bool(found["late"])), int(found["file"] or 0)
        return [Receipt(self.name, found["name"], found["user"], timing=timing, order=order, feedback_name=feedback)]
