"""How late a journal was, and what that costs."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from schedlab_grader.wording import counted

from ..lms.system import Timing, time_in
from .rows import Row

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class LatePolicy:
    due: datetime | None = None
    penalty: float = 0  # in percent of a lab's points, for each day that has begun


def due_time(text: str) -> datetime:
    """A day or a minute counts to its end."""
    found = re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)? ?(Z|UTC|[+-]\d\d:?\d\d)?", text.strip())
    if found and (time := time_in(f"{found[1]} {found[2] or '23:59'}{found[3] or ':59'}{found[4] or ''}")):
        return time
    raise ValueError(f'{text[:60]!r} is not a time. Write it like "2026-11-20 23:59" or "2026-11-20 23:59 +01:00"')


def note_lateness(row: Row, of_roster: Timing, policy: LatePolicy, until: datetime | None = None) -> None:
    """`until` is an extension in the instructor's decisions."""
    own = row.receipt.timing if row.receipt else Timing()
    row.handed_in = own.time or of_roster.time
    if row.status == "missing":
        return
    due = _own_due(own, of_roster, policy, until)
    # A roster knows only of the last submission.
    is_the_last = not (own.time and of_roster.time) or own.time > of_roster.time - timedelta(minutes=1)
    verdict = of_roster if of_roster.is_late and is_the_last else own
    if due and row.handed_in:
        _charge(row, row.handed_in - due, policy)
    elif verdict.late_by:
        _charge(row, verdict.late_by, policy)
    else:
        _note_without_a_time(row, verdict.is_late, due, policy)


def set_days_late(rows: Sequence[Row], days: int, policy: LatePolicy) -> None:
    """For one student's rows in one assignment. If only some of them seem late, the others were on time."""
    handed_in = [row for row in rows if row.status != "missing"]
    for row in [row for row in handed_in if row.late or row.unknown_penalty] or handed_in:
        row.late, row.penalty, row.unknown_penalty = "", 0, ""
        _charge(row, days * _DAY, policy)


def _own_due(own: Timing, of_roster: Timing, policy: LatePolicy, until: datetime | None) -> datetime | None:
    """None if the system's verdict stands. An extension counts wherever it was granted."""
    stated = [policy.due and policy.due + own.extension, until]
    return max(filter(None, [*stated, own.own_due, of_roster.own_due])) if any(stated) else None


def _charge(row: Row, late_by: timedelta, policy: LatePolicy) -> None:
    if late_by > timedelta():
        row.late = f"{_length(late_by)} late"
        row.penalty = round(min(math.ceil(late_by / _DAY) * policy.penalty, 100) * (row.max_score or 0) / 100, 2)


def _note_without_a_time(row: Row, is_marked_late: bool, due: datetime | None, policy: LatePolicy) -> None:
    """Canvas says only that work is late. A journal's last step shows the least that it can be late by."""
    at_least = timedelta(seconds=row.last_step_time - due.timestamp()) if due else timedelta()
    is_proved_late = at_least > timedelta()
    if is_marked_late and is_proved_late and math.ceil(at_least / _DAY) * policy.penalty >= 100:
        row.late, row.penalty = f"at least {_length(at_least)} late", row.max_score or 0
        return
    if is_marked_late or (is_proved_late and not row.receipt):
        row.late = f"at least {_length(at_least)} late" if is_proved_late else "late"
        doubt = f"It was {row.late}, and nothing says when it was handed in."
    elif is_proved_late:
        doubt = f"Its last step is {_length(at_least)} after the due time, but the LMS does not call it late."
        row.notes.append(doubt)
    else:
        return
    if policy.penalty and row.score != 0:
        row.unknown_penalty = f"{doubt} So its penalty is not known."


def _length(time: timedelta) -> str:
    hours, minutes = divmod(math.ceil(time / timedelta(minutes=1)), 60)
    parts = [(hours // 24, "day"), (hours % 24, "hour"), (minutes, "minute")]
    return " ".join([counted(count, unit) for count, unit in parts if count][:2])
