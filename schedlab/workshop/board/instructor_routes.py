"""The routes that read the room and change it. All but the first take the view token."""

import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from schedlab_clusters.errors import SchedlabError

from .answers import is_same, page
from .export import as_csv
from .overview import overview
from .rows import STUCK_MINUTES, Row, minutes, row_of, rows_of
from .store import MOVE_MINUTES, Store

_COOKIE = "schedlab-board"


def _hides_names(request: web.Request) -> bool:
    return "hide-names" in request.query


def _query(request: web.Request) -> str:
    return "?hide-names" if _hides_names(request) else ""


class InstructorRoutes:
    def __init__(self, store: Store, url: str, course: Sequence[str]) -> None:
        self._store, self._url, self._course = store, url, course
        self._changes = {
            "lower-hand": store.lower_hand,
            "allow-move": store.allow_move,
            "remove": store.remove,
            "restore": store.restore,
            "erase": store.erase,
        }

    def routes(self) -> list[web.RouteDef]:
        learner = r"/room/learner/{number:\d{1,9}}"
        return [
            web.get("/view/{token}", self._log_in),
            web.get("/room", self._add_slash),
            web.get("/room/", self._room),
            web.get("/room/board.csv", self._export),
            web.get(learner, self._map),
            web.post(f"{learner}/{{verb:{'|'.join(self._changes)}}}", self._change),
        ]

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith("/room/") and not is_same(request.cookies.get(_COOKIE, ""), self._store.view_token):
            return page("board-locked.html", 403)
        return await handler(request)

    async def _log_in(self, request: web.Request) -> web.Response:
        """Moves the token into a cookie, since a projector shows the address bar to the whole room."""
        room = f"{urlsplit(self._url).path}/room/"
        response = web.Response(status=303, headers={"Location": room})
        if is_same(request.match_info["token"], self._store.view_token):
            is_tls = self._url.startswith("https:") and request.host == urlsplit(self._url).netloc
            response.set_cookie(
                _COOKIE, self._store.view_token, path=room, httponly=True, samesite="Lax", secure=is_tls or None
            )
        return response

    async def _add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPSeeOther(f"room/{_query(request)}")

    def _page(self, request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
        return page(template, status, hidden=_hides_names(request), minutes=minutes, **values)

    def _rows(self, request: web.Request, *, is_removed: bool = False) -> list[Row]:
        return rows_of(self._store.learners(is_removed=is_removed), time.time(), hidden=_hides_names(request))

    async def _room(self, request: web.Request) -> web.Response:
        rows = self._rows(request)
        return self._page(
            request,
            "board.html",
            rows=rows,
            room=overview(rows, self._course),
            removed=self._rows(request, is_removed=True),
            join_link=f"{self._url}/join/{self._store.join_token}",
            stuck_minutes=STUCK_MINUTES,
        )

    async def _map(self, request: web.Request) -> web.Response:
        number, hidden = int(request.match_info["number"]), _hides_names(request)
        if not (learner := self._store.learner(number)):
            removed = self._store.learner(number, is_removed=True)
            row = removed and row_of(removed, time.time(), hidden=hidden)
            return self._page(request, "board-removed.html", 404, row=row)
        row = row_of(learner, time.time(), hidden=hidden)
        return self._page(
            request,
            "board-map.html",
            row=row,
            picture=self._store.picture_of(number),
            labs=[lab for lab, outcome in row.labs.items() if not outcome.is_drill],
            drills=[lab for lab, outcome in row.labs.items() if outcome.is_drill],
            move_minutes=MOVE_MINUTES,
        )

    async def _change(self, request: web.Request) -> web.Response:
        number = int(request.match_info["number"])
        try:
            self._changes[request.match_info["verb"]](number)
        except SchedlabError as error:
            raise web.HTTPConflict(text=str(error)) from None
        raise web.HTTPSeeOther(f"../../{_query(request)}")

    async def _export(self, request: web.Request) -> web.Response:
        body = as_csv(self._rows(request))
        return web.Response(body=body, content_type="text/csv", headers={"Content-Disposition": "attachment"})
