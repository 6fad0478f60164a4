"""Each LMS's gradebook: what it exports, how it names a download, and the rules by which it imports."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

NAMES = {"ann": "Ann Lee", "bob": "Bob Ray", "cy": "Cy Do", "dee": "Dee Fox", "eve": "Eve Park"}
NUMBERS = {student: str(5101 + place) for place, student in enumerate(NAMES)}
BY_NUMBER = {number: student for student, number in NUMBERS.items()}
COLUMNS = ("Essay", "ps1", "ps2", "ps3")
DUE = {f"ps{week}": datetime(2026, 11, 7 * week - 1, 23, 59, tzinfo=UTC) for week in (1, 2, 3)}


class Upload(NamedTuple):
    student: str
    time: datetime
    name: str
    content: str | bytes


def as_csv(rows, encoding="utf-8-sig", **form):
    text = io.StringIO()
    csv.writer(text, **form).writerows(rows)
    return text.getvalue().encode(encoding)


def rows_in(data):
    return list(csv.reader(io.StringIO(data.decode(json.detect_encoding(data)))))


def last_first(student):
    return NAMES[student].split()[::-1]


class System:
    points = 110
    keeps_extensions = False  # and tells of them
    gives_times = True

    def __init__(self):
        self.cells = {column: {} for column in COLUMNS}
        self.extensions = {}

    def mark(self, column, student, text):
        self.cells[column][student] = text

    def cell(self, column, student):
        return self.cells[column].get(student, "")

    def late_by(self, assignment, upload):
        return max(upload.time - self.extensions.get((assignment, upload.student), DUE[assignment]), timedelta())


class Canvas(System):
    keeps_extensions, gives_times = True, False

    def export(self, assignment, uploads):
        titles = [f"{column} ({770 + n})" for n, column in enumerate(COLUMNS)]
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Notes", *titles, "Current Score"],
            [*[""] * 7, "Manual Posting", "", "", ""],
            ["    Points Possible", *[""] * 5, *[f"{self.points:.2f}"] * 4, "(read only)"],
        ]
        for s in NAMES:
            marks = [self.cell(column, s) for column in COLUMNS]
            rows.append([", ".join(last_first(s)), NUMBERS[s], f"70{NUMBERS[s]}", s, "S1", "", *marks, "80.00"])
        return as_csv([*rows, ["Student, Test", "5999", "", "0b5c4c1d", "S1", *[""] * 6]])

    def file_names(self, assignment, upload, number):
        late = "_LATE" if self.late_by(assignment, upload) else ""
        who = f"{''.join(last_first(upload.student)).lower()}{late}_{NUMBERS[upload.student]}"
        return {f"{who}_{9000 + number}_{upload.name}": upload.content}

    def take(self, assignment, data):
        """Every cell that differs is a change, an empty one too."""
        headings, *rows = rows_in(data)
        assert headings[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        for row in rows:
            for heading, cell in zip(headings[5:], row[5:], strict=True):
                if "Points Possible" in row[0]:
                    assert float(cell) == self.points
                else:
                    self.cells[heading.rpartition(" (")[0]][BY_NUMBER[row[1]]] = cell


class Moodle(System):
    keeps_extensions = True
    _TIME = "%A, %d %B %Y, %I:%M %p"

    def export(self, assignment, uploads):
        last = {upload.student: upload for upload in sorted(uploads, key=lambda upload: upload.time)}
        rows = [["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]]
        rows[0] += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)", "Feedback comments"]
        for s in NAMES:
            status = "Submitted for grading" if s in last else "No submission"
            if s in last and (late := self.late_by(assignment, last[s])):
                status += f" - {late.days} days {late.seconds // 3600} hours late"
            if until := self.extensions.get((assignment, s)):
                status += f" - Extension granted until: {until.strftime(self._TIME)}"
            time = last[s].time.strftime(self._TIME) if s in last else "-"
            who = [f"Participant {NUMBERS[s]}", NAMES[s], f"{s}@uni.example"]
            rows.append([*who, status, self.cell(assignment, s), f"{self.points:.2f}", "Yes", time, "-", ""])
        return as_csv(rows)

    def file_names(self, assignment, upload, number):
        folder = f"{NAMES[upload.student]}_{NUMBERS[upload.student]}_assignsubmission_file"
        return {f"{folder}/{upload.name}": upload.content}

    def take(self, assignment, data):
        """It needs three columns, passes over an empty grade, and refuses one above the maximum."""
        headings, *rows = rows_in(data)
        assert {"Identifier", "Grade", "Last modified (grade)"} <= set(headings)
        for cells in (dict(zip(headings, row, strict=True)) for row in rows):
            if cells["Grade"]:
                assert 0 <= float(cells["Grade"]) <= self.points
                self.cells[assignment][BY_NUMBER[cells["Identifier"].split()[1]]] = cells["Grade"]


class Blackboard(System):
    points = 55

    def export(self, assignment, uploads):
        titles = [f"{column} [Total Pts: {self.points} Score] |12818{n}" for n, column in enumerate(COLUMNS)]
        rows = [["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]]
        rows[0] += ["Total [Total Pts: up to 220 Score] |128170", *titles]
        waiting = {(assignment, upload.student): "Needs Grading" for upload in uploads}
        for s in NAMES:
            marks = [self.cell(column, s) or waiting.get((column, s), "") for column in COLUMNS]
            rows.append([*last_first(s), s, NUMBERS[s], "", "Yes", "", *marks])
        return as_csv(rows, "utf-16", delimiter="\t", quoting=csv.QUOTE_ALL)

    def file_names(self, assignment, upload, number):
        attempt = f"{assignment}_{upload.student}_attempt_{upload.time:%Y-%m-%d-%H-%M-%S}"
        about = f"Name: {NAMES[upload.student]} ({upload.student})\r\nAssignment: {assignment}\r\n"
        return {f"{attempt}.txt": about, f"{attempt}_{upload.name}": upload.content}

    def take(self, assignment, data):
        """A .csv file has commas. A column is known by the number after its bar, and any other would be one of text."""
        headings, *rows = rows_in(data)
        for cells in (dict(zip(headings, row, strict=True)) for row in rows):
            for heading in set(headings) - {"Last Name", "First Name", "Username", "Student ID"}:
                self.cells[COLUMNS[int(heading.rpartition("|12818")[2])]][cells["Username"]] = cells[heading]


class Brightspace(System):
    points = 11

    def export(self, assignment, uploads):
        titles = [f"{column} Points Grade <Numeric MaxPoints:{self.points} Weight:25>" for column in COLUMNS]
        rows = [["OrgDefinedId", "Username", "Last Name", "First Name", *titles, "End-of-Line Indicator"]]
        rows += [[f"#70{NUMBERS[s]}", f"#{s}", *last_first(s), *(self.cell(c, s) for c in COLUMNS), "#"] for s in NAMES]
        return as_csv(rows)

    def file_names(self, assignment, upload, number):
        time = f"{upload.time:%b} {upload.time.day}, {upload.time:%Y} {int(f'{upload.time:%I%M}')} {upload.time:%p}"
        folder = f"4{NUMBERS[upload.student]}-9001 - {NAMES[upload.student]} - {time}"
        return {f"{folder}/{upload.name}": upload.content, "index.html": "<html></html>"}

    def take(self, assignment, data):
        """It wants the ids first and its own mark last, and no names. A grade is cut to the maximum."""
        headings, *rows = rows_in(data)
        assert headings[:2] == ["OrgDefinedId", "Username"] and headings[-1] == "End-of-Line Indicator"
        for _, username, *cells, end in rows:
            assert end == "#"
            for heading, cell in zip(headings[2:-1], cells, strict=True):
                column = heading[: heading.index(" Points Grade")]
                self.cells[column][username.removeprefix("#")] = f"{min(float(cell), self.points):g}"


def download(system, assignment, uploads):
    files = (system.file_names(assignment, upload, number) for number, upload in enumerate(uploads))
    return {name: content for each in files for name, content in each.items()}
