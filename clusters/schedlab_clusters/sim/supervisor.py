"""The simulator's supervisor, whose control plane is four processes of its own."""

import asyncio
import logging
import os
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..client.blocking import Api
from ..controlplane.config import START_SECONDS, log_of
from ..controlplane.run_state import AUTHORITY, SIMULATOR, RunState
from ..errors import ClusterUnavailable, SchedlabError
from ..kube.objects import CONTROLLER_MANAGER, Json, controller_of, uid_of
from ..layout import Layout
from ..supervisor.runtime import LabRuntime
from ..supervisor.server import Supervisor
from .control_plane import ControlPlane

# What the API server makes for itself just after it reports ready.
_BUILT_IN = [
    "/readyz",
    *(f"/api/v1/namespaces/{name}" for name in ("default", "kube-system", "kube-public", "kube-node-lease")),
    "/api/v1/namespaces/default/services/kubernetes",
]
# They are kept for finding faults, though a lab shows only its own part.
_WHOLE_LOGS = ("etcd", "kube-apiserver", "kube-controller-manager")
CONTROLLER_RIGHTS = (
    "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
    {
        "metadata": {"name": "system:simulated-controller-manager"},
        "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
        "subjects": [{"kind": "User", "name": CONTROLLER_MANAGER}],
    },
)


def wait_for(plane: ControlPlane, paths: Sequence[str]) -> Api:
    """Block until the API server answers all these paths."""
    api = Api(plane.state.api_url, plane.state.tokens[SIMULATOR], (plane.folder / AUTHORITY).read_text())
    deadline, waiting = time.monotonic() + START_SECONDS, list(paths)
    while waiting:
        plane.require_running()
        if time.monotonic() > deadline:
            raise ClusterUnavailable(f"The API server did not answer {waiting[0]} within {START_SECONDS} s.")
        with suppress(SchedlabError):
            api.request("GET", waiting[0], timeout=5)
            waiting.pop(0)
            continue
        time.sleep(0.03)
    return api


def supervise(folder: Path, state: RunState, plane: ControlPlane, listener: socket.socket) -> None:
    try:
        release = wait_for(plane, _BUILT_IN).request("GET", "/version")["gitVersion"]
    except SchedlabError as error:
        print(error, file=sys.stderr)
        return

    async def run() -> None:
        await SimSupervisor(folder, state, release, plane).run(listener)

    asyncio.run(run())


class SimSupervisor(Supervisor):
    def __init__(self, folder: Path, state: RunState, release: str, plane: ControlPlane) -> None:
        super().__init__(folder, state, release)
        self._plane = plane
        self._controllers_are_fresh = True
        self._log_starts: dict[str, int] = {}  # where the present lab's part of each log begins

    async def _finish_control_plane(self) -> None:
        await self._api.request("POST", *CONTROLLER_RIGHTS)
        self._plane.spawn("kube-controller-manager")
        self._plane.spawn("kube-scheduler")
        await self._register_metrics()
        await self._etcd.save_as_initial()

    async def require_running(self) -> None:
        self._plane.require_running()

    def _restart_ended_programs(self) -> None:
        for program in self._plane.ended():
            logging.warning("%s ended, and is started again", program)
            self._plane.spawn(program)

    async def set_running(self, *, scheduler: bool, controllers: bool) -> None:
        self._pause("kube-scheduler", paused=not scheduler)
        self._pause("kube-controller-manager", paused=not controllers)

    def _pause(self, program: str, *, paused: bool) -> None:
        if paused:
            self._plane.halt(program)
        elif program not in self._plane.processes:
            self._plane.spawn(program)

    async def _empty(self) -> None:
        if self._runtime:
            self._pause("kube-scheduler", paused=False)
            # Their controller remembers its last recommendations by name, and follows them for five minutes.
            if "horizontalpodautoscalers" in await self._wipe():
                self._plane.halt("kube-controller-manager")
            self._pause("kube-controller-manager", paused=False)
            os.truncate(log_of("kube-scheduler", self._folder), 0)
            self._log_starts = {name: log_of(name, self._folder).stat().st_size for name in _WHOLE_LOGS}

    def _new_runtime(self, layout: Layout) -> LabRuntime:
        self._controllers_are_fresh = self._runtime is None
        runtime = super()._new_runtime(layout)
        runtime.informer.listen("Pod", self._restart_controllers_if_behind)
        return runtime

    def _restart_controllers_if_behind(self, pod: Json, _gone: bool) -> None:
        """A controller counts the pods that it awaits under its workload's name. After making one for a workload of
        the last lab, it would do nothing for a new workload of the same name for five minutes."""
        if controller_of(pod).get("uid") in self._retired_uids:
            self._retired_uids.add(uid_of(pod))
            if not self._controllers_are_fresh:
                self._controllers_are_fresh = True
                logging.warning("kube-controller-manager was behind, and is started again")
                self._plane.halt("kube-controller-manager")
                self._plane.spawn("kube-controller-manager")

    def log_of(self, component: str) -> str:
        with log_of(component, self._folder).open("rb") as log:
            log.seek(self._log_starts.get(component, 0))
            return log.read().decode(errors="replace")
