"""Shells on a simulated clock, for callers that do not wait: each method returns when every shell is at rest.

The shells live on one thread of their own. That thread works only while a caller waits for it.
"""

import asyncio
import logging
import math
import shlex
import threading
from collections.abc import Callable, Collection, Coroutine, Sequence
from functools import cached_property
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import psutil

from . import limits
from .calls import Place
from .engine import CAN_SEE_WORK, Outcome, builtins, is_working, outline_of
from .shell import KILLED, Assumption, Shell, Streams

Result = TypeVar("Result")
_QUIET_LOOKS = 2
_STUCK_SECONDS = 60
_WORKING_SECONDS = 0.0002
_TURNS_OF_A_CALL = 3  # of the event loop, until a call from the library has begun
# A process that nobody has looked at for long does this many rounds, and then skips to shortly before the present.
_MOST_ROUNDS = 2000
_AFTER_A_SKIP_SECONDS = 30
_MOST_KEPT_BYTES = 10_000


class _Thread:
    seconds = 0.0  # for which callers have waited for it

    @cached_property
    def loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, name="shells", daemon=True).start()
        return loop

    def wait_for(self, work: Coroutine[Any, Any, Result]) -> Result:
        began = monotonic()
        result = asyncio.run_coroutine_threadsafe(work, self.loop).result()
        self.seconds += monotonic() - began
        return result


SHELLS = _Thread()


def lack_of_memory() -> Outcome | None:
    if psutil.Process().memory_info().rss > limits.MEMORY_BYTES:
        return Outcome(KILLED, f"the simulator uses more than {limits.MEMORY_BYTES >> 20} MiB")
    return None


def unknown_programs(place: Place, words: Sequence[str]) -> set[str]:
    """In an image that may have any program, the names in these words that the shell could not run."""
    if not place.may_have_any_program:
        return set()
    commands = [command for word in words[1:] for command in outline_of(word).commands]
    names = {words[0], *(each[1] if each[0] == "exec" and each[1:] else each[0] for each in commands)}
    return {name for name in names if name and name not in builtins() and place.view.kind_of(name) != "file"}


class Process:
    """It is its shell's clock."""

    def __init__(
        self,
        timeline: "Timeline",
        place: Place,
        words: Sequence[str],
        write: Callable[[float, bytes], None],
        assume: Assumption,
        begins: float,
        *,
        is_lazy: bool,
    ) -> None:
        """A lazy one never ends, so it runs only when something needs its effects."""
        self._timeline, self._place, self._words, self._assume = timeline, place, words, assume
        self._write, self.is_lazy = write, is_lazy
        self.outcome: Outcome | None = None
        self.ended = math.inf
        self._begins, self._last = begins, math.inf
        self._shell: Shell | None = None
        self._sleepers: dict[asyncio.Future[None], float] = {}
        self._watchers: list[asyncio.Future[None]] = []

    @property
    def due(self) -> float:
        due = min(self._sleepers.values(), default=math.inf) if self._shell else self._begins
        return math.inf if self.outcome or due > self._last else due

    def postpone(self, seconds: float) -> None:
        self._begins += seconds
        self._sleepers = {sleeper: due + seconds for sleeper, due in self._sleepers.items()}

    def now(self) -> float:
        return self._timeline.now

    async def sleep(self, seconds: float) -> None:
        sleeper: asyncio.Future[None] = SHELLS.loop.create_future()
        self._sleepers[sleeper] = self.now() + seconds
        try:
            await sleeper
        finally:
            self._sleepers.pop(sleeper, None)

    async def until_files_change(self) -> None:
        self._watchers.append(watcher := SHELLS.loop.create_future())
        await watcher

    async def _step(self) -> None:
        if self._shell:
            await self._wake([sleeper for sleeper, due in self._sleepers.items() if due <= self.now()])
        elif outcome := lack_of_memory():
            self.outcome, self.ended = outcome, self.now()
        else:
            self._start()
            await self._until_at_rest()

    async def _look_again(self) -> None:
        watchers, self._watchers = self._watchers, []
        await self._wake(watchers)

    async def _wake(self, waiters: Collection[asyncio.Future[None]]) -> None:
        if waiters := [waiter for waiter in waiters if not waiter.done()]:
            for waiter in waiters:
                waiter.set_result(None)
            await asyncio.sleep(0)
            await self._until_at_rest()

    def _start(self) -> None:
        async def write(data: bytes) -> None:
            self._write(self.now(), data)

        unknown, is_bash = unknown_programs(self._place, self._words), self._words[0].endswith("bash")
        shell = self._shell = Shell(self._place, self, self._assume, unknown_programs=unknown, is_bash=is_bash)
        self._changed = asyncio.Event()
        shell.on_rest = self._changed.set
        self._task = asyncio.ensure_future(shell.run(shlex.join(self._words), Streams(write, write)))
        self._task.add_done_callback(lambda _: self._changed.set())

    async def _until_at_rest(self) -> None:
        """One of its programs waits. But other jobs may still run, and output is passed on a moment late."""
        shell = self._shell
        assert shell
        quiet, deadline = 0, monotonic() + limits.BUSY_SECONDS
        while quiet < _QUIET_LOOKS and not self._task.done():
            if not shell.resting or shell.is_ending:
                self._changed.clear()
                try:
                    await asyncio.wait_for(self._changed.wait(), _STUCK_SECONDS)
                except TimeoutError:
                    logging.error("A shell neither works nor waits: %.200s", self._words)
                    shell.stop(Outcome(KILLED, f"it did not answer for {_STUCK_SECONDS} s"))
                continue
            activity, was_working = shell.activity, is_working()
            await asyncio.sleep(_WORKING_SECONDS if was_working or not CAN_SEE_WORK else 0)
            for _ in range(_TURNS_OF_A_CALL):
                await asyncio.sleep(0)
            is_quiet = shell.activity == activity and not was_working
            quiet = quiet + 1 if is_quiet or monotonic() > deadline else 0
        if self._task.done():
            self.outcome, self.ended, self._shell = self._task.result(), self.now(), None

    def end_at(self, time: float) -> None:
        """A lazy one may still have to do all that came before that time."""
        self._last = time
        if not self.is_lazy:
            self._close()

    def _close(self) -> None:
        if self._shell and not self.outcome:
            SHELLS.loop.call_soon_threadsafe(self._task.cancel)
        self.outcome, self._shell = self.outcome or Outcome(KILLED), None


class Timeline:
    """The processes of one pod. They share files, so they run in the order of their times."""

    def __init__(self) -> None:
        self.now = 0.0
        self._processes: list[Process] = []

    def start(self, process: Process) -> None:
        self._processes.append(process)
        if not process.is_lazy:
            self.run_until(process.due)

    def close(self) -> None:
        for process in self._processes:
            process._close()

    @property
    def due(self) -> float:
        """When a process that may end next does something."""
        return min((each.due for each in self._processes if not each.is_lazy), default=math.inf)

    @property
    def next_change(self) -> float:
        """No file changes before this."""
        return min((each.due for each in self._processes), default=math.inf)

    def postpone(self, seconds: float) -> None:
        for process in self._processes:
            process.postpone(seconds)

    def run_until(self, time: float) -> None:
        self._processes = [each for each in self._processes if not each.outcome]
        if self.next_change <= time or any(each._watchers for each in self._processes):
            SHELLS.wait_for(self._run_until(time))
        self.now = max(self.now, time)

    async def _run_until(self, time: float) -> None:
        rounds = 0
        while (due := self.next_change) <= time:
            rounds += 1
            if rounds % _MOST_ROUNDS == 0 and (gap := time - _AFTER_A_SKIP_SECONDS - due) > 0:
                for process in (each for each in self._processes if each.is_lazy):
                    process.postpone(gap)
                    process._write(due, f"schedlab: Nobody looked, so {gap:.0f} s of this are skipped.\n".encode())
            process = min(self._processes, key=lambda each: each.due)
            self.now = process.due
            await process._step()
            await self._wake_watchers()
        self.now = max(self.now, time)
        for process in (each for each in self._processes if each._last <= time):
            process._close()
        await self._wake_watchers()

    async def _wake_watchers(self) -> None:
        for process in self._processes:
            if not process.outcome and self.now <= process._last:
                await process._look_again()


class _Instant:
    """A clock on which all waiting is over at once."""

    def __init__(self, time: float) -> None:
        self._time = time

    def now(self) -> float:
        return self._time

    async def sleep(self, seconds: float) -> None:
        self._time += seconds

    async def until_files_change(self) -> None:
        raise AssertionError("a shell with a deadline sleeps instead")


class Finished(NamedTuple):
    outcome: Outcome
    output: str = ""
    seconds: float = 0  # that it would have taken


def run_at_once(place: Place, words: Sequence[str], now: float, most_seconds: float, assume: Assumption) -> Finished:
    written = bytearray()

    async def write(data: bytes) -> None:
        written.extend(data[: _MOST_KEPT_BYTES - len(written)])

    async def run() -> Finished:
        shell = Shell(place, clock := _Instant(now), assume, unknown_programs=unknown_programs(place, words))
        shell.deadline = now + most_seconds
        outcome = await shell.run(shlex.join(words), Streams(write, write))
        seconds = most_seconds if clock.now() >= shell.deadline else clock.now() - now
        return Finished(outcome, written.decode(errors="replace"), seconds)

    return Finished(outcome) if (outcome := lack_of_memory()) else SHELLS.wait_for(run())
