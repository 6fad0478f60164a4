"""The cluster as the filters see it, cheap to copy and change for a what-if."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..objects import Json, dig, is_finished, labels_of, name_of, namespace_of, node_of
from ..quantity import Resources, amounts
from .requests import pod_requests


@dataclass(frozen=True)
class NodeView:
    node: Json
    allocatable: Resources
    pods: tuple[Json, ...]
    requested: Resources

    @classmethod
    def of(cls, node: Json, pods: Iterable[Json] = ()) -> "NodeView":
        held = tuple(pods)
        requested: Resources = Counter()
        for pod in held:
            requested.update(pod_requests(pod))
        return cls(node, amounts(dig(node, "status", "allocatable")), held, requested)

    @property
    def name(self) -> str:
        return name_of(self.node)

    @property
    def labels(self) -> dict[str, str]:
        return labels_of(self.node)


@dataclass
class ClusterView:
    nodes: dict[str, NodeView]
    namespace_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    claims: dict[tuple[str, str], Json] = field(default_factory=dict)
    volumes: dict[str, Json] = field(default_factory=dict)
    storage_classes: dict[str, Json] = field(default_factory=dict)

    @classmethod
    def of(cls, objects: Iterable[Json]) -> "ClusterView":
        view = cls({})
        nodes: list[Json] = []
        pods_on: dict[str, list[Json]] = {}
        for obj in objects:
            match obj["kind"]:
                case "Node":
                    nodes.append(obj)
                case "Pod" if not is_finished(obj):
                    pods_on.setdefault(node_of(obj), []).append(obj)
                case "Namespace":
                    view.namespace_labels[name_of(obj)] = labels_of(obj)
                case "PersistentVolumeClaim":
                    view.claims[namespace_of(obj), name_of(obj)] = obj
                case "PersistentVolume":
                    view.volumes[name_of(obj)] = obj
                case "StorageClass":
                    view.storage_classes[name_of(obj)] = obj
        for node in sorted(nodes, key=name_of):
            view.nodes[name_of(node)] = NodeView.of(node, pods_on.get(name_of(node), ()))
        return view

    def copy(self) -> "ClusterView":
        return replace(self, nodes=dict(self.nodes))

    def without_pods(self, pods: Iterable[Json]) -> "ClusterView":
        gone = {id(pod) for pod in pods}
        nodes = {
            name: NodeView.of(node.node, (pod for pod in node.pods if id(pod) not in gone))
            for name, node in self.nodes.items()
        }
        return replace(self, nodes=nodes)

    def seat(self, pod: Json, node_name: str) -> None:
        node = self.nodes[node_name]
        self.nodes[node_name] = replace(node, pods=(*node.pods, pod), requested=node.requested + pod_requests(pod))

    def placed_pods(self) -> Iterator[tuple[Json, NodeView]]:
        return ((pod, node) for node in self.nodes.values() for pod in node.pods)
