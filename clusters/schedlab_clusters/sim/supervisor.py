"""Brings the control plane up, keeps it up, and carries out its clients' commands."""

import asyncio
import logging
import os
import secrets
import shutil
import socket
import sys
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from ..errors import ApiError, ClusterUnavailable, SchedlabError
from ..journal.steps import Step
from ..layout import Layout
from ..objects import CONTROLLER_MANAGER, Json, condition
from . import metrics
from .client import AsyncApi
from .cloud_endpoint import cloud_route
from .control_plane import AUDIT_LOG, GUARD_HOST, ControlPlane, log_of
from .egress import serve_egress
from .guard import guard_route
from .kubelet.host import KUBELET_PORT
from .kubelet.server import KubeletRoutes
from .replay import Replay
from .run_state import CERTIFICATE, LEARNER, SIMULATOR, TETHER, RunState, is_held
from .store import Store
from .world import World

# What the API server makes for itself just after it reports ready.
_BUILT_IN = [
    "/readyz",
    *(f"/api/v1/namespaces/{name}" for name in ("default", "kube-system", "kube-public", "kube-node-lease")),
    "/api/v1/namespaces/default/services/kubernetes",
]
_CONTROLLER_RIGHTS = {
    "metadata": {"name": "system:simulated-controller-manager"},
    "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
    "subjects": [{"kind": "User", "name": CONTROLLER_MANAGER}],
}


def supervise(folder: Path, state: RunState, plane: ControlPlane, listener: socket.socket) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    try:
        release = plane.wait_for(_BUILT_IN).request("GET", "/version")["gitVersion"]
    except SchedlabError as error:
        print(error, file=sys.stderr)
        return

    async def run() -> None:
        await Supervisor(folder, state, plane, release).run(listener)

    asyncio.run(run())


@web.middleware
async def _errors_as_statuses(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except SchedlabError as error:
        code = error.status if isinstance(error, ApiError) else 503 if isinstance(error, ClusterUnavailable) else 400
        status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "message": str(error)}
        return web.json_response(status, status=code)


class Supervisor:
    def __init__(self, folder: Path, state: RunState, plane: ControlPlane, release: str) -> None:
        self._folder, self._state, self._plane, self._release = folder, state, plane, release
        authority = (folder / CERTIFICATE).read_text()
        self._api = AsyncApi(state.api_url, state.tokens[SIMULATOR], authority)
        self._learner = AsyncApi(state.api_url, state.tokens[LEARNER], authority)
        self._replay: Replay | None = None
        self._store = Store()
        self._world: World | None = None
        self._retired_uids: set[str] = set()
        self._rebuilding = asyncio.Lock()

    def world(self) -> World:
        if self._world is None:
            raise ClusterUnavailable("The cluster has no nodes yet. Start a lab with: schedlab start LAB")
        return self._world

    async def run(self, listener: socket.socket) -> None:
        inside = web.Application(middlewares=[_errors_as_statuses])
        inside.add_routes(KubeletRoutes(self.world, self._folder).table())
        inside.add_routes([*metrics.MetricsRoutes(self.world, self._api).table(), guard_route(self.world)])
        egress = asyncio.create_task(serve_egress(inside, self._is_simulated))

        await self._api.request("POST", "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", _CONTROLLER_RIGHTS)
        self._plane.spawn("kube-controller-manager")
        self._plane.spawn("kube-scheduler")
        for collection, obj in metrics.REGISTRATION.items():
            await self._api.request("POST", collection, obj)
        await self._store.remember_as_pristine()

        outside = web.Application(middlewares=[_errors_as_statuses], client_max_size=2**23)
        outside.add_routes(
            [web.post("/control/{command}", self._control), cloud_route(self.world, self._state.cloud_key)]
        )
        runner = web.AppRunner(outside, access_log=None)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        # A run whose folder was deleted can no longer be found, and so could never be stopped.
        while not egress.done() and (self._folder / CERTIFICATE).exists():
            await asyncio.sleep(1)
            if (tether := self._folder.parent / TETHER).exists() and not is_held(tether):
                shutil.rmtree(self._folder.parent, ignore_errors=True)
                return
            for program in self._plane.ended():
                logging.warning("%s ended, and is started again", program)
                self._plane.spawn(program)
        if egress.done():
            egress.result()

    def _is_simulated(self, target: str) -> bool:
        hosts = self._world.nodes.hosts.values() if self._world else []
        kubelets = [f"{host.address}:{KUBELET_PORT}" for host in hosts if host.is_up]
        return target in (f"{GUARD_HOST}:443", f"{metrics.ADDRESS}:443", *kubelets)

    async def _control(self, request: web.Request) -> web.Response:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if not secrets.compare_digest(offered, f"Bearer {self._state.control_token}".encode()):
            raise ApiError(401, "Unauthorized")
        return web.json_response(await self._carry_out(request.match_info["command"], await request.json()))

    async def _carry_out(self, command: str, arguments: Json) -> Any:
        match command:
            case "ready":
                self._plane.require_running()
            case "rebuild":
                await self._rebuild(Layout.model_validate(arguments["layout"]))
            case "join":
                await self.world().join(arguments["node"])
            case "hand_over":
                await self.world().hand_over()
                await self._wait_for_metrics()
            case "fail_node":
                await self.world().fail_node(arguments["node"])
            case "restore_node":
                await self.world().restore_node(arguments["node"])
            case "finish_pods":
                self.world().audit.note(Step(do="act", name=arguments["action"]))
                self.world().pods.finish(arguments["uids"])
            case "mirrored":
                return self.world().mirrored().objects
            case "beyond_the_api":
                audit = self.world().audit
                audit.catch_up()
                machines = self.world().machines()
                return {"machines": machines, "hand_writes": audit.hand_writes, "events_since": audit.events_since}
            case "begin_replay":
                self._plane.halt("kube-scheduler")
                self.world().hurry(True)
                self._replay = Replay(self.world(), self._api, self._learner, [Step(**s) for s in arguments["steps"]])
            case "replay_to" if self._replay:
                await self._replay.run_to(arguments["end"])
                return self._replay.skipped
            case "end_replay":
                self.world().hurry(False)
                self._resume_scheduler()
            case "begin_journal":
                world, aliases = self.world(), self._replay.aliases if self._replay else {}
                world.audit.catch_up()
                world.audit.recording.begin(world.mirrored().objects, arguments["steps"], aliases)
            case "keep_journal":
                self.world().audit.keep_journal(**arguments)
                self.world().audit.write_journal()
            case "write_journal":
                self.world().audit.write_journal()
            case "usage":
                return self.world().usage()
            case "wait_for_change":
                return await self.world().mirror.wait_for_change(arguments["seen"], arguments["timeout"])
            case _:
                raise SchedlabError("The running cluster is another schedlab release's. End it with: schedlab stop")
        return None

    async def _rebuild(self, layout: Layout) -> None:
        async with self._rebuilding:
            if self._world:
                await self._world.end()
                self._retired_uids |= self._world.mirror.seen_uids
                await self._store.wipe()
                for log in (self._folder / AUDIT_LOG, log_of("kube-scheduler", self._folder)):
                    os.truncate(log, 0)
            self._replay = None
            self._resume_scheduler()
            self._world = World(self._api, layout, self._release, self._retired_uids, self._folder / AUDIT_LOG)
            await self._world.build()

    def _resume_scheduler(self) -> None:
        if "kube-scheduler" not in self._plane.processes:
            self._plane.spawn("kube-scheduler")

    async def _wait_for_metrics(self) -> None:
        for _ in range(300):
            if condition(await self._api.request("GET", metrics.API_SERVICE), "Available").get("status") == "True":
                return
            await asyncio.sleep(0.05)
        raise ClusterUnavailable("The metrics API did not come up. Look at: schedlab doctor")
