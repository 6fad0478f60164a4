"""What the containers of one pod share: its address, its volumes and its clock."""

import base64
import errno
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from ...kube.file_paths import absolute
from ...kube.objects import Json, dig, items
from ...kube.quantity import amount, thousandths
from ...kube.templates import containers_of
from ...shell.files import FOLDER, Content, Entry, Tree, link_to
from ...shell.processes import Timeline
from ...shell.view import Mount
from .commands import expanded
from .mounts import CONFIGURATION_VOLUMES, is_read_only, volume_of
from .names import service_variables

if TYPE_CHECKING:
    from .life import Life

_VERSIONED = "/..current"  # a real kubelet puts the time in this name


@dataclass
class Surroundings:
    """What a pod takes from the rest of the cluster. Its kubelet keeps this current."""

    sources: dict[tuple[str, str], Json] = field(default_factory=dict)  # ConfigMaps and Secrets, by kind and name
    services: Callable[[], Sequence[Json]] = list
    node: Callable[[], Json] = dict
    token: str = ""
    # The files of a claim or a host's folder, and whether they can be written.
    disk_of: Callable[[Json], tuple[Tree, bool] | None] = lambda volume: None
    # All pods share these two: the limit that each script has reached, and the forecasts for each kind of pod.
    runaways: dict[tuple[str, ...], str] = field(default_factory=dict)
    rehearsals: dict[str, dict[str, Any]] = field(default_factory=dict)

    def data_of(self, kind: str, name: str) -> dict[str, bytes]:
        source = self.sources.get((kind, name), {})
        encoded = source.get("data" if kind == "secret" else "binaryData") or {}
        plain = {} if kind == "secret" else source.get("data") or {}
        return {k: base64.b64decode(v or "") for k, v in encoded.items()} | {k: v.encode() for k, v in plain.items()}


class Sandbox:
    def __init__(self, pod: Json, host_address: str, address: str, surroundings: Surroundings) -> None:
        self.pod, self.host_address, self.address, self.surroundings = pod, host_address, address, surroundings
        self.timeline = Timeline()
        self.lives: dict[str, Life] = {}  # of the containers that run, by name
        self.changes = 0  # how often something happened that may change a probe's answer
        self.has_disks = False
        self._trees: dict[str, Tree] = {}
        self._projected: dict[str, Content] = {}

    @property
    def hostname(self) -> str:
        spec = self.pod["spec"]
        own = spec.get("hostname") or self.pod["metadata"].get("name", "")[:63].rstrip("-.")
        return str(spec.get("nodeName", "") if spec.get("hostNetwork") else own)

    def environment_of(self, container: Json) -> dict[str, str]:
        variables: dict[str, str] = {}
        for entry in items(container, "envFrom"):
            for kind, name in (("configmap", "configMapRef"), ("secret", "secretRef")):
                values = self._values(kind, dig(entry, name, "name") or "")
                variables |= {entry.get("prefix", "") + key: text for key, text in values.items()}
        of_services = dict(service_variables(self.pod, self.surroundings.services()))
        for entry in items(container, "env"):
            if "valueFrom" not in entry:
                variables[entry["name"]] = expanded(entry.get("value", ""), of_services | variables)
            elif (value := self._value_from(entry["valueFrom"], container)) is not None:
                variables[entry["name"]] = value
        return of_services | variables

    def _values(self, kind: str, name: str) -> dict[str, str]:
        binary = dig(self.surroundings.sources.get((kind, name)), "binaryData") or {}
        data = self.surroundings.data_of(kind, name)
        return {key: value.decode(errors="replace") for key, value in data.items() if key not in binary}

    def _value_from(self, source: Json, container: Json) -> str | None:
        for kind, name in (("configmap", "configMapKeyRef"), ("secret", "secretKeyRef")):
            if reference := source.get(name):
                return self._values(kind, reference.get("name", "")).get(reference["key"])
        if reference := source.get("resourceFieldRef"):
            return self._resource(reference, container)
        return self._field(source["fieldRef"]["fieldPath"]) if "fieldRef" in source else None

    def _field(self, path: str) -> str:
        if found := re.fullmatch(r"metadata\.(labels|annotations)\['(.*)'\]", path):
            return str(dig(self.pod, "metadata", found[1], found[2]) or "")
        if path.startswith("status."):
            return self.host_address if "host" in path else self.address
        value = dig(self.pod, *path.split(".")) or ""
        if isinstance(value, dict):
            quoted = {
                key: text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for key, text in value.items()
            }
            return "\n".join(f'{key}="{text}"' for key, text in sorted(quoted.items()))
        return str(value)

    def _resource(self, reference: Json, container: Json) -> str:
        named = (each for each in containers_of(self.pod["spec"]) if each["name"] == reference.get("containerName"))
        part, _, resource = reference["resource"].partition(".")
        size = dig(next(named, container), "resources", part, resource) or 0
        if part == "limits" and not amount(resource, size):
            size = dig(self.surroundings.node(), "status", "allocatable", resource) or 0
        return str(math.ceil(thousandths(size) / (thousandths(reference.get("divisor") or 1) or 1000)))

    def mounts_of(self, container: Json, variables: dict[str, str]) -> Iterator[Mount]:
        for mount in items(container, "volumeMounts"):
            volume = volume_of(self.pod, mount)
            part = mount.get("subPath") or expanded(mount.get("subPathExpr", ""), variables)
            tree, is_writable = self._tree_of(volume)
            if part and volume.keys() & CONFIGURATION_VOLUMES:
                # It is tied to the files of this moment, and a kubelet writes each update to new ones.
                tree = Tree(self._projection(volume).copy)
            if part and not tree.files.kind_of(absolute(part)):
                tree.files.apply_what_fits({absolute(part): FOLDER})
            refusal = errno.EROFS if is_read_only(self.pod, mount) or not is_writable else 0
            yield Mount(mount["mountPath"], tree, refusal, part)

    def _tree_of(self, volume: Json) -> tuple[Tree, bool]:
        if disk := self.surroundings.disk_of(volume):
            self.has_disks = True
            return disk
        name = volume.get("name", "")
        if name not in self._trees:
            is_projected = volume.keys() & CONFIGURATION_VOLUMES
            self._trees[name] = Tree(partial(self._project, volume) if is_projected else dict)
        return self._trees[name], True

    def follow_configuration(self) -> bool:
        """Give the mounted files their present content. Returns whether a file that was looked at has changed."""
        has_changed = False
        for volume in items(self.pod, "spec", "volumes"):
            before = self._projected.get(volume["name"])
            if before is not None and before != self._projection(volume):
                self._trees[volume["name"]].replace(partial(self._project, volume))
                has_changed = True
        self.changes += has_changed
        return has_changed

    def _project(self, volume: Json) -> Content:
        """Each name is a link into one folder, so that a kubelet can exchange all files in one step."""
        files = self._projected[volume["name"]] = self._projection(volume)
        links = {f"/{name}": link_to(f"..data/{name}") for name in (path.split("/")[1] for path in files)}
        versioned = {_VERSIONED + path: entry for path, entry in files.items()}
        return {_VERSIONED: FOLDER, **versioned, "/..data": link_to(_VERSIONED[1:]), **links}

    def _projection(self, volume: Json) -> dict[str, Entry]:
        settings = next(volume[kind] for kind in CONFIGURATION_VOLUMES if kind in volume)
        files: dict[str, Entry] = {}
        for source in items(volume, "projected", "sources") if "projected" in volume else [volume]:
            for item, data in self._files_from(source):
                files[absolute(item["path"])] = Entry(data, mode=item.get("mode") or settings.get("defaultMode", 0o644))
        return files

    def _files_from(self, source: Json) -> Iterator[tuple[Json, bytes]]:
        for kind, name in (("configmap", "configMap"), ("secret", "secret")):
            if (settings := source.get(name)) is not None:
                data = self.surroundings.data_of(kind, settings.get("name") or settings.get("secretName", ""))
                wanted = settings.get("items") or [{"key": key, "path": key} for key in data]
                yield from ((item, data[item["key"]]) for item in wanted if item["key"] in data)
        for item in items(source, "downwardAPI", "items"):
            yield item, (self._value_from(item, {}) or "").encode()
        if item := source.get("serviceAccountToken"):
            yield item, self.surroundings.token.encode()
