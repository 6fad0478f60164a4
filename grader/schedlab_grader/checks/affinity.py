"""Checks on a workload's node affinity, pod affinity and tolerations."""

import math
from typing import Literal

from schedlab_clusters.kube.objects import NOT_READY, UNREACHABLE, Json, items, name_of, node_of
from schedlab_clusters.kube.selectors import selects_node
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.layout import Taint, parse_taint
from schedlab_clusters.model.admission.default_tolerations import DEFAULT_TOLERATIONS
from schedlab_clusters.model.admission.pods import is_stored
from schedlab_clusters.model.controllers.next_pod import next_pod
from schedlab_clusters.model.scheduling import judge
from schedlab_clusters.model.scheduling.inter_pod_affinity import required_terms, term_matches
from schedlab_clusters.model.scheduling.node_affinity import accepts
from schedlab_clusters.model.scheduling.taint_toleration import covers
from schedlab_clusters.model.scheduling.view import PREFERRED

from ..references import Label, WorkloadRef, has_label, label_key
from ..wording import listed
from .base import Bounds, Finding, Subject, WorkloadCheck, met, unmet
from .pods import next_and_current_pods, running_pods
from .strangers import namesake_of, others_than, stranger_to, too_wide
from .what_if import PLACEMENT_FILTERS, allowed_nodes, healthy_view, new_node_like


class Prefers(WorkloadCheck):
    """Its preferred node affinity gives each allowed node with the label a higher weight than each one without it.
    It also allows a node whose value for that label is one that no node has yet, and gives that node a lower weight.
    """

    check: Literal["prefers"] = "prefers"
    label: Label

    def examine(self, subject: Subject) -> Finding:
        pod, view = subject.next_pod, healthy_view(subject.snapshot)
        weights: dict[bool, list[int]] = {True: [], False: []}
        allowed = [view.nodes[name] for name in allowed_nodes(pod, view)]
        for node in allowed:
            weights[has_label(node.labels, self.label)].append(_weight_of(node.node, pod))
        if not weights[True] or not weights[False]:
            seen = "may use only" if weights[True] else "may not use"
            return unmet(
                f"{subject.name} {seen} nodes labelled {self.label}; wanted a preference.", self.workload.show_spec
            )
        if min(weights[True]) <= max(weights[False]):
            return unmet(
                f"{subject.name} gives a node labelled {self.label} a weight of {min(weights[True])}, and another node "
                f"{max(weights[False])}; wanted the first to be higher.",
                self.workload.show_spec,
            )
        key, favoured = label_key(self.label), next(node for node in allowed if has_label(node.labels, self.label))
        unknown = new_node_like(favoured.node, favoured.name, {key: "one-added-later"})
        if not accepts(pod, unknown):
            return unmet(
                f"{subject.name} accepts only some values of {key}; wanted it to accept any.", self.workload.show_spec
            )
        if "=" in self.label and _weight_of(unknown, pod) >= _weight_of(favoured.node, pod):
            return unmet(
                f"{subject.name} would like a node with a new value of {key} just as much; "
                f"wanted a preference for {self.label} itself.",
                self.workload.show_spec,
            )
        return met(f"{subject.name} prefers nodes labelled {self.label}.")


def _weight_of(node: Json, pod: Json) -> int:
    terms = items(pod, "spec", "affinity", "nodeAffinity", PREFERRED)
    return sum(term["weight"] for term in terms if selects_node({"nodeSelectorTerms": [term["preference"]]}, node))


class Beside(WorkloadCheck):
    """Each pod shares a node with one of `other`, and required pod affinity would follow `other` to any node. It
    would follow [no other application](grading.md#selectors), and no copy of `other` in another namespace.
    """

    check: Literal["beside"] = "beside"
    other: WorkloadRef

    def examine(self, subject: Subject) -> Finding:
        snapshot, name = subject.snapshot, self.other.name
        other = self.other.find(snapshot)
        other_nodes = set(map(node_of, running_pods(other, snapshot))) if other else set()
        if not other or (apart := set(map(node_of, subject.now.placed_pods)) - other_nodes):
            where = f"on {listed(apart)}" if other else "anywhere"
            return unmet(f"No {name} pod runs beside {subject.name} {where}.", "kubectl get pods -A -o wide")
        pod, view = subject.next_pod, healthy_view(snapshot).without_pods(subject.now.pods + other.pods)
        if alone := judge(pod, view, PLACEMENT_FILTERS).feasible:
            return unmet(
                f"With no {name} pod at all, {subject.name} could still start on {listed(alone)}; "
                "wanted a hard constraint that keeps them together.",
                self.workload.show_spec,
            )
        theirs = next_pod(other.obj, snapshot.index)
        for node in allowed_nodes(theirs, view):
            trial = view.copy()
            trial.assume(theirs, node)
            if (allowed := judge(pod, trial, PLACEMENT_FILTERS).feasible) != [node]:
                return unmet(
                    f"If {name} ran only on {node}, {subject.name} could start on {listed(allowed) or 'no node'}; "
                    f"wanted only {node}.",
                    self.workload.show_spec,
                )
        if fault := self._other_attraction(subject, other, theirs):
            return unmet(f"The pod affinity of {subject.name} {fault}.", self.workload.show_spec)
        return met(f"A hard constraint keeps {subject.name} beside {name}.")

    def _other_attraction(self, subject: Subject, other: Workload, theirs: Json) -> str | None:
        pod, snapshot = subject.next_pod, subject.snapshot
        terms = required_terms(pod, "podAffinity")

        def attracts(candidate: Json) -> bool:
            return all(term_matches(term, pod, candidate, snapshot.view) for term in terms)

        if attracts(stranger_to(self.other.find(subject.baseline) or other, other)):
            return too_wide(terms[0].get("labelSelector"), other.name)
        if attracts(namesake_of(theirs)):
            return f"would also follow a pod like {other.name} in any other namespace; wanted only {other.namespace}"
        followed = (name for name, candidate in others_than(other, snapshot) if attracts(candidate))
        return next((f"would also follow {name}; wanted only {other.name}" for name in followed), None)


class Tolerates(WorkloadCheck):
    """Its template and pods tolerate the taint: for a time within `seconds`, or else without limit. With
    `template: false`, only its pods must, and it must have some.
    """

    check: Literal["tolerates"] = "tolerates"
    taint: Taint
    seconds: Bounds | None = None
    template: bool = True

    def examine(self, subject: Subject) -> Finding:
        pods = [(f"Pod {name_of(pod)}", pod) for pod in subject.now.active_pods]
        if not self.template and not pods:
            return unmet(f"{subject.name} has no pod; wanted one that tolerates {self.taint}.", self.workload.show_pods)
        for title, pod in next_and_current_pods(subject) if self.template else pods:
            seconds = _seconds_tolerated(_chosen_tolerations(pod, subject), parse_taint(self.taint))
            if seconds is None:
                return unmet(f"{title} has no toleration for {self.taint}; wanted one.", self.workload.show_spec)
            if wanted := self._missed_by(seconds):
                seen = "without limit" if seconds == math.inf else f"for {seconds} seconds"
                return unmet(f"{title} tolerates {self.taint} {seen}; wanted {wanted}.", self.workload.show_spec)
        return met(f"{subject.name} tolerates {self.taint}.")

    def _missed_by(self, seconds: float) -> str | None:
        if self.seconds:
            return self.seconds.missed_by(seconds)
        return None if seconds == math.inf else "no limit"


class ToleratesOnly(WorkloadCheck):
    """Each toleration of its template names one of those taint keys, or one that Kubernetes gives to every pod."""

    check: Literal["tolerates-only"] = "tolerates-only"
    taint_keys: list[str]

    def examine(self, subject: Subject) -> Finding:
        for toleration in items(subject.now.template, "spec", "tolerations"):
            if (key := toleration.get("key")) not in (*self.taint_keys, NOT_READY, UNREACHABLE):
                wanted = f"only {listed(self.taint_keys)}" if self.taint_keys else "none of its own"
                return unmet(f"{subject.name} tolerates {key or 'any key'}; wanted {wanted}.", self.workload.show_spec)
        return met(f"{subject.name} tolerates no more than it needs.")


def _chosen_tolerations(pod: Json, subject: Subject) -> list[Json]:
    """A template gets no credit for the API server's defaults, whose time is far shorter in a lab than elsewhere."""
    tolerations, written = (items(each, "spec", "tolerations") for each in (pod, subject.now.template))
    if is_stored(pod):
        return tolerations
    return [each for each in tolerations if each in written or each not in DEFAULT_TOLERATIONS]


def _seconds_tolerated(tolerations: list[Json], taint: Json) -> float | None:
    """Kubernetes uses the first toleration that matches."""
    first = next((each for each in tolerations if covers(each, taint)), None)
    return None if first is None else first.get("tolerationSeconds", math.inf)
