"""Auto Scaling groups: their state, the sizes that they accept, and which instance comes or goes next."""

import hashlib
import itertools
import uuid
from collections import Counter
from collections.abc import Collection
from typing import Literal

from pydantic import Field, TypeAdapter, ValidationError

from ...errors import ClusterUnavailable
from ...kube.objects import Json, dig, format_time
from ...layout import Machine, NodeGroupSpec
from ...strict import Strict

NODE_GROUP_LABEL = "eks.amazonaws.com/nodegroup"
STATE_CONFIG_MAP = "simulated-cloud"
REGION = "us-east-1"
ACCOUNT = "123456789012"
_ACTIVITIES_KEPT = 100


class CloudError(Exception):
    def __init__(self, message: str, code: str = "ValidationError", status: int = 400) -> None:
        super().__init__(message)
        self.code, self.status = code, status


class Instance(Strict):
    id: str
    address: str
    zone: str
    launched: float
    # "joining" lasts from the launch until its node has first been able to take pods.
    state: Literal["joining", "joined"] = "joining"

    @property
    def node(self) -> str:
        return f"ip-{self.address.replace('.', '-')}.ec2.internal"


class Activity(Strict):
    id: str
    instance: str
    description: str
    cause: str
    started: float
    ended: float | None = None


class NodeGroup(NodeGroupSpec):
    """Here `size` is the desired capacity."""

    created: float
    instances: list[Instance] = Field(default_factory=list)
    activities: list[Activity] = Field(default_factory=list)
    launches: int = 0
    last_change: str = ""

    @property
    def is_resizing(self) -> bool:
        return len(self.instances) != self.size or any(instance.state == "joining" for instance in self.instances)

    def update(self, now: float, low: int | None = None, high: int | None = None, size: int | None = None) -> None:
        low, high = self.min if low is None else low, self.max if high is None else high
        if high < low:
            raise CloudError(f"Max bound, {high}, must be greater than or equal to min bound, {low}")
        size = min(max(self.size, low), high) if size is None else size
        if not low <= size <= high:
            raise CloudError(
                f"Desired capacity:{size} must be between the specified min size:{low} and max size:{high}"
            )
        self.min, self.max = low, high
        self._resize(now, size, f"update of AutoScalingGroup constraints to min: {low}, max: {high}, desired: {size}")

    def set_desired_capacity(self, now: float, size: int) -> None:
        if size > self.max:
            raise CloudError(
                f"New SetDesiredCapacity value {size} is above max value {self.max} for the AutoScalingGroup."
            )
        if size < self.min:
            raise CloudError(
                f"New SetDesiredCapacity value {size} is below min value {self.min} for the AutoScalingGroup."
            )
        self._resize(now, size, "explicitly set group desired capacity")

    def _resize(self, now: float, size: int, request: str) -> None:
        if size != self.size:
            change = f"changing the desired capacity from {self.size} to {size}"
            self.last_change = f"At {format_time(now)} a user request {request} {change}."
            self.size = size

    def next_zone(self, also_planned: Collection[str] = ()) -> str:
        held = Counter([*(instance.zone for instance in self.instances), *also_planned])
        return min(self.zones, key=lambda zone: held[zone])

    def machine_in(self, zone: str, name: str) -> Machine:
        labels = {
            NODE_GROUP_LABEL: self.name,
            "node.kubernetes.io/instance-type": self.instance_type,
            "topology.kubernetes.io/region": REGION,
            **self.machine.labels,
        }
        return Machine(**{**dict(self.machine), "labels": labels}, name=name, zone=zone)

    def launch(self, now: float, taken_addresses: Collection[str]) -> Instance:
        """Launch an instance. Its name depends only on the group's history, so it is the same on every run."""
        zone = self.next_zone()
        for attempt in itertools.count():
            digest = hashlib.sha256(f"{self.name}/{self.launches}/{attempt}".encode()).digest()
            address = f"10.0.{1 + self.zones.index(zone)}.{10 + digest[0] % 240}"
            if address not in taken_addresses:
                break
        instance = Instance(id=f"i-0{digest.hex()[2:18]}", address=address, zone=zone, launched=now)
        self.launches += 1
        self.instances.append(instance)
        self._record(instance, "Launching a new", now, "started", "increasing", len(self.instances) - 1, None)
        return instance

    def mark_joined(self, instance: Instance, now: float) -> None:
        instance.state = "joined"
        for activity in self.activities:
            if activity.instance == instance.id and activity.ended is None:
                activity.ended = now

    def next_to_terminate(self) -> Instance:
        """Choose from the zone with the most instances. The cloud ignores which pods run there."""
        held = Counter(instance.zone for instance in self.instances)
        return max(self.instances, key=lambda instance: (held[instance.zone], -instance.launched))

    def terminate(self, instance: Instance, now: float, *, shrink: bool = False) -> None:
        if shrink:
            self._resize(now, self.size - 1, f"terminated instance {instance.id},")
        self.mark_joined(instance, now)
        self.instances.remove(instance)
        self._record(instance, "Terminating", now, "taken out of service", "shrinking", len(self.instances) + 1, now)

    def _record(
        self, instance: Instance, title: str, now: float, verb: str, trend: str, before: int, ended: float | None
    ) -> None:
        cause = (
            f"{self.last_change}  At {format_time(now)} an instance was {verb} in response to a difference between "
            f"desired and actual capacity, {trend} the capacity from {before} to {len(self.instances)}."
        )
        activity = Activity(
            id=str(uuid.uuid5(uuid.NAMESPACE_OID, title + instance.id)),
            instance=instance.id,
            description=f"{title} EC2 instance: {instance.id}",
            cause=cause.strip(),
            started=now,
            ended=ended,
        )
        self.activities = [activity, *self.activities[: _ACTIVITIES_KEPT - 1]]


_GROUPS = TypeAdapter(list[NodeGroup])


def state_config_map(groups: list[NodeGroup]) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": STATE_CONFIG_MAP, "namespace": "kube-system"},
        "data": {
            "README": "schedlab's copy of the simulated cloud. Edits are undone: use the aws command.",
            "groups": _GROUPS.dump_json(groups).decode(),
        },
    }


def read_groups(config_map: Json) -> list[NodeGroup]:
    try:
        return _GROUPS.validate_json(dig(config_map, "data", "groups") or "")
    except ValidationError as error:
        raise ClusterUnavailable(
            f"ConfigMap {STATE_CONFIG_MAP} was edited and is being restored. Try again."
        ) from error
