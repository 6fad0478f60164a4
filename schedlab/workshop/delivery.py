"""Gets the learner's status to the board, and remembers what has not arrived."""

import hashlib
import logging
import time
from dataclasses import replace

from filelock import FileLock, Timeout

from ..home import Home
from ..views.picture import Picture
from .board.messages import Status, Work
from .connection import Refused, Undelivered, Unreachable, send
from .membership import Membership, saved_membership, update
from .status import status_of

RETRY_MINUTES = 60
_TURN_SECONDS = 20


def _digest(status: Status, hand: str) -> str:
    return hashlib.sha256((status.model_dump_json(include={"labs"}) + hand).encode()).hexdigest()


def is_owed(home: Home) -> bool:
    """Whether the board may lack a result, or show the hand wrongly."""
    if not (membership := saved_membership(home)):
        return False
    if membership.has_left:
        return bool(membership.farewell)
    return membership.delivered != _digest(status_of(home, membership), membership.hand)


def lacks_anything(home: Home) -> bool:
    """While no lab runs. A board that is not told of the stop would take this computer for a dead one."""
    membership = saved_membership(home)
    return is_owed(home) or bool(membership and membership.may_show_lab and not membership.has_left)


def retry_from_now(home: Home) -> None:
    update(home, lambda saved: replace(saved, retry_until=int(time.time()) + 60 * RETRY_MINUTES))


def deliver(home: Home, work: Work | None = None, picture: Picture | None = None, *, keeps_work: bool = False) -> None:
    """Raises Undelivered unless the board confirms it. After `leave`, it sends at most the farewell."""
    try:
        # One at a time, or an older status could arrive last and raise a hand that was lowered.
        with FileLock(home.folder / "board-delivery.lock", timeout=_TURN_SECONDS):
            if not (membership := saved_membership(home)):
                return
            if not membership.has_left:
                status = status_of(home, membership, work, picture)
                _send(home, membership, status.model_copy(update={"keeps_work": keeps_work}))
            elif membership.farewell:
                _send(home, membership, Status.model_validate_json(membership.farewell))
    except Timeout as error:
        raise Unreachable("The board has not yet answered an earlier report.") from error


def _send(home: Home, sender: Membership, status: Status) -> None:
    tells_of_lab = bool(status.running or status.keeps_work)

    def note(*, hand: str, delivered: str, farewell: str, problem: str, may_show_lab: bool) -> None:
        """Whatever the learner did while the message was on its way stands."""

        def change(saved: Membership) -> Membership:
            if (saved.link, saved.secret) != (sender.link, sender.secret):
                return saved
            return replace(
                saved,
                hand=hand if saved.hand == sender.hand else saved.hand,
                farewell=farewell if saved.farewell == sender.farewell else saved.farewell,
                delivered=delivered,
                problem=problem,
                may_show_lab=may_show_lab,
            )

        update(home, change)

    try:
        hand = "" if send(sender, status) else sender.hand
    except Undelivered as error:
        if str(error) != sender.problem:
            logging.getLogger(__name__).warning("%s (%r)", error, error.__cause__)
        if isinstance(error, Refused):
            note(hand="", delivered="", farewell="", problem=str(error), may_show_lab=False)
        else:
            # A message that got no answer may still have arrived, so the board could hold either status.
            known = sender.delivered if sender.delivered == _digest(status, sender.hand) else ""
            either = tells_of_lab or sender.may_show_lab
            note(hand=sender.hand, delivered=known, farewell=sender.farewell, problem=str(error), may_show_lab=either)
        raise
    note(hand=hand, delivered=_digest(status, hand), farewell="", problem="", may_show_lab=tells_of_lab)
