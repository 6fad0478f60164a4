"""A roster as a table, which can be written back in the form in which it came."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

MAX_BYTES = 2 * 2**20
_TOP_ROWS = 20

Cells = dict[str, str]  # by the heading's key


def words(text: str) -> list[str]:
    """Split into words without case or accents, which file names do not always keep."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare)


@lru_cache(maxsize=4096)
def key(heading: str) -> str:
    return "".join(words(heading))


def number_in(cell: str) -> float | None:
    """The cell's number, with a decimal point or a decimal comma."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"\s*-?\d+([.,]\d+)?\s*", cell) else None


@dataclass
class Sheet:
    rows: list[list[str]]
    lines: list[int]  # where each row ends in the file
    top: int = 0  # the headings' row
    delimiter: str = ","
    encoding: str = "utf-8-sig"  # Excel needs the byte order mark to read accents

    @property
    def headings(self) -> list[str]:
        return self.rows[self.top] if self.rows else []

    @property
    def keys(self) -> list[str]:
        return list(map(key, self.headings))

    @property
    def body(self) -> list[list[str]]:
        return self.rows[self.top + 1 :]

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows(self.rows)
        return text.getvalue().encode(self.encoding)


def read_text(path: Path) -> tuple[str, str]:
    """Returns the encoding too. Blackboard writes UTF-16."""
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise SchedlabError(f"The roster {path} is not a file of at most {MAX_BYTES // 2**20} MiB.")
    data = path.read_bytes()
    try:
        return data.decode(encoding := json.detect_encoding(data)), encoding
    except UnicodeDecodeError:
        raise SchedlabError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None


def read_sheet(path: Path, id_keys: Collection[str], other_keys: Collection[str]) -> Sheet:
    """The headings are the first row that has one of the id keys and cannot be a student's."""
    text, encoding = read_text(path)
    top_lines = text.strip().splitlines()[:_TOP_ROWS]
    with_id = (line for line in top_lines if any(key(cell) in id_keys for cell in re.split("[,;\t]", line)))
    # Spreadsheets choose the delimiter by locale.
    delimiter = max(",;\t", key=next(with_id, "".join(top_lines[:1])).count)
    # Typed by hand, a quoted cell may follow a space. In an export, spaces are part of the cell.
    is_typed = bool(re.search(f'{delimiter} +"', text))
    table = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=is_typed, strict=True)
    try:
        found = [(table.line_num, row) for row in table if "".join(row).strip()]
    except csv.Error as error:
        raise SchedlabError(f"{path}, line {table.line_num}: {error}. Save it again as CSV UTF-8.") from None
    rows = [row for _, row in found]
    tops = (top for top in range(min(len(rows), _TOP_ROWS)) if _are_headings(rows, top, id_keys, other_keys))
    if (top := next(tops, None)) is None:
        first = ", ".join(cell.strip() for row in rows[:1] for cell in row)[:200]
        advice = f"\nOr name the column with --id-column. The first row has: {first!r}" if first else ""
        raise SchedlabError(f"{path} has no id column. Its first row should be like: id,first_name,last_name{advice}")
    return Sheet(rows, [line for line, _ in found], top, delimiter, encoding)


def _are_headings(rows: list[list[str]], top: int, id_keys: Collection[str], other_keys: Collection[str]) -> bool:
    def width(row: list[str]) -> int:
        return sum(bool(cell.strip()) for cell in row)

    keys = list(map(key, rows[top]))
    ids = [place for place, each in enumerate(keys) if each in id_keys]
    if not ids or len({each for each in keys if each in id_keys or each in other_keys}) > 1:
        return bool(ids)
    # One word, such as Student, may as well be a role. Above headings there is at most a title, or Excel's sep= line.
    below = (row for row in rows[top + 1 :] if list(map(key, row)) != keys)
    recurs = any(list(map(key, row[ids[0] : ids[0] + 1])) == [keys[ids[0]]] for row in below)
    is_data = recurs or any("@" in cell for cell in rows[top])
    return not is_data and all(width(row) < max(width(rows[top]), 2) for row in rows[:top])
