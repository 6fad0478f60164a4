"""The WebSocket over which kubectl and the Python client talk to a kubelet. Each message begins with its stream."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

from aiohttp import WSMsgType, web

from ...kube.objects import Json
from ...shell.channel import Channel

INPUT, OUTPUT, ERRORS, STATUS, RESIZE, CLOSE = 0, 1, 2, 3, 4, 255
PROTOCOLS = ("v5.channel.k8s.io", "v4.channel.k8s.io")
_MOST_WAITING = 16


def exit_status(code: int) -> Json:
    if not code:
        return {"metadata": {}, "status": "Success"}
    failure = {
        "status": "Failure",
        "reason": "NonZeroExitCode",
        "details": {"causes": [{"reason": "ExitCode", "message": str(code)}]},
    }
    return {"metadata": {}, "message": f"command terminated with non-zero exit code: {code}", **failure}


def internal_error(why: str) -> Json:
    return {
        "metadata": {},
        "status": "Failure",
        "reason": "InternalError",
        "code": 500,
        "message": f"Internal error occurred: {why}",
    }


class Streams(Channel):
    def __init__(self, request: web.Request) -> None:
        asked = {name for name in ("input", "output", "error", "tty") if request.query.get(name) == "1"}
        super().__init__(has_input="input" in asked, is_terminal={"tty", "input"} <= asked)
        self._request, self._socket = request, web.WebSocketResponse(protocols=PROTOCOLS, max_msg_size=2**24)
        self._wanted = {number for number, name in ((OUTPUT, "output"), (ERRORS, "error")) if name in asked}
        if "tty" in asked:
            self._wanted &= {OUTPUT}
        self._errors_to = OUTPUT if "tty" in asked else ERRORS
        self._outgoing: asyncio.Queue[bytes] = asyncio.Queue()
        self.copy_to: Callable[[bytes], None] = lambda data: None

    def show(self, data: bytes, *, is_error: bool = False) -> None:
        self.copy_to(data)
        if data and (stream := self._errors_to if is_error else OUTPUT) in self._wanted:
            self._outgoing.put_nowait(bytes([stream]) + data)

    async def drain(self) -> None:
        if self._outgoing.qsize() > _MOST_WAITING:
            await self._outgoing.join()

    async def serve(self, work: Callable[[], "asyncio.Future[Json]"]) -> web.WebSocketResponse:
        """Until the work has ended, or the client has gone."""
        if not self._socket.can_prepare(self._request):
            raise web.HTTPBadRequest(text="a simulated kubelet speaks only WebSocket, as kubectl does since 1.30")
        await self._socket.prepare(self._request)
        # The first message tells the client that the streams are open.
        await self._socket.send_bytes(bytes([min(self._wanted, default=STATUS)]))
        tasks: list[asyncio.Future[Any]] = [
            work(),
            asyncio.ensure_future(self._receive()),
            asyncio.ensure_future(self._send()),
        ]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if tasks[0].done():
                self._outgoing.put_nowait(bytes([STATUS]) + json.dumps(tasks[0].result()).encode())
                tasks.append(asyncio.ensure_future(self._outgoing.join()))
                await asyncio.wait(tasks[1:], return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        await self._socket.close()
        return self._socket

    async def _send(self) -> None:
        while not self._socket.closed:
            try:
                await self._socket.send_bytes(await self._outgoing.get())
            except ConnectionError:
                return
            self._outgoing.task_done()

    async def _receive(self) -> None:
        async for message in self._socket:
            data = message.data.encode() if message.type == WSMsgType.TEXT else message.data
            if not isinstance(data, bytes) or len(data) < 2:
                continue
            if data[0] == INPUT:
                self.receive(data[1:])
            elif data[:2] == bytes([CLOSE, INPUT]):
                self.receive(b"")
            elif data[0] == RESIZE:
                size = json.JSONDecoder().raw_decode(data[1:].decode())[0]
                self.columns, self.rows = size.get("Width") or self.columns, size.get("Height") or self.rows
