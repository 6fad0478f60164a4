"""The shape of a lab's cluster: its machines and node groups, whichever kind of cluster provides them."""

import re
from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from ..kube.image import parse_image
from ..kube.objects import CONTROL_PLANE, HOSTNAME, ZONE, Json
from ..kube.quantity import amount, exactly, is_extended
from ..strict import Strict

MAX_NODES = 200
_QUALIFIED_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,242}[a-z0-9])?/[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?")


def parse_taint(text: str) -> Json:
    pair, _, effect = text.partition(":")
    key, _, value = pair.partition("=")
    if not key or effect not in ("NoSchedule", "PreferNoSchedule", "NoExecute"):
        raise ValueError("write a taint as key=value:Effect, with NoSchedule, PreferNoSchedule or NoExecute")
    return {"key": key, **({"value": value} if value else {}), "effect": effect}


def _valid_taint(text: str) -> str:
    parse_taint(text)
    return text


def _valid_quantity(text: str) -> str:
    if amount("cpu", text) < 0:
        raise ValueError("a size cannot be negative")
    return text


def _valid_extended_resource(name: str) -> str:
    if not is_extended(name) or not _QUALIFIED_NAME.fullmatch(name):
        raise ValueError("name it as DOMAIN/NAME, such as nvidia.com/gpu, with a domain outside kubernetes.io")
    return name


Name = Annotated[str, Field(pattern=r"^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$", max_length=63)]
Quantity = Annotated[
    str, BeforeValidator(str), AfterValidator(_valid_quantity), WithJsonSchema({"type": ["string", "number"]})
]
Taint = Annotated[str, AfterValidator(_valid_taint)]
ExtendedResource = Annotated[str, AfterValidator(_valid_extended_resource)]


def _canonical(count: int) -> str:
    """As the API server stores it. With any other form, a simulated kubelet would rewrite its Node without end."""
    power = next(power for power in range(5, -1, -1) if count % 1000**power == 0)
    return f"{count // 1000**power}{['', *'kMGTP'][power]}"


class Size(Strict):
    cpu: Quantity
    memory: Quantity


class MachineType(Strict):
    cpu: Quantity = "4"
    memory: Quantity = "8Gi"
    reserved: Size = Size(cpu="0", memory="0")
    pods: int = Field(110, ge=1)
    extended_resources: dict[ExtendedResource, Annotated[int, Field(ge=1, le=10**15, strict=True)]] = Field({})
    labels: dict[str, str] = Field({})
    taints: list[Taint] = Field([])


class ImportedNode(Strict):
    """A real Node as it was reported. Its machine gets these sizes, and only the labels that the layout gives."""

    allocatable: dict[str, Quantity]
    capacity: dict[str, Quantity] = Field({})  # where it differs
    cordoned: bool = False
    down: bool = False
    conditions: list[Literal["MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"]] = Field([])


class Machine(MachineType):
    name: Name
    zone: Name | None = None
    control_plane: bool = False
    joins_later: bool = False
    manifest_folder: bool = False  # whether the learner is given its kubelet's folder of static pods
    imported: ImportedNode | None = None

    def resources(self) -> Json:
        """The capacity and allocatable fields of its Node."""
        if real := self.imported:
            return {"capacity": real.allocatable | real.capacity, "allocatable": real.allocatable}

        def sized(cpu: int, memory: int) -> Json:
            return {
                "cpu": exactly("cpu", cpu),
                "memory": f"{memory // 1024}Ki",
                "ephemeral-storage": "83873772Ki",
                "hugepages-1Gi": "0",
                "hugepages-2Mi": "0",
                "pods": str(self.pods),
                **{name: _canonical(count) for name, count in self.extended_resources.items()},
            }

        cpu, memory = amount("cpu", self.cpu), amount("memory", self.memory)
        kept_cpu, kept_memory = amount("cpu", self.reserved.cpu), amount("memory", self.reserved.memory)
        return {"capacity": sized(cpu, memory), "allocatable": sized(cpu - kept_cpu, memory - kept_memory)}

    def node(self) -> Json:
        """The Node that it registers as."""
        labels = {HOSTNAME: self.name}
        for prefix in ("", "beta."):
            labels |= {f"{prefix}kubernetes.io/arch": "amd64", f"{prefix}kubernetes.io/os": "linux"}
        taints = [parse_taint(text) for text in self.taints]
        if self.zone:
            labels[ZONE] = self.zone
        if self.control_plane:
            labels |= {CONTROL_PLANE: "", "node.kubernetes.io/exclude-from-external-load-balancers": ""}
            taints.append({"key": CONTROL_PLANE, "effect": "NoSchedule"})
        return {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": self.name, "labels": ({} if self.imported else labels) | self.labels},
            "spec": {"taints": taints} | ({"unschedulable": True} if self.imported and self.imported.cordoned else {}),
            "status": self.resources(),
        }


class NodeGroupSpec(Strict):
    name: Name
    instance_type: str
    machine: MachineType
    zones: list[Name] = Field(["us-east-1a"], min_length=1)
    min: int = Field(ge=0)
    max: int = Field(ge=0)
    size: int = Field(ge=0, le=MAX_NODES)

    @model_validator(mode="after")
    def _sizes_are_in_order(self) -> Self:
        if not self.min <= self.size <= self.max:
            raise ValueError("size must lie between min and max")
        return self


class Requirement(Strict):
    """Without it, the program logs a line and exits."""

    env: list[str] = Field([])  # any one of these variables
    file: str = ""  # a path at or under a volume's mount
    log: str
    exit_code: int = Field(1, ge=1, le=255)

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if bool(self.env) == bool(self.file):
            raise ValueError("give either env or file")
        return self


class ImageProfile(Strict):
    """What an image's own program does. Only the simulator reads this: real nodes run the real image."""

    name: str = Field(min_length=1)  # with a tag, it is about that tag alone
    tags: list[str] | None = None  # no other can be pulled
    program: str = ""  # a container's command that still runs it
    user: int | str = 0
    ports: list[Annotated[int, Field(ge=1, le=65535)]] = Field([])
    paths: list[str] | None = None  # any other answers with 404
    start_seconds: float = Field(0, ge=0)  # until it listens
    memory: Quantity | None = None
    needs: list[Requirement] = Field([])
    log: list[str] = Field([])


class Layout(Strict):
    # Which system pods the cluster runs: those of kubeadm, or those of a managed cluster on AWS.
    # An imported cluster has only those that are loaded. Its images are all taken to exist, and to keep running.
    style: Literal["kubeadm", "eks", "imported"] = "kubeadm"
    nodes: list[Machine] = Field([])
    node_groups: list[NodeGroupSpec] = Field([])
    images: list[ImageProfile] = Field([])

    def extended_resource_names(self) -> set[str]:
        machines = [*self.nodes, *(group.machine for group in self.node_groups)]
        return {name for machine in machines for name in machine.extended_resources}

    @model_validator(mode="after")
    def _is_buildable(self) -> Self:
        names = Counter([node.name for node in self.nodes] + [group.name for group in self.node_groups])
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"the name {repeated[0]} is used twice")
        if invalid := [image.name for image in self.images if not parse_image(image.name)]:
            raise ValueError(f"{invalid[0]} is not an image's name")
        if not 1 <= len(self.nodes) + sum(group.size for group in self.node_groups) <= MAX_NODES:
            raise ValueError(f"a cluster has from 1 to {MAX_NODES} nodes")
        return self
