"""Finds the few nodes and workloads of a cluster that still give a pod the same reasons."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import (
    MIRROR_POD,
    ZONE,
    Json,
    annotations_of,
    dig,
    is_active,
    is_ready,
    items,
    name_of,
    namespace_of,
    node_of,
)
from schedlab_clusters.kube.templates import CONTROLLERS, template_of
from schedlab_clusters.model.scheduling.claims import claim_names, class_name, is_bound
from schedlab_clusters.model.scheduling.preemption import preemption
from schedlab_clusters.model.scheduling.requests import pod_requests

from ...explain.case import Case
from ...explain.printable import printable
from ...explain.suggestions.search import suggestions
from ...scenario.files import suggestion
from ...twin.pod_specs import without
from ...twin.removing import bears_on, reduced, top_owners, without_unused_storage

_FEW_NODES = 4
_MOST_NODES = 30
_NEIGHBOURS_ON_A_NODE = 3


def written(key: Key) -> str:
    return f"{key.namespace}/{key.kind.lower()}/{key.name}"


def case_of(objects: list[Json], subject: Key) -> Case:
    return Case.of(objects, f"{subject.kind}/{subject.name}", subject.namespace, {})


def is_stuck(case: Case) -> bool:
    return not case.node and (case.is_blocked or case.lacks_a_node)


def gradable(objects: Sequence[Json]) -> list[Json]:
    """A goal can name a pod only if it has no owner, or one that is a workload."""
    present, kept = {Key.of(obj) for obj in objects}, []
    lone_sets = {Key.of(obj) for obj in objects if obj["kind"] == "ReplicaSet" and Key.of_owner(obj) not in present}
    workloads = {key for key in present - lone_sets if key.kind in CONTROLLERS}
    for obj in (obj for obj in objects if Key.of(obj) not in lone_sets):
        if obj["kind"] == "Pod" and Key.of_owner(obj) not in workloads:
            annotations = without(annotations_of(obj), MIRROR_POD)
            obj = obj | {"metadata": without(obj["metadata"], "ownerReferences") | {"annotations": annotations}}
        kept.append(obj)
    return kept


def choose_subject(objects: list[Json], named: str | None) -> tuple[Key, list[Key]]:
    """The workload that the lab is about, and the others that have trouble."""
    tops, pods = top_owners(objects), defaultdict(list)
    for pod in (obj for obj in objects if obj["kind"] == "Pod" and is_active(obj)):
        pods[tops[Key.of(pod)]].append(pod)
    troubles: dict[Key, tuple[int, bool]] = {}
    for obj in (obj for obj in objects if tops.get(Key.of(obj)) == Key.of(obj)):
        own = pods[Key.of(obj)]
        signs = [
            not all(map(node_of, own)),
            len(own) < (dig(obj, "spec", "replicas") or 0),
            not all(map(is_ready, own)),
        ]
        if any(signs):
            troubles[Key.of(obj)] = signs.index(True), namespace_of(obj) == "kube-system"
    ranked = sorted(troubles, key=lambda key: (troubles[key], key))
    if named:
        known = {written(key): key for key in set(tops.values())}
        if named.strip().lower() not in known:
            advice = suggestion(named, map(written, ranked[:20]) if ranked else sorted(known)[:20])
            raise SchedlabError(printable(f"There is no workload {named}. Write NAMESPACE/KIND/NAME. {advice}"))
        return known[named.strip().lower()], []
    if not ranked:
        raise SchedlabError("Every pod is running, so nothing here makes a lab. To choose a workload, give --workload.")
    return ranked[0], ranked[1:]


def _reasons(case: Case) -> object:
    reported = {found.reason for node in case.view.nodes for found in case.verdict.reported(node)}
    evicts = case.lacks_a_node and bool(preemption(case.probe, case.view, case.verdict).victims)
    return (
        bool(case.refusals),
        case.gates,
        case.lacks_scheduler,
        case.lacks_a_node,
        evicts,
        case.lacks_a_node and reported,
    )


@dataclass(frozen=True)
class _Choice:
    nodes: frozenset[str]
    workloads: frozenset[Key]
    merged: frozenset[Key] = frozenset()  # pods


class Shrinker:
    def __init__(self, objects: list[Json], subject: Key, needed: Collection[Key]) -> None:
        """`needed` has the nodes and workloads that a known fix changes or uses."""
        self._objects, self._subject, self._needed = objects, subject, needed
        self._case, self._tops = case_of(objects, subject), top_owners(objects)
        self._pods = [obj for obj in objects if obj["kind"] == "Pod"]
        own = [pod for pod in self._pods if self._workload_of(pod) == subject and is_active(pod)]
        # A fix has to seat every replica that the lab has, and one that waits shows the fault.
        self._own = [
            pod for pod in own if node_of(pod) or Key.of(pod) == Key.of(self._case.pod) or subject.kind == "DaemonSet"
        ]
        if subject.kind == "StatefulSet" and not self._case.target.is_next:
            self._own = [pod for pod in own if _ordinal(pod) <= _ordinal(self._case.pod)]

    def _workload_of(self, pod: Json) -> Key:
        return self._tops[Key.of(pod)]

    def run(self) -> list[Json]:
        choice = self._with_few_nodes()
        failures = self._failures(choice)
        # The smallest go first, so that those which stay are few.
        for key in sorted(choice.workloads - {self._subject, *self._needed}, key=self._size):
            if self._failures(smaller := replace(choice, workloads=choice.workloads - {key})) == failures:
                choice = smaller
        for node in sorted(choice.nodes):
            merged = choice.merged - {Key.of(pod) for pod in self._pods if node_of(pod) == node}
            if self._failures(smaller := replace(choice, merged=merged)) == failures:
                choice = smaller
        return self._build(choice)

    def _with_few_nodes(self) -> _Choice:
        case, names = self._case, list(self._case.view.nodes)
        alike: dict[object, list[str]] = defaultdict(list)
        for name in sorted(names, key=lambda name: len(case.verdict.rejections[name])):
            alike[frozenset(found.reason for found in case.verdict.reported(name))].append(name)
        first = {group[0] for group in alike.values()} | {key.name for key in self._needed if key.kind == "Node"}
        first |= {node for found in suggestions(case, None) for node in found.nodes[:2]}
        first |= {node_of(pod) for pod in self._own if self._subject.kind == "StatefulSet" or pod is case.pod}
        zones: dict[object, list[str]] = defaultdict(list)
        for name in names:
            zones[case.view.nodes[name].labels.get(ZONE)].append(name)
        # Spread and affinity may need nodes that look like no other, and a quota the pods on them.
        bearing = [node_of(pod) for pod in self._pods if node_of(pod) and self._bears(pod)]
        rest = [*(group[0] for group in zones.values()), *bearing, *chain.from_iterable(zip_longest(*zones.values()))]
        order = list(dict.fromkeys(filter(None, [*sorted(first & set(names)), *rest])))
        wanted, count = _reasons(case), len(names) if len(names) <= _FEW_NODES else max(len(first & set(names)), 2)
        for size in range(count, min(len(order), _MOST_NODES) + 1):
            if _reasons(case_of(self._build(choice := self._on(order[:size])), self._subject)) == wanted:
                return choice
        raise SchedlabError(
            f"No part of this cluster of at most {_MOST_NODES} nodes gives {printable(written(self._subject))} the "
            "same reasons. To work on all of it, make a twin: schedlab playground --from FILE"
        )

    def _bears(self, pod: Json) -> bool:
        may_use_its_quota = bool(self._case.refusals) and namespace_of(pod) == self._subject.namespace
        return may_use_its_quota or bears_on(pod, self._case.probe, self._case.view)

    def _size(self, workload: Key) -> tuple[int, int, Key]:
        requests = next((pod_requests(pod) for pod in self._pods if self._workload_of(pod) == workload), Counter[str]())
        return requests["cpu"], requests["memory"], workload

    def _on(self, nodes: Sequence[str]) -> _Choice:
        """Each node keeps the workloads that bear on the pod, and its largest. The rest are merged."""
        there = [pod for pod in self._pods if node_of(pod) in nodes and is_active(pod)]
        workloads = {self._subject, *self._needed, *(self._workload_of(pod) for pod in there if self._bears(pod))}
        rejections = chain.from_iterable(self._case.verdict.rejections.values())
        short = [found.reason.removeprefix("Insufficient ") for found in rejections]
        resource = next((name for name in short if name in pod_requests(self._case.probe)), "cpu")
        there.sort(key=lambda pod: -pod_requests(pod)[resource])
        for node in nodes:
            largest = [pod for pod in there if node_of(pod) == node]
            workloads |= {self._workload_of(pod) for pod in largest[:_NEIGHBOURS_ON_A_NODE]}
        merged = {Key.of(pod) for pod in there if self._workload_of(pod) not in workloads}
        return _Choice(frozenset(nodes), frozenset(workloads), frozenset(merged))

    def _failures(self, choice: _Choice) -> object:
        case = case_of(self._build(choice), self._subject)
        by_node = {node: [found.reason for found in failed] for node, failed in case.verdict.rejections.items()}
        return _reasons(case), by_node

    def _build(self, choice: _Choice) -> list[Json]:
        neighbours = choice.workloads - {self._subject}
        others = (pod for pod in self._pods if node_of(pod) and is_active(pod) and self._workload_of(pod) in neighbours)
        pods = {Key.of(pod) for pod in (*self._own, *others)}
        # A StatefulSet would fill the gaps in its numbers, so another's pods stay without it.
        whole = {key for key in choice.workloads if key.kind != "StatefulSet" or key == self._subject}
        objects = reduced(self._objects, choice.nodes, pods, whole, choice.merged)
        return _without_the_unused(objects, self._subject, self._needed)


def _ordinal(pod: Json) -> int:
    ordinal = name_of(pod).rpartition("-")[2]
    return int(ordinal) if ordinal.isdigit() else 0


def _without_the_unused(objects: list[Json], subject: Key, needed: Collection[Key]) -> list[Json]:
    objects = without_unused_storage(objects, [subject.namespace])
    specs = [template["spec"] for template in map(template_of, objects) if template]
    mounted = {(namespace_of(obj), name) for obj in objects if obj["kind"] == "Pod" for name, _ in claim_names(obj)}
    claims = [obj for obj in objects if obj["kind"] == "PersistentVolumeClaim"]
    # A claim that is missing or has no volume may be meant for one of the others.
    is_about_storage = bool(mounted - {Key.of(claim)[1:] for claim in claims if is_bound(claim)})
    claims = [claim for claim in claims if is_about_storage or Key.of(claim)[1:] in mounted]
    volumes = [obj for obj in objects if obj["kind"] == "PersistentVolume" and is_about_storage]
    own = {dig(claim, "spec", "volumeName") for claim in claims}
    free = [name_of(v) for v in volumes if not dig(v, "spec", "claimRef") or dig(v, "spec", "claimRef", "uid")]
    templates = [each for obj in objects for each in items(obj, "spec", "volumeClaimTemplates")]
    used = {
        "PersistentVolumeClaim": set(map(name_of, claims)),
        "PersistentVolume": own | set(free[:10]),
        "PriorityClass": {spec.get("priorityClassName") for spec in specs},
        "RuntimeClass": {spec.get("runtimeClassName") for spec in specs},
        **({} if is_about_storage else {"StorageClass": set(map(class_name, claims + templates))}),
        **({} if claims else {"CSINode": set()}),
    }

    def stays(obj: Json) -> bool:
        kind, name = obj["kind"], name_of(obj)
        if kind in ("Service", "PodDisruptionBudget") or (kind == "PriorityClass" and name.startswith("system-")):
            return False
        if kind in ("ResourceQuota", "LimitRange"):
            return namespace_of(obj) == subject.namespace
        if kind == "ReplicaSet":
            return bool(obj["spec"].get("replicas", 1)) or Key.of_owner(obj) == subject
        return kind not in used or name in used[kind] or bool(obj.get("globalDefault")) or Key.of(obj) in needed

    objects = list(filter(stays, objects))
    inhabited = {obj["metadata"].get("namespace") for obj in objects} - {"kube-system", "default"}
    return [obj for obj in objects if obj["kind"] != "Namespace" or name_of(obj) in inhabited]
