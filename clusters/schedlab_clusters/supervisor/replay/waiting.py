"""Waiting for the controllers, measured in their own time.

Some of their work shows nowhere until it is done. By the clock, a controller that has nothing to do looks the same as
one that gets no processor. So a wait is counted in rounds, and a round ends only when the controller manager has
answered a probe.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from ...errors import SchedlabError
from ...kube.objects import dig, name_of, uid_of
from ...parts.base import Runtime
from ...parts.kubelet.part import Kubelets
from ...parts.replaying import Found, Impossible, TimedOut
from ...parts.settling import controllers_at_work

_UNCOUNTED_SECONDS = 0.3  # most waits end within this, and need no probe
_ROUND_SECONDS = 0.1
_IDLE_ROUNDS = 20
# After this many waits have found nothing, the others are short, so that impossible steps are still graded quickly.
_FULL_WAITS = 5
_SHORT_ROUNDS = 3
_BUSY_ROUNDS = 400
_ANSWER_SECONDS = 60
_TRUSTED_ANSWER_SECONDS = 20
_REPLICA_SETS = "/apis/apps/v1/namespaces/kube-system/replicasets"
_PROBE_LABELS = {"sim.schedlab.test/probe": "replay"}
_PROBE = {
    "metadata": {"generateName": "replay-probe-"},
    "spec": {
        "replicas": 0,
        "selector": {"matchLabels": _PROBE_LABELS},
        "template": {"metadata": {"labels": _PROBE_LABELS}, "spec": {"containers": [{"name": "a", "image": "pause"}]}},
    },
}


class Waiter:
    def __init__(
        self,
        runtime: Runtime,
        patience: int,
        require_bounds: Callable[[], None],
        when_idle: Callable[[], Awaitable[None]],
        *,
        is_trusted: bool,
    ) -> None:
        self._runtime, self._api, self._informer = runtime, runtime.api, runtime.informer
        self._patience, self._require_bounds, self._fruitless = patience, require_bounds, 0
        self._when_idle, self._is_trusted, self._can_probe = when_idle, is_trusted, True

    @property
    def idle_rounds(self) -> int:
        return _IDLE_ROUNDS * self._patience if self._fruitless < _FULL_WAITS * self._patience else _SHORT_ROUNDS

    def note_fruitless(self) -> None:
        self._fruitless += 1

    def is_busy(self) -> bool:
        return controllers_at_work(self._runtime.cached_snapshot())

    async def probe(self) -> None:
        if not self._can_probe or not self._runtime.part(Kubelets).static_pods.controllers_run:
            return
        try:
            await self._ask_controller_manager()
        except SchedlabError as error:
            if not self._is_trusted:
                raise
            # The user's own steps can break it, as by a webhook or by taking its rights. Their work still resumes.
            logging.warning("The rounds of this replay go by the clock from here on: %s", error)
            self._can_probe = False

    async def _ask_controller_manager(self) -> None:
        made = await self._api.request("POST", _REPLICA_SETS, _PROBE)

        def is_answered() -> bool:
            found = self._informer.of_kind("ReplicaSet")
            return any(uid_of(each) == uid_of(made) and dig(each, "status", "observedGeneration") for each in found)

        try:
            seconds = _TRUSTED_ANSWER_SECONDS if self._is_trusted else _ANSWER_SECONDS
            await self._informer.until(is_answered, "the controller manager to answer", seconds)
        finally:
            await self._api.request("DELETE", f"{_REPLICA_SETS}/{name_of(made)}")

    async def rounds(self) -> AsyncIterator[int]:
        """Yields whenever it is worth looking again, with the number of rounds so far."""
        began, count = time.monotonic(), 0
        while True:
            seen, looked = self._informer.changes, time.monotonic()
            yield count
            self._require_bounds()
            # The watches must get as much time as the looking takes.
            await asyncio.sleep(time.monotonic() - looked)
            if time.monotonic() - began < _UNCOUNTED_SECONDS:
                await self._informer.wait_for_change(seen, _ROUND_SECONDS / 2)
            else:
                await self.probe()
                await asyncio.sleep(_ROUND_SECONDS)
                count += 1

    async def until(self, find: Callable[[], Found | None], what: str) -> Found | None:
        """What `find` returns, or None if the controllers have had their chance and have nothing left to do."""
        idle = 0
        async for count in self.rounds():
            if found := find():
                return found
            if count and not self.is_busy():
                idle += 1
                if idle > 1:
                    await self._when_idle()
            if idle > self.idle_rounds:
                break
            if count - idle > _BUSY_ROUNDS:
                raise TimedOut(f"The controllers were still at work when the wait for {what} timed out.")
        self.note_fruitless()
        return None

    async def require(self, find: Callable[[], Found | None], what: str, otherwise: str) -> Found:
        if found := await self.until(find, what):
            return found
        raise Impossible(otherwise)

    async def until_idle(self) -> None:
        """A cluster that never comes to rest is the learner's to have, so this gives up without an error."""
        async for count in self.rounds():
            if not self.is_busy():
                return
            if count > 2 * self.idle_rounds:
                self.note_fruitless()
                return
