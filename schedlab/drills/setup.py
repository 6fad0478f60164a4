"""A cluster as its objects, with the history that decides where pods are. Faults change it, and repairs undo that."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json, dig, name_of
from schedlab_clusters.kube.workload import KINDS as WORKLOAD_KINDS

Value = TypeVar("Value")
# Not a Kubernetes kind: it stands for an Auto Scaling group, so that all changes are changes to objects.
NODE_GROUP = "NodeGroup"
AUTOSCALER = Key("Deployment", "kube-system", "cluster-autoscaler")


class Batch(NamedTuple):
    """Objects that are staged together. The cluster settles before the next batch."""

    verb: Literal["apply", "patch"]
    objects: list[Json]


def kubectl_name(key: Key) -> str:
    """The arguments that name the object to kubectl."""
    name = f"{key.kind.lower()} {key.name}"
    return f"{name} -n {key.namespace}" if key.namespace else name


def copy_of(value: Value) -> Value:
    copy: Value = json.loads(json.dumps(value))
    return copy


@dataclass
class Setup:
    objects: dict[Key, Json] = field(default_factory=dict)
    # Workloads that are created before the others, while only these nodes are open. With no nodes, all are.
    first: dict[Key, list[str]] = field(default_factory=dict)
    last: list[Key] = field(default_factory=list)
    earlier: dict[Key, list[Json]] = field(default_factory=dict)  # a Deployment's revisions, oldest first

    def copy(self) -> "Setup":
        objects = dict(zip(self.objects, copy_of(list(self.objects.values())), strict=True))
        return Setup(objects, dict(self.first), list(self.last), dict(self.earlier))

    def add(self, obj: Json) -> Key:
        self.objects[Key.of(obj)] = obj
        return Key.of(obj)

    def remove(self, obj: Json) -> None:
        del self.objects[Key.of(obj)]

    def named(self, kind: str, name: str) -> Json:
        """An object that has no namespace."""
        return self.objects[Key(kind, "", name)]

    def pod_of(self, workload: Key) -> Json:
        spec: Json = self.objects[workload]["spec"]["template"]["spec"]
        return spec

    def of_kind(self, *kinds: str) -> list[Json]:
        return [obj for key, obj in self.objects.items() if key.kind in kinds]

    def batches(self) -> list[Batch]:
        """What stages it, on nodes that already have their labels and taints."""
        return [batch for batch in self._batches() if batch.objects]

    def _batches(self) -> Iterator[Batch]:
        workloads = [key for key in self.objects if key.kind in WORKLOAD_KINDS and key != AUTOSCALER]
        unmade = (*WORKLOAD_KINDS, "Node", NODE_GROUP)
        yield Batch("apply", [obj for key, obj in self.objects.items() if key.kind not in unmade])
        is_closed = {name_of(node): bool(dig(node, "spec", "unschedulable")) for node in self.of_kind("Node")}
        closed: set[str] = set()

        def only_close(names: set[str]) -> Batch:
            nonlocal closed
            changed, closed = sorted(names ^ closed), names
            return Batch("patch", [_cordon(name, name in names) for name in changed])

        def created(keys: list[Key]) -> Batch:
            return Batch("apply", [self.earlier.get(key, [self.objects[key]])[0] for key in keys])

        for key, nodes in self.first.items():
            if nodes:
                yield only_close(is_closed.keys() - nodes)
                yield created([key])
        cordons = only_close({name for name in is_closed if is_closed[name]})
        autoscaler = self.objects.get(AUTOSCALER)
        yield Batch("patch", cordons.objects + ([autoscaler] if autoscaler and AUTOSCALER in self.last else []))
        yield created([key for key, nodes in self.first.items() if not nodes])
        yield created([key for key in workloads if key not in self.first and key not in self.last])
        yield created([key for key in workloads if key in self.last])
        for key, revisions in self.earlier.items():
            yield from (Batch("patch", [revision]) for revision in [*revisions[1:], self.objects[key]])


def _cordon(name: str, is_closed: bool) -> Json:
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "spec": {"unschedulable": is_closed}}
