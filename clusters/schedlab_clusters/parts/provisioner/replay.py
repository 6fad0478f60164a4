"""Replays what Kubernetes and the provisioner did to claims: making a volume for one, and binding one."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...journal.steps import ObjectStep, Placement, Step, Write
from ...kube.objects import Json, annotations_of, dig, name_of, namespace_of, uid_of
from ...model.scheduling.claims import SELECTED_NODE, claim_names, volume_name
from ...model.scheduling.volume_binding import volume_due
from ...model.volumes.provisioning import ASKED_OF, Provision, Refuse, next_for_claim, provisioner_of
from ..base import Runtime
from ..replaying import Impossible, Replaying
from .provisioner import VOLUMES, Provisioner, claim_path
from .steps import Bound, Provisioned

_PROVISIONED_NAME = re.compile(r"pvc-[0-9a-f-]{36}")
_SYNCED = "sim.schedlab.test/replayed"


class VolumeSteps:
    def __init__(self, runtime: Runtime, provisioner: Provisioner) -> None:
        self._api, self._informer, self._provisioner = runtime.api, runtime.informer, provisioner
        self._marked: set[tuple[str, str]] = set()

    def _claim(self, step: ObjectStep) -> Json | None:
        named = (each for each in self._informer.of_kind("PersistentVolumeClaim") if name_of(each) == step.name)
        return next((each for each in named if namespace_of(each) == step.namespace), None)

    def _volume(self, name: str) -> Json | None:
        return next((each for each in self._informer.of_kind("PersistentVolume") if name_of(each) == name), None)

    def _is_bound(self, step: ObjectStep) -> bool:
        return bool(dig(self._claim(step), "status", "phase") == "Bound")

    async def provision(self, step: Provisioned, replay: Replaying) -> None:
        """The volume gets its recorded name, which has the UID of the recorded claim. Later steps use that name.

        The model says whether the controller manager would ask for a volume. Its own request is not waited for: if
        that meets another write to the claim, it tries again only after 15 s, and looks idle meanwhile.
        """
        if not _PROVISIONED_NAME.fullmatch(step.volume) or self._volume(step.volume):
            raise Impossible("a new volume cannot have that name")
        claim = await replay.until(lambda: self._claim(step), step.name, "there is no such claim")
        if volume_name(claim):
            raise Impossible("the claim has a volume already")
        if step.node:
            if step.node not in self._informer.nodes:
                raise Impossible("there is no such node")
            # As the scheduler does. Anyone who may edit the claim can do the same.
            await self._annotate(step.namespace, step.name, {SELECTED_NODE: step.node})

        def waiting_claim() -> Json | None:
            found, view = self._claim(step), self._provisioner.view()
            if not found or (step.node and annotations_of(found).get(SELECTED_NODE) != step.node):
                return None
            return found if next_for_claim(found, view) and not volume_due(found, view) else None

        claim = await replay.until(waiting_claim, f"the claim {step.name}", "the claim waits for no new volume")
        view = self._provisioner.view()
        if not isinstance(answer := next_for_claim(claim, view), Provision):
            raise Impossible(answer.why if isinstance(answer, Refuse) else "the claim waits for no new volume")
        await self._annotate(step.namespace, step.name, {ASKED_OF: provisioner_of(claim, view)})
        await self._provisioner.provision(claim, view, answer, step.volume)
        await self._until_bound(step, replay)

    async def bind(self, step: Bound, replay: Replaying) -> None:
        """By reserving the volume for it, as the scheduler does. The real controller then judges the pair."""
        claim = await replay.until(lambda: self._claim(step), step.name, "there is no such claim")
        # The controller may write the volume's phase meanwhile, and the reservation is then refused as out of date.
        while (volume := self._volume(step.volume)) and not self._is_bound(step):
            patch = _reservation(volume, claim)
            if not patch or await self._api.request("PATCH", f"{VOLUMES}/{step.volume}", patch, tolerate=(404, 409)):
                break
            await self._informer.until_newer_than(volume)
        if not self._is_bound(step):
            await self._sync(step.namespace, step.name)
        await self._until_bound(step, replay)

    async def _until_bound(self, step: Provisioned | Bound, replay: Replaying) -> None:
        otherwise = f"the claim cannot be bound to {step.volume}"
        await replay.until(lambda: self._is_bound(step), f"the claim {step.name}", otherwise)

    async def help_along(self, step: Step, replay: Replaying) -> None:
        match step:
            case Provisioned() | Bound():
                await self._sync(step.namespace, step.name)
            case Placement():
                # A journal may not say when the pod's claims were bound.
                for claim in {name for pod in replay.names.candidates(step) for name, _ in claim_names(pod)}:
                    await self._sync(step.namespace, claim)

    async def _sync(self, namespace: str, name: str) -> None:
        """Without a change to an unbound claim, the controller would look at it again only after 15 s."""
        await self._annotate(namespace, name, {_SYNCED: str(time.time())})
        self._marked.add((namespace, name))

    async def remove_marks(self) -> None:
        while self._marked:
            await self._annotate(*self._marked.pop(), {_SYNCED: None})

    async def _annotate(self, namespace: str, name: str, annotations: Json) -> None:
        patch = {"metadata": {"annotations": annotations}}
        await self._api.request("PATCH", claim_path(namespace, name), patch, tolerate=(404,))


def steps_of_unused_volumes(steps: Sequence[Step]) -> Iterator[int]:
    """The creation and the deletion of each volume that nothing happened to in between.

    The controller can overlook a new volume for 15 s. In a replay it might bind it, and the deletion would then hang.
    """
    by_volume: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for number, step in enumerate(steps):
        if isinstance(step, Provisioned | Bound):
            by_volume[step.volume].append((number, step.do))
        elif isinstance(step, Write) and step.resource == "persistentvolumes":
            metadata = step.content.get("metadata")
            is_held = isinstance(metadata, dict) and metadata.get("finalizers")
            by_volume[step.name].append((number, "hold" if is_held else step.do))
    for history in by_volume.values():
        numbers, deeds = zip(*history, strict=True)
        for place in range(len(history)):
            # A binding may be noted just after the deletion.
            if deeds[place : place + 3] in (("create", "delete"), ("create", "delete", "create")):
                yield from numbers[place : place + 2]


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
