"""The board that a home has joined, and what that board is known to have."""

import getpass
import logging
import os
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace
from functools import cache

from filelock import FileLock

from schedlab_clusters.errors import SchedlabError

from ..home import Home, damaged, read_record, write_record
from .links import board_of, is_same_room, plain_link
from .privacy import was_private

FORMAT = 3
BOARD = "SCHEDLAB_BOARD"
MOST_EARLIER_SECRETS = 20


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
    may_show_lab: bool = False  # the board may have been told that a lab runs, and not yet that it has stopped
    earlier_secrets: str = ""  # those that were made for other addresses, the latest first, with spaces between
    setting: str = ""  # the link that SCHEDLAB_BOARD held when this board was chosen

    @property
    def board(self) -> str:
        return board_of(self.link)

    def with_earlier_secret(self, secret: str) -> "Membership":
        others = [each for each in dict.fromkeys([secret, *self.earlier_secrets.split()]) if each != self.secret]
        return replace(self, earlier_secrets=" ".join(others[:MOST_EARLIER_SECRETS]))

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


def hub_login() -> str:
    return os.environ.get("JUPYTERHUB_USER", "")


def _read_setting() -> str:
    typed = os.environ.get(BOARD, "").strip()
    try:
        return plain_link(typed) if typed else ""
    except SchedlabError as error:
        advice = "Ask the instructor for the link, then: `schedlab join LINK`"
        raise SchedlabError(f"{BOARD} is ignored, since it is not a join link. {advice}") from error


def link_in_setting() -> str:
    """Empty if the setting is wrong, which `why_not_on_a_board` tells."""
    try:
        return _read_setting()
    except SchedlabError:
        return ""


def applying(home: Home, link: str, name: str) -> Membership:
    """Return the membership to join with. A secret is sent only to the address that it was made for."""
    saved = saved_membership(home)
    name = hub_login() or name or (saved and saved.name) or getpass.getuser()
    fresh = Membership(link, name, secrets.token_urlsafe(32), setting=link_in_setting())
    if not saved:
        return fresh
    return replace(
        fresh,
        secret=saved.secret if saved.board == fresh.board else fresh.secret,
        earlier_secrets=saved.earlier_secrets,
        setting=fresh.setting or saved.setting,
        hand=saved.hand if is_same_room(saved.link, link, name) else "",
    ).with_earlier_secret(saved.secret)


def _follow_setting(home: Home) -> Membership | None:
    """The setting counts until the learner leaves or joins another room, and again when it changes."""
    link = link_in_setting()

    def is_new_to(saved: Membership | None) -> bool:
        return bool(link) and not (saved and link in (saved.link, saved.setting))

    if is_new_to(saved_membership(home)):
        home.create()
        with _lock(home):
            # Of two processes that get here at once, the second finds what the first has saved.
            if is_new_to(saved := saved_membership(home)):
                fresh = applying(home, link, "")
                stays_away = bool(saved and saved.has_left and is_same_room(saved.link, link, saved.name))
                replace(fresh, has_left=stays_away).save(home)
    saved = saved_membership(home)
    return saved if saved and not saved.has_left else None


@cache
def _warn_once(text: str) -> None:
    """The agent and the panel ask every second."""
    logging.getLogger(__name__).warning("No board is used: %s", text)


def membership_of(home: Home) -> Membership | None:
    """A lab works without a board, so a fault here is not raised. `why_not_on_a_board` tells it."""
    try:
        return _follow_setting(home)
    except (SchedlabError, OSError) as error:
        _warn_once(str(error))
        return None


def why_not_on_a_board(home: Home) -> str:
    """What keeps the learner off a board that they may expect to be on, if anything."""
    try:
        if not _follow_setting(home):
            _read_setting()
    except (SchedlabError, OSError) as error:
        return str(error)
    return ""


def require_membership(home: Home) -> Membership:
    if not (membership := membership_of(home)):
        never = "You have not joined a board. Ask the instructor for its link, then: schedlab join LINK"
        raise SchedlabError(why_not_on_a_board(home) or never)
    return membership
