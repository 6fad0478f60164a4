"""The endpoint that the `aws` command and boto3 call, for every AWS service."""

import re
import secrets
import time
from collections.abc import Callable

from aiohttp import web

from ...controlplane.run_state import RunState
from ...model.cloud import aws_api
from ...model.cloud.groups import CloudError
from ..base import Routes, Runtime
from .part import Autoscaling
from .steps import Resize

# The key id and the service.
_CREDENTIAL = re.compile(r"Credential=([A-Z0-9]+)/(?:\d+/[^/]*/([^/]*))?")


def routes(runtime: Callable[[], Runtime], state: RunState) -> Routes:
    async def answer(request: web.Request) -> web.Response:
        signed_by = _CREDENTIAL.search(request.headers.get("Authorization", ""))
        form = {name: str(value) for name, value in (await request.post()).items()}
        try:
            # The key id is itself the run's secret, so the signature needs no checking.
            if not signed_by or not secrets.compare_digest(signed_by[1], state.cloud_key):
                raise CloudError("The security token included in the request is invalid.", "InvalidClientTokenId", 403)
            cloud = runtime().part(Autoscaling).cloud
            before = [(group.min, group.max, group.size) for group in cloud.groups]
            body = aws_api.answer(form, cloud.groups, time.time())
            for group, sizes in zip(cloud.groups, before, strict=True):
                if sizes != (group.min, group.max, group.size):
                    size = group.size if "DesiredCapacity" in form else None
                    runtime().audit.note(Resize(do="resize", name=group.name, min=group.min, max=group.max, size=size))
            if not form["Action"].startswith("Describe"):
                await cloud.publish()
        except CloudError as error:
            protocol = aws_api.protocol_of(signed_by[2] if signed_by else "", request.headers, form)
            body, headers = aws_api.refusal(error, protocol)
            return web.Response(status=error.status, body=body, headers=headers)
        return web.Response(body=body, content_type="text/xml")

    return Routes(for_the_learner=[web.route("*", "/{any:.*}", answer)])
