"""Has the API server refuse the learner's writes, from a journal's last save until the next lab is staged.

Otherwise a command that is under way could succeed, and be in no journal. The learner passes every authorizer, so the
fence is an admission webhook that cannot be reached.
"""

import asyncio
import logging
import time

from ..client.asynchronous import AsyncApi
from ..controlplane.config import FENCE
from ..controlplane.run_state import SIMULATOR
from ..errors import ApiError
from ..kube.objects import CONTROLLER_MANAGER, SCHEDULER

_WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
_COMPONENTS = [SIMULATOR, SCHEDULER, CONTROLLER_MANAGER, "system:apiserver"]
_GROUPS_OF_COMPONENTS = ["system:nodes", "system:serviceaccounts:kube-system"]
_IS_THE_LEARNER = (
    f"!(request.userInfo.username in {_COMPONENTS}) && "
    f"!request.userInfo.groups.exists(group, group in {_GROUPS_OF_COMPONENTS})"
)
_CONFIGURATION = {
    "metadata": {"name": FENCE},
    "webhooks": [
        {
            "name": FENCE,
            "clientConfig": {"service": {"namespace": "kube-system", "name": "the-lab-is-closing"}},
            "rules": [{"operations": ["*"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*/*"]}],
            "matchConditions": [{"name": "is-the-learner", "expression": _IS_THE_LEARNER}],
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        }
    ],
}
_TRIAL = "/api/v1/namespaces/default/configmaps?dryRun=All", {"metadata": {"generateName": "trial-"}}
# A webhook of the learner's own may refuse the trial first, and then the fence is never seen.
_LONGEST_LAG_SECONDS = 3


class Fence:
    def __init__(self, api: AsyncApi, learner: AsyncApi) -> None:
        self._api, self._learner, self.is_up = api, learner, False

    async def put_up(self) -> None:
        self.is_up = True
        await self._api.request("POST", _WEBHOOKS, _CONFIGURATION, tolerate=(409,))
        await self._until_in_effect()

    async def take_down(self) -> None:
        if self.is_up:
            await self._api.request("DELETE", f"{_WEBHOOKS}/{FENCE}", tolerate=(404,))
            self.is_up = False
            await self._until_in_effect()

    async def _until_in_effect(self) -> None:
        """The API server reads its webhooks from a cache."""
        deadline = time.monotonic() + _LONGEST_LAG_SECONDS
        while await self._refuses() != self.is_up:
            if time.monotonic() > deadline:
                logging.warning("The fence was not seen to be %s", "up" if self.is_up else "down")
                return
            await asyncio.sleep(0.005)

    async def _refuses(self) -> bool:
        try:
            await self._learner.request("POST", *_TRIAL)
        except ApiError as error:
            return FENCE in str(error)
        return False
