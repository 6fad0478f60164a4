"""Finds the cheapest sets of edits that make the pod schedulable. Each set is tested against all the filters."""

import itertools
import math
import shlex
from collections.abc import Iterator
from copy import deepcopy

from schedlab_clusters.kube.objects import UNSCHEDULABLE, Json, dig, is_active, items, node_of
from schedlab_clusters.kube.selectors import selects_node, unmet_requirements
from schedlab_clusters.model.admission.pods import admitted, lasting_refusals
from schedlab_clusters.model.scheduling import NodeView, judge
from schedlab_clusters.model.scheduling.inter_pod_affinity import AFFINITY, ANTI_AFFINITY
from schedlab_clusters.model.scheduling.node_affinity import required_affinity, required_expressions
from schedlab_clusters.model.scheduling.node_resources_fit import shortages
from schedlab_clusters.model.scheduling.requests import pod_requests
from schedlab_clusters.model.scheduling.taint_toleration import untolerated

from ..autoscaling import higher_maximums, will_get_a_node
from ..case import Case
from ..explanation import Suggestion
from ..platforms import is_a_platforms, is_about_binaries, is_for_another_system, owner_of_taint
from . import cluster_edits, neighbours, pod_edits
from .commands import command_line
from .edit import Cost, Edit
from .near_misses import unmatched_labels
from .similarity import intended_label

Plan = tuple[Edit, ...]

_MAX_SUGGESTIONS = 3
_MAX_EDITS = 4
_MAX_EXTRA_COST = 6  # over the cheapest suggestion
_MAX_NODES_TRIED = 12
# Each trial runs the filters on the whole cluster, so a large cluster gets fewer trials.
_TRIAL_BUDGET_IN_PODS = 60_000
_MIN_TRIALS, _MAX_TRIALS = 6, 60


def suggestions(case: Case, context: str | None) -> list[Suggestion]:
    if not (successor := case.successor):
        return _for_this_spec(case, context)
    if successor.is_blocked or not successor.verdict.feasible:
        # A change to the cluster alone would help only the next pod, so each command also deletes this one.
        return _for_this_spec(successor, context, replacing=(cluster_edits.replace_pod(case),))
    command = command_line([cluster_edits.replace_pod(case)], case, context)
    title = "Delete the pod. Its template needs no change."
    return [Suggestion(title, command.line, successor.verdict.feasible)] if command else []


def _for_this_spec(case: Case, context: str | None, replacing: Plan = ()) -> list[Suggestion]:
    is_waiting = not case.node and is_active(case.pod) and (case.lacks_a_node or case.is_blocked)
    is_stuck = is_waiting or _is_rejected_by_kubelet(case)
    if not is_stuck or not case.view.nodes:
        return []
    if case.refusals and case.known(lasting_refusals(case.pod, case.index)):
        return []
    can_scale = not case.is_blocked and not case.is_pinned
    found = list(_scale_ups(case)) if can_scale else []
    # If a new node would solve the problem, the only edits worth suggesting are fixes for typos.
    max_cost = Cost.TYPO if found or (can_scale and will_get_a_node(case)) else math.inf
    trials = min(max(_TRIAL_BUDGET_IN_PODS // (len(case.index.of_kind("Pod")) + 1), _MIN_TRIALS), _MAX_TRIALS)
    accepted: list[Plan] = []
    for plan in sorted(dict.fromkeys(filter(None, _admitted_plans(case))), key=_cost):
        if len(found) >= _MAX_SUGGESTIONS or not trials or _cost(plan) > max_cost:
            break
        if any(_dedup_keys(other) <= _dedup_keys(plan) for other in accepted):
            continue
        if command := command_line(plan if any(edit.to_spec for edit in plan) else plan + replacing, case, context):
            trials -= 1
            if nodes := _feasible_nodes_after(plan, case):
                title = "; and ".join(edit.title for edit in plan)
                remark = " The command deletes the pod and creates it again." if command.recreates_pod else ""
                found.append(Suggestion(f"{title[0].upper()}{title[1:]}.{remark}", command.line, nodes))
                accepted.append(plan)
                max_cost = min(max_cost, _cost(plan) + _MAX_EXTRA_COST)
    return found


def _cost(plan: Plan) -> int:
    return sum(edit.cost for edit in plan)


def _dedup_keys(plan: Plan) -> set[str]:
    return {edit.dedup_key or edit.title for edit in plan}


def _is_rejected_by_kubelet(case: Case) -> bool:
    has_run = dig(case.pod, "status", "phase") in ("Running", "Succeeded")
    return case.is_pinned and not case.verdict.feasible and not has_run


def _scale_ups(case: Case) -> Iterator[Suggestion]:
    for group, size in higher_maximums(case):
        command = ["aws", "autoscaling", "update-auto-scaling-group", "--auto-scaling-group-name", group]
        title = f"Raise the maximum of {group} to {size}. The autoscaler then adds a node that the pod fits."
        yield Suggestion(title, shlex.join([*command, "--max-size", str(size)]), [])


def _feasible_nodes_after(plan: Plan, case: Case) -> list[str]:
    pod, view = {**case.probe, "spec": deepcopy(case.probe["spec"])}, case.view.copy()
    for edit in plan:
        if edit.to_spec:
            edit.to_spec(pod["spec"])
        if edit.to_view:
            edit.to_view(view)
    if any(edit.to_spec for edit in plan):
        pod = admitted(pod, case.index)
    # A smaller request can fall below a LimitRange's minimum.
    if set(lasting_refusals(pod, case.index)) - set(lasting_refusals(case.probe, case.index)):
        return []
    return [name for name in judge(pod, view).feasible if not is_for_another_system(pod, view.nodes[name].node)]


def _admitted_plans(case: Case) -> Iterator[Plan]:
    """Yield each plan, preceded by any quota increases that its pod would need."""
    quotas = {new: list(cluster_edits.raise_quotas(case, for_a_new_template=new)) for new in (False, True)}
    return ((*quotas[any(edit.to_spec for edit in plan)], *plan) for plan in _plans(case))


def _plans(case: Case) -> Iterator[Plan]:
    first = []
    if case.gates:
        if case.target.is_next:
            return
        first.append(cluster_edits.ungate(case))
    if case.lacks_scheduler:
        first.append(pod_edits.use_default_scheduler())
    if case.verdict.feasible:
        yield tuple(first)
        return
    if node_of(case.probe):
        yield (*first, pod_edits.unpin())
        return
    widenings = list(pod_edits.widen_affinity(case))
    yield from ((*first, edit) for edit in cluster_edits.unblock_rollout(case))
    for node in _nearest_nodes(case):
        if all(found.evictable for found in case.verdict.rejections[node.name]):
            yield from ((*first, edit) for edit in cluster_edits.evict(case, node))
        obstacles = list(_choices(case, node, widenings))
        obstacles += [
            list(pod_edits.loosen_spread(each, node)) for each, tally in case.spreads if tally.rejection(node)
        ]
        if 0 < len(obstacles) <= _MAX_EDITS:
            yield from ((*first, *dict.fromkeys(edits)) for edits in itertools.product(*obstacles))


def _nearest_nodes(case: Case) -> list[NodeView]:
    """Return the nodes that are closest to fitting, alternating between the different kinds of failure."""
    requests, unmatched = pod_requests(case.probe), unmatched_labels(case)

    def distance(node: NodeView) -> tuple[int, bool, float]:
        is_intended = any(intended_label(key, value, node.labels) for key, value in unmatched)
        lack = sum((wanted + held - total) / wanted for _, wanted, held, total in shortages(requests, node))
        return len(case.verdict.rejections[node.name]), not is_intended, lack

    alike: dict[tuple[str, ...], list[NodeView]] = {}
    for node in sorted(case.view.nodes.values(), key=distance):
        failed = case.verdict.rejections[node.name]
        failure_kind = tuple(found.detail if found.plugin == "TaintToleration" else found.reason for found in failed)
        alike.setdefault(failure_kind, []).append(node)
    return [node for turn in itertools.zip_longest(*alike.values()) for node in turn if node][:_MAX_NODES_TRIED]


def _choices(case: Case, node: NodeView, widenings: list[Edit]) -> Iterator[list[Edit]]:
    """For each obstacle on the node, yield the edits that might remove it. An empty list excludes the node."""
    pod, failed = case.probe, case.verdict.rejections[node.name]
    plugins, reasons = {found.plugin for found in failed}, {found.reason for found in failed}
    if "NodeUnschedulable" in plugins:
        yield [cluster_edits.uncordon(node.name)]
    for taint in untolerated(pod, node.node):
        owned = owner_of_taint(taint["key"])
        if owned.may_be_tolerated if owned else not is_a_platforms(taint["key"]):
            yield [pod_edits.tolerate(pod, taint), *cluster_edits.untaint(node.name, taint)]
        elif taint["key"] != UNSCHEDULABLE:
            yield []
    yield from _label_choices(case, node)
    if "NodePorts" in plugins:
        yield list(pod_edits.drop_host_ports(pod))
    for shortage in shortages(pod_requests(pod), node):
        yield [*pod_edits.lower_request(pod, shortage), *neighbours.right_size(case, node, shortage)]
    if any("Volume" in plugin for plugin in plugins):
        yield [*pod_edits.fix_claim_typos(case), *cluster_edits.set_storage_class(case)]
    if AFFINITY in reasons:
        yield [*widenings, pod_edits.make_preferred("podAffinity")]
    if ANTI_AFFINITY in reasons:
        yield [pod_edits.make_preferred("podAntiAffinity")]
    if any(found.plugin == "InterPodAffinity" and found.reason not in (AFFINITY, ANTI_AFFINITY) for found in failed):
        yield []


def _label_choices(case: Case, node: NodeView) -> Iterator[list[Edit]]:
    def ways_to_match(key: str, value: str) -> list[Edit]:
        typo_fixes = pod_edits.fix_label_typo(key, value, node) if (key, value) in unmatched_labels(case) else ()
        return [*typo_fixes, *cluster_edits.label(node, key, value)]

    for key, value in (case.probe["spec"].get("nodeSelector") or {}).items():
        if node.labels.get(key) != value:
            yield [*ways_to_match(key, value), *([] if is_about_binaries(key) else [pod_edits.drop_selector(key)])]
    required: Json | None = required_affinity(case.probe)
    if required is not None and not selects_node(required, node.node):
        is_about_images = any(is_about_binaries(expr["key"]) for expr in required_expressions(case.probe))
        choices = [] if is_about_images else [pod_edits.make_preferred("nodeAffinity")]
        for term in items(required, "nodeSelectorTerms"):
            match unmet_requirements(term, node.node):
                case [{"key": key, "operator": "In", "values": [*values]}] if key != "metadata.name":
                    choices += [edit for value in values[:3] for edit in ways_to_match(key, value)]
        yield choices
