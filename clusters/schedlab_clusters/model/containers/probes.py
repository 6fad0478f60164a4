"""A running container's startup, readiness and liveness probes. Nothing is dialled: each answer is worked out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...kube.objects import Json, items
from .behaviour import Behaviour, is_mounted
from .commands import interpret, simple_commands
from .known_images import PROFILES

_KINDS = ("startup", "readiness", "liveness")
_MOST_FORECAST_PROBES = 2000


class Answer(NamedTuple):
    failure: str | None
    is_guess: bool = False


def answer(probe: Json, container: Json, behaviour: Behaviour, address: str, age: float) -> Answer:
    if "exec" in probe:
        return _run(items(probe, "exec", "command"), container, behaviour, age)
    action = probe.get("httpGet") or probe.get("tcpSocket") or probe["grpc"]
    named = {port.get("name"): port["containerPort"] for port in items(container, "ports")}
    port, profile = named.get(action["port"], action["port"]), behaviour.profile
    # A mounted file may hold another configuration, or other pages.
    is_reconfigured = any(not m["mountPath"].startswith("/var/run/secrets/") for m in items(container, "volumeMounts"))
    if behaviour.is_guessed or action.get("host") or isinstance(port, str):
        return Answer(None, is_guess=True)
    path, refused = action.get("path", "/"), f"dial tcp {address}:{port}: connect: connection refused"
    refused = f'Get "http://{address}:{port}{path}": {refused}' if "httpGet" in probe else refused
    if not behaviour.runs_the_image or not profile or age < profile.start_seconds:
        return Answer(refused)
    if port not in profile.ports:
        failure = refused
    elif "httpGet" in probe and profile.paths is not None and path.partition("?")[0] not in profile.paths:
        failure = (
            "HTTP probe failed with statuscode: 404" if profile.paths else f'Get "http://{address}:{port}{path}": EOF'
        )
    else:
        return Answer(None)
    return Answer(None, is_guess=True) if is_reconfigured and profile in PROFILES else Answer(failure)


def _run(words: list[str], container: Json, behaviour: Behaviour, age: float) -> Answer:
    try:
        commands = [command for _, command in simple_commands(words)]
    except ValueError:
        return Answer("sh: syntax error: unterminated quoted string")
    match commands:
        case [["cat" | "ls" | "stat", path] | ["test", "-e" | "-f", path] | ["[", "-e" | "-f", path, "]"]]:
            changes = [exists for at, name, exists in behaviour.files if name == path and at <= age]
            is_ours = any(name == path for _, name, _ in behaviour.files)
            is_known = is_ours or (
                path.startswith("/tmp/") and not behaviour.is_guessed and not is_mounted(container, path)
            )
            if not is_known or changes[-1:] == [True]:
                return Answer(None, is_guess=not is_known)
            return Answer(f"cat: can't open '{path}': No such file or directory" if commands[0][0] == "cat" else "")
    effect = interpret(words or ["true"], 0, "", lambda program: False)
    if effect.unknown:
        return Answer(None, is_guess=True)
    return Answer("\n".join(text for _, text in effect.lines) if effect.exit_code else None)


@dataclass
class _Probe:
    kind: str
    spec: Json
    due: float  # in seconds since the container's start
    run_length: int = 0  # of successes if positive, and of failures if negative


class Probes:
    """It counts time from the container's start."""

    def __init__(self, container: Json, behaviour: Behaviour, address: str) -> None:
        self._container, self._behaviour, self._address = container, behaviour, address
        specs = {kind: spec for kind in _KINDS if (spec := container.get(f"{kind}Probe"))}
        self._probes = [_Probe(kind, spec, spec.get("initialDelaySeconds", 0)) for kind, spec in specs.items()]
        self.has_started, self._passes_readiness = "startup" not in specs, "readiness" not in specs
        self.fatal = ""  # the kind of probe for which the container must be killed
        starts = behaviour.profile.start_seconds if behaviour.profile else 0
        self._last_change = max([starts, *(at for at, _, _ in behaviour.files if at < math.inf)])

    @property
    def is_ready(self) -> bool:
        return self.has_started and self._passes_readiness

    @property
    def due(self) -> float:
        return min((probe.due for probe in self._active()), default=math.inf)

    def _active(self) -> list[_Probe]:
        return [probe for probe in self._probes if (probe.kind == "startup") != self.has_started and not self.fatal]

    def run_next(self, report: Callable[[str, Answer], None]) -> None:
        probe = min(self._active(), key=lambda probe: probe.due)
        age, spec = probe.due, probe.spec
        found = answer(spec, self._container, self._behaviour, self._address, age)
        report(probe.kind, found)
        probe.run_length = max(probe.run_length, 0) + 1 if found.failure is None else min(probe.run_length, 0) - 1
        probe.due += spec.get("periodSeconds", 10)
        if probe.run_length >= spec.get("successThreshold", 1):
            self._passes_readiness |= probe.kind == "readiness"
            # From here on it would only succeed again, and an idle cluster should cost nothing.
            probe.due = math.inf if age >= self._last_change else probe.due
            if probe.kind == "startup":
                self.has_started = True
                for other in self._active():
                    other.due = max(other.due, age)
        elif -probe.run_length >= spec.get("failureThreshold", 3):
            self._passes_readiness &= probe.kind != "readiness"
            self.fatal = "" if probe.kind == "readiness" else probe.kind

    def forecast(self) -> "Forecast":
        """Run a copy until every answer stays as it is."""
        trial = Probes(self._container, self._behaviour, self._address)
        specs = [probe.spec for probe in self._probes]
        longest = sum(
            spec.get("initialDelaySeconds", 0)
            + spec.get("periodSeconds", 10) * (spec.get("failureThreshold", 3) + spec.get("successThreshold", 1))
            for spec in specs
        )
        ready_at, end = 0.0 if trial.is_ready else math.inf, min(self._last_change + longest, self._behaviour.seconds)
        for _ in range(_MOST_FORECAST_PROBES):
            if (age := trial.due) > end:
                break
            trial.run_next(lambda kind, found: None)
            ready_at = min(ready_at, age if trial.is_ready else math.inf)
        return Forecast(ready_at, bool(trial.fatal) or (not trial.is_ready and ready_at < math.inf))


class Forecast(NamedTuple):
    ready_at: float
    fails_later: bool
