"""Shells on a simulated clock, for callers that do not wait: each method returns when every shell is at rest.

The shells live on one thread of their own. That thread works only while a caller waits for it.
"""

import asyncio
import math
import threading
from collections.abc import Callable, Collection, Coroutine, Sequence
from functools import cache
from time import monotonic, process_time
from typing import Any, NamedTuple, TypeVar

import psutil

from . import limits
from .calls import Call, Place
from .engine import Outcome, builtins, outline_of
from .shell import KILLED, Assumption, Shell, Streams

Result = TypeVar("Result")
_BEAT = "__schedlab_beat"
_BEAT_SECONDS = 0.002  # in its place, once that job has ended
_SILENT_SECONDS = 0.25
_STUCK_SECONDS = 60
# A process that nobody has looked at for long does this many rounds, and then skips to shortly before the present.
_MOST_ROUNDS = 2000
_AFTER_A_SKIP_SECONDS = 30
_MOST_KEPT_BYTES = 10_000


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="shells", daemon=True).start()
    return loop


def _wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    return asyncio.run_coroutine_threadsafe(work, _loop()).result()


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
        sleeper: asyncio.Future[None] = _loop().create_future()
        self._sleepers[sleeper] = self.now() + seconds
        try:
            await sleeper
        finally:
            self._sleepers.pop(sleeper, None)

    async def until_files_change(self) -> None:
        self._watchers.append(watcher := _loop().create_future())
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

        unknown = unknown_programs(self._place, self._words)
        shell = Shell(
            self._place,
            self,
            self._assume,
            more_programs={_BEAT: self._beat},
            unknown_programs=unknown,
            is_bash=self._words[0].endswith("bash"),
        )
        self._shell, self._changed, self._pulse = shell, asyncio.Event(), asyncio.Event()
        self._beats, self._is_beating = 0, True
        shell.on_rest = self._changed.set
        beside = f"while {_BEAT}; do :; done &\n"
        self._task = asyncio.ensure_future(shell.run_words(self._words, Streams(write, write), beside))
        self._task.add_done_callback(lambda _: self._changed.set())

    async def _beat(self, call: Call) -> int:
        """The library does not say when all of a script's jobs wait. But they take turns with this hidden one."""
        self._beats += 1
        self._changed.set()
        pulse = asyncio.ensure_future(self._pulse.wait())
        try:
            await call.shell.unless_it_ends(pulse)
        finally:
            pulse.cancel()
        self._pulse.clear()
        return int(call.shell.is_ending or not self._is_beating)

    async def _until_at_rest(self) -> None:
        shell = self._shell
        assert shell
        has_jobs = any(mark in word for word in self._words for mark in "&|") or len(self._words) < 3
        quiet = 0
        while quiet < (3 if has_jobs else 1) and not self._task.done():
            await self._until(lambda: bool(shell.resting and self._beats) and not shell.is_ending)
            activity = shell.activity
            await self._one_beat()
            quiet = quiet + 1 if shell.activity == activity or not has_jobs else 0
        if self._task.done():
            self.outcome, self.ended, self._shell = self._task.result(), self.now(), None

    async def _one_beat(self) -> None:
        beats = self._beats
        self._pulse.set()
        if self._is_beating:
            await self._until(lambda: self._beats > beats or not self._is_beating)
        else:
            await asyncio.sleep(_BEAT_SECONDS)

    async def _until(self, holds: Callable[[], bool]) -> None:
        assert self._shell
        began, deadline = process_time(), monotonic() + _STUCK_SECONDS
        while not self._task.done() and not holds():
            self._changed.clear()
            try:
                async with asyncio.timeout(_SILENT_SECONDS):
                    await self._changed.wait()
            except TimeoutError:
                # The library says that a script has reached a limit only when every job has ended, even the hidden one.
                self._is_beating = False
                self._pulse.set()
            if process_time() - began > 2 * limits.BUSY_SECONDS or monotonic() > deadline:
                self._shell.stop_as_too_busy()

    def end_at(self, time: float) -> None:
        """A lazy one may still have to do all that came before that time."""
        self._last = time
        if not self.is_lazy:
            self._close()

    def _close(self) -> None:
        if self._shell and not self.outcome:
            _loop().call_soon_threadsafe(self._task.cancel)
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
            _wait_for(self._run_until(time))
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
        outcome = await shell.run_words(words, Streams(write, write))
        seconds = most_seconds if clock.now() >= shell.deadline else clock.now() - now
        return Finished(outcome, written.decode(errors="replace"), seconds)

    return Finished(outcome) if (outcome := lack_of_memory()) else _wait_for(run())
