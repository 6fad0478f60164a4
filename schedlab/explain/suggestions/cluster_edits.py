"""Edits outside the pod's spec: to a node, a claim, a quota, a rollout or the pods that block it."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial

from schedlab_clusters.kube.objects import (
    CONTROL_PLANE,
    UNSCHEDULABLE,
    Json,
    belongs_to_node,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    taint_text,
    taints_of,
)
from schedlab_clusters.kube.workload import TEMPLATE_HASH
from schedlab_clusters.model.admission.quotas import excesses
from schedlab_clusters.model.scheduling import ClusterView, NodeView
from schedlab_clusters.model.scheduling.claims import claims_of, volume_name
from schedlab_clusters.model.scheduling.inter_pod_affinity import ANTI_AFFINITY, EXISTING_ANTI_AFFINITY

from ..case import Case
from ..platforms import is_a_platforms, owner_of_taint
from ..target import pods_of
from .commands import compact
from .edit import Cost, Edit


def _to_node(name: str, change: Callable[[Json], object]) -> Callable[[ClusterView], None]:
    def apply(view: ClusterView) -> None:
        node = deepcopy(view.nodes[name].node)
        change(node)
        view.nodes[name] = replace(view.nodes[name], node=node)

    return apply


def uncordon(name: str) -> Edit:
    def change(node: Json) -> None:
        node["spec"].update(unschedulable=False, taints=[t for t in taints_of(node) if t["key"] != UNSCHEDULABLE])

    to_view = _to_node(name, change)
    return Edit(f"uncordon {name}", Cost.PERMIT, to_view=to_view, arguments=("uncordon", name), dedup_key="uncordon")


def untaint(name: str, taint: Json) -> Iterator[Edit]:
    if not taint["key"].startswith("node-role.") and not owner_of_taint(taint["key"]):
        yield Edit(
            f"remove the taint {taint_text(taint)} from {name}, which allows every pod onto it",
            Cost.RELAX + 1,
            to_view=_to_node(name, lambda node: node["spec"]["taints"].remove(taint)),
            arguments=("taint", "node", name, f"{taint_text(taint)}-"),
            dedup_key="untaint",
        )


def label(node: NodeView, key: str, value: str) -> Iterator[Edit]:
    if not is_a_platforms(key) and key != CONTROL_PLANE:
        yield Edit(
            f"label {node.name} {key}={value}, if that label is correct for it",
            Cost.CLUSTER + 2 * (key in node.labels),
            to_view=_to_node(node.name, lambda obj: obj["metadata"].update(labels={**node.labels, key: value})),
            arguments=("label", "node", node.name, f"{key}={value}", *(["--overwrite"] if key in node.labels else [])),
            dedup_key="label",
        )


def ungate(case: Case) -> Edit:
    patch = compact({"spec": {"schedulingGates": None}})
    arguments = ("patch", "pod", name_of(case.pod), "-n", namespace_of(case.pod), "-p", patch)
    return Edit("remove its scheduling gates, if what they wait for is done", Cost.PERMIT, arguments=arguments)


def replace_pod(case: Case) -> Edit:
    arguments = ("delete", "pod", name_of(case.pod), "-n", namespace_of(case.pod))
    return Edit("delete the pod", Cost.PERMIT, arguments=arguments)


def raise_quotas(case: Case, *, for_a_new_template: bool) -> Iterator[Edit]:
    pods, deployment = case.missing_pods if case.refusals else 0, case.deployment
    # A rollout creates a new pod before it stops an old one, and the old template's missing pods use quota first.
    if for_a_new_template and deployment and dig(deployment, "spec", "strategy", "type") != "Recreate":
        active = sum(map(is_active, pods_of(deployment, case.index)))
        pods = max((dig(deployment, "spec", "replicas") or 0) - active, pods, 0) + 1
    for excess in excesses(case.pod, case.index) if pods else ():
        name, hard = name_of(excess.quota), excess.amount_text(excess.used + excess.wanted * pods)
        patch = compact({"spec": {"hard": {excess.key: hard}}})
        arguments = ("patch", "resourcequota", name, "-n", namespace_of(case.pod), "-p", patch)
        yield Edit(f"raise {excess.key} in quota {name} to {hard}", Cost.CLUSTER, arguments=arguments)


def set_storage_class(case: Case) -> Iterator[Edit]:
    # A claim's class can be set only while it has none. Only a class that waits for the pod can be tried on the model.
    for claim in claims_of(case.probe, case.view):
        if not volume_name(claim) and dig(claim, "spec", "storageClassName") is None:
            named = ("pvc", name_of(claim), "-n", namespace_of(claim))
            for name in case.view.storage_classes:
                patch = compact({"spec": {"storageClassName": name}})
                yield Edit(
                    f"give claim {name_of(claim)} the storage class {name}",
                    Cost.PERMIT,
                    to_view=partial(_set_class, claim, name),
                    arguments=("patch", *named, "-p", patch),
                    # The scheduler often retries with the old claim, and then waits for five minutes.
                    follow_up=("annotate", *named, "schedlab/retry=1", "--overwrite"),
                )


def _set_class(claim: Json, name: str, view: ClusterView) -> None:
    changed = {**claim, "spec": {**claim["spec"], "storageClassName": name}}
    view.claims = {**view.claims, (namespace_of(claim), name_of(claim)): changed}


def _makes_room(case: Case, leaving: Json) -> bool:
    node = case.view.nodes[node_of(leaving)]
    return not any(case.verdict.test(NodeView.of(node.node, (pod for pod in node.pods if pod is not leaving))))


def _remove(pods: list[Json], view: ClusterView) -> None:
    view.nodes = view.without_pods(pods).nodes


def evict(case: Case, node: NodeView) -> Iterator[Edit]:
    """Suggest deleting one pod to make room. Skip other namespaces, and pods whose replacement could take the room."""
    reasons = {found.reason for found in case.verdict.rejections[node.name]}
    # If only another pod's anti-affinity rejected this pod, scheduler 1.34 does not retry when that pod is deleted.
    if EXISTING_ANTI_AFFINITY in reasons and ANTI_AFFINITY not in reasons:
        return
    for other in node.pods:
        is_ours = namespace_of(other) == namespace_of(case.pod) and not belongs_to_node(other)
        if is_ours and not controller_of(other) and not is_deleting(other) and _makes_room(case, other):
            yield Edit(
                f"delete pod {name_of(other)}, if it is not needed: nothing will create it again",
                Cost.EVICT,
                to_view=partial(_remove, [other]),
                arguments=("delete", "pod", name_of(other), "-n", namespace_of(other)),
                dedup_key="evict",
            )
            return


def unblock_rollout(case: Case) -> Iterator[Edit]:
    """Let the Deployment stop an old pod first, if that makes room whichever one it picks."""
    deployment = case.deployment
    if not deployment or case.target.is_next or dig(deployment, "spec", "strategy", "type") == "Recreate":
        return
    replicas, pods = dig(deployment, "spec", "replicas") or 1, pods_of(deployment, case.index)
    allowed = str(dig(deployment, "spec", "strategy", "rollingUpdate", "maxUnavailable") or 0)
    is_strict = allowed == "0" or (allowed.endswith("%") and math.floor(replicas * int(allowed[:-1]) / 100) == 0)
    revision = labels_of(case.pod)[TEMPLATE_HASH]
    old = [pod for pod in pods if labels_of(pod)[TEMPLATE_HASH] != revision and node_of(pod) in case.view.nodes]
    if not old or not is_strict or sum(map(is_ready, pods)) < replicas:
        return
    if all(_makes_room(case, pod) for pod in old):
        patch = compact({"spec": {"strategy": {"rollingUpdate": {"maxUnavailable": 1}}}})
        yield Edit(
            "set maxUnavailable: 1, so that the rollout stops an old pod first",
            Cost.PERMIT,
            to_view=partial(_remove, old),
            arguments=("patch", "deployment", name_of(deployment), "-n", namespace_of(deployment), "-p", patch),
        )
