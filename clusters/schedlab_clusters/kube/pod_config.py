"""The ConfigMaps, Secrets and claims that a pod cannot start without."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .objects import Json, dig, items, namespace_of
from .templates import containers_of

ROOT_CA = "kube-root-ca.crt"


class Need(NamedTuple):
    kind: str  # "configmap", "secret" or "persistentvolumeclaim"
    name: str
    key: str = ""
    volume: str = ""
    container: str = ""
    is_optional: bool = False


@dataclass
class Unmet:
    mounts: list[str] = field(default_factory=list)
    by_container: dict[str, str] = field(default_factory=dict)
    is_attached_elsewhere: bool = False  # one of its disks is


def needs_of(pod: Json) -> Iterator[Need]:
    """Those that it cannot start without. Every namespace has the ConfigMap of the cluster's CA."""
    return (need for need in uses_of(pod) if not need.is_optional and need.name != ROOT_CA)


def uses_of(pod: Json) -> Iterator[Need]:
    containers = containers_of(pod.get("spec")) + items(pod, "spec", "ephemeralContainers")
    mounted = {mount["name"] for container in containers for mount in items(container, "volumeMounts")}
    volumes = [volume for volume in items(pod, "spec", "volumes") if volume["name"] in mounted]
    for volume in volumes:
        if claim := dig(volume, "persistentVolumeClaim", "claimName"):
            yield Need("persistentvolumeclaim", claim, volume=volume["name"])
    for kind, field_name in (("configmap", "configMap"), ("secret", "secret")):
        for volume in volumes:
            for source in filter(
                None, (each.get(field_name) for each in (volume, *items(volume, "projected", "sources")))
            ):
                name, is_optional = source.get("name") or source.get("secretName", ""), bool(source.get("optional"))
                for key in [item["key"] for item in items(source, "items")] or [""]:
                    yield Need(kind, name, key, volume["name"], is_optional=is_optional)
        for container in containers:
            sources = [entry.get(f"{field_name}Ref") for entry in items(container, "envFrom")]
            sources += [dig(entry, "valueFrom", f"{field_name}KeyRef") for entry in items(container, "env")]
            for source in filter(None, sources):
                yield Need(
                    kind, source["name"], source.get("key", ""), "", container["name"], bool(source.get("optional"))
                )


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
        elif need.volume:
            keys = {*(dig(source, "data") or {}), *(dig(source, "binaryData") or {}), ""}
            kind = (
                "secret references non-existent secret"
                if need.kind == "secret"
                else "configmap references non-existent config"
            )
            why = absent if source is None else f"{kind} key: {need.key}"
            message = f'MountVolume.SetUp failed for volume "{need.volume}" : {why}'
            if (source is None or need.key not in keys) and message not in unmet.mounts:
                unmet.mounts.append(message)
        elif source is None:
            unmet.by_container.setdefault(need.container, absent)
        elif need.key and need.key not in (source.get("data") or {}):
            title = f"{'Secret' if need.kind == 'secret' else 'ConfigMap'} {namespace_of(pod)}/{need.name}"
            unmet.by_container.setdefault(need.container, f"couldn't find key {need.key} in {title}")
    return unmet
