"""Background tasks that are retried when the API server fails, and are cancelled together."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import aiohttp

from ..errors import ClusterUnavailable, SchedlabError

_RETRY_SECONDS = 0.5
_CRASH_SECONDS = 3
# The API server refused or did not answer, or a file could not be written. Any other exception is a bug.
_OUTSIDE_FAILURES = (SchedlabError, aiohttp.ClientError, OSError)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._crash, self._crash_time = "", -math.inf

    def start(self, work: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        """Run `work` until it returns, starting it again after every failure."""
        task = asyncio.create_task(self._run_with_retries(work))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    def require_no_crash(self) -> None:
        """While one of our own tasks keeps crashing, the cluster's state says nothing about the learner's work."""
        if time.monotonic() - self._crash_time < _CRASH_SECONDS:
            raise ClusterUnavailable(
                f"A part of schedlab keeps failing ({self._crash}). This is not your mistake, and your work is kept. "
                "Run `schedlab stop`, and start the lab again."
            )

    async def _run_with_retries(self, work: Callable[[], Awaitable[object]]) -> None:
        last_failure = ""
        while True:
            try:
                await work()
                return
            except Exception as error:
                # A failure that repeats for hours must not fill the disk.
                if repr(error) != last_failure:
                    logging.exception("Retrying %s", work)
                elif not isinstance(error, _OUTSIDE_FAILURES):
                    self._crash, self._crash_time = repr(error), time.monotonic()
                last_failure = repr(error)
            await asyncio.sleep(_RETRY_SECONDS)

    async def end(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)


async def pause_until(signal: asyncio.Event, seconds: float | None) -> None:
    """Wait until the event is set or the timeout passes, then clear the event."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await signal.wait()
    signal.clear()
