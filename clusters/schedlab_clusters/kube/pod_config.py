"""The ConfigMaps, Secrets and claims that a pod cannot start without."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .objects import Json, dig, items, namespace_of
from .templates import containers_of


class Need(NamedTuple):
    kind: str  # "configmap", "secret" or "persistentvolumeclaim"
    name: str
    key: str = ""
    volume: str = ""
    container: str = ""


@dataclass
class Unmet:
    mounts: list[str] = field(default_factory=list)
    by_container: dict[str, str] = field(default_factory=dict)


def needs_of(pod: Json) -> Iterator[Need]:
    containers = containers_of(pod.get("spec"))
    mounted = {mount["name"] for container in containers for mount in items(container, "volumeMounts")}
    for volume in items(pod, "spec", "volumes"):
        if volume["name"] in mounted and (claim := dig(volume, "persistentVolumeClaim", "claimName")):
            yield Need("persistentvolumeclaim", claim, volume=volume["name"])
    for kind, field_name, name_field in (("configmap", "configMap", "name"), ("secret", "secret", "secretName")):
        for volume in items(pod, "spec", "volumes"):
            if volume["name"] in mounted and _is_required(source := volume.get(field_name)):
                yield Need(kind, source[name_field], volume=volume["name"])
        for container in containers:
            sources = [entry.get(f"{field_name}Ref") for entry in items(container, "envFrom")]
            sources += [dig(entry, "valueFrom", f"{field_name}KeyRef") for entry in items(container, "env")]
            for source in filter(_is_required, sources):
                yield Need(kind, source["name"], source.get("key", ""), container=container["name"])


def _is_required(source: Json | None) -> bool:
    return bool(source and not source.get("optional"))


def unmet_needs(pod: Json, found: dict[Need, Json | None]) -> Unmet:
    unmet = Unmet()
    for need, source in found.items():
        absent = f'{need.kind} "{need.name}" not found'
        if need.kind == "persistentvolumeclaim":
            # Its phase follows a moment later, and the scheduler does not wait for that.
            if not dig(source or {}, "spec", "volumeName"):
                why = "PVC is not bound" if source else f"failed to fetch PVC from API server: {absent}"
                claim = f"{namespace_of(pod)}/{need.name}"
                unmet.mounts.append(f"Unable to attach or mount volumes: error processing PVC {claim}: {why}")
        elif source is None and need.volume:
            unmet.mounts.append(f'MountVolume.SetUp failed for volume "{need.volume}" : {absent}')
        elif source is None:
            unmet.by_container.setdefault(need.container, absent)
        elif need.key and need.key not in (source.get("data") or {}):
            title = f"{'Secret' if need.kind == 'secret' else 'ConfigMap'} {namespace_of(pod)}/{need.name}"
            unmet.by_container.setdefault(need.container, f"couldn't find key {need.key} in {title}")
    return unmet
