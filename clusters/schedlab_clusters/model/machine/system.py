"""One machine's files and its two services, as systemd would run them. It does no I/O and reads no clock."""

import json
import posixpath
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from ...kube.objects import Json
from .disk import Changes, changed, files_in
from .kubelet_start import Kubelet, start_kubelet
from .parsing import StartError, command_failed, first_document
from .stock import Site, stock_files
from .unit_files import NotExecutable, bad_setting_in, unit_files, warnings_about

UNITS = ("containerd", "kubelet")
_DESCRIPTIONS = {"containerd": "containerd container runtime", "kubelet": "kubelet: The Kubernetes Node Agent"}
_RESTART_SECONDS = 10
_LOG_LINES = 400
_MOST_WARNINGS = 20


@dataclass
class Unit:
    name: str
    since: float
    state: Literal["active", "inactive", "auto-restart"] = "active"
    is_enabled: bool = True
    exit_status: str = "0/SUCCESS"
    restarts: int = 0
    pid: int = 700
    # The time, the writer and the text. The text of a Kubernetes program begins with its level: I or E.
    log: deque[tuple[float, str, str]] = field(default_factory=lambda: deque(maxlen=_LOG_LINES))

    @property
    def title(self) -> str:
        return f"{self.name}.service - {_DESCRIPTIONS[self.name]}"

    def note(self, now: float, text: str) -> None:
        self.log.append((now, "systemd[1]", text))

    def say(self, now: float, text: str) -> None:
        self.log.append((now, f"{self.name}[{self.pid}]", text))


class System:
    def __init__(self, site: Site, booted: float) -> None:
        self.site, self.stock = site, changed({}, stock_files(site))
        self.files = self.stock
        self._usual_config: Json = first_document(self.stock["/var/lib/kubelet/config.yaml"])
        self.loaded_units = unit_files(self.files)
        self.units = {name: Unit(name, booted) for name in UNITS}
        self.usual_kubelet = self._try_kubelet(self.loaded_units, has_runtime=True)
        self.kubelet: Kubelet | None = None  # while it runs
        self.boot(booted)

    @property
    def has_runtime(self) -> bool:
        return self.units["containerd"].state == "active"

    @property
    def reaches_the_api(self) -> bool:
        return bool(self.kubelet and not self.kubelet.connection_problem)

    @property
    def needs_reload(self) -> bool:
        return self.loaded_units != unit_files(self.files)

    @property
    def bad_setting(self) -> str:
        """Why systemd refuses to start the kubelet at all, if it does."""
        return bad_setting_in(self.loaded_units)

    def static_pod_files(self) -> dict[str, str]:
        """By path. `staticPodPath` may name a folder or one file."""
        if not self.kubelet or not (path := self.kubelet.settings["staticPodPath"]):
            return {}
        if (path := posixpath.normpath(path)) in self.files:
            return {path: self.files[path]}
        found = files_in(self.files, f"{path}/")
        return {f"{path}/{name}": text for name, text in sorted(found.items()) if not name.startswith(".")}

    def write(self, changes: Changes, now: float) -> None:
        after = changed(self.files, changes)
        self.catch_up(now)
        self.files = after
        self._retry(now)

    def reload(self, now: float) -> None:
        self.catch_up(now)
        self._load_units(now)
        self._retry(now)

    def _load_units(self, now: float) -> None:
        self.loaded_units, unit = unit_files(self.files), self.units["kubelet"]
        for warning in islice(warnings_about(self.loaded_units), _MOST_WARNINGS):
            unit.note(now, warning)
        if self.bad_setting:
            unit.note(now, f"kubelet.service: {self.bad_setting}")
            unit.state = "inactive" if unit.state == "auto-restart" else unit.state

    def boot(self, now: float) -> None:
        self.power_off(now)
        self._load_units(now)
        for name in (name for name in UNITS if self.units[name].is_enabled):
            self.start(name, now)

    def power_off(self, now: float) -> None:
        self.catch_up(now)
        self.kubelet = None
        for unit in self.units.values():
            unit.state, unit.since = "inactive", now

    def start(self, name: str, now: float) -> None:
        unit = self.units[name]
        self.catch_up(now)
        if unit.state != "active" and not (name == "kubelet" and self.bad_setting):
            self._launch(unit, now)
            self._retry(now)

    def stop(self, name: str, now: float) -> None:
        unit = self.units[name]
        self.catch_up(now)
        if unit.state != "inactive":
            unit.note(now, f"Stopped {unit.title}.")
            if unit.state == "active":
                unit.exit_status = "0/SUCCESS"
            unit.state, unit.since, unit.restarts = "inactive", now, 0
            if name == "kubelet":
                self.kubelet = None
            elif self.kubelet:
                self.log_errors(now, ['kubelet.go] "Skipping pod synchronization" err="container runtime is down"'])

    def log_errors(self, now: float, lines: Iterable[str]) -> None:
        for line in lines:
            self.units["kubelet"].say(now, f"E{line}")

    def catch_up(self, now: float) -> None:
        """Log the attempts that systemd has made meanwhile. They all failed, since nothing has changed."""
        unit = self.units["kubelet"]
        if unit.state == "auto-restart":
            attempts = int((now - unit.since) // _RESTART_SECONDS)
            unlogged = max(attempts - _LOG_LINES // 5, 0)
            unit.restarts, unit.since = unit.restarts + unlogged, unit.since + unlogged * _RESTART_SECONDS
            for _ in range(attempts - unlogged):
                self._restart(unit, unit.since + _RESTART_SECONDS)

    def _retry(self, now: float) -> None:
        """systemd's next attempt comes at once if it will succeed, so that a replay does not depend on a timer."""
        if (unit := self.units["kubelet"]).state == "auto-restart" and self._would_start(self.loaded_units):
            self._restart(unit, now)

    def _restart(self, unit: Unit, now: float) -> None:
        unit.restarts += 1
        unit.note(now, f"{unit.name}.service: Scheduled restart job, restart counter is at {unit.restarts}.")
        self._launch(unit, now)

    def _launch(self, unit: Unit, now: float) -> None:
        unit.state, unit.since, unit.pid = "active", now, unit.pid + 37
        unit.note(now, f"Started {unit.title}.")
        if unit.name != "kubelet":
            return
        try:
            self.kubelet = self._try_kubelet(self.loaded_units, has_runtime=self.has_runtime)
        except NotExecutable as error:
            unit.note(now, f"kubelet.service: {error}")
            self._fail(unit, "203/EXEC", now)
        except StartError as error:
            self.log_errors(now, [command_failed(error)])
            self._fail(unit, "1/FAILURE", now)
        else:
            unit.say(now, f'Iserver.go] "Kubelet version" kubeletVersion="{self.site.release}"')
            unit.say(now, 'Iserver.go] "Started kubelet"')
            if problem := self.kubelet.connection_problem:
                said = f'"Unable to register node with API server" err={json.dumps(problem)}'
                self.log_errors(now, [f"kubelet_node_status.go] {said}"])

    def _fail(self, unit: Unit, status: str, now: float) -> None:
        unit.state, unit.exit_status = "auto-restart", status
        unit.note(now, f"kubelet.service: Main process exited, code=exited, status={status}")
        unit.note(now, "kubelet.service: Failed with result 'exit-code'.")

    def _try_kubelet(self, units: dict[str, str], *, has_runtime: bool) -> Kubelet:
        return start_kubelet(self.files.get, units, self.site, self._usual_config, has_runtime=has_runtime)

    def _would_start(self, units: dict[str, str], *, has_runtime: bool | None = None) -> Kubelet | None:
        try:
            return self._try_kubelet(units, has_runtime=self.has_runtime if has_runtime is None else has_runtime)
        except (NotExecutable, StartError):
            return None

    def kubelet_state(self) -> Json:
        """The fields of a snapshot's `KubeletState`."""
        rebooted = self._would_start(unit_files(self.files), has_runtime=True)
        kubelets = filter(None, [self.kubelet, rebooted])
        return {
            "disabled_units": [name for name, unit in self.units.items() if not unit.is_enabled],
            "works_after_restart": bool(rebooted and not rebooted.connection_problem),
            "changed_settings": sorted(
                {name for each in kubelets for name in each.differences_from(self.usual_kubelet)}
            ),
        }
