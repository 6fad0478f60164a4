"""The kubelet's routes that the API server calls for `kubectl exec`, `attach`, `cp` and `debug`."""

import asyncio
import time
from collections.abc import Callable

from aiohttp import web

from ...controlplane.run_state import RunState
from ...kube.objects import Json
from ..base import Routes, Runtime
from ..kubelet.kubelet_api import container_for
from .part import Insides
from .streams import Streams, exit_status, internal_error
from .visit import Visit

_START_ERROR = (
    "error executing command in container: failed to exec in container: OCI runtime exec failed: exec failed: "
    "unable to start container process: {}: unknown"
)


def routes(runtime: Callable[[], Runtime], state: RunState) -> Routes:
    async def enter(request: web.Request) -> web.StreamResponse:
        insides = runtime().part(Insides)
        run, container = container_for(insides.kubelets, request)
        if not container.execution:
            raise web.HTTPInternalServerError(text=f'container not found ("{container.spec["name"]}")')
        life, streams = container.execution.life, Streams(request)
        visit = Visit(streams, insides, run, container, life)

        async def execute() -> Json:
            words = request.query.getall("command", [""])
            if why := life.start_error(words[0]):
                return internal_error(_START_ERROR.format(why))
            return exit_status(await visit.execute(words))

        async def attach() -> Json:
            if life.awaits_input and not life.is_attached:
                streams.copy_to = lambda data: life.log.write(time.time(), data)
            await visit.attach()
            return exit_status(0)

        work = execute if request.match_info["verb"] == "exec" else attach
        return await streams.serve(lambda: asyncio.ensure_future(work()))

    return Routes(for_the_api_server=[web.route("*", "/{verb:exec|attach}/{namespace}/{pod}/{container}", enter)])
