"""Runs one lab's runtime beside a control plane, and carries out its clients' commands."""

import asyncio
import inspect
import logging
import os
import secrets
import shutil
import socket
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from ..client.asynchronous import AsyncApi
from ..controlplane.config import AUDIT_LOG, AUTHZ_HOST
from ..controlplane.etcd_reset import EtcdReset
from ..controlplane.run_state import AUTHORITY, CERTIFICATE, LEARNER, OWNER_LOCK, SIMULATOR, RunState, is_held
from ..errors import ApiError, ClusterUnavailable, SchedlabError
from ..files import LAST_MEGABYTES, require_room
from ..journal.steps import Step
from ..kube.objects import Json, condition
from ..layout import Layout
from ..model.kubelet.host import KUBELET_PORT
from ..parts.autoscaler.cloud_api import cloud_route
from ..parts.kubelet import metrics_api
from ..parts.kubelet.kubelet_api import KubeletRoutes
from ..parts.machine.inspection import NodeInspection
from ..parts.pod_names import PodNames
from ..parts.twin.loader import Loader
from .authz_webhook import authz_route
from .egress import serve_egress
from .replay.engine import Replay
from .runtime import LabRuntime


@web.middleware
async def _errors_as_statuses(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except SchedlabError as error:
        code = error.status if isinstance(error, ApiError) else 503 if isinstance(error, ClusterUnavailable) else 400
        status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "message": str(error)}
        return web.json_response(status, status=code)
    except web.HTTPException:
        raise
    except Exception as error:
        logging.exception("%s failed", request.path)
        return web.json_response({"message": f"schedlab failed: {error!r}. This is not your mistake."}, status=503)


class Supervisor(ABC):
    _pod_names: PodNames  # of the present staging

    def __init__(self, folder: Path, state: RunState, release: str) -> None:
        logging.basicConfig(format="%(asctime)s %(message)s")
        self._folder, self._state, self._release = folder, state, release
        authority = (folder / AUTHORITY).read_text()
        self._api = AsyncApi(state.api_url, state.tokens[SIMULATOR], authority)
        self._learner = AsyncApi(state.api_url, state.tokens[LEARNER], authority)
        self._replay: Replay | None = None
        self._etcd, self._inspection = EtcdReset(), NodeInspection(self.runtime, self._log_of)
        self._runtime: LabRuntime | None = None
        self._retired_uids: set[str] = set()
        self._rebuilding = asyncio.Lock()

    @abstractmethod
    async def _finish_control_plane(self) -> None:
        """Finish the control plane, and note the state that a rebuild goes back to."""

    def require_running(self) -> None:  # noqa: B027
        """Raise if a program that this supervisor started has ended."""

    def _restart_ended_programs(self) -> None:  # noqa: B027
        """Called every second."""

    @abstractmethod
    async def _pause_scheduler(self, *, paused: bool) -> None: ...

    def _pause_controllers(self, *, paused: bool) -> None:  # noqa: B027
        """Only a simulated control plane's manifests can be changed."""

    @abstractmethod
    async def _empty(self) -> None:
        """Remove all that the last lab left, if there was one."""

    @abstractmethod
    def _log_of(self, component: str) -> str: ...

    async def _new_runtime(self, layout: Layout) -> LabRuntime:
        return LabRuntime(self._api, layout, self._release, self._retired_uids, self._folder / AUDIT_LOG)

    def runtime(self) -> LabRuntime:
        if self._runtime is None:
            raise ClusterUnavailable("The cluster has no nodes yet. Start a lab with: schedlab start LAB")
        return self._runtime

    async def run(self, listener: socket.socket) -> None:
        inside = web.Application(middlewares=[_errors_as_statuses])
        inside.add_routes(KubeletRoutes(self.runtime, self._inspection).table())
        inside.add_routes([*metrics_api.MetricsRoutes(self.runtime, self._api).table(), authz_route(self.runtime)])
        egress = asyncio.create_task(serve_egress(inside, self._is_simulated))
        await self._finish_control_plane()

        outside = web.Application(middlewares=[_errors_as_statuses], client_max_size=2**30)
        outside.add_routes(
            [web.post("/control/{command}", self._control), cloud_route(self.runtime, self._state.cloud_key)]
        )
        runner = web.AppRunner(outside, access_log=None)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        # A run whose folder was deleted can no longer be found, and so could never be stopped.
        while not egress.done() and (self._folder / CERTIFICATE).exists():
            await asyncio.sleep(1)
            if (owner := self._folder.parent / OWNER_LOCK).exists() and not is_held(owner):
                shutil.rmtree(self._folder.parent, ignore_errors=True)
                return
            require_room(self._folder, LAST_MEGABYTES)
            self._restart_ended_programs()
        if egress.done():
            egress.result()

    async def _register_metrics(self) -> None:
        for collection, obj in metrics_api.REGISTRATION.items():
            await self._api.request("POST", collection, obj)

    def _is_simulated(self, target: str) -> bool:
        hosts = self._runtime.nodes.hosts.values() if self._runtime else []
        kubelets = [f"{host.address}:{KUBELET_PORT}" for host in hosts if host.is_up]
        return target in (f"{AUTHZ_HOST}:443", f"{metrics_api.ADDRESS}:443", *kubelets)

    async def _control(self, request: web.Request) -> web.Response:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if not secrets.compare_digest(offered, f"Bearer {self._state.control_token}".encode()):
            raise ApiError(401, "Unauthorized")
        subject, _, method = request.match_info["command"].partition(".")
        if method.startswith("_") or not (command := getattr(self._subject(subject), method, None)):
            raise SchedlabError("The running cluster is from another schedlab release. Stop it with: schedlab stop")
        arguments, keywords = await request.json()
        answer = command(*arguments, **keywords)
        return web.json_response(await answer if inspect.isawaitable(answer) else answer)

    def _subject(self, name: str) -> object:
        """The objects whose methods a client calls. cluster.py says what each method does."""
        match name:
            case "supervisor":
                return self
            case "runtime":
                return self.runtime()
            case "inspection":
                return self._inspection
            case "informer" | "journal" | "consoles":
                return getattr(self.runtime(), name)
            case "replay":
                return self._replay
        return None

    async def rebuild(self, layout: Json) -> None:
        shape = Layout.model_validate(layout)
        async with self._rebuilding:
            if self._runtime:
                await self._runtime.end()
                self._retired_uids |= self._runtime.informer.seen_uids
            await self._pause_scheduler(paused=False)
            await self._empty()
            self._pause_controllers(paused=False)
            os.truncate(self._folder / AUDIT_LOG, 0)
            self._replay, self._runtime = None, await self._new_runtime(shape)
            self._pod_names = PodNames(self._runtime.informer)
            self._runtime.static_pods.on_change = self._follow_components
            self._runtime.static_pods.programs = Path(self._state.programs)
            await self._runtime.build()

    async def load(self, objects: list[Json]) -> list[str]:
        await self._pause_scheduler(paused=True)
        self._pause_controllers(paused=True)
        try:
            return await Loader(self._api, self.runtime()).load(objects)
        finally:
            await self._follow_components()

    async def finish_staging(self) -> None:
        await self.runtime().finish_staging()
        self.runtime().begin_journal([], self._pod_names.aliases)
        await self._wait_for_metrics()

    async def begin_replay(self, steps: list[Json], **options: Any) -> None:
        clients, parsed = (self._api, self._learner), [Step(**step) for step in steps]
        self._replay = Replay(self.runtime(), clients, self._pod_names, parsed, **options)
        await self._follow_components()
        self.runtime().replay_mode(True)

    async def end_replay(self) -> None:
        replay, self._replay = self._replay, None
        self.runtime().begin_journal(replay.steps if replay else [], self._pod_names.aliases)
        self.runtime().replay_mode(False)
        self.runtime().pods.stop_time(False)
        await self._follow_components()

    async def _follow_components(self) -> None:
        await self._pause_scheduler(paused=self._replay is not None or not self.runtime().static_pods.scheduler_runs)
        self._pause_controllers(paused=not self.runtime().controllers_run)

    async def _wait_for_metrics(self) -> None:
        for _ in range(300):
            if condition(await self._api.request("GET", metrics_api.API_SERVICE), "Available").get("status") == "True":
                return
            await asyncio.sleep(0.05)
        raise ClusterUnavailable("The metrics API did not come up. Look at: schedlab doctor")
