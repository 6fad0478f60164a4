"""Takes nodes and pods out of an imported cluster, and leaves one that is consistent."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy

from schedlab_clusters.kube.index import Index, Key
from schedlab_clusters.kube.objects import (
    Json,
    dig,
    is_active,
    is_finished,
    labels_of,
    name_of,
    namespace_of,
    node_of,
)
from schedlab_clusters.kube.quantity import exactly
from schedlab_clusters.kube.selectors import selects
from schedlab_clusters.kube.templates import CONTROLLERS
from schedlab_clusters.model.scheduling import ClusterView
from schedlab_clusters.model.scheduling.claims import claim_names
from schedlab_clusters.model.scheduling.inter_pod_affinity import required_terms, term_matches
from schedlab_clusters.model.scheduling.node_ports import host_ports
from schedlab_clusters.model.scheduling.pod_topology_spread import hard_constraints
from schedlab_clusters.model.scheduling.requests import pod_requests, priority_of

from .importing import SOME_TIME

OTHERS = "other-pods"  # the namespace of the pods that stand for many


def bears_on(other: Json, pod: Json, view: ClusterView) -> bool:
    """Whether more than its size and its priority can decide where the pod may run."""
    own_terms = required_terms(pod, "podAffinity") + required_terms(pod, "podAntiAffinity")
    spread_selectors = (each.get("labelSelector") for each in hard_constraints(pod))
    is_neighbour = namespace_of(other) == namespace_of(pod)
    return (
        any(term_matches(term, pod, other, view) for term in own_terms)
        or any(term_matches(term, other, pod, view) for term in required_terms(other, "podAntiAffinity"))
        or bool({port for *_, port, _ in host_ports(pod)} & {port for *_, port, _ in host_ports(other)})
        or (is_neighbour and any(selects(selector, labels_of(other)) for selector in spread_selectors))
        or (is_neighbour and bool(set(claim_names(pod)) & set(claim_names(other))))
    )


def top_owners(objects: Sequence[Json]) -> dict[Key, Key]:
    """For each pod and ReplicaSet, the workload that it belongs to. Without one, it is its own."""
    present = {Key.of(obj): obj for obj in objects if obj["kind"] in (*CONTROLLERS, "Pod")}

    def top(obj: Json) -> Key:
        owner = present.get(Key.of_owner(obj))
        return top(owner) if owner and (obj["kind"], owner["kind"]) != ("Pod", "Pod") else Key.of(obj)

    return {key: top(obj) for key, obj in present.items()}


def reduced(
    objects: Sequence[Json],
    nodes: Collection[str],
    pods: Collection[Key],
    workloads: Collection[Key],
    merged: Collection[Key],
) -> list[Json]:
    """Keep these nodes, pods and workloads. A pod whose workload goes has no owner. Merged pods leave their size."""
    tops = top_owners(objects)

    def stays(obj: Json) -> bool:
        if obj["kind"] in ("Node", "CSINode"):
            return name_of(obj) in nodes
        if obj["kind"] == "Pod":
            return Key.of(obj) in pods and (not node_of(obj) or node_of(obj) in nodes)
        return obj["kind"] not in CONTROLLERS or tops[Key.of(obj)] in workloads

    kept = [deepcopy(obj) if obj["kind"] in (*CONTROLLERS, "Pod", "Node") else obj for obj in objects if stays(obj)]
    for pod in (obj for obj in kept if obj["kind"] == "Pod"):
        if Key.of_owner(pod) in tops and tops[Key.of(pod)] not in workloads:
            del pod["metadata"]["ownerReferences"]
    gone = Counter(Key.of_owner(obj) for obj in objects if obj["kind"] == "Pod" and is_active(obj) and not stays(obj))
    _lower_replicas(kept, gone)
    many = [obj for obj in objects if Key.of(obj) in merged and node_of(obj) in nodes and not is_finished(obj)]
    return kept + list(_stand_ins(many, {name_of(obj): obj for obj in kept if obj["kind"] == "Node"}))


def _lower_replicas(objects: Sequence[Json], gone: Counter[Key]) -> None:
    index = Index(objects)
    for obj in (obj for obj in objects if gone[Key.of(obj)] and obj["kind"] != "DaemonSet"):
        size = "parallelism" if obj["kind"] == "Job" else "replicas"
        obj["spec"][size] = max(obj["spec"].get(size, 1) - gone[Key.of(obj)], 0)
    for deployment in index.of_kind("Deployment"):
        replica_sets = index.owned("ReplicaSet", deployment)
        if not any(gone[Key.of(found)] for found in replica_sets):
            continue
        sizes = [size for found in replica_sets if (size := found["spec"].get("replicas", 1))]
        pods = [pod for found in replica_sets for pod in index.owned("Pod", found)]
        placed = sum(bool(node_of(pod)) and is_active(pod) for pod in pods)
        deployment["spec"]["replicas"] = sum(sizes)
        if len(sizes) > 1 and 0 < placed < sum(sizes):
            # A rollout that is stuck with the pods that are left.
            limits = {"maxSurge": sum(sizes) - placed, "maxUnavailable": 0}
            deployment["spec"] |= {"replicas": placed, "strategy": {"type": "RollingUpdate", "rollingUpdate": limits}}


def _stand_ins(pods: Sequence[Json], nodes: dict[str, Json]) -> Iterator[Json]:
    """One pod for each node and priority. The node takes as many fewer pods as were merged."""
    groups = defaultdict(list)
    for pod in pods:
        groups[node_of(pod), priority_of(pod)].append(pod)
    if groups:
        yield {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": OTHERS, "creationTimestamp": SOME_TIME}}
    for number, ((node, priority), group) in enumerate(groups.items(), 1):
        for sizes in (nodes[node]["status"]["allocatable"], nodes[node]["status"]["capacity"]):
            if str(sizes.get("pods")).isdigit():
                sizes["pods"] = str(max(int(sizes["pods"]) - len(group) + 1, 1))
        total: Counter[str] = sum(map(pod_requests, group), Counter())
        requests = {resource: exactly(resource, size) for resource, size in total.items()}
        # Only these may be overcommitted, so any other needs a limit.
        limits = {name: size for name, size in requests.items() if name not in ("cpu", "memory", "ephemeral-storage")}
        resources = {"requests": requests} | ({"limits": limits} if limits else {})
        spec = {
            "nodeName": node,
            "priority": priority,
            "containers": [{"name": "main", "image": "registry.test/other-pods:1", "resources": resources}],
            "tolerations": [{"operator": "Exists", "effect": "NoExecute"}],
        }
        if name := dig(group[0], "spec", "priorityClassName"):
            spec["priorityClassName"] = name
        metadata = {"name": f"{OTHERS}-{number}", "namespace": OTHERS, "creationTimestamp": SOME_TIME}
        status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        yield {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}


def without_unused_storage(objects: Sequence[Json], namespaces: Collection[str]) -> list[Json]:
    """Outside these namespaces, only the claims that a pod mounts stay, with their volumes."""
    mounted = {(namespace_of(obj), name) for obj in objects if obj["kind"] == "Pod" for name, _ in claim_names(obj)}

    def stays(obj: Json) -> bool:
        holder = dig(obj, "spec", "claimRef") if obj["kind"] == "PersistentVolume" else None
        if obj["kind"] == "PersistentVolumeClaim":
            holder = obj["metadata"]
        return not holder or holder["namespace"] in namespaces or (holder["namespace"], holder["name"]) in mounted

    return list(filter(stays, objects))
