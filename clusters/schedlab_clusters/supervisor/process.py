"""Starts and stops a supervisor's processes.

Every process of a run holds one lock, and all share one process group. So the lock tells whether any is alive,
and while it is held the group's number cannot have passed to another program.
"""

import fcntl
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from ..client.blocking import JsonClient
from ..controlplane.config import AUDIT_LOG, log_of
from ..controlplane.run_code import has_installed_code, note_code
from ..controlplane.run_state import OWNER_LOCK, RunState, is_held
from ..errors import ClusterUnavailable, SchedlabError
from ..files import require_room
from .commands import Supervising

# etcd sets 128 MB aside as it starts.
_START_MEGABYTES = 200


class SupervisorProcess:
    _PROGRAM: str  # the module that runs the back end's supervisor

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._run = self._folder / "run"
        self._alive = self._folder / "alive.lock"
        self._known_run: RunState | None = None  # the last one that was found to have the installed code

    def is_running(self) -> bool:
        return is_held(self._alive)

    def is_outdated(self) -> bool:
        try:
            state = RunState.read(self._run) if self.is_running() else None
        except (OSError, ValueError):
            # It is just starting or stopping.
            return False
        except TypeError:
            # It has the fields of another release.
            return True
        if state is None or state == self._known_run:
            return False
        if not has_installed_code(self._run):
            return True
        self._known_run = state
        return False

    @contextmanager
    def ephemeral(self) -> Iterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self._folder / OWNER_LOCK).open("wb") as owner:
            fcntl.flock(owner, fcntl.LOCK_EX)
            try:
                yield
            finally:
                self.stop()

    def _starting_or_stopping(self) -> FileLock:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._folder / "start.lock")

    def _clear_run_folder(self) -> None:
        self._keep_logs()
        shutil.rmtree(self._run, ignore_errors=True)
        require_room(self._folder, _START_MEGABYTES)
        self._run.mkdir(mode=0o700)

    def _launch(self, found: Path) -> None:
        with (
            self._alive.open("wb") as lock,
            socket.create_server(("127.0.0.1", 0)) as listener,
            log_of("supervisor", self._run).open("ab") as log,
        ):
            fcntl.flock(lock, fcntl.LOCK_EX)
            state = RunState.fresh(found, listener.getsockname()[1])
            note_code(self._run)
            state.write(self._run)
            passed = [lock.fileno(), listener.fileno()]
            # The shell notes the group's number before anything else, so that no Ctrl-C can lose it.
            noting_group = ["/bin/sh", "-c", 'echo $$ > group && exec "$@"', "sh"]
            subprocess.run(
                [*noting_group, sys.executable, "-P", "-m", self._PROGRAM, *map(str, passed)],
                cwd=self._run,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=passed,
                start_new_session=True,
            )

    def _wait_until_ready(self, seconds: float) -> None:
        state = RunState.read(self._run)
        try:
            JsonClient(state.control_url, state.control_token).request(
                "POST", f"/control/{Supervising.require_running.__qualname__}", {}, seconds
            )
        except ClusterUnavailable as error:
            lines = log_of("supervisor", self._run).read_text(errors="replace").splitlines()[-4:]
            # The folder of an ephemeral cluster is deleted with it.
            where = [] if is_held(self._folder / OWNER_LOCK) else [f"Logs: {self._keep_logs()}"]
            raise SchedlabError("\n".join(["The cluster did not start.", *lines, *where])) from error

    def _keep_logs(self) -> Path:
        """Those of the last run outlast it. The audit log does not, since it holds the values of Secrets."""
        kept = self._folder / "logs"
        for log in self._run.glob("*.log"):
            if log.name != AUDIT_LOG:
                kept.mkdir(mode=0o700, exist_ok=True)
                log.replace(kept / log.name)
        return kept

    def stop(self) -> None:
        if self._folder.exists():
            with self._starting_or_stopping():
                self._end_processes()
                self._keep_logs()
                shutil.rmtree(self._run, ignore_errors=True)

    def _end_processes(self) -> None:
        deadline = time.monotonic() + 30
        while self.is_running():
            if time.monotonic() > deadline:
                raise SchedlabError(f"The cluster's processes did not end. They hold {self._alive} open.")
            # A run holds no state that needs a graceful shutdown.
            with suppress(FileNotFoundError, ValueError, ProcessLookupError, PermissionError):
                os.killpg(self._group(), signal.SIGKILL)
            time.sleep(0.01)

    def _group(self) -> int:
        return int((self._run / "group").read_text())
