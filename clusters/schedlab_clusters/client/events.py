"""Writes the simulated components' events, counting repeats as Kubernetes' own recorder does."""

import asyncio
import time
from collections import deque
from typing import TYPE_CHECKING

from ..kube.notice import Notice
from ..kube.objects import Json, format_time, name_of, namespace_of, uid_of

# Every command imports this module, and aiohttp is slow to import.
if TYPE_CHECKING:
    from .asynchronous import AsyncApi


class Recorder:
    def __init__(self, api: "AsyncApi") -> None:
        self._api = api
        self._queue: deque[tuple[Json, Notice, Json, float]] = deque()
        self._wanted = asyncio.Event()
        self._written: dict[tuple[str, Notice], tuple[str, int]] = {}

    def record(self, subject: Json, notice: Notice, component: str, host: str = "") -> None:
        self._queue.append((subject, notice, {"component": component, "host": host}, time.time()))
        self._wanted.set()

    async def run(self) -> None:
        while True:
            while self._queue:
                await self._write(*self._queue.popleft())
            self._wanted.clear()
            await self._wanted.wait()

    async def _write(self, subject: Json, notice: Notice, source: Json, when: float) -> None:
        collection = f"/api/v1/namespaces/{namespace_of(subject)}/events"
        event = new_event(subject, notice, source, when)
        key = (uid_of(subject), notice)
        name, count = self._written.get(key, (name_of(event), 0))
        self._written[key] = name, count + 1
        repeat = {"count": count + 1, "lastTimestamp": event["lastTimestamp"]}
        if count and await self._api.request("PATCH", f"{collection}/{name}", repeat, tolerate=(404,)):
            return
        # The namespace may be going, or gone.
        await self._api.request("POST", collection, event | repeat | {"metadata": {"name": name}}, tolerate=(403, 404))


def new_event(subject: Json, notice: Notice, source: Json, when: float) -> Json:
    involved = {
        "apiVersion": "v1",
        "kind": subject["kind"],
        "namespace": subject["metadata"].get("namespace"),
        "name": name_of(subject),
        "uid": uid_of(subject),
        "fieldPath": notice.field_path,
    }
    return {
        "metadata": {"name": f"{name_of(subject)[:230].rstrip('.-')}.{time.time_ns():x}"},
        "involvedObject": involved,
        "type": "Warning" if notice.warning else "Normal",
        "reason": notice.reason,
        "message": notice.message,
        "source": source,
        "reportingComponent": source["component"],
        "reportingInstance": source["host"],
        "firstTimestamp": format_time(when),
        "lastTimestamp": format_time(when),
        "count": 1,
    }
