"""The routes that learners use. They can only write, each under a secret of their own."""

import asyncio
import re
import shlex
from typing import TypeVar

from aiohttp import web
from pydantic import BaseModel, ValidationError

from schedlab_clusters.errors import SchedlabError

from ..links import personal_code, url_of_socket
from ..privacy import SHARED
from .answers import is_same, page
from .messages import HAND_HEADER, MOST_BYTES, Joining, Status
from .rates import RateLimiter
from .store import Removed, Store

Message = TypeVar("Message", bound=BaseModel)
_BODY_SECONDS = 10
_UPGRADE_THE_LEARNER = "Your schedlab is older than this board's. Upgrade schedlab, and join again."
_UPGRADE_THE_BOARD = "This board runs an older schedlab than yours. Ask for it to be upgraded."


async def _read(request: web.Request, model: type[Message]) -> Message:
    if (request.content_length or 0) > MOST_BYTES:
        raise web.HTTPRequestEntityTooLarge(MOST_BYTES, request.content_length or 0)
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            return model.model_validate_json(await request.read())
    except TimeoutError:
        raise web.HTTPRequestTimeout from None
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:100]
        if place == "format":
            text = _UPGRADE_THE_LEARNER if first["type"] == "greater_than_equal" else _UPGRADE_THE_BOARD
            raise web.HTTPBadRequest(text=text) from None
        raise web.HTTPBadRequest(
            text=f"The board refused {place or 'that'}: {first['msg'].removeprefix('Value error, ')}."
        ) from None


class LearnerRoutes:
    def __init__(self, store: Store, public_url: str) -> None:
        self._store, self._public_url = store, public_url
        self._posts = RateLimiter(per_second=2, burst=10)
        # By address, which a whole room may share.
        self._joins = RateLimiter(per_second=20, burst=400)

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.get(path, self._ask_for_the_code) for path in ("/", "/join", "/join/")),
            *(web.get(path, self._how_to_join) for path in ("/join/{token}", "/join/{token}/")),
            web.post("/join/{token}", self._join),
            web.post("/status", self._take_status),
        ]

    def _count_a_try(self, request: web.Request) -> None:
        if not self._joins.spend(request.remote):
            raise web.HTTPTooManyRequests(text="Too many are joining at once. Try again in a moment.")

    async def _ask_for_the_code(self, request: web.Request) -> web.Response:
        """Anyone on the network can open this, so it does not hold the code."""
        # A whole link may be pasted.
        words = re.findall(r"\w+", request.query.get("code", "")[-200:], re.ASCII)
        if words:
            raise web.HTTPSeeOther(f"{_root(request)}join/{words[-1]}")
        return page("board-welcome.html", root=_root(request), is_wrong=False)

    async def _how_to_join(self, request: web.Request) -> web.Response:
        self._count_a_try(request)
        token = request.match_info["token"].lower()
        # A hub's personal link can be tested only together with its name.
        if not is_same(token, self._store.join_token) and not re.fullmatch(r"[0-9a-f]{64}", token):
            return page("board-welcome.html", 404, root=_root(request), is_wrong=True)
        # The address that has just worked for their browser works for their terminal too.
        link = f"{self._public_url or f'http://{request.host}'}/join/{token}"
        return page("board-join.html", root=_root(request), link=shlex.quote(link), shared=SHARED)

    async def _join(self, request: web.Request) -> web.Response:
        self._count_a_try(request)
        joining, token = await _read(request, Joining), self._store.join_token
        offered = request.match_info["token"].lower()
        # A hub gives each user a link that is good for their own name alone.
        is_personal = is_same(offered, personal_code(token, joining.name))
        if not is_personal and not is_same(offered, token):
            raise web.HTTPForbidden(text="The board does not know this link. Check its last part, letter by letter.")
        try:
            self._store.join(joining, self._own_addresses(request), is_name_proved=is_personal)
        except Removed as error:
            raise web.HTTPGone(text=str(error)) from None
        except SchedlabError as error:
            raise web.HTTPConflict(text=str(error)) from None
        return web.Response(status=204)

    def _own_addresses(self, request: web.Request) -> list[str]:
        """Never the Host header, which is the sender's to choose."""
        reached_at = request.get_extra_info("sockname")
        return list(filter(None, [self._public_url, reached_at and url_of_socket(*reached_at[:2])]))

    def _sender(self, request: web.Request) -> int:
        number = self._store.number_of(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if number is None:
            raise web.HTTPUnauthorized(text="You are not on this board. Join it again.")
        return number

    async def _take_status(self, request: web.Request) -> web.Response:
        if not self._posts.spend(self._sender(request)):
            raise web.HTTPTooManyRequests(text="The board takes two messages a second from each learner.")
        status = await _read(request, Status)
        # Asked again, since they may have been removed while the message arrived.
        is_hand_up = self._store.record(self._sender(request), status)
        return web.Response(status=204, headers={HAND_HEADER: "up" if is_hand_up else "down"})


def _root(request: web.Request) -> str:
    """A relative path to the board's own address, which a proxy may have put under a prefix."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"
