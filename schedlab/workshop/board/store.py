"""The board's SQLite file."""

import hashlib
import secrets
import sqlite3
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from .messages import Joining, Status

FORMAT = 1
MOST_LEARNERS = 1000
_APPLICATION = 0x5343_4C42
# Without the characters that are mistaken for each other on a projector.
_LEGIBLE = "abcdefghjkmnpqrstuvwxyz23456789"
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE room (join_token TEXT NOT NULL, view_token TEXT NOT NULL);
CREATE TABLE learners (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    secret_hash TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL DEFAULT '{{}}',
    map TEXT NOT NULL DEFAULT '{{}}',
    heard REAL NOT NULL,
    last_hand TEXT NOT NULL DEFAULT '',
    hand_raised REAL
);
"""


@dataclass(frozen=True)
class Learner:
    number: int
    name: str
    status: Status  # without its picture
    heard: float
    hand_raised: float | None


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Store:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        try:
            self._db = sqlite3.connect(path, isolation_level=None)
            self._open(path)
        except sqlite3.DatabaseError as error:
            raise SchedlabError(f"{path} is not a board's data: {error}. Choose another file with --data.") from error

    def _open(self, path: Path) -> None:
        if not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._db.executescript(_SCHEMA)
            join_token = "".join(secrets.choice(_LEGIBLE) for _ in range(12))
            self._db.execute("INSERT INTO room VALUES (?, ?)", (join_token, secrets.token_urlsafe(24)))
            self._db.execute("COMMIT")
        if self._db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise sqlite3.DatabaseError("it is another program's")
        if (found := self._db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise SchedlabError(
                f"{path} was written by a newer schedlab (format {found}). Upgrade schedlab to read it."
            )
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        self.join_token: str
        self.view_token: str
        self.join_token, self.view_token = self._db.execute("SELECT join_token, view_token FROM room").fetchone()

    def close(self) -> None:
        self._db.close()

    def number_of(self, secret: str) -> int | None:
        found = self._db.execute("SELECT number FROM learners WHERE secret_hash = ?", (_hashed(secret),)).fetchone()
        return found[0] if found else None

    def join(self, joining: Joining) -> None:
        """Joining again with the same secret changes at most the name."""
        count = self._db.execute("SELECT count(*) FROM learners").fetchone()[0]
        if count >= MOST_LEARNERS and self.number_of(joining.secret) is None:
            raise SchedlabError(f"The board is full: it has {MOST_LEARNERS} learners.")
        folded = "".join(filter(str.isprintable, unicodedata.normalize("NFKC", joining.name).casefold()))
        try:
            self._db.execute(
                "INSERT INTO learners (name, folded_name, secret_hash, heard) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (secret_hash) DO UPDATE SET name = excluded.name, folded_name = excluded.folded_name",
                (joining.name, folded, _hashed(joining.secret), time.time()),
            )
        except sqlite3.IntegrityError:
            raise SchedlabError(
                f"Someone has joined as {joining.name}. Choose another --name, or have the instructor remove that one."
            ) from None

    def record(self, number: int, status: Status) -> None:
        """A hand that the instructor has lowered stays down until it is raised again."""
        self._db.execute(
            "UPDATE learners SET status = :status, map = coalesce(:map, map), heard = :now, last_hand = :hand, "
            "hand_raised = CASE :hand WHEN '' THEN NULL WHEN last_hand THEN hand_raised "
            "ELSE coalesce(hand_raised, :now) END WHERE number = :number",
            {
                "number": number,
                "status": status.model_dump_json(exclude={"picture"}),
                "map": status.model_dump_json(include={"picture"}) if status.picture else None,
                "hand": status.hand,
                "now": time.time(),
            },
        )

    def lower_hand(self, number: int) -> None:
        self._db.execute("UPDATE learners SET hand_raised = NULL WHERE number = ?", (number,))

    def remove(self, number: int) -> None:
        self._db.execute("DELETE FROM learners WHERE number = ?", (number,))

    def learners(self) -> list[Learner]:
        rows = self._db.execute("SELECT number, name, status, heard, hand_raised FROM learners ORDER BY folded_name")
        return [
            Learner(number, name, Status.model_validate_json(status), *times) for number, name, status, *times in rows
        ]

    def map_of(self, number: int) -> tuple[str, Status] | None:
        """The learner's name, and a status that holds only their last picture."""
        found = self._db.execute("SELECT name, map FROM learners WHERE number = ?", (number,)).fetchone()
        return (found[0], Status.model_validate_json(found[1])) if found else None
