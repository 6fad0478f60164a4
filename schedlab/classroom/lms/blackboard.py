"""Blackboard: the Grade Center's download and upload, and Assignment File Download. It takes no feedback files back."""

import re

from .sheet import Cells, Sheet, number_in
from .system import GradeColumn, Receipt, SideFileReader, System, Timing, time_in

# Each attempt has a text file, and its other files go on with their own names.
_FILE = re.compile(
    r"(?P<attempt>(?P<who>.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d))(?P<rest>\.txt|_.+)"
)
_COLUMN = re.compile(r"(?P<title>.*?)\s*(\[Total Pts: (?P<points>[^\]]*)\])?\s*\|\d+")


def _first_line(data: bytes) -> str:
    return data[:1000].decode("utf-8-sig", "replace").strip().partition("\n")[0].strip()


class Blackboard(System):
    name = "Blackboard"
    id_columns = ("username", "studentid")
    comment_column = "feedbacktolearner"
    # It reads tabs only from a file whose name ends in .xls.
    takes_only_commas = True
    needs_points = True
    advice_on_new_columns = (
        "Blackboard would make a new column one of text, which no total includes. Create it in the Grade Center, "
        "and download the roster again."
    )

    def wrote(self, sheet: Sheet) -> bool:
        return {"username", "lastaccess"} <= set(sheet.keys) or bool(self.grade_columns(sheet))

    def is_student(self, cells: Cells) -> bool:
        return not cells.get("username", "").endswith("_previewuser")

    def mark_in(self, cell: str) -> str:
        """An attempt that waits is written in place of the mark. An earlier attempt's mark follows in brackets."""
        waiting = re.fullmatch(r"(?:Needs Grading|In Progress) ?(?:\((.*)\))?", cell, re.IGNORECASE)
        if waiting:
            return waiting[1] or ""
        return super().mark_in(cell)

    def grade_columns(self, sheet: Sheet) -> list[GradeColumn]:
        columns = ((place, _COLUMN.fullmatch(heading.strip()[:500])) for place, heading in enumerate(sheet.headings))
        return [
            GradeColumn(place, found["title"], 100 if "Percent" in points else number_in(points.partition(" ")[0]))
            for place, found in columns
            # A calculated column has "up to" so many points.
            if found and not (points := found["points"] or "").startswith("up to")
        ]

    def columns_to_keep(self, sheet: Sheet, id_column: str) -> set[str]:
        return {"lastname", "firstname", *self.id_columns}

    def receipts(self, entry: str, read_side_file: SideFileReader) -> list[Receipt]:
        if not (found := _FILE.fullmatch(entry)):
            return []
        timing = Timing(time_in(f"{found['day']} {found['time'].replace('-', ':')}"))
        if named := re.fullmatch(
            r"[^:]+: *(.*) \((.+)\)", read_side_file(f"{found['attempt']}.txt", _first_line) or ""
        ):
            return [Receipt(self.name, named[1], ids=(named[2],), timing=timing)]
        # The assignment's title and the username are joined by a character that both may hold.
        parts = found["who"].split("_")[1:] or [found["who"]]
        return [Receipt(self.name, ids=tuple("_".join(parts[n:]) for n in range(len(parts))), timing=timing)]

    def is_side_file(self, name: str) -> bool:
        return bool((found := _FILE.fullmatch(name)) and found["rest"] == ".txt")
