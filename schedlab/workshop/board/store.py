"""The learners of a room: joining, reporting, moving to another computer and being removed."""

import hashlib
import sqlite3
import time
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from schedlab_clusters.errors import SchedlabError

from ...views.picture import Picture
from .database import open_database
from .messages import A_YEAR, Joining, Outcome, Status

MOST_LEARNERS = 1000
MOVE_MINUTES = 10
# A learner's computer reports at least every 30 s while a lab runs.
AWAY_SECONDS = 90
_LABS = TypeAdapter(dict[str, Outcome])


class Removed(SchedlabError):
    pass


@dataclass(frozen=True)
class Learner:
    number: int
    name: str
    status: Status  # without its picture
    labs: dict[str, Outcome]  # from every computer that they have used
    heard: float
    hand_raised: float | None
    may_move_until: float


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _merged(earlier: Mapping[str, Outcome], later: Mapping[str, Outcome]) -> dict[str, Outcome]:
    """The greater of each figure, and not their sum: two computers may show the same hint."""
    labs = {**earlier, **later}
    for lab in earlier.keys() & later.keys():
        labs[lab] = Outcome(**{field: max(value, getattr(later[lab], field)) for field, value in earlier[lab]})
    return labs


class Store:
    def __init__(self, path: Path) -> None:
        self._db = open_database(path)
        self.join_token, self.view_token = self._db.execute("SELECT join_token, view_token FROM room").fetchone()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        self._db.execute("BEGIN")
        with self._db:
            yield

    def _number(self, table: str, column: str, value: str) -> int | None:
        found = self._db.execute(f"SELECT number FROM {table} WHERE {column} = ?", (value,)).fetchone()
        return found[0] if found else None

    def number_of(self, secret: str) -> int | None:
        return self._number("learners", "secret_hash", _hashed(secret))

    def join(self, joining: Joining, *, is_name_proved: bool) -> None:
        """Joining again with the same secret changes at most the name. A name that a hub vouches for stays."""
        secret = _hashed(joining.secret)
        folded = "".join(filter(str.isprintable, unicodedata.normalize("NFKC", joining.name).casefold()))
        own, removed = (self._number(table, "secret_hash", secret) for table in ("learners", "removed"))
        if removed and joining.is_automatic:
            raise Removed("The instructor has removed you from the board.")
        fixed = self._db.execute("SELECT name FROM fixed_names WHERE secret_hash = ?", (secret,)).fetchone()
        if fixed and fixed[0] != joining.name and not is_name_proved:
            raise SchedlabError(f"On a hub, your name on the board is your login name, {fixed[0]}.")
        holder = self.learner(self._number("learners", "folded_name", folded) or 0)
        with self._all_or_nothing():
            if holder and holder.number != own:
                if time.time() > holder.may_move_until or (joining.is_automatic and not is_name_proved):
                    raise SchedlabError(
                        f"Someone has joined as {joining.name}. If that is you on another computer, ask the instructor "
                        "to allow a move, and join again. If not, choose another --name."
                    )
                self._move(holder, secret, own or removed)
            elif own:
                self._db.execute(
                    "UPDATE learners SET name = ?, folded_name = ? WHERE number = ?", (joining.name, folded, own)
                )
            else:
                self._add(joining.name, folded, secret, removed)
            if is_name_proved:
                self._db.execute("INSERT OR REPLACE INTO fixed_names VALUES (?, ?)", (secret, joining.name))

    def _add(self, name: str, folded: str, secret: str, removed: int | None) -> None:
        if self._db.execute("SELECT count(*) FROM learners").fetchone()[0] >= MOST_LEARNERS:
            raise SchedlabError(f"The board is full: it has {MOST_LEARNERS} learners.")
        number = self._db.execute(
            "INSERT INTO learners (name, folded_name, secret_hash, heard) VALUES (?, ?, ?, ?)",
            (name, folded, secret, time.time()),
        ).lastrowid
        # Their computer sends its own results again, but not those of one that they have moved from.
        self._db.execute("UPDATE moves SET number = ? WHERE number = ?", (number, removed))
        self._db.execute("DELETE FROM removed WHERE number = ?", (removed,))

    def _move(self, holder: Learner, secret: str, stand_in: int | None) -> None:
        """`stand_in` is the row that the new computer already has, as under a second name."""
        labs = holder.labs
        if stand_in:
            if other := self.learner(stand_in) or self.learner(stand_in, is_removed=True):
                labs = _merged(labs, other.labs)
            for table in ("learners", "removed", "moves"):
                self._db.execute(f"DELETE FROM {table} WHERE number = ?", (stand_in,))
        self._db.execute(
            "UPDATE moves SET allowed_until = 0, earlier_labs = ? WHERE number = ?",
            (_LABS.dump_json(labs).decode(), holder.number),
        )
        self._db.execute(
            "UPDATE learners SET secret_hash = ?, status = '{}', map = '{}', heard = ?, last_hand = '', "
            "hand_raised = NULL WHERE number = ?",
            (secret, time.time(), holder.number),
        )

    def record(self, number: int, status: Status) -> bool:
        """Returns whether the hand is up. One that the instructor has lowered stays down until it is raised again."""
        now = time.time()
        if status.keeps_work and (before := self.learner(number)) and (silence := now - before.heard) <= AWAY_SECONDS:
            if work := before.status.work:
                work = work.model_copy(update={"stuck_seconds": min(work.stuck_seconds + max(silence, 0), A_YEAR)})
            status = status.model_copy(update={"work": work, "running": before.status.running})
        self._db.execute(
            "UPDATE learners SET status = :status, map = coalesce(:map, map), heard = :now, last_hand = :hand, "
            "hand_raised = CASE :hand WHEN '' THEN NULL WHEN last_hand THEN hand_raised "
            "ELSE coalesce(hand_raised, :now) END WHERE number = :number",
            {
                "number": number,
                "status": status.as_stored(),
                "map": status.model_dump_json(include={"picture"}) if status.picture else None,
                "hand": status.hand,
                "now": now,
            },
        )
        return bool(self._db.execute("SELECT 1 FROM learners WHERE number = ? AND hand_raised", (number,)).fetchone())

    def lower_hand(self, number: int) -> None:
        self._db.execute("UPDATE learners SET hand_raised = NULL WHERE number = ?", (number,))

    def allow_move(self, number: int) -> None:
        """The next computer to join under this learner's name takes over their record."""
        self._db.execute(
            "INSERT INTO moves (number, allowed_until) SELECT number, ? FROM learners WHERE number = ? "
            "ON CONFLICT (number) DO UPDATE SET allowed_until = excluded.allowed_until",
            (time.time() + 60 * MOVE_MINUTES, number),
        )

    def remove(self, number: int) -> None:
        self._transfer(number, "learners", "removed")

    def restore(self, number: int) -> None:
        try:
            self._transfer(number, "removed", "learners")
        except sqlite3.IntegrityError:
            raise SchedlabError("Another learner has that name now. Remove that one first.") from None

    def _transfer(self, number: int, source: str, target: str) -> None:
        with self._all_or_nothing():
            self._db.execute(f"INSERT INTO {target} SELECT * FROM {source} WHERE number = ?", (number,))
            self._db.execute(f"DELETE FROM {source} WHERE number = ?", (number,))

    def erase(self, number: int) -> None:
        """Only a learner who has been removed."""
        with self._all_or_nothing():
            for table, key in (("moves", "number"), ("fixed_names", "secret_hash"), ("removed", "number")):
                self._db.execute(
                    f"DELETE FROM {table} WHERE {key} IN (SELECT {key} FROM removed WHERE number = ?)", (number,)
                )

    def learners(self, *, is_removed: bool = False) -> list[Learner]:
        return self._select(is_removed, "ORDER BY folded_name")

    def learner(self, number: int, *, is_removed: bool = False) -> Learner | None:
        return next(iter(self._select(is_removed, "WHERE number = ?", number)), None)

    def _select(self, is_removed: bool, clause: str, *values: object) -> list[Learner]:
        rows = self._db.execute(
            "SELECT number, name, status, coalesce(earlier_labs, '{}'), heard, hand_raised, coalesce(allowed_until, 0) "
            f"FROM {'removed' if is_removed else 'learners'} LEFT JOIN moves USING (number) {clause}",
            values,
        )
        found = []
        for number, name, stored, earlier_labs, *times in rows:
            status = Status.model_validate_json(stored)
            labs = _merged(_LABS.validate_json(earlier_labs), status.labs)
            found.append(Learner(number, name, status, labs, *times))
        return found

    def picture_of(self, number: int) -> Picture | None:
        found = self._db.execute("SELECT map FROM learners WHERE number = ?", (number,)).fetchone()
        return Status.model_validate_json(found[0]).picture if found else None
