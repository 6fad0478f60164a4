"""The room as a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from datetime import UTC, datetime

from ...views.spreadsheet import as_text
from .rows import Row

# Programs read these by name and by position, so a new column goes at the end.
_COLUMNS = (
    *("name", "lab", "passed", "best_score_self_reported", "hints", "saw_solution", "stuck_on", "last_heard"),
    *("now", "score_now_self_reported", "missing_now"),
)


def as_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    sheet = csv.DictWriter(text, _COLUMNS)
    sheet.writeheader()
    for row in rows:
        heard = datetime.fromtimestamp(row.heard, UTC).isoformat(timespec="seconds")
        for cells in [_cells(row, lab) for lab in row.labs] or [{}]:
            sheet.writerow({"name": as_text(row.name), "last_heard": heard, **cells})
    # Excel needs the byte order mark to read accents.
    return text.getvalue().encode("utf-8-sig")


def _cells(row: Row, lab: str) -> dict[str, object]:
    outcome, work = row.labs[lab], row.work
    cells: dict[str, object] = {
        "lab": as_text(lab),
        "passed": outcome.passed,
        "best_score_self_reported": outcome.best_score,
        "hints": outcome.hints,
        "saw_solution": outcome.saw_solution,
    }
    if work and work.lab == lab:
        cells |= {"now": row.state, "score_now_self_reported": work.score, "missing_now": as_text(row.missing)}
        if work.missed and not outcome.passed:
            cells["stuck_on"] = as_text(work.stuck_on)
    return cells
