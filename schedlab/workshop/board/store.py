"""The learners of a room: joining, reporting, moving to another computer and being removed."""

import sqlite3
import time
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from schedlab_clusters.errors import SchedlabError

from ...views.picture import Picture
from .database import open_database
from .messages import A_YEAR, Joining, Outcome, Status
from .proofs import hashed, proofs

MOST_LEARNERS = 1000
MOVE_MINUTES = 10
# A learner's computer reports at least every 30 s while a lab runs.
AWAY_SECONDS = 90
# The tables that hold a computer's secret. If a computer has had several, the first table's counts.
_COMPUTERS = ("learners", "removed", "former_computers")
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


def _folded(name: str) -> str:
    return "".join(filter(str.isprintable, unicodedata.normalize("NFKC", name).casefold()))


def _name_is_taken(joining: Joining) -> SchedlabError:
    otherwise = "tell the instructor, who can remove them" if joining.is_login else "choose another --name"
    return SchedlabError(
        f"Someone has joined as {joining.name}. If that is you on another computer, ask the instructor to allow a "
        f"move, and join again. If not, {otherwise}."
    )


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
        return self._number("learners", "secret_hash", hashed(secret))

    def join(self, joining: Joining, own_addresses: Sequence[str], *, is_name_proved: bool) -> None:
        """A refusal changes nothing, since the computer then goes on with the secret that it had."""
        with self._all_or_nothing():
            self._renew_secret(joining, own_addresses)
            self._admit(joining, is_name_proved=is_name_proved)

    def _renew_secret(self, joining: Joining, own_addresses: Sequence[str]) -> None:
        """A computer that proves an earlier secret is known by its new one from now on."""
        secret, offered = hashed(joining.secret), set(joining.proofs)
        known = [row[0] for table in _COMPUTERS for row in self._db.execute(f"SELECT secret_hash FROM {table}")]
        if not offered or secret in known:
            return
        if earlier := next((each for each in known if offered & proofs(each, own_addresses, joining.secret)), None):
            for table in (*_COMPUTERS, "fixed_names"):
                self._db.execute(f"UPDATE {table} SET secret_hash = ? WHERE secret_hash = ?", (secret, earlier))

    def _admit(self, joining: Joining, *, is_name_proved: bool) -> None:
        """Joining again with the same secret changes at most the name. A name that a hub vouches for stays."""
        secret, folded = hashed(joining.secret), _folded(joining.name)
        own, removed, moved_from = (self._number(table, "secret_hash", secret) for table in _COMPUTERS)
        if removed and joining.is_automatic:
            raise Removed("The instructor has removed you from the board.")
        if moved_from and joining.is_automatic:
            raise SchedlabError("Your record has moved to another computer.")
        fixed = self._db.execute("SELECT name FROM fixed_names WHERE secret_hash = ?", (secret,)).fetchone()
        if fixed and fixed[0] != joining.name and not is_name_proved:
            raise SchedlabError(f"On a hub, your name on the board is your login name, {fixed[0]}.")
        holder = self.learner(self._number("learners", "folded_name", folded) or 0)
        if not holder and not removed:
            holder = self._removed_during_a_move(folded, moved_from)
        if holder and holder.number != own:
            if time.time() > holder.may_move_until or (joining.is_automatic and not is_name_proved):
                raise _name_is_taken(joining)
            self._move(holder, secret, own or removed)
        elif own:
            self._db.execute(
                "UPDATE learners SET name = ?, folded_name = ? WHERE number = ?", (joining.name, folded, own)
            )
        else:
            self._add(joining.name, folded, secret, removed)
        self._db.execute("DELETE FROM former_computers WHERE secret_hash = ?", (secret,))
        if is_name_proved:
            self._db.execute("INSERT OR REPLACE INTO fixed_names VALUES (?, ?)", (secret, joining.name))

    def _removed_during_a_move(self, folded: str, moved_from: int | None) -> Learner | None:
        """A removal frees a name, but not for a computer of the learner's move: Restore would then fail."""
        for learner in self._select(True, "WHERE folded_name = ?", folded):
            if learner.number == moved_from or time.time() <= learner.may_move_until:
                return learner
        return None

    def _add(self, name: str, folded: str, secret: str, removed: int | None) -> None:
        if self._db.execute("SELECT count(*) FROM learners").fetchone()[0] >= MOST_LEARNERS:
            raise SchedlabError(f"The board is full: it has {MOST_LEARNERS} learners.")
        number = self._db.execute(
            "INSERT INTO learners (name, folded_name, secret_hash, heard) VALUES (?, ?, ?, ?)",
            (name, folded, secret, time.time()),
        ).lastrowid
        # Their computer sends its own results again, but not those of one that they have moved from.
        for table in ("moves", "former_computers"):
            self._db.execute(f"UPDATE {table} SET number = ? WHERE number = ?", (number, removed))
        self._db.execute("DELETE FROM removed WHERE number = ?", (removed,))

    def _move(self, holder: Learner, secret: str, stand_in: int | None) -> None:
        """`stand_in` is the row that the new computer already has, as under a second name."""
        self._transfer(holder.number, "removed", "learners")
        self._db.execute(
            "INSERT OR REPLACE INTO former_computers SELECT secret_hash, number FROM learners WHERE number = ?",
            (holder.number,),
        )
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
        # A picture is left out when it is too large. The one before it would show another moment, or another lab.
        renews_map = status.picture or (status.running and not status.keeps_work)
        self._db.execute(
            "UPDATE learners SET status = :status, map = coalesce(:map, map), heard = :now, last_hand = :hand, "
            "hand_raised = CASE :hand WHEN '' THEN NULL WHEN last_hand THEN hand_raised "
            "ELSE coalesce(hand_raised, :now) END WHERE number = :number",
            {
                "number": number,
                "status": status.as_stored(),
                "map": status.model_dump_json(include={"picture"}) if renews_map else None,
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
        with self._all_or_nothing():
            self._transfer(number, "learners", "removed")

    def restore(self, number: int) -> None:
        try:
            with self._all_or_nothing():
                self._transfer(number, "removed", "learners")
        except sqlite3.IntegrityError:
            raise SchedlabError("Another learner has that name now. Remove that one first.") from None

    def _transfer(self, number: int, source: str, target: str) -> None:
        self._db.execute(f"INSERT INTO {target} SELECT * FROM {source} WHERE number = ?", (number,))
        self._db.execute(f"DELETE FROM {source} WHERE number = ?", (number,))

    def erase(self, number: int) -> None:
        """Only a learner who has been removed. A computer that they have moved from still cannot join by itself."""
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
