"""What a learner asks of a board. Each function returns a text that claims only what the board has confirmed."""

import logging
import secrets
from dataclasses import replace

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..views.text import code
from .board.messages import Status
from .connection import Refused, Undelivered, Unreachable, enrol, send
from .delivery import RETRY_MINUTES, deliver, is_owed, lacks_anything, retry_from_now
from .hooks import launch_agent
from .links import is_same_room, plain_link
from .membership import (
    BOARD,
    Membership,
    applying,
    hub_login,
    link_in_setting,
    membership_of,
    require_membership,
    saved_membership,
    store,
    update,
    why_not_on_a_board,
)
from .privacy import SHARED
from .status import status_of

_RETRIES = f"schedlab keeps trying for {RETRY_MINUTES} minutes, and whenever a lab runs."


def join(home: Home, typed: str, name: str) -> str:
    home.create()
    link, notes = plain_link(typed), []
    before = membership_of(home) or saved_membership(home)
    membership = _enrol_at_first(home, _links_to_try(link), name)
    store(home, membership)
    if name and name != membership.name:
        notes.append("On a hub, that is your login name, and --name does not change it.")
    if before and (before.hand or before.farewell) and _is_another_board(before, membership):
        notes += _lower_hand_on_former_board(home, before)
    if failure := _tell_board(home):
        notes.append(f"It has not confirmed your results. {_with_retry_note(failure)}")
    lines = [f"You are on the board as {membership.name}.", *notes, f"It gets {SHARED}.", "To end that: schedlab leave"]
    return "\n".join(lines)


def _links_to_try(typed: str) -> list[str]:
    """A hub may reach the room's board at another address than the learner's browser does."""
    setting = link_in_setting()
    if setting and setting != typed and is_same_room(setting, typed, hub_login()):
        return [setting, typed]
    return [typed]


def _enrol_at_first(home: Home, links: list[str], name: str) -> Membership:
    """At the first link that works. Raises the failure of the last."""
    for link in links[:-1]:
        try:
            return _enrol_at(home, link, name)
        except Undelivered as error:
            logging.getLogger(__name__).warning("The link in %s does not work: %s", BOARD, error)
    return _enrol_at(home, links[-1], name)


def _enrol_at(home: Home, link: str, name: str) -> Membership:
    membership = applying(home, link, name)
    try:
        enrol(membership)
    except Unreachable as error:
        # Only the answer may be lost. Without this secret, the next try would then be refused its own name.
        if saved_membership(home):
            update(home, lambda saved: saved.with_earlier_secret(membership.secret))
        else:
            store(home, replace(membership, has_left=True))
        raise Unreachable(f"{error} Check the link, and that you are on its network.") from error
    return membership


def _is_another_board(before: Membership, now: Membership) -> bool:
    return before.board != now.board and not is_same_room(before.link, now.link, now.name)


def _lower_hand_on_former_board(home: Home, former: Membership) -> list[str]:
    farewell = former.farewell or _farewell(home, former)
    try:
        send(former, Status.model_validate_json(farewell))
    except Undelivered as error:
        return [f"Your former board may still show your hand. {error}"]
    return []


def set_hand(home: Home, *, is_up: bool) -> str:
    """Raises Undelivered unless the board has confirmed it."""
    require_membership(home)
    update(home, lambda saved: replace(saved, hand=secrets.token_hex(8) if is_up else ""))
    if not (failure := _tell_board(home)):
        if is_up:
            return "Your hand is up, until the instructor lowers it or you do (`schedlab hand --down`)."
        return "Your hand is down."
    if isinstance(failure, Refused):
        raise Undelivered(f"The board does not show your hand. {failure}") from failure
    state = "has not confirmed your hand, so wave to the instructor" if is_up else "may still show your hand"
    raise Undelivered(f"The board {state}. {_with_retry_note(failure)}") from failure


def _farewell(home: Home, membership: Membership) -> str:
    return status_of(home, membership).model_copy(update={"hand": "", "has_left": True}).as_stored()


def leave(home: Home) -> str:
    membership = require_membership(home)
    update(home, lambda saved: replace(saved, hand=""))
    was_owed, farewell = is_owed(home), _farewell(home, membership)
    update(home, lambda saved: replace(saved, has_left=True, farewell=farewell))
    kept = "What it has stays there until the instructor erases it."
    try:
        deliver(home)
    except Undelivered as error:
        if was_owed and isinstance(error, Unreachable):
            _keep_trying(home)
            return (
                f"You have left. {error} It may still show your hand, or lack your latest results. For "
                f"{RETRY_MINUTES} minutes, schedlab tries to tell it. Nothing that you do from now on is sent. {kept}"
            )
        update(home, lambda saved: replace(saved, farewell=""))
        return f"You have left, and nothing more is sent. The board has not confirmed that. {error}\n{kept}"
    return f"You have left, and your hand is down. Nothing more is sent to {membership.board}. {kept}"


def report_before_quitting(home: Home) -> str:
    """Returns a warning if the board lacks results, or else nothing. Quitting goes on whatever happens here."""
    try:
        if not (membership := membership_of(home)):
            return why_not_on_a_board(home)
        # The agent would report the stop too, but the laptop may be closed before that.
        was_owed = is_owed(home)
        if not lacks_anything(home) or not (failure := _tell_board(home)) or not was_owed:
            return ""
    except (SchedlabError, OSError) as error:
        logging.getLogger(__name__).warning("No last report to the board: %s", error)
        return f"Your latest results were not sent to the board. {error}"
    warning = f"The board has not confirmed your latest results, which are saved here. {_with_retry_note(failure)}"
    if isinstance(failure, Unreachable):
        warning += f"\nTo send them yourself: {code(f'schedlab join {membership.link}')}"
    return warning


def _tell_board(home: Home) -> Undelivered | None:
    """Returns what went wrong. Only the agent knows the running lab's checks, so the board keeps those."""
    is_running = home.running_lab.exists()
    try:
        deliver(home, keeps_work=is_running)
    except Unreachable as error:
        _keep_trying(home)
        return error
    except Refused as error:
        return error
    if is_running:
        launch_agent(home)
    return None


def _keep_trying(home: Home) -> None:
    retry_from_now(home)
    launch_agent(home)


def _with_retry_note(failure: Undelivered) -> str:
    return f"{failure} {_RETRIES}" if isinstance(failure, Unreachable) else str(failure)
