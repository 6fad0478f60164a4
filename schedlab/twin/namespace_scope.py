"""Cuts a large cluster down to what bears on some of its namespaces."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import (
    ZONE,
    Json,
    belongs_to_node,
    name_of,
    namespace_of,
    node_of,
    taint_text,
    taints_of,
)
from schedlab_clusters.layout import MAX_NODES
from schedlab_clusters.model.scheduling import ClusterView, judge

from ..explain.printable import printable
from ..scenario.files import suggestion
from .importing import Imported
from .pod_specs import without
from .removing import bears_on, reduced, top_owners, without_unused_storage

MAX_PODS = 5000
_MOST_PODS_JUDGED = 10


def require_small(objects: Sequence[Json], advice: str) -> None:
    nodes, pods = (sum(obj["kind"] == kind for obj in objects) for kind in ("Node", "Pod"))
    if nodes > MAX_NODES or pods > MAX_PODS:
        raise SchedlabError(
            f"A twin has at most {MAX_NODES} nodes and {MAX_PODS} pods, and this one would have {nodes} and {pods}. "
            + advice
        )


def cut_down(imported: Imported, namespaces: Collection[str]) -> Imported:
    objects = imported.objects
    known = {name_of(obj) for obj in objects if obj["kind"] == "Namespace"}
    for name in sorted(set(namespaces) - known):
        raise SchedlabError(printable(f"The dump has no namespace {name}. {suggestion(name, known)}")[:500])
    pods, view = [obj for obj in objects if obj["kind"] == "Pod"], ClusterView.of(objects)
    own = [pod for pod in pods if namespace_of(pod) in namespaces]
    # The pods of one controller have the same rules. One that waits is the best example.
    by_controller = {}
    for pod in sorted(own, key=node_of, reverse=True):
        owner = Key.of_owner(pod)
        by_controller[owner if owner.kind else Key.of(pod)] = pod
    examples = list({_rules(pod): pod for pod in by_controller.values()}.values())
    others = [pod for pod in pods if namespace_of(pod) not in namespaces and node_of(pod)]
    bearing = {Key.of(other) for other in others if any(bears_on(other, pod, view) for pod in examples)}
    nodes = _nodes_for(own, view)
    kept = reduced(
        objects,
        nodes,
        {*map(Key.of, own), *bearing},
        {top for top in top_owners(objects).values() if top.namespace in namespaces},
        {Key.of(other) for other in others} - bearing,
    )
    unrelated = ("Service", "PodDisruptionBudget", "ResourceQuota", "LimitRange")
    kept = [obj for obj in kept if obj["kind"] not in unrelated or namespace_of(obj) in namespaces]
    note = (
        f"It is cut down to {', '.join(sorted(namespaces))}, on {len(nodes)} of {len(view.nodes)} nodes. On each node, "
        "one pod in the namespace other-pods stands for the others of each priority."
    )
    verdicts = {title: text for title, text in imported.verdicts.items() if title.partition("/")[0] in namespaces}
    kept = without_unused_storage(kept, namespaces)
    return replace(imported, objects=kept, verdicts=verdicts, notes=[note, *imported.notes])


def _rules(pod: Json) -> str:
    spec = without(pod["spec"], "nodeName")
    return json.dumps([namespace_of(pod), pod["metadata"].get("labels"), spec], sort_keys=True)


def _nodes_for(pods: Sequence[Json], view: ClusterView) -> set[str]:
    """Those that the pods are on, and then in turn one of each kind: by zone, taints and what they say to a pod."""
    nodes = {node_of(pod) for pod in pods if node_of(pod) and not belongs_to_node(pod)}
    waiting = list({_rules(pod): pod for pod in pods if not node_of(pod)}.values())[:_MOST_PODS_JUDGED]
    verdicts = [judge(pod, view) for pod in waiting]
    alike: dict[object, list[str]] = {}
    for name, node in view.nodes.items():
        reasons = tuple(found.reason for verdict in verdicts for found in verdict.reported(name))
        taints = tuple(map(taint_text, taints_of(node.node)))
        alike.setdefault((node.labels.get(ZONE), taints, reasons), []).append(name)
    for name in filter(None, chain.from_iterable(zip_longest(*alike.values()))):
        if len(nodes) < MAX_NODES:
            nodes.add(name)
    return nodes
