"""One message to a board, and what its answer means."""

import socket
from collections.abc import Mapping
from urllib.parse import urlsplit

import urllib3
from pydantic import BaseModel, ValidationError

from schedlab_clusters.errors import SchedlabError

from ..views.text import code
from .board.messages import HAND_HEADER, MOST_BYTES, Joining, Status
from .board.proofs import hashed, proofs
from .links import url_of_socket
from .membership import Membership, hub_login

_ANSWER_SECONDS = 5
# What a proxy answers for a board that is down.
_GATEWAY_ERRORS = (502, 503, 504)
_TOO_BUSY = (408, 429)


class Undelivered(SchedlabError):
    """The board has not confirmed a message. The text is Markdown."""


class Unreachable(Undelivered):
    """A later try may work."""


class Refused(Undelivered):
    def __init__(self, text: str, status: int) -> None:
        super().__init__(text)
        self.status = status


def _post(membership: Membership, url: str, message: BaseModel, secret: str = "") -> Mapping[str, str]:
    """Use no proxy and follow no redirect: the board is on the local network."""
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {secret}"}
    board = f"The board at {code(membership.board)}"
    try:
        with urllib3.PoolManager(retries=False, timeout=urllib3.Timeout(total=_ANSWER_SECONDS)) as pool:
            body = message.model_dump_json().encode()
            headers["Host"] = urllib3.util.parse_url(membership.board).netloc or ""
            answer = pool.request("POST", url, body=body, headers=headers, preload_content=False)
            said = "".join(filter(str.isprintable, answer.read(300).decode(errors="replace")))
    except urllib3.exceptions.SSLError as error:
        if reason := getattr(error.args[0], "verify_message", ""):
            raise Unreachable(
                f"{board} has a certificate that this computer does not trust: {reason.rstrip('.')}. "
                "If the instructor gives you a CA's file, name it in `SSL_CERT_FILE`."
            ) from error
        raise Unreachable(f"{board} does not answer over TLS.") from error
    except urllib3.exceptions.HTTPError as error:
        raise Unreachable(f"{board} does not answer.") from error
    if answer.status == 204:
        return answer.headers
    if answer.status in _GATEWAY_ERRORS:
        raise Unreachable(f"{board} does not answer its proxy (HTTP {answer.status}).")
    if answer.status in _TOO_BUSY:
        raise Unreachable(f"{board} is too busy.")
    if answer.status >= 500:
        raise Unreachable(f"{board} failed (HTTP {answer.status}).")
    if answer.status >= 400 and said and answer.headers.get("Content-Type", "").startswith("text/plain"):
        raise Refused(said, answer.status)
    raise Unreachable(f"The server at {code(membership.board)} is not a schedlab board (HTTP {answer.status}).")


def _socket_of(membership: Membership) -> str:
    """The URL, in numbers, at which a board without TLS answers."""
    try:
        url = urlsplit(membership.board)
        with socket.create_connection((url.hostname, url.port or 80), _ANSWER_SECONDS) as probe:
            return url_of_socket(*probe.getpeername()[:2])
    except (OSError, ValueError) as error:
        raise Unreachable(f"The board at {code(membership.board)} does not answer.") from error


def enrol(membership: Membership, *, is_automatic: bool = False) -> None:
    try:
        joining = Joining(
            name=membership.name, secret=membership.secret, is_automatic=is_automatic, is_login=bool(hub_login())
        )
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise Refused(f"Choose another --name: {reason}.", 400) from None
    url, addresses = membership.link, [membership.board]
    if membership.earlier_secrets and url.startswith("http://"):
        # The proofs must go to the very socket that they name.
        addresses.append(_socket_of(membership))
        url = addresses[-1] + urlsplit(url).path
    for earlier in membership.earlier_secrets.split():
        joining.proofs += proofs(hashed(earlier), addresses, membership.secret)
    _post(membership, url, joining)


def send(membership: Membership, status: Status) -> bool:
    """Returns whether the board says that the hand is down."""
    if len(status.model_dump_json().encode()) > MOST_BYTES:
        status = status.model_copy(update={"picture": None})

    def post() -> bool:
        return _post(membership, f"{membership.board}/status", status, membership.secret).get(HAND_HEADER) == "down"

    try:
        try:
            return post()
        except Refused as refusal:
            if refusal.status != 401:
                raise
        # The board does not know this learner: a hub's is new to it, and one who leaves has nothing to take back.
        if status.has_left:
            return True
        enrol(membership, is_automatic=True)
        return post()
    except Refused as refusal:
        raise Refused(_explained(membership, refusal), refusal.status) from refusal
    except Unreachable as error:
        if status.has_left:
            raise
        raise Unreachable(f"{error} If the instructor shows a new link: `schedlab join LINK`.") from error.__cause__


def _explained(membership: Membership, refusal: Refused) -> str:
    """In our own words, since a board's text must not be shown as Markdown."""
    again = code(f"schedlab join {membership.link}")
    return {
        403: "The board does not know your link: it now serves another room, or the link is mistyped. "
        "Ask the instructor for the new link, then: `schedlab join LINK`",
        409: f"The board does not take you as {code(membership.name)}: another computer has that name, or the board is "
        f"full. If you have changed computers, ask the instructor to allow a move, then: {again}",
        410: f"The instructor has removed you from the board. To come back: {again}",
    }.get(refusal.status, f"The board refused your report: {code(refusal)}")
