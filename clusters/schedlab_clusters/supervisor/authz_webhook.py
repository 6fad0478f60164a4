"""Refuses two things that the controller manager would do. The API server asks here before it accepts either.

Marking a node NotReady while its machine is up. The lab's grace period is four seconds, and a busy laptop, or one that
wakes from sleep, can be that late with a lease.

Reclaiming a released volume. For a hostPath, the controller manager would delete that folder on this computer. It
reads the volume first, and gives up if it cannot. The simulated provisioner deletes its own volumes, and only their
objects.
"""

import logging
from collections.abc import Callable

from aiohttp import web

from .runtime import LabRuntime


def authz_route(runtime: Callable[[], LabRuntime]) -> web.RouteDef:
    async def authorize(request: web.Request) -> web.Response:
        review = await request.json()
        asked = review["spec"]["resourceAttributes"]
        if asked["resource"] == "persistentvolumes":
            is_denied, reason = True, "simulated volumes are never reclaimed by the controller manager"
            logging.warning("A read of volume %s is denied: %s", asked.get("name"), reason)
        else:
            host = runtime().kubelets.nodes.hosts.get(asked.get("name"))
            is_denied, reason = bool(host and host.is_up), "the simulated machine is up"
        # Neither allowed nor denied leaves the decision to RBAC.
        status = {"allowed": False, "denied": is_denied, "reason": reason}
        return web.json_response({"apiVersion": review["apiVersion"], "kind": review["kind"], "status": status})

    return web.post("/authorize", authorize)
