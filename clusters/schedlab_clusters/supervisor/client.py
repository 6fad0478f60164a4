"""The simulator as its users see it: a client of the supervisor, which it starts and stops.

Every process of a run holds one lock, and all share one process group. So the lock tells whether any is alive,
and while it is held the group's number cannot have passed to a stranger.
"""

import fcntl
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..client.blocking import Api, JsonClient
from ..cluster import Access, Needs
from ..controlplane import programs
from ..controlplane.config import START_SECONDS, log_of
from ..controlplane.credentials import kubeconfig_of
from ..controlplane.run_state import AUTHORITY, LEARNER, OWNER_LOCK, SIMULATOR, RunState, is_held
from ..controlplane.scores import read_scores
from ..errors import ClusterUnavailable, SchedlabError
from ..files import MEGABYTES_AFTER_RUNNING_OUT, require_room
from ..journal.steps import REPLAY_SECONDS, Step
from ..kube.objects import Json
from ..layout import Layout
from ..state.snapshot import HandWrite, Snapshot

_NOT_RUNNING = "No cluster is running. Start one with: schedlab start LAB"
# etcd sets 128 MB aside as it starts.
_START_MEGABYTES = 200


class Simulator:
    _PROGRAM = "schedlab_clusters.sim"

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._run = self._folder / "run"
        self._alive = self._folder / "alive.lock"
        self._clients: tuple[RunState, JsonClient, Api] | None = None

    def is_running(self) -> bool:
        return is_held(self._alive)

    def examine(self) -> Iterator[tuple[bool, str]]:
        return iter(())

    def require_usable(self, layout: Layout) -> None:
        pass

    def fetch(self, labs: Sequence[Needs]) -> None:
        pass

    @contextmanager
    def ephemeral(self) -> Iterator[None]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self._folder / OWNER_LOCK).open("wb") as owner:
            fcntl.flock(owner, fcntl.LOCK_EX)
            try:
                yield
            finally:
                self.stop()

    def start(self, progress: programs.Progress, needs: Needs | None = None) -> None:
        with self._starting_or_stopping():
            if self.is_running():
                return
            found = programs.ensure(progress)
            try:
                self._start_once(found)
            except SchedlabError as error:
                # The API server's port was free when it was chosen, a second before it is bound.
                if "address already in use" not in str(error):
                    raise
                self._start_once(found)

    def _start_once(self, found: Path) -> None:
        try:
            self._clear_run_folder()
            self._launch(found)
            self._wait_until_ready(START_SECONDS + 9)
        except BaseException:
            self._end_processes()
            raise

    def _starting_or_stopping(self) -> FileLock:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._folder / "start.lock")

    def _clear_run_folder(self) -> None:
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
            JsonClient(state.control_url, state.control_token).request("POST", "/control/ready", {}, seconds)
        except ClusterUnavailable as error:
            lines = log_of("supervisor", self._run).read_text(errors="replace").splitlines()[-4:]
            raise SchedlabError("\n".join(["The cluster did not start.", *lines, f"Logs: {self._run}"])) from error

    def stop(self) -> None:
        if self._folder.exists():
            with self._starting_or_stopping():
                self._end_processes()
                shutil.rmtree(self._run, ignore_errors=True)

    def _end_processes(self) -> None:
        deadline = time.monotonic() + 30
        while self.is_running():
            if time.monotonic() > deadline:
                raise SchedlabError(f"The cluster's processes did not end. They hold {self._alive} open.")
            # Nothing in a run is worth a graceful end.
            with suppress(FileNotFoundError, ValueError, ProcessLookupError, PermissionError):
                os.killpg(self._group(), signal.SIGKILL)
            time.sleep(0.01)

    def _group(self) -> int:
        return int((self._run / "group").read_text())

    def access(self) -> Access:
        state = self._connect()[0]
        config = kubeconfig_of(LEARNER, self._run, state)
        return Access(config, Path(state.programs) / "kubectl", state.control_url, state.cloud_key, self._group())

    def rebuild(self, layout: Layout) -> None:
        self._call("rebuild", layout=layout.model_dump(mode="json"))

    def create(self, objects: Sequence[Json]) -> None:
        with self._naming_a_full_disk():
            self._call("until_cached", objects=self._connect()[2].create_all(objects))

    def patch(self, patches: Sequence[Json]) -> None:
        with self._naming_a_full_disk():
            self._call("until_cached", objects=list(map(self._connect()[2].patch, patches)))

    def stop_scheduler(self) -> None:
        self._call("stop_scheduler")

    def follow_manifests(self, folders: Mapping[str, Path]) -> None:
        self._call("follow_manifests", folders=folders)

    def join(self, node: str) -> None:
        self._call("join", node=node)

    def finish_staging(self) -> None:
        self._call("finish_staging")

    def fail_node(self, node: str) -> None:
        self._call("fail_node", node=node)

    def restore_node(self, node: str) -> None:
        self._call("restore_node", node=node)

    def run_action(self, action: str, finish: Sequence[str]) -> None:
        self._call("play", action=action, finish=list(finish))

    def begin_replay(self, steps: Sequence[Step]) -> None:
        self._call("begin_replay", steps=[step.to_json() for step in steps])

    def replay_to(self, end: int) -> dict[int, str]:
        return {int(number): why for number, why in self._call("replay_to", end=end).items()}

    def end_replay(self) -> None:
        self._call("end_replay")

    def begin_journal(self, steps: Sequence[Step]) -> None:
        self._call("begin_journal", steps=[step.to_json() for step in steps])

    def keep_journal(self, head: Json, journals: Sequence[Path], files: Mapping[str, Path]) -> None:
        self._call("keep_journal", head=head, journals=journals, files=files)

    def write_journal(self) -> None:
        self._call("write_journal")

    def snapshot(self) -> Snapshot:
        with self._naming_a_full_disk():
            return self._snapshot_of(self._connect()[2].read_all())

    def cached_snapshot(self) -> Snapshot:
        return self._snapshot_of(self._call("cached_snapshot"))

    def _snapshot_of(self, objects: list[Json]) -> Snapshot:
        rest = self._call("beyond_the_api")
        rest["hand_writes"] = [HandWrite(**write) for write in rest["hand_writes"]]
        # Without validation, which would copy every object.
        return Snapshot.model_construct(time=time.time(), objects=objects, **rest)

    def usage(self) -> dict[str, dict[str, int]]:
        return dict(self._call("usage"))

    def scores(self, pod: Json) -> dict[str, dict[str, int]]:
        with log_of("kube-scheduler", self._run).open(errors="replace") as log:
            return read_scores(log, pod)

    def wait_for_change(self, seen: int, timeout: float) -> int:
        return int(self._call("wait_for_change", seen=seen, timeout=timeout))

    def _call(self, command: str, **arguments: Any) -> Any:
        with self._naming_a_full_disk():
            return self._connect()[1].request("POST", f"/control/{command}", arguments, timeout=REPLAY_SECONDS + 90)

    @contextmanager
    def _naming_a_full_disk(self) -> Iterator[None]:
        """A cluster that runs out of room ends itself, perhaps in the middle of a request."""
        try:
            yield
        except ClusterUnavailable:
            if self._run.exists():
                require_room(self._folder, MEGABYTES_AFTER_RUNNING_OUT)
            raise

    def _connect(self) -> tuple[RunState, JsonClient, Api]:
        # A dead run's ports may be anyone's by now, so its secrets are never sent.
        if not self.is_running():
            raise ClusterUnavailable(_NOT_RUNNING)
        try:
            state = RunState.read(self._run)
            if self._clients is None or self._clients[0] != state:
                api = Api(state.api_url, state.tokens[SIMULATOR], (self._run / AUTHORITY).read_text())
                self._clients = state, JsonClient(state.control_url, state.control_token), api
        except (OSError, ValueError) as error:
            raise ClusterUnavailable("The cluster is starting or stopping. Try again in a moment.") from error
        return self._clients
