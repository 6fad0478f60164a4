"""One shell in one place: it runs scripts within their limits, on the clock that it is given."""

import asyncio
import errno
import logging
import math
import os
import re
import time
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..errors import SchedlabError
from . import limits
from .calls import NOT_SIMULATED, Call, Clock, Failure, NotSimulated, Place, Program
from .engine import LIMIT, CommandContext, Interpreter, Outcome, Sink, outline_of
from .syntax import awaited_line, reads_input
from .wording import as_the_real_one, not_found

TIMED_OUT, INTERRUPTED, KILLED = 124, 130, 137
FIRST_OUTPUT = "/proc/1/fd/"  # hooks write to a container's log there. The library has only a shell's own streams
_LAST_OUTPUT_SECONDS = 0.2  # between the end of a script and that of its background jobs
_ENDING_SECONDS = 10  # for a script with none
_JOB = re.compile(r"(?<![&<>|])&(?![&>])")
_PART_AT_A_LIMIT = re.compile(rf"sh: line \d+: {LIMIT}(.*)".encode())
_END, _INPUT = "__schedlab_end", "__schedlab_input"

# What to do about a thing that is not simulated. It returns the program's exit status.
Assumption = Callable[[Call, NotSimulated], Awaitable[int]]


@dataclass(frozen=True)
class Streams:
    output: Sink
    errors: Sink
    read: Callable[[], Awaitable[bytes]] | None = None  # it returns no bytes at the end
    is_terminal: bool = False


async def refuse(call: Call, unknown: NotSimulated) -> int:
    await call.complain(f"schedlab: {unknown} is not simulated.")
    return NOT_SIMULATED


class Shell:
    def __init__(
        self,
        place: Place,
        clock: Clock,
        assume: Assumption = refuse,
        *,
        environment: Mapping[str, str] | None = None,
        folder: str = "",
        unknown_programs: Collection[str] = (),
        outer: "Shell | None" = None,
        is_bash: bool = False,
    ) -> None:
        self.place, self.clock, self._assume, self._outer = place, clock, assume, outer
        self._unknown, self._is_bash = unknown_programs, is_bash  # the second only changes how it words errors
        self._own: dict[str, Program] = {_END: self._end, _INPUT: self._pass_input}
        names = {*self._own, *place.programs, *place.unsimulated, *place.absent, *unknown_programs}
        environment = place.environment if environment is None else environment
        mounts = place.view.for_a_shell()
        self.interpreter = Interpreter(mounts, environment, folder or place.folder, names, self._call)
        self.streams: Streams
        self.deadline = math.inf  # on its clock
        self.has_exited = False  # its last script ended it, as `exit` does
        self.has_ended_jobs = False  # that its last script left in the background
        self._has_reached_the_end = self.writes_to_a_terminal = False
        self.on_rest: Callable[[], None] = lambda: None
        self.resting = self.activity = 0  # how many of its programs wait, and a count of all that they did
        self._written = 0
        self._limit: Outcome | None = None
        self._ended: asyncio.Future[Outcome]
        self._watchdog: asyncio.TimerHandle | None = None
        self._calls: set[asyncio.Task[object]] = set()

    @property
    def is_ending(self) -> bool:
        return self._ended.done()

    async def run(self, script: str, streams: Streams) -> Outcome:
        self.streams, self._written, self._has_reached_the_end, self._limit = streams, 0, False, None
        self._ended = asyncio.get_running_loop().create_future()
        # The library does not say where a program's output goes.
        self.writes_to_a_terminal = streams.is_terminal and not set("|>$`") & set(script)
        script = script.replace(f"{FIRST_OUTPUT}1", "/dev/stdout").replace(f"{FIRST_OUTPUT}2", "/dev/stderr")
        has_jobs = _JOB.search(script)
        # A here-document that is never closed would take the last line for its text.
        if not awaited_line(f"{script}\n"):
            script = f"{script}\n\n{_END} $?"
        if streams.read:
            script = f"{_INPUT} | {{ ( {script}\n); {_END} $?; }}"
        # Any other output may be a file's content, which must stay as it is.
        has_errors = "2>&1" in script
        output, errors = partial(self._write, streams.output, has_errors), partial(self._write, streams.errors, True)
        execution = asyncio.ensure_future(self.interpreter.execute(script, output, errors))
        self._watch()
        try:
            await asyncio.wait([execution, self._ended], return_when=asyncio.FIRST_COMPLETED)
            if self._has_reached_the_end:
                await asyncio.wait([execution], timeout=_LAST_OUTPUT_SECONDS if has_jobs else _ENDING_SECONDS)
            self.has_ended_jobs = self._has_reached_the_end and not execution.done()
            self.has_exited = not self._ended.done() and not execution.result().limit and not outline_of(script).error
            return self._limit or (self._ended.result() if self._ended.done() else execution.result())
        finally:
            self.stop(Outcome(KILLED))
            self._watch()
            if not execution.done():
                self.interpreter.interrupt()
                execution.cancel()
            for task in self._calls:
                task.cancel()

    async def _unless_it_ends(self, waiting: "asyncio.Future[Any]") -> None:
        await asyncio.wait([waiting, self._ended], return_when=asyncio.FIRST_COMPLETED)

    def stop(self, outcome: Outcome) -> None:
        if not self._ended.done():
            self._ended.set_result(outcome)

    async def nested(self, call: Call, script: str, place: Place | None = None, seconds: float = math.inf) -> int:
        """Run a script in the call's folder and with its streams, as `timeout` and `sudo` do."""

        async def read() -> bytes:
            return await call.context.stdin.read_chunk() or b""

        environment = call.context.env | (dict(place.environment) if place else {})
        inner = Shell(
            place or self.place,
            self.clock,
            self._assume,
            environment=environment,
            folder=call.context.cwd,
            unknown_programs=self._unknown,
            outer=self,
            is_bash=self._is_bash,
        )
        if len(list(inner._chain())) > 8:
            raise Failure("maximum nesting depth exceeded")
        inner.deadline = min(self.deadline, self.clock.now() + seconds)
        # A command that reads nothing must leave the input to the loop around it.
        source = read if reads_input(script) else None
        outcome = await inner.run(
            script, Streams(call.write, call.context.stderr.write, source, self.streams.is_terminal)
        )
        if outcome.limit:
            self.stop(outcome)
        elif self.clock.now() >= self.deadline:
            self.stop(Outcome(TIMED_OUT))
        return outcome.status

    def _chain(self) -> Iterator["Shell"]:
        yield self
        if self._outer:
            yield from self._outer._chain()

    async def sleep(self, seconds: float) -> None:
        left = self.deadline - self.clock.now()
        with self.rest():
            await self.clock.sleep(max(min(max(seconds, limits.SHORTEST_SLEEP), left), 0))
        if seconds >= left or self.clock.now() >= self.deadline:
            self.stop(Outcome(TIMED_OUT))
            await asyncio.Event().wait()

    async def until_files_change(self) -> None:
        if self.deadline < math.inf:
            await self.sleep(1)
            return
        with self.rest():
            await self.clock.until_files_change()

    @contextmanager
    def rest(self) -> Iterator[None]:
        """While a program waits for its clock or its user, the time does not count against the shell."""
        self._count_rest(1)
        try:
            yield
        finally:
            self._count_rest(-1)

    def _note_activity(self) -> None:
        for shell in self._chain():
            shell.activity += 1

    def _count_rest(self, change: int) -> None:
        for shell in self._chain():
            shell.resting, shell.activity = shell.resting + change, shell.activity + 1
            shell._watch()
            shell.on_rest()

    def _watch(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()
        if not self.resting and not self._ended.done():
            self._stop_if_busy_since(time.process_time())

    def _stop_if_busy_since(self, began: float) -> None:
        """It counts the processor's time, so that a busy computer stops no script."""
        if (left := began + limits.BUSY_SECONDS - time.process_time()) > 0:
            self._watchdog = asyncio.get_running_loop().call_later(max(left, 0.1), self._stop_if_busy_since, began)
        else:
            self.stop(Outcome(KILLED, f"it worked for {limits.BUSY_SECONDS} s without a pause"))

    async def _write(self, sink: Sink, has_errors: bool, data: bytes) -> None:
        self._written += len(data)
        self._note_activity()
        if self._written > limits.OUTPUT_BYTES:
            self.stop(Outcome(KILLED, f"it wrote more than {limits.OUTPUT_BYTES // 2**20} MiB"))
        elif not has_errors:
            await sink(data)
        elif found := _PART_AT_A_LIMIT.search(data):
            # The script may have ended already, since its output comes a moment late.
            self._limit = Outcome(KILLED, found[1].decode(errors="replace"))
            self.stop(self._limit)
        elif data:
            await sink(as_the_real_one(data, self.place, is_bash=self._is_bash))

    async def _end(self, call: Call) -> int:
        self._has_reached_the_end |= not self._ended.done()
        self.stop(Outcome(int(call.arguments[0])))
        return int(call.arguments[0])

    async def _pass_input(self, call: Call) -> None:
        assert self.streams.read
        while not self._ended.done():
            reading = asyncio.ensure_future(self.streams.read())
            try:
                # The input of a nested shell is another program's output, which is no reason to think it idle.
                with nullcontext() if self._outer else self.rest():
                    await self._unless_it_ends(reading)
            finally:
                reading.cancel()
            if self._ended.done() or not (data := reading.result()):
                return
            await call.write(data)

    async def _call(self, context: CommandContext) -> int:
        call, task = Call(self, context), asyncio.current_task()
        assert task
        self._calls.add(task)
        self._note_activity()
        try:
            if own := self._own.get(call.name):
                return await own(call) or 0
            return await self._run_program(call)
        except BrokenPipeError:
            return 141
        finally:
            self._calls.discard(task)
            self._note_activity()

    async def _run_program(self, call: Call) -> int:
        try:
            if call.name in self.place.absent:
                await call.complain(not_found(self.place, call.name, is_bash=self._is_bash))
                return 127
            if program := self.place.programs.get(call.name):
                return await self.place.around(program, call) or 0
            raise NotSimulated(f"The program {call.name}", may_last=True)
        except NotSimulated as unknown:
            return await self._assume(call, unknown)
        except BrokenPipeError:
            raise
        except OSError as error:
            number = errno.EACCES if error.errno == errno.ELOOP else error.errno or errno.EIO
            await call.complain(f"{call.name}: {error.filename}: {os.strerror(number)}")
        except (Failure, SchedlabError) as error:
            await call.complain(f"{call.name}: {error}")
            return error.status if isinstance(error, Failure) else 1
        except Exception as error:
            if not self._ended.done():
                logging.exception("The simulated %s failed", call.name)
                return await self._assume(call, NotSimulated(f"This use of {call.name} ({error!r})"))
        return 1
