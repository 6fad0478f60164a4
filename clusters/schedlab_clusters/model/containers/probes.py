"""When a running container's startup, readiness and liveness probes are due, and what their answers add up to."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

from ...kube.objects import Json
from .answers import Answer

KINDS = ("startup", "readiness", "liveness")
_MOST_FORECAST_PROBES = 2000

# For a probe's kind and spec, and the container's age: the answer, and the age before which that cannot change.
Ask = Callable[[str, Json, float], tuple[Answer, float]]


class Forecast(NamedTuple):
    ready_at: float
    fails_later: bool


@dataclass
class _Probe:
    kind: str
    spec: Json
    due: float  # in seconds since the container's start
    run_length: int = 0  # of successes if positive, and of failures if negative
    last_try: float | None = None

    def next_try_from(self, age: float) -> float:
        if self.last_try is None or age == math.inf:
            return self.due if self.last_try is None else age
        period: int = self.spec.get("periodSeconds", 10)
        return self.last_try + period * max(math.ceil((age - self.last_try) / period), 1)


class Probes:
    """It counts time from the container's start."""

    def __init__(self, container: Json) -> None:
        specs = {kind: spec for kind in KINDS if (spec := container.get(f"{kind}Probe"))}
        self._probes = [_Probe(kind, spec, spec.get("initialDelaySeconds", 0)) for kind, spec in specs.items()]
        self.has_started, self._passes_readiness = "startup" not in specs, "readiness" not in specs
        self.fatal = ""  # the kind of probe for which the container must be killed

    @property
    def specs(self) -> list[Json]:
        return [probe.spec for probe in self._probes]

    @property
    def is_ready(self) -> bool:
        return self.has_started and self._passes_readiness

    @property
    def due(self) -> float:
        return min((probe.due for probe in self._active()), default=math.inf)

    def _active(self) -> list[_Probe]:
        return [probe for probe in self._probes if (probe.kind == "startup") != self.has_started and not self.fatal]

    def wake(self, age: float) -> None:
        """Something has happened that may change their answers."""
        for probe in self._probes:
            probe.due = min(probe.due, probe.next_try_from(age))

    def hold_until(self, age: float) -> None:
        for probe in self._probes:
            probe.due = max(probe.due, age)

    def run_next(self, ask: Ask) -> None:
        probe = min(self._active(), key=lambda probe: probe.due)
        age, spec = probe.due, probe.spec
        found, next_change = ask(probe.kind, spec, age)
        probe.last_try = age
        probe.due = probe.next_try_from(age)
        if found.is_error:
            return
        probe.run_length = max(probe.run_length, 0) + 1 if found.failure is None else min(probe.run_length, 0) - 1
        if probe.run_length >= spec.get("successThreshold", 1):
            self._passes_readiness |= probe.kind == "readiness"
            # Until then it would only succeed again, and an idle cluster should cost nothing.
            probe.due = probe.next_try_from(next_change)
            if probe.kind == "startup":
                self.has_started = True
                self.hold_until(age)
        elif -probe.run_length >= spec.get("failureThreshold", 3):
            self._passes_readiness &= probe.kind != "readiness"
            self.fatal = "" if probe.kind == "readiness" else probe.kind

    def forecast(self, ask: Ask, settled_at: float, end: float) -> Forecast:
        """Run a copy until every answer stays as it is. None changes after `settled_at`."""
        if not self._probes:
            return Forecast(0, False)
        trial = deepcopy(self)
        longest = sum(
            spec.get("initialDelaySeconds", 0)
            + spec.get("periodSeconds", 10) * (spec.get("failureThreshold", 3) + spec.get("successThreshold", 1))
            for spec in self.specs
        )
        ready_at, end = 0.0 if trial.is_ready else math.inf, min(settled_at + longest, end)
        for _ in range(_MOST_FORECAST_PROBES):
            if (age := trial.due) > end:
                break
            trial.run_next(ask)
            ready_at = min(ready_at, age if trial.is_ready else math.inf)
        return Forecast(ready_at, bool(trial.fatal) or (not trial.is_ready and ready_at < math.inf))
