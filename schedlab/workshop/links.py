"""Join links, as people type them and as a hub makes them. A hub's configuration imports this module."""

import hashlib
import hmac
import re

from schedlab_clusters.errors import SchedlabError

_LINK = re.compile(r"((?:https?://)?[\w\[][^\s?#]*?)/+join/+(\w+)/*(?:[?#].*|[.,;]*)", re.ASCII | re.IGNORECASE)
# What a link is pasted between: spaces, any quotes and brackets, and the name of a setting.
_AROUND_A_LINK = re.compile(r"""[\s"'`<>()=\u2018-\u201f\u00ab\u00bb\u200b\ufeff]+""")


def plain_link(typed: str) -> str:
    """Takes a link as people paste it, also in the command or the line that it was printed in."""
    found = next(filter(None, map(_LINK.fullmatch, _AROUND_A_LINK.split(typed))), None)
    scheme, _, place = found[1].rpartition("://") if found else ("", "", "")
    if not found or scheme.lower() not in ("", "http", "https"):
        raise SchedlabError(f"{typed!r} is not a join link. One looks like http://HOST:8765/join/CODE")
    host, slash, prefix = place.partition("/")
    return f"{scheme.lower() or 'http'}://{host.lower()}{slash}{prefix}/join/{found[2].lower()}"


def url_of_socket(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def board_of(link: str) -> str:
    return link.rpartition("/join/")[0]


def code_of(link: str) -> str:
    return link.rpartition("/")[2]


def personal_code(room_code: str, name: str) -> str:
    """It is good for that name alone, and does not reveal the room's code."""
    return hmac.new(room_code.encode(), name.encode(), hashlib.sha256).hexdigest()


def personal_link(link: str, name: str) -> str:
    return f"{board_of(link)}/join/{personal_code(code_of(link), name)}"


def is_same_room(one: str, other: str, name: str) -> bool:
    """At any address. Either link may be the personal one of that name."""
    first, second = code_of(one), code_of(other)
    return first in (second, personal_code(second, name)) or second == personal_code(first, name)
