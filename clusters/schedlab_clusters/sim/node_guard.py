"""Lets the controller manager mark a node NotReady only when its machine really is down.

The lab's grace period is four seconds. A busy laptop, or one that wakes from sleep, can be that late with a
lease. So the API server asks here before it accepts the controller manager's update of a node's status.
"""

from collections.abc import Callable

from aiohttp import web

from .world import World


def node_guard_route(world: Callable[[], World]) -> web.RouteDef:
    async def authorize(request: web.Request) -> web.Response:
        review = await request.json()
        host = world().nodes.hosts.get(review["spec"]["resourceAttributes"].get("name"))
        # Neither allowed nor denied leaves the decision to RBAC.
        status = {"allowed": False, "denied": bool(host and host.is_up), "reason": "the simulated machine is up"}
        return web.json_response({"apiVersion": review["apiVersion"], "kind": review["kind"], "status": status})

    return web.post("/authorize", authorize)
