"""Finds the pod to explain from the name that the user typed."""

import difflib
from dataclasses import dataclass, field

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.index import Index
from schedlab_clusters.kube.objects import (
    Json,
    condition,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
)
from schedlab_clusters.kube.templates import WORKLOADS
from schedlab_clusters.kube.workload import TEMPLATE_HASH
from schedlab_clusters.model.admission.pods import is_stored
from schedlab_clusters.model.controllers.next_pod import next_pod
from schedlab_clusters.model.controllers.revisions import current_replica_set

from .explanation import some_of
from .printable import printable

_KINDS = {
    spelling: kind
    for kind, short in {
        "Pod": "po",
        "Deployment": "deploy",
        "StatefulSet": "sts",
        "DaemonSet": "ds",
        "ReplicaSet": "rs",
        "Job": "job",
    }.items()
    for spelling in (kind.lower(), f"{kind.lower()}s", short)
}
_FORMS = "Give a pod's name, or deployment/NAME, statefulset/NAME, daemonset/NAME, replicaset/NAME or job/NAME."


@dataclass(frozen=True)
class Target:
    pod: Json
    workload: Json | None = None  # set if the user named a workload, not a pod
    pods: list[Json] = field(default_factory=list)
    is_next: bool = False  # the pod does not exist: it is the one that the workload would create


def _kind_of(spelling: str) -> str | None:
    return _KINDS.get(spelling.lower().removesuffix(".apps").removesuffix(".batch"))


def split_namespace(typed: str, namespace: str | None) -> tuple[str, str | None]:
    """Events and logs write a pod as NAMESPACE/NAME, so that form is accepted too."""
    first, slash, rest = typed.partition("/")
    if slash and not _kind_of(first) and "/" not in rest and namespace in (None, "", first):
        return rest, first
    return typed, namespace or None


def find_target(index: Index, typed: str, namespace: str | None) -> Target:
    typed, namespace = split_namespace(typed, namespace)
    spelling, slash, name = typed.rpartition("/")
    kind = _kind_of(spelling) if slash else "Pod"
    if kind is None or not name:
        raise SchedlabError(f"explain does not understand {typed!r}. {_FORMS}")
    found = _find(index, kind, name, namespace)
    return Target(found) if kind == "Pod" else _pod_of(found, index)


def _find(index: Index, kind: str, name: str, namespace: str | None) -> Json:
    known = index.of_kind(kind, namespace)
    matches = (
        [obj for obj in known if name_of(obj) == name]
        or _inferred_from_pods(index, kind, name, namespace)
        or [obj for obj in known if name_of(obj).startswith(name)]
    )
    if len(matches) == 1:
        return matches[0]
    workloads = [
        f"{other.lower()}/{name}"
        for other in WORKLOADS
        if other != kind and name in map(name_of, index.of_kind(other, namespace))
    ]
    advice = f" For all the pods of a workload, ask for {workloads[0]}." if workloads else ""
    if matches:
        options = some_of([f"{name_of(obj)} -n {namespace_of(obj)}" for obj in matches])
        raise SchedlabError(printable(f"{len(matches)} {kind.lower()}s match {name!r}. Choose one: {options}.{advice}"))
    if elsewhere := next((obj for obj in index.of_kind(kind) if name_of(obj) == name), None):
        advice += f" There is one in another namespace: -n {namespace_of(elsewhere)}"
    elif nearest := difflib.get_close_matches(name, map(name_of, known), n=3):
        advice += f" Did you mean {' or '.join(nearest)}?"
    elif not advice:
        advice = f" There are: {some_of(sorted(map(name_of, known)))}." if known else f" None was found. {_FORMS}"
    where = f" in namespace {namespace}" if namespace else ""
    raise SchedlabError(printable(f"There is no {kind.lower()} {name!r}{where}.{advice}"))


def _inferred_from_pods(index: Index, kind: str, name: str, namespace: str | None) -> list[Json]:
    """Return stubs for a workload that was not read but whose pods were, as in a dump of only nodes and pods."""
    found_in = {namespace_of(pod) for pod in index.of_kind("Pod", namespace) if name_of(pod).startswith(f"{name}-")}
    stubs: list[Json] = [{"kind": kind, "metadata": {"name": name, "namespace": ns}} for ns in sorted(found_in)]
    return [workload for workload in stubs if any(map(is_active, pods_of(workload, index)))]


def _pod_of(workload: Json, index: Index) -> Target:
    # For a manifest, explain its template, and ignore the pods that an earlier version created.
    is_manifest = "spec" in workload and not is_stored(workload)
    pods = [] if is_manifest else sorted(pods_of(workload, index), key=name_of)
    active = [pod for pod in pods if is_active(pod)]
    current = current_replica_set(workload, index)
    active.sort(key=lambda pod: _hash_of(pod) != _hash_of(current))
    if waiting := [pod for pod in active if not node_of(pod)]:
        return Target(waiting[0], workload, pods)
    is_short = len(active) < (dig(workload, "spec", "replicas") or 0)
    is_refused = any(condition(obj, "ReplicaFailure").get("status") == "True" for obj in (workload, current or {}))
    if not is_short and not is_refused and (existing := active or [pod for pod in pods if not is_deleting(pod)]):
        return Target(min(existing, key=is_ready), workload, pods)
    return Target(next_pod(workload, index), workload, pods, is_next=True)


def pods_of(workload: Json, index: Index) -> list[Json]:
    if workload["kind"] != "Deployment":
        return index.owned("Pod", workload)
    pods = index.of_kind("Pod", namespace_of(workload))
    return [pod for pod in pods if deployment_name(pod) == name_of(workload)]


def deployment_name(pod: Json) -> str | None:
    """A ReplicaSet is named DEPLOYMENT-HASH, so this also works in a dump without ReplicaSets."""
    suffix = f"-{_hash_of(pod)}"
    link = controller_of(pod)
    if link.get("kind") == "ReplicaSet" and link["name"].endswith(suffix):
        return str(link["name"].removesuffix(suffix))
    return None


def is_of_an_earlier_revision(pod: Json, workload: Json, index: Index) -> bool:
    return _hash_of(current_replica_set(workload, index)) not in (None, _hash_of(pod))


def _hash_of(obj: Json | None) -> str | None:
    return labels_of(obj or {}).get(TEMPLATE_HASH)
