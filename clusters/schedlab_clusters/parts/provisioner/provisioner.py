"""Creates and deletes volumes, as the model decides."""

import asyncio
import time

from ...client.tasks import pause_until
from ...kube.notice import Notice
from ...kube.objects import Json, annotations_of, dig, name_of, namespace_of, uid_of
from ...model.containers.guesses import GUESS
from ...model.scheduling import ClusterView
from ...model.scheduling.claims import SELECTED_NODE, class_name, volume_name
from ...model.scheduling.volume_binding import size_of, size_wanted
from ...model.volumes.provisioning import (
    Provision,
    Refuse,
    Reschedule,
    is_asked_for,
    is_to_be_deleted,
    maker_of,
    new_volume,
    next_for_claim,
    provisioner_of,
)
from ..base import Runtime
from .steps import Bound, Provisioned

VOLUMES = "/api/v1/persistentvolumes"
_KINDS = ("StorageClass", "PersistentVolume", "PersistentVolumeClaim", "Node")


def claim_path(namespace: str, name: str) -> str:
    return f"/api/v1/namespaces/{namespace}/persistentvolumeclaims/{name}"


class Provisioner:
    def __init__(self, runtime: Runtime, *, has_real_nodes: bool) -> None:
        self._api, self._informer = runtime.api, runtime.informer
        self._events, self._audit = runtime.events, runtime.audit
        self._is_paused = False
        self._changed = asyncio.Event()
        self._said: set[tuple[str, Notice]] = set()  # with the claim's UID
        self._bound: set[str] = set()  # the UIDs of the claims whose binding is no news
        # On real nodes, a disk's folder is on one machine, whatever the volume's node affinity says.
        self._has_real_nodes = has_real_nodes
        for kind in _KINDS:
            self._informer.listen(kind, lambda _obj, _gone: self._changed.set())

    def pause(self, is_paused: bool) -> None:
        """While it is paused, only `provision` creates a volume. Released ones are still deleted."""
        self._is_paused = is_paused
        self._changed.set()

    def record_bindings(self) -> None:
        """From now on, each claim that is bound is a step."""
        self._bound = {uid_of(claim) for claim in self._claims() if dig(claim, "status", "phase") == "Bound"}
        self._informer.listen("PersistentVolumeClaim", self._record_if_bound)

    def _record_if_bound(self, claim: Json, gone: bool) -> None:
        if not gone and dig(claim, "status", "phase") == "Bound" and uid_of(claim) not in self._bound:
            self._bound.add(uid_of(claim))
            about = {"namespace": namespace_of(claim), "name": name_of(claim), "volume": volume_name(claim)}
            self._audit.note(Bound(do="bound", by="controller", **about))

    def view(self) -> ClusterView:
        return ClusterView.of(obj for kind in _KINDS for obj in self._informer.of_kind(kind))

    async def run(self) -> None:
        while True:
            for volume in filter(is_to_be_deleted, self._informer.of_kind("PersistentVolume")):
                await self._delete(volume)
            if not self._is_paused and (asked := list(filter(is_asked_for, self._claims()))):
                view = self.view()
                for claim in asked:
                    await self._serve(claim, view)
            await pause_until(self._changed, None)

    def _claims(self) -> list[Json]:
        return self._informer.of_kind("PersistentVolumeClaim")

    async def _serve(self, claim: Json, view: ClusterView) -> None:
        match next_for_claim(claim, view):
            case Provision() as place:
                await self.provision(claim, view, place, f"pvc-{uid_of(claim)}")
            case Refuse(why):
                self._announce(claim, view)
                message = f'failed to provision volume with StorageClass "{class_name(claim)}": {why}'
                self._say(claim, view, Notice("ProvisioningFailed", message, warning=True))
            case Reschedule(node):
                message = f'failed to get target node: node "{node}" not found'
                self._say(claim, view, Notice("ProvisioningFailed", message, warning=True))
                path = claim_path(namespace_of(claim), name_of(claim))
                same = {"resourceVersion": claim["metadata"]["resourceVersion"]}
                patch = {"metadata": same | {"annotations": {SELECTED_NODE: None}}}
                await self._api.request("PATCH", path, patch, tolerate=(404, 409))
            case None:
                volume = view.volumes.get(volume_name(claim))
                if volume and maker_of(volume) and size_wanted(claim) > size_of(volume):
                    size = dig(volume, "spec", "capacity", "storage")
                    message = f"Expansion is not simulated: the volume stays at {size}"
                    self._say(claim, view, Notice(GUESS, message, warning=True))

    async def provision(self, claim: Json, view: ClusterView, place: Provision, name: str) -> None:
        self._announce(claim, view)
        volume = new_volume(name, claim, view.storage_classes[class_name(claim)], place)
        about = {"namespace": namespace_of(claim), "name": name_of(claim), "volume": name}
        selected = annotations_of(claim).get(SELECTED_NODE, "")
        step = Provisioned(do="provisioned", by="controller", node=selected, **about)
        # The step gets the time before the write, so that it comes before all that follows from it.
        began = time.time()
        if not (made := await self._api.request("POST", VOLUMES, volume, tolerate=(409,))):
            return
        self._audit.recording.add(began, step)
        self._say(claim, view, Notice("ProvisioningSucceeded", f"Successfully provisioned volume {name}"))
        if self._has_real_nodes and sum(node.labels.get(place.key) == place.value for node in view.nodes.values()) > 1:
            message = (
                f"The disk is a folder of each node in {place.value}: its files do not follow a pod to another node"
            )
            self._say(claim, view, Notice(GUESS, message, warning=True))
        await self._informer.until(lambda: self._informer.has_seen(made), f"the volume {name}")

    async def _delete(self, volume: Json) -> None:
        # Its reclaim policy may have been changed since this version.
        options = {"preconditions": {key: volume["metadata"][key] for key in ("uid", "resourceVersion")}}
        await self._api.request("DELETE", f"{VOLUMES}/{name_of(volume)}", options, tolerate=(404, 409))

    def _announce(self, claim: Json, view: ClusterView) -> None:
        message = f'External provisioner is provisioning volume for claim "{namespace_of(claim)}/{name_of(claim)}"'
        self._say(claim, view, Notice("Provisioning", message))

    def _say(self, claim: Json, view: ClusterView, notice: Notice) -> None:
        """Once, since a claim is looked at again after every change."""
        if (uid_of(claim), notice) not in self._said:
            self._said.add((uid_of(claim), notice))
            self._events.record(claim, notice, provisioner_of(claim, view) or "provisioner")
