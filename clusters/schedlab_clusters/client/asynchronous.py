"""The supervisor's asynchronous client for the API server."""

import json
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Any

import aiohttp

from ..errors import ApiError
from ..kube.discovery import DISCOVERY_HEADERS, DISCOVERY_PATHS, served_kinds
from ..kube.kinds import Kind, known_kind
from ..kube.objects import Json
from .blocking import decode


class AsyncApi:
    def __init__(self, url: str, token: str, authority: str) -> None:
        self._session = aiohttp.ClientSession(
            url,
            connector=aiohttp.TCPConnector(ssl=ssl.create_default_context(cadata=authority), limit=48),
            headers={"Authorization": f"Bearer {token}", "User-Agent": "kubelet", "Accept-Encoding": "identity"},
            timeout=aiohttp.ClientTimeout(total=60),
        )
        self._served: dict[tuple[str, str], Kind] = {}

    async def request(self, method: str, path: str, body: Any = None, *, tolerate: tuple[int, ...] = ()) -> Any:
        """Return the decoded response, or None if its status is in `tolerate`."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        payload = None if body is None else json.dumps(body, separators=(",", ":"))
        async with self._session.request(method, path, data=payload, headers={"Content-Type": kind}) as response:
            content = await response.read()
        return None if response.status in tolerate else decode(response.status, content)

    async def text(self, path: str) -> str:
        async with self._session.get(path) as response:
            text = await response.text(errors="replace")
        if response.status != 200:
            raise ApiError(response.status, text)
        return text

    async def execute(self, path: str) -> tuple[str, Json]:
        """Run a command in a container. Returns its output, and the Status with which it ended."""
        streams: dict[int, bytes] = defaultdict(bytes)
        try:
            async with self._session.ws_connect(path, protocols=["v4.channel.k8s.io"]) as socket:
                async for message in socket:
                    if message.type == aiohttp.WSMsgType.BINARY and message.data:
                        streams[message.data[0]] += message.data[1:]
        except aiohttp.WSServerHandshakeError as error:
            raise ApiError(error.status, error.message) from error
        return streams[1].decode(errors="replace"), json.loads(streams[3] or "{}")

    async def resolve(self, group: str, plural: str) -> Kind | None:
        """Return the kind in its preferred version, or None if it is not served. A built-in one costs no request."""
        if not (kind := known_kind(group, plural) or self._served.get((group, plural))):
            await self._discover()
        return kind or self._served.get((group, plural))

    async def resolve_name(self, group: str, name: str) -> Kind | None:
        """The same, for a kind's name, as an owner reference has it."""
        await self._discover()
        return next((kind for kind in self._served.values() if (kind.group, kind.name) == (group, name)), None)

    async def _discover(self) -> None:
        answers = []
        for path in DISCOVERY_PATHS:
            async with self._session.get(path, headers=DISCOVERY_HEADERS) as response:
                answers.append(decode(response.status, await response.read()))
        self._served = {(kind.group, kind.plural): kind for kind in reversed(served_kinds(answers))}

    def forget_kinds(self) -> None:
        """For when a CustomResourceDefinition may have changed or gone, as at a reset."""
        self._served = {}

    async def put_in_place(self, collection: str, obj: Json) -> Json:
        """Create the object, or replace the one of its name."""
        path = f"{collection}/{obj['metadata']['name']}"
        stored: Json | None = await self.request("PUT", path, obj, tolerate=(404,))
        return stored or dict(await self.request("POST", collection, obj))

    async def watch(self, path: str, version: str) -> AsyncIterator[tuple[str, Json]]:
        url = f"{path}{'&' if '?' in path else '?'}watch=1&resourceVersion={version}"
        # A line is one object, which may be as large as etcd allows.
        async with self._session.get(url, timeout=aiohttp.ClientTimeout(), read_bufsize=2**22) as response:
            if response.status != 200:
                raise ApiError(response.status, await response.text())
            async for line in response.content:
                change = json.loads(line)
                if change["type"] == "ERROR":
                    return
                yield change["type"], change["object"]
