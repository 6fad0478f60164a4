"""Background tasks that are retried when the API server fails, and are cancelled together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

_RETRY_SECONDS = 0.5


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        """Run `work` until it returns, starting it again after every failure."""
        task = asyncio.create_task(_run_with_retries(work))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def end(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)


async def _run_with_retries(work: Callable[[], Awaitable[object]]) -> None:
    last_failure = ""
    while True:
        try:
            await work()
            return
        except Exception as error:
            # A failure that repeats for hours must not fill the disk.
            if repr(error) != last_failure:
                logging.exception("Retrying %s", work)
            last_failure = repr(error)
        await asyncio.sleep(_RETRY_SECONDS)


async def pause_until(signal: asyncio.Event, seconds: float | None) -> None:
    """Wait until the event is set or the timeout passes, then clear the event."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await signal.wait()
    signal.clear()
