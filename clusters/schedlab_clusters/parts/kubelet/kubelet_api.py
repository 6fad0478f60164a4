"""The kubelet's routes that the API server calls for `kubectl logs` and `port-forward`."""

import asyncio
import math
import time
from collections.abc import Callable

from aiohttp import web

from ...kube.objects import format_time, node_of, parse_time
from ...model.containers.container import Container
from ...model.containers.pod_run import PodRun
from ..base import LogLines
from .part import Kubelets

_NO_NETWORK = "the network is not simulated, so there is nothing to forward to. kubectl exec and logs do work"


def container_for(kubelets: Kubelets, request: web.Request) -> tuple[PodRun, Container]:
    target = request.match_info
    run = kubelets.pods.find(target["namespace"], target["pod"])
    if not run or not (container := run.container(target["container"])):
        raise web.HTTPBadRequest(text=f"{_title(request)} is not available")
    host = kubelets.nodes.hosts.get(node_of(run.pod))
    if not host or not host.is_up:
        raise web.HTTPBadRequest(text=f"the kubelet on {node_of(run.pod)} does not answer")
    return run, container


def _title(request: web.Request) -> str:
    return f'container "{request.match_info["container"]}" in pod "{request.match_info["pod"]}"'


def _added(before: LogLines, after: LogLines) -> LogLines:
    """A log drops its oldest lines, and its last line may grow."""
    if not before:
        return after
    last_time, last_text = before[-1]
    repeats = sum(at == last_time for at, _ in before)
    same_time = [line for line in after if line[0] == last_time]
    grown = same_time[repeats - 1][1].removeprefix(last_text) if len(same_time) >= repeats else ""
    return [
        *([(last_time, grown)] if grown else []),
        *same_time[repeats:],
        *(each for each in after if each[0] > last_time),
    ]


class KubeletRoutes:
    def __init__(self, kubelets: Callable[[], Kubelets]) -> None:
        self._kubelets = kubelets

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/containerLogs/{namespace}/{pod}/{container}", self._logs),
            web.route("*", "/portForward/{rest:.*}", self._refuse),
        ]

    async def _refuse(self, request: web.Request) -> web.Response:
        return web.Response(status=400, text=_NO_NETWORK)

    async def _logs(self, request: web.Request) -> web.StreamResponse:
        kubelets, target, query = self._kubelets(), request.match_info, request.query
        run, container = container_for(kubelets, request)
        if not container.has_run:
            reason = container.state.get("waiting", {}).get("reason", "")
            raise web.HTTPBadRequest(text=f"{_title(request)} is waiting to start: {reason}")
        previous = container.previous_log(kubelets.pods.time_of(run)) if query.get("previous") == "true" else None
        if query.get("previous") == "true" and previous is None:
            raise web.HTTPBadRequest(text=f"previous terminated {_title(request)} not found")

        since = time.time() - int(query["sinceSeconds"]) if "sinceSeconds" in query else -math.inf
        since = parse_time(query["sinceTime"]) if "sinceTime" in query else since
        known = kubelets.log_lines(run, container) if previous is None else previous
        lines = [line for line in known if line[0] >= since]
        lines = lines[max(len(lines) - int(query.get("tailLines", len(lines))), 0) :]
        response = web.StreamResponse(headers={"Content-Type": "text/plain"})
        await response.prepare(request)
        room, life = int(query.get("limitBytes", 2**62)), container.life
        while True:
            stamped = query.get("timestamps") == "true"
            data = "".join(f"{format_time(at, micro=True)} {text}" if stamped else text for at, text in lines).encode()
            await response.write(data[:room])
            room -= len(data)
            is_live = container.is_running and self._kubelets().pods.find(target["namespace"], target["pod"]) is run
            if query.get("follow") != "true" or not is_live or previous is not None or room <= 0:
                return response
            await asyncio.sleep(0.2)
            if container.life is not life:
                return response
            before, known = known, kubelets.log_lines(run, container)
            lines = known[len(before) :] if run.registry.program_of(run.pod) else _added(before, known)
