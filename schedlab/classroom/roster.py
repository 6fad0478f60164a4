"""The class list, and which student a file's name points to."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..session.spec import plain_id

MAX_BYTES = 2 * 2**20
_TOP_ROWS = 20
_ID_COLUMNS = ("sisloginid", "username", "login", "studentid", "id", "student")
_NAME_COLUMNS = ("name", "fullname", "student")


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""


def _words(text: str) -> list[str]:
    """Split into words without case or accents, which file names do not always keep."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare)


def _names_the_ids(cells: list[str]) -> bool:
    return any("".join(_words(cell)) in _ID_COLUMNS for cell in cells)


def read_roster(path: Path) -> list[Student]:
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise SchedlabError(f"The roster {path} is not a file of at most {MAX_BYTES // 2**20} MiB.")
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
        # Spreadsheets choose the delimiter by locale.
        headings = (line for line in text.splitlines()[:_TOP_ROWS] if _names_the_ids(re.split("[,;\t]", line)))
        delimiter = max(",;\t", key=next(headings, "").count)
        table = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = [(table.line_num, [cell.strip() for cell in row]) for row in table if "".join(row).strip()]
    except UnicodeDecodeError:
        raise SchedlabError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except csv.Error as error:
        raise SchedlabError(f"{path}, line {table.line_num}: {error}. Save it again as CSV UTF-8.") from None
    # A title, or Excel's sep= line, may come before the headings.
    rows = rows[next((number for number, (_, row) in enumerate(rows[:_TOP_ROWS]) if _names_the_ids(row)), 0) :]
    columns = ["".join(_words(title)) for title in rows[0][1]] if rows else []
    id_column = next((column for column in _ID_COLUMNS if column in columns), None)
    if id_column is None:
        raise SchedlabError(f"{path} has no id column. Its first row should be like: id,first_name,last_name")
    students: dict[str, Student] = {}
    for line, row in rows[1:]:
        cells = dict(zip(columns, row, strict=False))
        if any(row[len(columns) :]):
            raise SchedlabError(f"{path}, line {line}: it has more cells than the first row. Put quotes around a name.")
        if not (given := cells.pop(id_column, "")):
            raise SchedlabError(f"{path}, line {line}: the id is missing. Fill it in, or remove the row.")
        whole = next((cells[column] for column in _NAME_COLUMNS if cells.get(column)), "")
        parts = [cells.get("firstname"), cells.get("lastname") or cells.get("surname")]
        student = Student(given, " ".join((whole or " ".join(filter(None, parts))).split()))
        if students.setdefault(plain_id(given), student).name != student.name:
            raise SchedlabError(f"{path}, line {line}: the id {given} is already another student's.")
    return list(students.values())


def named_in(path: str, students: Iterable[Student]) -> Student | None:
    """The one student whose id or whole name is in the path. Of ann and ann.lee, the longer match wins."""
    words = _words(path)
    spaced, matches = f" {' '.join(words)} ", []
    for student in students:
        id_words, name = _words(student.id), _words(student.name)
        # Canvas runs the names together, the last one first.
        turns = {"".join(name[turn:] + name[:turn]) for turn in range(len(name))}
        has_name = len(name) > 1 and (set(name) <= set(words) or bool(turns & set(words)))
        has_id = bool(id_words) and f" {' '.join(id_words)} " in spaced
        if length := max(len("".join(id_words)) * has_id, len("".join(name)) * has_name):
            matches.append((length, student))
    best = [student for length, student in matches if length == max(length for length, _ in matches)]
    return best[0] if len(best) == 1 else None
