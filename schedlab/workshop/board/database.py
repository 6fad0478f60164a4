"""Makes and opens the board's SQLite file."""

import json
import secrets
import sqlite3
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from .stored_statuses import converted_labs, converted_status

FORMAT = 2
_APPLICATION = 0x5343_4C42
# Without the characters that are mistaken for each other on a projector.
_LEGIBLE = "abcdefghjkmnpqrstuvwxyz23456789"
_FORMAT_1 = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = 1;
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
# A file of the second release is in format 1, and has all but the last of these tables already.
_TO_FORMAT_2 = """
BEGIN;
PRAGMA user_version = 2;
CREATE TABLE IF NOT EXISTS removed AS SELECT * FROM learners WHERE 0;
CREATE TABLE IF NOT EXISTS moves (
    number INTEGER PRIMARY KEY,
    allowed_until REAL NOT NULL,
    earlier_labs TEXT NOT NULL DEFAULT '{}'
);
CREATE TABLE IF NOT EXISTS fixed_names (secret_hash TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE former_computers (secret_hash TEXT PRIMARY KEY, number INTEGER NOT NULL);
"""


def open_database(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(0o600)
    try:
        database = sqlite3.connect(path, isolation_level=None)
        _prepare(database, path)
    except (sqlite3.DatabaseError, ValueError) as error:
        raise SchedlabError(f"{path} is not a board's data: {error}. Choose another file with --data.") from error
    return database


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        database.executescript(_FORMAT_1)
        join_token = "".join(secrets.choice(_LEGIBLE) for _ in range(12))
        database.execute("INSERT INTO room VALUES (?, ?)", (join_token, secrets.token_urlsafe(24)))
        database.execute("COMMIT")
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise sqlite3.DatabaseError("it is another program's")
    if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise SchedlabError(f"{path} was written by a newer schedlab (format {found}). Upgrade schedlab to read it.")
    if found < FORMAT:
        _upgrade(database)
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")


def _upgrade(database: sqlite3.Connection) -> None:
    """In one transaction, so that a failure leaves the file as it was."""
    with database:
        database.executescript(_TO_FORMAT_2)
        for table in ("learners", "removed"):
            for number, stored in database.execute(f"SELECT number, status FROM {table}").fetchall():
                status = converted_status(stored).as_stored()
                database.execute(f"UPDATE {table} SET status = ? WHERE number = ?", (status, number))
        for number, stored in database.execute("SELECT number, earlier_labs FROM moves").fetchall():
            labs = json.dumps(converted_labs(json.loads(stored)))
            database.execute("UPDATE moves SET earlier_labs = ? WHERE number = ?", (labs, number))
