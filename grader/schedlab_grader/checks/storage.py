"""Whether a workload has its data: on the same disk, where its program looks for it, and writable."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from schedlab_clusters.kube.file_paths import is_within
from schedlab_clusters.kube.objects import Json, controller_of, dig, is_deleting, items, name_of, namespace_of, uid_of
from schedlab_clusters.layout import Name
from schedlab_clusters.model.containers.mounts import is_read_only, mount_of, place_of, volume_of
from schedlab_clusters.model.scheduling.claims import is_bound, volume_name
from schedlab_clusters.state.snapshot import Snapshot

from ..wording import listed
from .base import Finding, Subject, WorkloadCheck, met, unmet
from .pods import same_images, template_and_pods


class _Use(NamedTuple):
    """One container's mount of a claim."""

    container: Json
    mount: Json
    claim: str
    writes: bool


def _uses(pod: Json) -> Iterator[_Use]:
    for container in pod["spec"]["containers"]:
        for mount in items(container, "volumeMounts"):
            if claim := _claim_of(pod, mount):
                yield _Use(container, mount, claim, not is_read_only(pod, mount))


def _claim_of(pod: Json, mount: Json) -> str | None:
    """A StatefulSet gives each pod a claim of its own. All of those go by the name of their claim template here."""
    volume = volume_of(pod, mount)
    claim: str | None = dig(volume, "persistentVolumeClaim", "claimName")
    is_a_members = controller_of(pod).get("kind") == "StatefulSet" and claim == f"{mount['name']}-{name_of(pod)}"
    return str(mount["name"]) if is_a_members or not volume else claim


def lost_claim(subject: Subject, pod: Json) -> str | None:
    """How the pod's use of a claim falls short of the staged one. It continues a sentence about the pod."""
    staged = list(_uses(subject.staged.template))
    if lost := {use.claim for use in staged} - {use.claim for use in _uses(pod)}:
        return f"does not mount the claim {listed(lost)}; wanted it kept"
    return next(filter(None, (_shortfall(use, [use.claim], pod, subject) for use in staged)), None)


def _shortfall(staged: _Use, claims: Collection[str], pod: Json, subject: Subject) -> str | None:
    container, place = _successor_of(staged.container, pod), place_of(staged.mount)
    mount = mount_of(container, place)
    if not mount or place_of(mount) != place or (claim := _claim_of(pod, mount)) not in claims:
        return f"does not give {container['name']} the claim {listed(claims)} at {place}; wanted its data there"
    if _part_of(mount) != _part_of(staged.mount):
        seen, wanted = (f"the folder {part}" if part else "the whole" for part in map(_part_of, (mount, staged.mount)))
        return f"mounts {seen} of the claim {claim} at {place}; wanted {wanted}, which has its data"
    known = {place, *map(place_of, staged.container["volumeMounts"])}
    added = set(map(place_of, container["volumeMounts"])) - known
    if covered := [each for each in added if is_within(each, place)]:
        return f"mounts another volume at {listed(covered)}; wanted all of {place} to be on the claim {claim}"
    if not staged.writes:
        return None
    if is_read_only(pod, mount):
        return f"mounts the claim {claim} read-only; wanted {container['name']} to be able to write its data"
    why = _why_not_writable(subject.snapshot, subject.now.namespace, str(claim))
    was_writable = not _why_not_writable(subject.baseline, subject.now.namespace, staged.claim)
    return f"mounts the claim {claim}, {why}; wanted one that it can write to" if why and was_writable else None


def _successor_of(staged: Json, pod: Json) -> Json:
    """By image first, since a container's name can be moved to another program."""
    containers: list[Json] = pod["spec"]["containers"]
    return max(
        containers, key=lambda each: (same_images(each["image"], staged["image"]), each["name"] == staged["name"])
    )


def _part_of(mount: Json) -> str:
    part = str(mount.get("subPath") or mount.get("subPathExpr") or "")
    return "/".join(word for word in part.split("/") if word not in ("", "."))


def _why_not_writable(snapshot: Snapshot, namespace: str, name: str) -> str | None:
    if not (claim := snapshot.named("PersistentVolumeClaim", namespace, name)):
        return None
    if items(claim, "spec", "accessModes") == ["ReadOnlyMany"]:
        return "which asks only for ReadOnlyMany"
    spec = dig(snapshot.named("PersistentVolume", "", volume_name(claim) or ""), "spec") or {}
    is_marked = any(source.get("readOnly") for source in spec.values() if isinstance(source, dict))
    return "whose volume is read-only" if is_marked or "ro" in items(spec, "mountOptions") else None


class Mounts(WorkloadCheck):
    """Its template and pods mount a claim that is bound to that PersistentVolume, which is the one that was staged.
    If the workload was staged with one mount of a claim, the volume is mounted like that: in that container, with that
    `subPath`, writable if that was, and at that path, or at `path` if it is given.

    With `retained: true`, the volume's reclaim policy must be `Retain`. The disk then outlives the object, so another
    PersistentVolume with the same source and node affinity counts too.
    """

    check: Literal["mounts"] = "mounts"
    volume: Name
    retained: bool = False
    path: Annotated[str, Field(pattern="^/")] | None = None

    def examine(self, subject: Subject) -> Finding:
        staged, view = subject.baseline.named("PersistentVolume", "", self.volume), subject.snapshot.view
        same = {name: each for name, each in view.volumes.items() if staged and self._stands_for(each, staged)}
        if not same and self.retained:
            return unmet(f"No volume has the source and node affinity that {self.volume} had.", "kubectl get pv")
        if not same:
            return unmet(f"The volume {self.volume} was deleted. Only a reset undoes that.", "kubectl get pv")
        nearby = (claim for claim in view.claims.values() if namespace_of(claim) == subject.now.namespace)
        volumes = {name_of(claim): volume_name(claim) for claim in nearby if is_bound(claim)}
        for title, pod in template_and_pods(subject.now):
            claims = sorted({use.claim for use in _uses(pod) if volumes.get(use.claim) in same})
            if not claims:
                return unmet(f"{title} mounts no claim that is bound to {self.volume}.", "kubectl get pv,pvc -A")
            for name in (volumes[claim] for claim in claims):
                if self.retained and (policy := same[name]["spec"]["persistentVolumeReclaimPolicy"]) != "Retain":
                    return unmet(f"The reclaim policy of {name} is {policy}; wanted Retain.", "kubectl get pv")
            if (wanted := self._wanted_use(subject)) and (shortfall := _shortfall(wanted, claims, pod, subject)):
                return unmet(f"{title} {shortfall}.", self.workload.show_spec)
        return met(f"{subject.name} has its volume.")

    def _wanted_use(self, subject: Subject) -> _Use | None:
        uses = list(_uses(subject.staged.template))
        if len(uses) != 1:
            return None
        return uses[0]._replace(mount=uses[0].mount | {"mountPath": self.path}) if self.path else uses[0]

    def _stands_for(self, volume: Json, staged: Json) -> bool:
        is_same = _disk_of(volume) == _disk_of(staged) if self.retained else uid_of(volume) == uid_of(staged)
        return is_same and not is_deleting(volume)


def _disk_of(volume: Json) -> tuple[object, ...]:
    spec = volume["spec"]
    folder = dig(spec, "hostPath", "path") or dig(spec, "local", "path") or ""
    return folder.rstrip("/"), dig(spec, "csi", "volumeHandle"), spec.get("nfs"), spec.get("nodeAffinity")
