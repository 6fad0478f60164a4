"""Runs one lab's runtime beside a control plane, and carries out its clients' commands."""

import asyncio
import json
import logging
import secrets
import shutil
import socket
from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import ClientError, web
from aiohttp.typedefs import Handler
from pydantic_core import to_jsonable_python

from ..client.asynchronous import AsyncApi
from ..commands import commands_of, from_json
from ..controlplane.admission_caches import until_forgotten
from ..controlplane.config import AUDIT_LOG, AUTHZ_HOST
from ..controlplane.etcd_reset import EtcdReset
from ..controlplane.run_state import AUTHORITY, CERTIFICATE, LEARNER, OWNER_LOCK, SIMULATOR, RunState, is_held
from ..errors import ApiError, ClusterUnavailable, SchedlabError
from ..files import LAST_MEGABYTES, require_room
from ..journal.audit_log import AuditLog, AuditPipe
from ..journal.commands import Closing, Saving
from ..kube.objects import condition
from ..layout import Layout
from ..model.kubelet.host import KUBELET_PORT
from ..parts import declared
from ..parts.base import Routes
from ..parts.kubelet import metrics_api
from .authz_webhook import authz_route
from .commands import Supervising
from .egress import serve_egress
from .fence import Fence
from .runtime import LabRuntime, StandIns

_FENCE_SECONDS = 10


def _status_code(error: SchedlabError) -> int:
    if isinstance(error, ApiError):
        return error.status
    return 503 if isinstance(error, ClusterUnavailable) else 400


@web.middleware
async def _errors_as_statuses(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except SchedlabError as error:
        code = _status_code(error)
        status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "message": str(error)}
        return web.json_response(status, status=code)
    except web.HTTPException:
        raise
    except Exception as error:
        logging.exception("%s failed", request.path)
        return web.json_response({"message": f"schedlab failed: {error!r}. This is not your mistake."}, status=503)


class Supervisor(Supervising, Closing):
    def __init__(self, folder: Path, state: RunState, release: str) -> None:
        logging.basicConfig(format="%(asctime)s %(message)s")
        self._folder, self._state, self.release, self.programs = folder, state, release, Path(state.programs)
        authority = (folder / AUTHORITY).read_text()
        self._api = AsyncApi(state.api_url, state.tokens[SIMULATOR], authority)
        self._clients = self._api, AsyncApi(state.api_url, state.tokens[LEARNER], authority)
        self._etcd, self._fence = EtcdReset(), Fence(*self._clients)
        log = folder / AUDIT_LOG
        self._audit_log = AuditPipe(log) if log.is_fifo() else AuditLog(log)
        self._out_of_room: ClusterUnavailable | None = None
        self._runtime: LabRuntime | None = None
        self._retired_uids: set[str] = set()
        self._rebuilding = asyncio.Lock()

    @abstractmethod
    async def _finish_control_plane(self) -> None:
        """Finish the control plane, and note the state that a rebuild goes back to."""

    async def require_running(self) -> None:
        pass

    def _restart_ended_programs(self) -> None:
        """Called every second."""

    @abstractmethod
    async def set_running(self, *, scheduler: bool, controllers: bool) -> None:
        """Let the real programs run, or pause them."""

    @abstractmethod
    async def _empty(self) -> None:
        """Remove all that the last lab left, if there was one. Both programs run afterwards."""

    async def _wipe(self) -> set[str]:
        """Remove the last lab's objects. Returns the resources of which it had any."""
        removed = await self._etcd.wipe()
        self._retired_uids |= removed.uids
        await until_forgotten(self._api, removed.resources)
        return removed.resources

    @abstractmethod
    def log_of(self, component: str) -> str: ...

    def _new_runtime(self, layout: Layout) -> LabRuntime:
        stand_ins = self._stand_ins(layout)
        return LabRuntime(self._clients, self, layout, self._retired_uids, self._audit_log, self._folder, stand_ins)

    def _stand_ins(self, layout: Layout) -> StandIns:
        return {}

    def runtime(self) -> LabRuntime:
        if self._runtime is None:
            raise ClusterUnavailable("The cluster has no nodes yet. Start a lab with: schedlab start LAB")
        return self._runtime

    async def run(self, listener: socket.socket) -> None:
        inside = web.Application(middlewares=[_errors_as_statuses])
        inside.add_routes([authz_route(self.runtime)])
        outside = web.Application(middlewares=[_errors_as_statuses], client_max_size=2**30)
        outside.add_routes([web.post("/control/{command}", self._control)])
        for routes_of_a_part in declared("routes", "routes"):
            routes: Routes = routes_of_a_part(self.runtime, self._state)
            inside.add_routes(routes.for_the_api_server)
            outside.add_routes(routes.for_the_learner)
        egress = asyncio.create_task(serve_egress(inside, self._is_simulated))
        await self._finish_control_plane()

        runner = web.AppRunner(outside, access_log=None)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        # A run whose folder was deleted can no longer be found, and so could never be stopped.
        while not egress.done() and (self._folder / CERTIFICATE).exists():
            await asyncio.sleep(1)
            if (owner := self._folder.parent / OWNER_LOCK).exists() and not is_held(owner):
                shutil.rmtree(self._folder.parent, ignore_errors=True)
                return
            await self._end_if_out_of_room()
            self._restart_ended_programs()
        if egress.done():
            egress.result()

    async def _end_if_out_of_room(self) -> None:
        """While the last steps are only in memory, it stays up and takes no more writes.

        It ends even if there is room again by then, since etcd may have failed meanwhile.
        """
        try:
            require_room(self._folder, LAST_MEGABYTES)
        except ClusterUnavailable as error:
            self._out_of_room = error
        if self._out_of_room and (not self._runtime or (await self.close()).is_saved):
            raise self._out_of_room

    async def close(self) -> Saving:
        runtime = self.runtime()
        try:
            await asyncio.wait_for(self._fence.put_up(), _FENCE_SECONDS)
        except (SchedlabError, ClientError, TimeoutError) as error:
            # An API server that fails here takes none of the learner's writes either.
            logging.warning("The lab is closed without its fence: %r", error)
        # A change to a manifest folder is a step too.
        await runtime.journal.flush()
        runtime.audit.is_closed = True
        return await runtime.journal.flush()

    async def reopen(self) -> None:
        if self._out_of_room:
            raise ClusterUnavailable("The cluster is stopping, because its disk was full.")
        self.runtime().audit.is_closed = False
        await self._fence.take_down()

    async def _register_metrics(self) -> None:
        for collection, obj in metrics_api.REGISTRATION.items():
            await self._api.request("POST", collection, obj)

    def _is_simulated(self, target: str) -> bool:
        hosts = self._runtime.kubelets.nodes.hosts.values() if self._runtime else []
        kubelets = [f"{host.address}:{KUBELET_PORT}" for host in hosts if host.is_up]
        return target in (f"{AUTHZ_HOST}:443", f"{metrics_api.ADDRESS}:443", *kubelets)

    async def _control(self, request: web.Request) -> web.Response:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if not secrets.compare_digest(offered, f"Bearer {self._state.control_token}".encode()):
            raise ApiError(401, "Unauthorized")
        provider, command = self._find(request.match_info["command"])
        arguments = {name: from_json(command, name, value) for name, value in (await request.json()).items()}
        answer = await getattr(provider, command.__name__)(**arguments)
        return web.json_response(answer, dumps=partial(json.dumps, default=to_jsonable_python))

    def _find(self, name: str) -> tuple[object, Callable[..., Any]]:
        for provider in [self] if name in commands_of(self) else self.runtime().serves():
            if command := commands_of(provider).get(name):
                return provider, command
        raise SchedlabError("The running cluster is from another schedlab release. Stop it with: schedlab stop")

    async def rebuild(self, layout: Layout) -> None:
        async with self._rebuilding:
            if self._runtime:
                await self._runtime.end()
                self._retired_uids |= self._runtime.informer.seen_uids
            await self._empty()
            self._audit_log.clear()
            self._runtime = self._new_runtime(layout)
            await self._runtime.build()

    async def finish_staging(self) -> None:
        await self._fence.take_down()
        await self.runtime().finish_staging()
        await self._wait_for_metrics()
        await self._etcd.save_what_was_written_late()

    async def _wait_for_metrics(self) -> None:
        for _ in range(300):
            if condition(await self._api.request("GET", metrics_api.API_SERVICE), "Available").get("status") == "True":
                return
            await asyncio.sleep(0.05)
        raise ClusterUnavailable("The metrics API did not come up. Look at: schedlab doctor")
