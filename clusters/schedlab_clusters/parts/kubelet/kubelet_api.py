"""The kubelet's routes that the API server calls for `kubectl logs`, `exec` and similar commands."""

import asyncio
import math
import time
from collections.abc import Callable

from aiohttp import web

from ...kube.objects import format_time, node_of, parse_time
from ...model.cloud.status import is_autoscaler
from .part import Kubelets

_NO_CONTAINERS = (
    "simulated pods run no containers, so there is nothing to exec in, attach to or forward to. "
    "kubectl logs, describe and top do work"
)


class KubeletRoutes:
    def __init__(self, kubelets: Callable[[], Kubelets]) -> None:
        self._kubelets = kubelets

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/containerLogs/{namespace}/{pod}/{container}", self._logs),
            web.route("*", "/attach/{namespace}/{pod}/{container}", self._refuse_to_attach),
            web.route("*", "/{verb:exec|portForward}/{rest:.*}", self._refuse),
        ]

    async def _refuse(self, request: web.Request) -> web.Response:
        return web.Response(status=400, text=_NO_CONTAINERS)

    async def _refuse_to_attach(self, request: web.Request) -> web.Response:
        """`kubectl run -it` then follows the log and waits for the container, so that must end."""
        self._kubelets().pods.close_input(request.match_info["namespace"], request.match_info["pod"], _NO_CONTAINERS)
        return await self._refuse(request)

    async def _logs(self, request: web.Request) -> web.StreamResponse:
        kubelets, target, query = self._kubelets(), request.match_info, request.query
        run = kubelets.pods.find(target["namespace"], target["pod"])
        container = next((c for c in run.containers if c.spec["name"] == target["container"]), None) if run else None
        title = f'container "{target["container"]}" in pod "{target["pod"]}"'
        if not run or not container:
            raise web.HTTPBadRequest(text=f"{title} is not available")
        host = kubelets.nodes.hosts.get(node_of(run.pod))
        if not host or not host.is_up:
            raise web.HTTPBadRequest(text=f"the kubelet on {node_of(run.pod)} does not answer")
        if not container.has_run:
            reason = container.state.get("waiting", {}).get("reason", "")
            raise web.HTTPBadRequest(text=f"{title} is waiting to start: {reason}")
        previous = container.previous_log() if query.get("previous") == "true" else None
        if query.get("previous") == "true" and previous is None:
            raise web.HTTPBadRequest(text=f"previous terminated {title} not found")

        since = time.time() - int(query["sinceSeconds"]) if "sinceSeconds" in query else -math.inf
        since = parse_time(query["sinceTime"]) if "sinceTime" in query else since
        known = kubelets.log_lines(run, container) if previous is None else previous
        lines = [line for line in known if line[0] >= since]
        lines = lines[max(len(lines) - int(query.get("tailLines", len(lines))), 0) :]
        response = web.StreamResponse(headers={"Content-Type": "text/plain"})
        await response.prepare(request)
        while True:
            stamped = query.get("timestamps") == "true"
            texts = (f"{format_time(at, micro=True)} {text}" if stamped else text for at, text in lines)
            await response.write("".join(f"{text}\n" for text in texts).encode())
            is_live = container.is_running and self._kubelets().pods.find(target["namespace"], target["pod"]) is run
            if query.get("follow") != "true" or not is_live or previous is not None or container.spec.get("stdinOnce"):
                return response
            await asyncio.sleep(0.2)
            before, known = known, kubelets.log_lines(run, container)
            # The autoscaler's log drops its oldest lines, so there a count of lines says nothing.
            newest = before[-1][0] if before else -math.inf
            lines = [line for line in known if line[0] > newest] if is_autoscaler(run.pod) else known[len(before) :]
