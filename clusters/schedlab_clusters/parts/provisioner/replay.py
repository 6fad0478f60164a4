"""Replays what Kubernetes and the provisioner did to claims: making a volume for one, and binding one."""

import re
import time
from collections.abc import Awaitable, Callable

from ...client.asynchronous import AsyncApi
from ...journal.steps import Step
from ...kube.objects import Json, annotations_of, dig, name_of, uid_of
from ...model.scheduling.claims import SELECTED_NODE, volume_name
from ...model.volumes.provisioning import Provision, Refuse, is_asked_for, next_for_claim
from ...supervisor.replay.waiting import Found, Waiter
from ...supervisor.replay.writes import path_of
from ...supervisor.runtime import LabRuntime
from ..replaying import Impossible

_PROVISIONED_NAME = re.compile(r"pvc-[0-9a-f-]{36}")


class VolumeSteps:
    def __init__(
        self, runtime: LabRuntime, api: AsyncApi, waiter: Waiter, when_idle: Callable[[], Awaitable[None]]
    ) -> None:
        self._runtime, self._informer, self._api = runtime, runtime.informer, api
        self._waiter, self._when_idle = waiter, when_idle

    async def _until(self, find: Callable[[], Found | None], what: str, otherwise: str) -> Found:
        if found := await self._waiter.until(find, what, self._when_idle):
            return found
        raise Impossible(otherwise)

    def _claim(self, step: Step) -> Json | None:
        named = (each for each in self._informer.of_kind("PersistentVolumeClaim") if name_of(each) == step.name)
        return next((each for each in named if each["metadata"]["namespace"] == step.namespace), None)

    def _volume(self, step: Step) -> Json | None:
        return next((each for each in self._informer.of_kind("PersistentVolume") if name_of(each) == step.volume), None)

    def _is_bound(self, step: Step) -> bool:
        return bool(dig(self._claim(step), "status", "phase") == "Bound")

    async def provision(self, step: Step) -> None:
        """The volume gets its recorded name, which has the UID of the recorded claim. Later steps use that name."""
        if not _PROVISIONED_NAME.fullmatch(step.volume) or self._volume(step):
            raise Impossible("a new volume cannot have that name")
        claim = await self._until(lambda: self._claim(step), step.name, "there is no such claim")
        if volume_name(claim):
            raise Impossible("the claim has a volume already")
        if step.node and step.node not in self._informer.nodes:
            raise Impossible("there is no such node")
        # As the scheduler does. Anyone who may edit the claim can do the same.
        await self.sync_claim(step.namespace, step.name, {SELECTED_NODE: step.node} if step.node else {})

        def asked() -> Json | None:
            found = self._claim(step)
            is_current = found and (not step.node or annotations_of(found).get(SELECTED_NODE) == step.node)
            return found if found and is_current and is_asked_for(found) else None

        claim = await self._until(asked, f"the claim {step.name}", "no provisioner was asked for a volume")
        view = self._runtime.provisioner.view()
        if not isinstance(answer := next_for_claim(claim, view), Provision):
            raise Impossible(answer.why if isinstance(answer, Refuse) else "the claim waits for no new volume")
        await self._runtime.provisioner.provision(claim, view, answer, step.volume)
        await self._until_bound(step)

    async def bind(self, step: Step) -> None:
        """By reserving the volume for it, as the scheduler does. The real controller then judges the pair."""
        claim = await self._until(lambda: self._claim(step), step.name, "there is no such claim")
        # The controller may write the volume's phase meanwhile, and the reservation is then refused as out of date.
        while (volume := self._volume(step)) and not self._is_bound(step) and (patch := _reservation(volume, claim)):
            path = path_of("persistentvolumes", "", step.volume)
            if await self._api.request("PATCH", path, patch, tolerate=(404, 409)):
                break
            await self._informer.until_newer_than(volume)
        if not self._is_bound(step):
            await self.sync_claim(step.namespace, step.name, {})
        await self._until_bound(step)

    async def _until_bound(self, step: Step) -> None:
        otherwise = f"the claim cannot be bound to {step.volume}"
        await self._until(lambda: self._is_bound(step), f"the claim {step.name}", otherwise)

    async def sync_claim(self, namespace: str, name: str, annotations: Json) -> None:
        """Without a change to an unbound claim, the controller would look at it again only after 15 s."""
        patch = {"metadata": {"annotations": annotations | {"sim.schedlab.test/replayed": str(time.time())}}}
        await self._api.request("PATCH", path_of("persistentvolumeclaims", namespace, name), patch, tolerate=(404,))


def _reservation(volume: Json, claim: Json) -> Json | None:
    named = {"namespace": claim["metadata"]["namespace"], "name": name_of(claim)}
    metadata, holder = {"resourceVersion": volume["metadata"]["resourceVersion"]}, dig(volume, "spec", "claimRef")
    if not holder:
        metadata["annotations"] = {"pv.kubernetes.io/bound-by-controller": "yes"}
    # A learner can give a released volume the UID of its next claim, and a journal holds no UIDs.
    elif not named.items() <= holder.items() or holder.get("uid") == uid_of(claim):
        return None
    reference = {"apiVersion": "v1", "kind": claim["kind"], **named, "uid": uid_of(claim)}
    return {"metadata": metadata, "spec": {"claimRef": reference}}
