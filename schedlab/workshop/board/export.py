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
    *("needs_help", "hand_up", "presence", "running"),
)


def as_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    sheet = csv.DictWriter(text, _COLUMNS)
    sheet.writeheader()
    for row in rows:
        for cells in [_cells(row, lab) for lab in row.labs] or [{}]:
            sheet.writerow(_cells_of_learner(row) | cells)
    # Excel needs the byte order mark to read accents.
    return text.getvalue().encode("utf-8-sig")


def _cells_of_learner(row: Row) -> dict[str, object]:
    return {
        "name": as_text(row.name),
        "last_heard": datetime.fromtimestamp(row.heard, UTC).isoformat(timespec="seconds"),
        "needs_help": row.needs_help,
        "hand_up": row.has_hand_up,
        "presence": row.presence,
        "running": as_text(row.running),
    }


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
        if work.missed and not row.is_experimenting:
            cells["stuck_on"] = as_text(work.stuck_on)
    return cells
