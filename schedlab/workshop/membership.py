"""The board that a home has joined."""

import getpass
import os
import re
import secrets
from dataclasses import asdict, dataclass, replace

from schedlab_clusters.errors import SchedlabError

from ..home import Home, damaged, read_record, write_record

FORMAT = 1
BOARD = "SCHEDLAB_BOARD"
SHARED = (
    "your name, scores, hints used, failing checks and raised hand, and the panel's picture of your cluster "
    "(nodes, labels, pods and recent events). It gets no credentials, commands, notebooks or files"
)
_LINK = re.compile(r"(https?://[^\s?#]+)/join/(\w+)/?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Membership:
    link: str
    name: str
    secret: str
    hand: str = ""

    @property
    def board(self) -> str:
        return self.link.rpartition("/join/")[0]

    def save(self, home: Home) -> None:
        write_record(home.folder / "board.json", FORMAT, asdict(self))


def _saved(home: Home) -> Membership | None:
    path = home.folder / "board.json"
    content = read_record(path, FORMAT)
    try:
        return None if content is None else Membership(**content)
    except TypeError as error:
        raise damaged(path, "it does not name a board") from error


def applying(home: Home, typed: str, name: str) -> Membership:
    """Return the membership to join with. A saved secret is reused only for the board that knows it."""
    link = typed.strip().removeprefix("schedlab join").strip(" <>.\"'")
    if not (found := _LINK.fullmatch(link if "://" in link else f"http://{link}")):
        raise SchedlabError(f"{typed!r} is not a join link. One looks like http://HOST:8765/join/CODE")
    name = name or os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
    fresh, saved = Membership(f"{found[1]}/join/{found[2].lower()}", name, secrets.token_urlsafe(32)), _saved(home)
    return replace(saved, link=fresh.link, name=name) if saved and saved.board == fresh.board else fresh


def membership_of(home: Home) -> Membership | None:
    """A hub's setting counts until the learner leaves, and again when it names another board."""
    saved, setting = _saved(home), os.environ.get(BOARD, "").strip()
    if setting:
        given = applying(home, setting, "")
        if saved is None or saved.link != given.link:
            given.save(home)
            return given
    return saved if saved and saved.name else None


def require_membership(home: Home) -> Membership:
    if not (membership := membership_of(home)):
        raise SchedlabError("You have not joined a board. Ask the instructor for its link, then: schedlab join LINK")
    return membership


def leave(home: Home) -> str:
    membership = require_membership(home)
    replace(membership, name="", hand="").save(home)
    return f"Nothing more is sent to {membership.board}. What it has stays there until the instructor removes you."
