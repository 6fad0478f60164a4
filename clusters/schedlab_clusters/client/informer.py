"""A copy of the cluster's objects, kept current by watches."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ..errors import ClusterUnavailable
from ..kube.objects import Json, name_of, uid_of, version_of
from .asynchronous import AsyncApi
from .blocking import COLLECTIONS, tidy
from .tasks import Tasks

# Called with the object, and whether it is gone.
Listener = Callable[[Json, bool], None]


class Informer:
    def __init__(self, api: AsyncApi) -> None:
        self._api = api
        self._by_uid: dict[str, dict[str, Json]] = {kind: {} for kind in COLLECTIONS}
        self._listeners: dict[str, list[Listener]] = defaultdict(list)
        self._changed = asyncio.Event()
        self.nodes: dict[str, Json] = {}
        self.seen_uids: set[str] = set()
        self._changed_at: dict[str, int] = {}  # by UID, the value of `changes` at the object's last change
        # From the clock, so that it never repeats a value of an earlier lab's informer.
        self.changes = time.time_ns()

    def of_kind(self, kind: str) -> list[Json]:
        return list(self._by_uid[kind].values())

    def since(self, seen: int) -> tuple[int, list[Json | str]]:
        """The present value of `changes`, and every object. One that has not changed since is given by its UID."""
        held = (entry for objects in self._by_uid.values() for entry in objects.items())
        return self.changes, [obj if self._changed_at[uid] >= seen else uid for uid, obj in held]

    def holds_all(self, kind: str) -> bool:
        # Its watch leaves out some ConfigMaps.
        return kind in self._by_uid and kind != "ConfigMap"

    def has_seen(self, obj: Json) -> bool:
        """Whether this version or a later one was seen. Always true for a kind that is not fully cached."""
        if not self.holds_all(obj["kind"]):
            return True
        held = self._by_uid[obj["kind"]].get(uid_of(obj))
        return version_of(held) >= version_of(obj) if held else uid_of(obj) in self.seen_uids

    def listen(self, kind: str, listener: Listener) -> None:
        self._listeners[kind].append(listener)

    def start(self, tasks: Tasks) -> None:
        for kind in COLLECTIONS:
            tasks.start(partial(self._list_and_watch, kind))

    def note_change(self) -> None:
        self.changes += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait_for_change(self, seen: int, timeout: float) -> int:
        if seen == self.changes:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), timeout)
        return self.changes

    async def until(self, holds: Callable[[], object], what: str, timeout: float = 60) -> None:
        deadline = time.monotonic() + timeout
        while not holds():
            if time.monotonic() > deadline:
                raise ClusterUnavailable(f"Timed out after {timeout:g} s waiting for {what}. Look at: schedlab doctor")
            await self.wait_for_change(self.changes, 0.5)

    async def until_newer_than(self, before: Json) -> None:
        """Wait until the informer no longer holds this version of the object, or an older one."""

        def is_behind() -> bool:
            held = self._by_uid[before["kind"]].get(uid_of(before))
            return bool(held and version_of(held) <= version_of(before))

        if self.holds_all(before["kind"]):
            await self.until(lambda: not is_behind(), "a replayed write")

    async def _list_and_watch(self, kind: str) -> None:
        while True:
            listing = await self._api.request("GET", COLLECTIONS[kind])
            present = {uid_of(obj) for obj in listing["items"]}
            for obj in self.of_kind(kind):
                if uid_of(obj) not in present:
                    self._record(obj, gone=True)
            for obj in listing["items"]:
                self._record(tidy(obj, kind), gone=False)
            async for change, obj in self._api.watch(COLLECTIONS[kind], listing["metadata"]["resourceVersion"]):
                self._record(tidy(obj, kind), gone=change == "DELETED")
            # A watch cache that has only just started ends watches at once.
            await asyncio.sleep(0.05)

    def _record(self, obj: Json, *, gone: bool) -> None:
        kind, uid = obj["kind"], uid_of(obj)
        if gone:
            self._by_uid[kind].pop(uid, None)
            self._changed_at.pop(uid, None)
        else:
            self._by_uid[kind][uid] = obj
            self._changed_at[uid] = self.changes
        if kind == "Node" and gone:
            self.nodes.pop(name_of(obj), None)
        elif kind == "Node":
            self.nodes[name_of(obj)] = obj
        if kind != "Event":
            self.seen_uids.add(uid)
        for listener in self._listeners[kind]:
            listener(obj, gone)
        self.note_change()
