"""A container while it runs: its hooks and probes, and how and when it ends."""

import math
from typing import Protocol

from ...kube.objects import Json, dig
from ...kube.quantity import amount
from .answers import Answer, answer, reads_files
from .guesses import Guess
from .launch import follow_process
from .life import Life
from .probes import Forecast, Probes
from .scripts import action_on_termination

KILLED = 137
_ALLOCATION_SECONDS = 1  # until a program has taken the memory that it needs


class Report(Protocol):
    def __call__(self, reason: str, message: str, *, warning: bool = False) -> None: ...


def _hook(life: Life, name: str) -> list[str]:
    hook = dig(life.spec, "lifecycle", name) or {}
    if hook.keys() & {"httpGet", "tcpSocket"}:
        life.guess(Guess(f"The request of the {name} hook is not simulated. It is assumed to succeed.", name))
    return list(dig(hook, "exec", "command") or (["sleep", str(hook["sleep"]["seconds"])] if "sleep" in hook else []))


class Execution:
    def __init__(self, life: Life, will_restart: bool, report: Report) -> None:
        self.life, self._will_restart, self._report = life, will_restart, report
        self.probes = Probes(life.spec)
        self.is_stopping = self.was_stopped_as_faulty = False
        self._imposed = (math.inf, 0, "")  # an end that is not its own: the time, the exit code and the reason
        self._changes = life.sandbox.changes
        self._forecast: Forecast | None = None
        self._post_start = None
        if (words := _hook(life, "postStart")) and not life.planned.start_error:
            self._post_start = life.start(words, 0, is_logged=False)

    @property
    def is_in_hook(self) -> bool:
        return self._post_start is not None

    @property
    def ending(self) -> tuple[float, int, str]:
        return min(self._imposed, (self.life.planned.time, self.life.planned.code, ""), key=lambda each: each[0])

    @property
    def is_out_of_memory(self) -> bool:
        return self._imposed[2] == "OOMKilled"

    @property
    def probe_due(self) -> float:
        return math.inf if self.is_stopping or self.is_in_hook else self.life.started + self.probes.due

    def postpone(self, seconds: float) -> None:
        self.life.started += seconds
        self.life.planned = self.life.planned._replace(time=self.life.planned.time + seconds)
        self._imposed = (self._imposed[0] + seconds, *self._imposed[1:])

    def end_at(self, time: float, code: int, reason: str = "") -> None:
        if time < self.ending[0] or (time == self.ending[0] and not reason):
            self._imposed = time, code, reason

    def review(self, now: float, resources: Json) -> None:
        """Take in what its processes, its neighbours and the learner have done."""
        life = self.life
        follow_process(life)
        if life.memory > amount("memory", dig(resources, "limits", "memory") or life.memory):
            self.end_at(min(now + _ALLOCATION_SECONDS, life.planned.time - 0.001), KILLED, "OOMKilled")
        if self._post_start and (outcome := self._post_start.outcome):
            self._post_start = None
            self.probes.hold_until(now - life.started)
            life.sandbox.changes += 1
            if outcome.limit:
                life.guess(Guess("The postStart hook was stopped at a limit. It is assumed to succeed.", "postStart"))
            elif outcome.status:
                self._report("FailedPostStartHook", "PostStartHook failed", warning=True)
                self._stop_as_faulty(now, "FailedPostStartHook", None)
        if self._changes != life.sandbox.changes:
            self._changes, self._forecast = life.sandbox.changes, None
            self.probes.wake(now - life.started)

    def probe(self, now: float) -> None:
        self.probes.run_next(self._ask)
        self._forecast = None if self.life.sandbox.timeline.next_change < math.inf else self._forecast
        if kind := self.probes.fatal:
            restart = ", will be restarted" if self._will_restart else ""
            grace = self.life.spec[f"{kind}Probe"].get("terminationGracePeriodSeconds")
            self._stop_as_faulty(now, f"Container {self.life.spec['name']} failed {kind} probe{restart}", grace)

    def _stop_as_faulty(self, now: float, message: str, grace: float | None) -> None:
        self.was_stopped_as_faulty = True
        self._report("Killing", message)
        self.signal(now, grace or self.life.sandbox.pod["spec"].get("terminationGracePeriodSeconds", 30), 0)

    def _ask(self, kind: str, spec: Json, age: float) -> tuple[Answer, float]:
        life, timeline = self.life, self.life.sandbox.timeline
        found = answer(spec, life, life.started + age, is_trial=False)
        if found.guess is not None:
            life.guess(Guess(f"The {kind} probe is not really run. It is assumed to succeed.", found.guess))
        elif found.failure is not None:
            outcome = "errored and resulted in unknown state" if found.is_error else "failed"
            self._report("Unhealthy", f"{kind.capitalize()} probe {outcome}: {found.failure}", warning=True)
        return found, (timeline.next_change if reads_files(spec, life) else timeline.due) - life.started

    @property
    def depends_on_scripts(self) -> bool:
        """Whether a script that still runs may change what its probes find."""
        timeline, specs = self.life.sandbox.timeline, self.probes.specs
        changes = (timeline.next_change if reads_files(spec, self.life) else timeline.due for spec in specs)
        return min(changes, default=math.inf) < math.inf

    def forecast(self) -> Forecast:
        """If its files stay as they are."""

        def ask(kind: str, spec: Json, age: float) -> tuple[Answer, float]:
            return answer(spec, life, life.started + age, is_trial=True), math.inf

        life = self.life
        if not self._forecast:
            listens_at = life.profile.start_seconds if life.profile else 0
            present = self.probes.due if self.probes.due < math.inf else 0
            self._forecast = self.probes.forecast(ask, max(listens_at, present), life.planned.time - life.started)
        return self._forecast

    def signal(self, now: float, grace: float, exit_code: int) -> None:
        """Run its hook, and then ask it to end. `exit_code` is for a program that obeys."""
        life, pause = self.life, 0.0
        self.is_stopping = True
        if words := _hook(life, "preStop"):
            finished, _ = life.run_at_once(words, now, grace)
            pause = finished.seconds
            if finished.outcome.status:
                self._report("FailedPreStopHook", "PreStopHook failed", warning=True)
        if pause < grace and life.process and (action := action_on_termination(life.words)):
            finished, _ = life.run_at_once(["sh", "-c", action], now + pause, grace - pause)
            life.log.write(now + pause, finished.output.encode())
            life.obeys_signals = "exit" in action or "wait" in life.words[2]
            pause, exit_code = pause + finished.seconds, finished.outcome.status
        is_killed = pause >= grace or not life.obeys_signals
        self.end_at(now + (grace if is_killed else pause), KILLED if is_killed else exit_code)

    def close(self, now: float) -> None:
        if self._post_start:
            self._post_start.end_at(now)
        self.life.end(now)
