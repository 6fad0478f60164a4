"""The board that a home has joined, and what that board is known to have."""

import getpass
import os
import re
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace

from filelock import FileLock

from schedlab_clusters.errors import SchedlabError

from ..home import Home, damaged, read_record, write_record
from .privacy import was_private

FORMAT = 3
BOARD = "SCHEDLAB_BOARD"
_LINK = re.compile(r"(https?://[^\s?#]+)/join/(\w+)/?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Membership:
    link: str
    name: str
    secret: str
    hand: str = ""
    has_left: bool = False
    delivered: str = ""  # a digest of the results and the hand that the board has confirmed
    problem: str = ""  # why the last report did not arrive
    farewell: str = ""  # the status at the moment of leaving, as JSON, until the board has it
    retry_until: int = 0  # when to stop sending while no lab runs, in seconds since 1970

    @property
    def board(self) -> str:
        return self.link.rpartition("/join/")[0]

    def save(self, home: Home) -> None:
        write_record(home.folder / "board.json", FORMAT, asdict(self))


def saved_membership(home: Home) -> Membership | None:
    """Also one that the learner has left."""
    path = home.folder / "board.json"
    if (content := read_record(path, FORMAT)) is None:
        return None
    try:
        saved = Membership(**content)
    except TypeError as error:
        raise damaged(path, "it does not name a board") from error
    if wrong := [field.name for field in fields(saved) if type(getattr(saved, field.name)) is not field.type]:
        raise damaged(path, f"its {wrong[0]} is not as schedlab writes it")
    if saved.farewell:
        saved = replace(saved, farewell=_read_farewell(home, saved.farewell))
    # Format 1 marks leaving by an empty name.
    return saved if saved.name else replace(saved, has_left=True)


def _read_farewell(home: Home, stored: str) -> str:
    """One that format 2 stored is in the first format of messages, and may name labs that are private."""
    # Every lab imports this module, and few need the messages.
    from .board.stored_statuses import converted_status

    try:
        status = converted_status(stored)
    except ValueError as error:
        raise damaged(home.folder / "board.json", "its farewell is not a status") from error
    status.labs = {lab: outcome for lab, outcome in status.labs.items() if not was_private(home, lab)}
    return status.as_stored()


def _lock(home: Home) -> FileLock:
    return FileLock(home.folder / "board.lock")


def store(home: Home, membership: Membership) -> None:
    with _lock(home):
        membership.save(home)


def update(home: Home, change: Callable[[Membership], Membership]) -> None:
    """The agent, the panel and the commands all write the file, so each changes what is there at that moment."""
    with _lock(home):
        if (saved := saved_membership(home)) and (changed := change(saved)) != saved:
            changed.save(home)


def hub_link() -> str:
    typed = os.environ.get(BOARD, "").strip()
    return plain_link(typed) if typed else ""


def plain_link(typed: str) -> str:
    """Takes a link as people paste it, also with the command before it."""
    link = re.sub(r"^(schedlab|python3? run\.py) join", "", typed.strip()).strip(" <>.\"'")
    if not (found := _LINK.fullmatch(link if "://" in link else f"http://{link}")):
        raise SchedlabError(f"{typed!r} is not a join link. One looks like http://HOST:8765/join/CODE")
    return f"{found[1]}/join/{found[2].lower()}"


def applying(home: Home, link: str, name: str) -> Membership:
    """Return the membership to join with. A saved secret is reused only for the board that knows it."""
    saved, login = saved_membership(home), os.environ.get("JUPYTERHUB_USER")
    fresh = Membership(link, login or name or (saved and saved.name) or getpass.getuser(), secrets.token_urlsafe(32))
    if not saved or saved.board != fresh.board:
        return fresh
    return replace(fresh, secret=saved.secret, hand=saved.hand if saved.link == link else "")


def membership_of(home: Home) -> Membership | None:
    """A hub's setting counts until the learner leaves, and again when it names another board."""
    saved = saved_membership(home)
    if (link := hub_link()) and (not saved or saved.link != link):
        home.create()
        with _lock(home):
            # Of two processes that get here at once, the second reads the secret that the first has made.
            (saved := applying(home, link, "")).save(home)
    return saved if saved and not saved.has_left else None


def require_membership(home: Home) -> Membership:
    if not (membership := membership_of(home)):
        raise SchedlabError("You have not joined a board. Ask the instructor for its link, then: schedlab join LINK")
    return membership
