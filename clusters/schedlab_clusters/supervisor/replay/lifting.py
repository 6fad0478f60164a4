"""Lets a write past the learner's own admission policy or webhook.

The API server starts to apply one a moment after it is made. A write that succeeded in that moment is in the journal
after it, and would be refused in a replay.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from ...client.asynchronous import AsyncApi
from ...errors import ApiError
from ...kube.objects import Json, items, name_of

_ADMISSION = "/apis/admissionregistration.k8s.io/v1"
# The API server loads its admission policies once a second, and shows nowhere that it has.
_LOADING_SECONDS = 1.2


class Obstacle(NamedTuple):
    """An object's path, and two merge patches."""

    path: str
    lifting: Json
    restoring: Json


async def until_admission_follows() -> None:
    await asyncio.sleep(_LOADING_SECONDS)


async def obstacle_in(error: ApiError, api: AsyncApi) -> Obstacle | None:
    if named := re.search(r"ValidatingAdmissionPolicy '[^']+' with binding '([^']+)'", str(error)):
        path = f"{_ADMISSION}/validatingadmissionpolicybindings/{named[1]}"
        if binding := await api.request("GET", path, tolerate=(404,)):
            actions = {"validationActions": binding["spec"]["validationActions"]}
            return Obstacle(path, {"spec": {"validationActions": ["Audit"]}}, {"spec": actions})
    if named := re.search(r'failed calling webhook "([^"]+)"', str(error)):
        for plural in ("mutatingwebhookconfigurations", "validatingwebhookconfigurations"):
            for configuration in (await api.request("GET", f"{_ADMISSION}/{plural}"))["items"]:
                webhooks = items(configuration, "webhooks")
                if any(each["name"] == named[1] and each["failurePolicy"] == "Fail" for each in webhooks):
                    ignored = [each | {"failurePolicy": "Ignore"} for each in webhooks]
                    path = f"{_ADMISSION}/{plural}/{name_of(configuration)}"
                    return Obstacle(path, {"webhooks": ignored}, {"webhooks": webhooks})
    return None


@asynccontextmanager
async def lifted(obstacle: Obstacle, api: AsyncApi) -> AsyncIterator[None]:
    await api.request("PATCH", obstacle.path, obstacle.lifting)
    try:
        await until_admission_follows()
        yield
    finally:
        await api.request("PATCH", obstacle.path, obstacle.restoring, tolerate=(404,))
        await until_admission_follows()
