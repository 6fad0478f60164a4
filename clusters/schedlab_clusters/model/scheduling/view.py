"""The cluster as the filters see it, cheap to copy and change for a what-if."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...kube.objects import Json, dig, is_finished, items, labels_of, name_of, namespace_of, node_of
from ...kube.quantity import Resources, amounts
from ...kube.version import release_of
from .requests import pod_requests

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


@dataclass(frozen=True, eq=False)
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
            for resource, request in pod_requests(pod).items():
                requested[resource] += request
        # The API server's default for a node that states only its capacity.
        allocatable = dig(node, "status", "allocatable") or dig(node, "status", "capacity")
        return cls(node, amounts(allocatable), held, requested)

    @cached_property
    def name(self) -> str:
        return name_of(self.node)

    @cached_property
    def labels(self) -> dict[str, str]:
        return labels_of(self.node)

    @cached_property
    def release(self) -> tuple[int, int, int]:
        return release_of(self.node)

    @cached_property
    def labelled_pods(self) -> list[tuple[Json, dict[str, str]]]:
        """Cached, because selector matching is the inner loop on a large cluster."""
        return [(pod, labels_of(pod)) for pod in self.pods]

    @cached_property
    def anti_affinity_terms(self) -> list[tuple[Json, Json]]:
        """Each required anti-affinity term of the pods here, with its pod."""
        return [
            (term, pod) for pod in self.pods for term in items(pod, "spec", "affinity", "podAntiAffinity", REQUIRED)
        ]

    def with_pod(self, pod: Json) -> "NodeView":
        return replace(self, pods=(*self.pods, pod), requested=self.requested + pod_requests(pod))


@dataclass
class ClusterView:
    nodes: dict[str, NodeView]
    namespace_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    claims: dict[tuple[str, str], Json] = field(default_factory=dict)
    volumes: dict[str, Json] = field(default_factory=dict)
    storage_classes: dict[str, Json] = field(default_factory=dict)
    attach_limits: dict[str, dict[str, int]] = field(default_factory=dict)  # node -> CSI driver -> volumes
    nominated: dict[str, list[Json]] = field(default_factory=dict)  # node -> pods that preempted others for room there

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
                    if node_name := node_of(obj):
                        pods_on.setdefault(node_name, []).append(obj)
                    elif node_name := dig(obj, "status", "nominatedNodeName"):
                        view.nominated.setdefault(node_name, []).append(obj)
                case "Namespace":
                    view.namespace_labels[name_of(obj)] = labels_of(obj)
                case "PersistentVolumeClaim":
                    view.claims[namespace_of(obj), name_of(obj)] = obj
                case "PersistentVolume":
                    view.volumes[name_of(obj)] = obj
                case "StorageClass":
                    view.storage_classes[name_of(obj)] = obj
                case "CSINode":
                    counts = {d["name"]: dig(d, "allocatable", "count") for d in items(obj, "spec", "drivers")}
                    view.attach_limits[name_of(obj)] = {name: n for name, n in counts.items() if n is not None}
        for node in sorted(nodes, key=name_of):
            view.nodes[name_of(node)] = NodeView.of(node, pods_on.get(name_of(node), ()))
        return view

    def copy(self) -> "ClusterView":
        return replace(self, nodes=dict(self.nodes))

    def without_pods(self, pods: Iterable[Json]) -> "ClusterView":
        gone = {id(pod) for pod in pods}
        view = self.copy()
        for name, node in self.nodes.items():
            if not gone.isdisjoint(map(id, node.pods)):
                view.nodes[name] = NodeView.of(node.node, (pod for pod in node.pods if id(pod) not in gone))
        view.nominated = {name: [pod for pod in held if id(pod) not in gone] for name, held in self.nominated.items()}
        return view

    def assume(self, pod: Json, node_name: str) -> None:
        self.nodes[node_name] = self.nodes[node_name].with_pod(pod)

    def labels_of_namespace(self, name: str) -> dict[str, str]:
        return {"kubernetes.io/metadata.name": name, **self.namespace_labels.get(name, {})}
