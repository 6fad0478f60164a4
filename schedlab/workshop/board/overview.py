"""The room at a glance, and as a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from ...views.spreadsheet import as_text
from .messages import Outcome, Work
from .store import Learner

# A learner's computer reports at least every 30 s while a lab runs.
_AWAY_SECONDS = 90
_LONG_STUCK_SECONDS = 300
_MOST_COLUMNS = 40


def minutes(seconds: float) -> str:
    return "<1 min" if seconds < 60 else f"{seconds // 60:.0f} min" if seconds < 7200 else f"{seconds // 3600:.0f} h"


@dataclass(frozen=True)
class Row:
    number: int
    name: str
    labs: dict[str, Outcome]
    work: Work | None  # None while they are away
    stuck_seconds: float | None
    hand_seconds: float | None
    away_seconds: float | None

    @property
    def is_long_stuck(self) -> bool:
        return (self.stuck_seconds or 0) >= _LONG_STUCK_SECONDS

    @property
    def hints(self) -> int:
        return sum(outcome.hints for outcome in self.labs.values())


@dataclass(frozen=True)
class Overview:
    rows: list[Row]  # whoever needs the instructor most comes first
    labs: list[str]
    most_missed: tuple[str, str, int] | None  # the lab, the check, and how many miss it
    most_missed_title: str


def shown_name(number: int, name: str, *, hidden: bool) -> str:
    return f"Learner {number}" if hidden else name


def _row(learner: Learner, now: float, *, hidden: bool) -> Row:
    silence = max(now - learner.heard, 0)
    work = None if silence > _AWAY_SECONDS else learner.status.work
    return Row(
        learner.number,
        shown_name(learner.number, learner.name, hidden=hidden),
        learner.status.labs,
        work,
        work.stuck_seconds + silence if work and work.missed else None,
        None if learner.hand_raised is None else max(now - learner.hand_raised, 0),
        silence if silence > _AWAY_SECONDS else None,
    )


def overview(learners: Sequence[Learner], course: Sequence[str], now: float, *, hidden: bool) -> Overview:
    # In alphabetical order, a hidden name could be guessed.
    rows = [_row(learner, now, hidden=hidden) for learner in sorted(learners, key=lambda one: hidden and one.number)]
    rows.sort(
        key=lambda row: (
            row.hand_seconds is None,
            -(row.hand_seconds or 0),
            -(row.stuck_seconds or 0) * row.is_long_stuck,
        )
    )
    tried = [lab for lab, _ in Counter(lab for row in rows for lab in row.labs).most_common(_MOST_COLUMNS)]
    labs = [lab for lab in course if lab in tried] + sorted(set(tried) - set(course))
    at_work = [row.work for row in rows if row.work and row.work.missed]
    missed = Counter((work.lab, check) for work in at_work for check in dict.fromkeys(work.missed))
    if not missed:
        return Overview(rows, labs, None, "")
    (lab, check), count = missed.most_common(1)[0]
    title = next((work.stuck_on for work in at_work if (work.lab, work.missed[0]) == (lab, check)), "")
    return Overview(rows, labs, (lab, check, count), title)


def as_csv(learners: Sequence[Learner], *, hidden: bool) -> bytes:
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(
        ["name", "lab", "passed", "best_score_self_reported", "hints", "saw_solution", "stuck_on", "last_heard"]
    )
    for learner in learners:
        name, work = shown_name(learner.number, learner.name, hidden=hidden), learner.status.work
        heard = datetime.fromtimestamp(learner.heard, UTC).isoformat(timespec="seconds")
        for lab, outcome in learner.status.labs.items():
            stuck = work.missed[0] if work and work.lab == lab and work.missed else ""
            figures = [outcome.passed, outcome.best_score, outcome.hints, outcome.saw_solution]
            sheet.writerow([as_text(name), as_text(lab), *figures, as_text(stuck), heard])
        if not learner.status.labs:
            sheet.writerow([as_text(name), *[""] * 6, heard])
    # Excel needs the byte order mark to read accents.
    return text.getvalue().encode("utf-8-sig")
