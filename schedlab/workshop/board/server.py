"""The board's routes. Learners can only write, each under a secret of their own. Reading takes the view token."""

import asyncio
import hashlib
import hmac
import socket
import time
from collections.abc import Sequence
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from schedlab_clusters.errors import SchedlabError

from ...views.html import render
from .messages import MOST_BYTES, Joining, Status
from .overview import as_csv, minutes, overview, shown_name
from .rates import RateLimiter
from .store import Store

Message = TypeVar("Message", bound=BaseModel)
_BODY_SECONDS = 10
_COOKIE = "schedlab-board"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


def serve(data: Path, host: str, port: int, public_url: str, course: Sequence[str]) -> None:
    with closing(Store(data)) as store:
        try:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
            )
        except OSError as error:
            raise SchedlabError(
                f"Cannot listen on {host}, port {port}: {error.strerror}. See --host and --port."
            ) from error
        named = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        url = public_url.rstrip("/") or f"http://{named}:{listener.getsockname()[1]}"
        link = f"{url}/join/{store.join_token}"
        print(f"Your board, to keep to yourself:  {url}/view/{store.view_token}")
        print(f"Learners join with:               schedlab join {link}")
        if host in ("127.0.0.1", "::1", "localhost") and not public_url:
            print("Only this computer can reach it. For a room of laptops, add: --host 0.0.0.0")
        print(f"Its data is in {data}. Press Ctrl-C to stop it.", flush=True)
        web.run_app(
            Board(store, link, course).application(), sock=listener, print=None, access_log=None, shutdown_timeout=1
        )


def _same(offered: str, wanted: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), wanted.encode())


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
            raise web.HTTPBadRequest(
                text="This board runs an older schedlab than yours. Ask for it to be upgraded."
            ) from None
        raise web.HTTPBadRequest(
            text=f"The board refused {place or 'that'}: {first['msg'].removeprefix('Value error, ')}."
        ) from None


class Board:
    def __init__(self, store: Store, join_link: str, course: Sequence[str]) -> None:
        self._store, self._join_link, self._course = store, join_link, course
        self._posts = RateLimiter(per_second=2, at_once=10)
        # By address, which a whole room may share.
        self._joins = RateLimiter(per_second=20, at_once=400)

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MOST_BYTES, middlewares=[self._require_view_token])
        learner = r"/room/learner/{number:\d{1,9}}"
        application.add_routes(
            [
                web.get("/join/{token}", self._how_to_join),
                web.post("/join/{token}", self._join),
                web.post("/status", self._take_status),
                web.get("/view/{token}", self._log_in),
                web.get("/room/", self._room),
                web.get("/room/board.js", self._script),
                web.get("/room/board.csv", self._export),
                web.get(learner, self._map),
                web.post(learner + "/{verb:lower-hand|remove}", self._change),
            ]
        )
        return application

    @web.middleware
    async def _require_view_token(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith("/room") and not _same(request.cookies.get(_COOKIE, ""), self._store.view_token):
            raise web.HTTPForbidden(text="Only the instructor's link opens the board. `schedlab board` prints it.")
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    async def _log_in(self, request: web.Request) -> web.Response:
        """Moves the token into a cookie, since a projector shows the address bar to the whole room."""
        room = urlsplit(self._join_link).path.rpartition("/join/")[0] + "/room/"
        response = web.Response(status=303, headers={"Location": room})
        if _same(request.match_info["token"], self._store.view_token):
            response.set_cookie(_COOKIE, self._store.view_token, path=room, httponly=True, samesite="Lax")
        return response

    async def _how_to_join(self, request: web.Request) -> web.Response:
        return web.Response(text="This link is for a terminal. Type `schedlab join`, a space, and the whole link.\n")

    async def _join(self, request: web.Request) -> web.Response:
        if not self._joins.spend(request.remote):
            raise web.HTTPTooManyRequests(text="Too many are joining at once. Try again in a moment.")
        joining, token = await _read(request, Joining), self._store.join_token
        # A hub gives each user a link that is good for their own name alone.
        personal = hmac.new(token.encode(), joining.name.encode(), hashlib.sha256).hexdigest()
        if not any(_same(request.match_info["token"].lower(), wanted) for wanted in (token, personal)):
            raise web.HTTPForbidden(text="The board does not know this link. Check its last part, letter by letter.")
        try:
            self._store.join(joining)
        except SchedlabError as error:
            raise web.HTTPConflict(text=str(error)) from None
        return web.Response(status=204)

    async def _take_status(self, request: web.Request) -> web.Response:
        number = self._store.number_of(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if number is None:
            raise web.HTTPUnauthorized(text="You are not on this board. Join it again.")
        if not self._posts.spend(number):
            raise web.HTTPTooManyRequests(text="The board takes two messages a second from each learner.")
        self._store.record(number, await _read(request, Status))
        return web.Response(status=204)

    def _page(self, template: str, **values: Any) -> web.Response:
        return web.Response(text=render(template, minutes=minutes, **values), content_type="text/html")

    async def _room(self, request: web.Request) -> web.Response:
        hidden = "hide-names" in request.query
        room = overview(self._store.learners(), self._course, time.time(), hidden=hidden)
        return self._page("board.html", room=room, hidden=hidden, join_link=self._join_link)

    async def _map(self, request: web.Request) -> web.Response:
        number, hidden = int(request.match_info["number"]), "hide-names" in request.query
        if not (found := self._store.map_of(number)):
            raise web.HTTPNotFound(text="That learner is no longer on the board.")
        name = shown_name(number, found[0], hidden=hidden)
        return self._page("board-map.html", number=number, name=name, picture=found[1].picture, hidden=hidden)

    async def _change(self, request: web.Request) -> web.Response:
        change = self._store.remove if request.match_info["verb"] == "remove" else self._store.lower_hand
        change(int(request.match_info["number"]))
        raise web.HTTPSeeOther("../../" + "?hide-names" * ("hide-names" in request.query))

    async def _export(self, request: web.Request) -> web.Response:
        body = as_csv(self._store.learners(), hidden="hide-names" in request.query)
        return web.Response(body=body, content_type="text/csv", headers={"Content-Disposition": "attachment"})

    async def _script(self, request: web.Request) -> web.Response:
        return web.Response(text=files(__package__).joinpath("board.js").read_text(), content_type="text/javascript")
