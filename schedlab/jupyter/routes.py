"""The Jupyter server's routes for the panel: its scripts and style, and a socket to its process."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated, ws_authenticated
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from jupyter_server.utils import ensure_async, url_path_join
from tornado import web, websocket

from ..home import Home

_POLL_SECONDS = 0.3
_MOST_BYTES = 64 * 2**20


def routes(base_url: str) -> list[Any]:
    static = {"path": str(Path(__file__).with_name("static"))}
    return [
        (url_path_join(base_url, "schedlab/panel"), PanelSocket),
        (url_path_join(base_url, "schedlab/panel.css"), PanelStyle),
        (url_path_join(base_url, "schedlab/static/(.*)"), Scripts, static),
    ]


class Scripts(web.StaticFileHandler):
    """They are public, as JupyterLab's own are. A hub would refuse a module's import, which carries no XSRF token."""

    @allow_unauthenticated
    async def get(self, path: str, include_body: bool = True) -> None:
        await super().get(path, include_body)

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")


class PanelStyle(JupyterHandler):
    @allow_unauthenticated
    def get(self) -> None:
        from ..views.html import render

        self.set_header("Content-Type", "text/css; charset=utf-8")
        self.finish(render("live.css"))


def _has_something_to_show() -> bool:
    """An exam's clock runs on, though its cluster may be down."""
    home = Home.default()
    return home.running_lab.exists() or home.exam_end.exists()


class PanelSocket(WebSocketMixin, JupyterHandler, websocket.WebSocketHandler):
    """Every page opens one. Its process starts only when it is needed, so other work pays nothing."""

    @ws_authenticated
    async def get(self, *arguments: Any) -> None:
        # A click can run what a kernel can.
        if not await ensure_async(self.authorizer.is_authorized(self, self.current_user, "execute", "kernels")):
            raise web.HTTPError(403)
        await super().get(*arguments)

    def open(self, *arguments: str, **options: str) -> None:
        super().open(*arguments, **options)
        # None stands for the end of the connection.
        self._clicks: asyncio.Queue[str | None] = asyncio.Queue()
        self._relay = asyncio.create_task(self._run())

    def on_message(self, message: str | bytes) -> None:
        self._clicks.put_nowait(str(message))

    def on_close(self) -> None:
        self._clicks.put_nowait(None)

    async def _run(self) -> None:
        if not _has_something_to_show():
            self.write_message({"is_idle": True})
        while self._clicks.empty() and not _has_something_to_show():
            await asyncio.sleep(_POLL_SECONDS)
        if not self.ws_connection:
            return
        command = [sys.executable, "-P", "-m", "schedlab.panel", self.settings["server_root_dir"]]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, limit=_MOST_BYTES)
        assert process.stdin and process.stdout
        forwarding = asyncio.create_task(self._forward_clicks(process.stdin))
        async for line in process.stdout:
            with suppress(websocket.WebSocketClosedError):
                self.write_message(line.decode())
        forwarding.cancel()
        if status := await process.wait():
            self.log.warning("schedlab: the panel's process ended with status %s.", status)
        self.close()

    async def _forward_clicks(self, clicks: asyncio.StreamWriter) -> None:
        while (click := await self._clicks.get()) is not None:
            clicks.write(f"{click}\n".encode())
        # The process finishes what it is doing, such as a reset, and ends.
        clicks.close()
