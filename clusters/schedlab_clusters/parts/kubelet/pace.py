"""Keeps the scripts of thousands of pods from taking all of the supervisor's time. Their clocks run slower instead."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ...shell.processes import SHELLS
from .worker import Worker

_SHARE = 1 / 3
_BURST_SECONDS = 10  # of that share, which may be used at once
_LATE_SECONDS = 1
_MOMENT_SECONDS = 0.01


class Pace:
    def __init__(self) -> None:
        self._free_at = 0.0  # when the share has paid for all that was run or promised

    def wait_for(self, worker: Worker, now: float) -> float:
        """For how long the pod's clock must stand still. A pod that has waited has its turn."""
        if not worker.script_seconds or now < worker.due:
            return 0
        if worker.has_waited:
            worker.has_waited = False
            return 0
        # To catch up on the rounds that it has missed would only make the next pod later.
        is_behind = self._free_at > now and now - worker.due > _LATE_SECONDS
        wait = max(self._free_at - now - _BURST_SECONDS, _MOMENT_SECONDS if is_behind else 0)
        self._free_at = max(self._free_at, now) + worker.script_seconds / _SHARE
        worker.has_waited = bool(wait)
        return wait

    @contextmanager
    def measuring(self, worker: Worker) -> Iterator[None]:
        before, is_due = SHELLS.seconds, time.time() >= worker.due
        yield
        if is_due or SHELLS.seconds > before:
            worker.script_seconds = SHELLS.seconds - before
