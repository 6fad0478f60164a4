"""Keeps the scripts of thousands of pods from taking all of the supervisor's time. Their clocks run slower instead."""

import time
from collections.abc import Callable

from ...model.containers.pod_run import PodRun
from ...shell.processes import SHELLS
from .worker import Worker

_SHARE = 1 / 3
_BURST_SECONDS = 10  # of that share, which may be used at once
_LATE_SECONDS = 0.5


class Pace:
    def __init__(self) -> None:
        self._free_at = 0.0  # when the share has paid for all that was run or promised

    def advance(self, worker: Worker, run: PodRun, now: float, advance: Callable[[], float]) -> float:
        """Call `advance` if it is the pod's turn. Returns when the pod is next due."""
        is_due, backlog = now >= worker.due, self._free_at - now
        if is_due and worker.script_seconds:
            if backlog > _BURST_SECONDS and not worker.paid_seconds:
                worker.paid_seconds = worker.script_seconds
                self._charge(worker.paid_seconds)
                return self._hold(worker, run, now + backlog - _BURST_SECONDS)
            # To catch up on the rounds that it has missed would only make the next pod later.
            if (backlog > 0 or worker.paid_seconds) and now - worker.due > _LATE_SECONDS:
                self._hold(worker, run, now)
        before = SHELLS.seconds
        worker.due = advance()
        if (seconds := SHELLS.seconds - before) or is_due:
            self._charge(max(seconds - worker.paid_seconds, 0))
            worker.script_seconds, worker.paid_seconds = seconds, 0
        return worker.due

    def _charge(self, seconds: float) -> None:
        if seconds:
            self._free_at = max(self._free_at, time.time()) + seconds / _SHARE

    def _hold(self, worker: Worker, run: PodRun, until: float) -> float:
        run.postpone(until - worker.due)
        worker.due = until
        return until
