"""Checks on where a workload's pods are, where its constraints allow them, and who placed them."""

from collections.abc import Iterator
from typing import Literal

from schedlab_clusters.kube.objects import (
    DEFAULT_SCHEDULER,
    MIRROR_POD,
    Json,
    annotations_of,
    dig,
    items,
    labels_of,
    name_of,
    node_of,
)
from schedlab_clusters.kube.quantity import is_extended
from schedlab_clusters.kube.selectors import label_text, satisfies
from schedlab_clusters.kube.workload import unbound
from schedlab_clusters.model.cloud.groups import NODE_GROUP_LABEL
from schedlab_clusters.model.scheduling import LASTING_FILTERS, NodeView, judge
from schedlab_clusters.model.scheduling.node_affinity import required_affinity, required_expressions
from schedlab_clusters.model.scheduling.requests import pod_requests

from ..references import Label, Nodes, has_label, label_key, nodes_named
from ..wording import listed
from .base import Finding, Subject, WorkloadCheck, met, no_such_nodes, unmet
from .pods import next_and_current_pods
from .what_if import allowed_nodes, healthy_view, new_node_like

_NEW_NODE = "a-new-node"
_UNLISTED_VALUE = "anything-else"


class RunsOn(WorkloadCheck):
    """It has placed pods, all on those nodes."""

    check: Literal["runs-on"] = "runs-on"
    nodes: Nodes

    def examine(self, subject: Subject) -> Finding:
        hosts = {node_of(pod) for pod in subject.now.placed_pods}
        if not hosts:
            return unmet(f"No {subject.name} pod has a node yet.", self.workload.show_pods)
        if outside := hosts - set(nodes_named(self.nodes, subject.snapshot)):
            wanted = listed(f"nodes labelled {entry}" if "=" in entry else entry for entry in self.nodes)
            return unmet(f"{subject.name} runs on {listed(outside)}; wanted only {wanted}.", self.workload.show_pods)
        return met(f"{subject.name} runs on {listed(hosts)}.")


class Confined(WorkloadCheck):
    """Its nodeSelector and required affinity reject every possible node without the label. A request for an extended
    resource counts too, if the lab staged that resource and only nodes with the label have it.
    """

    check: Literal["confined"] = "confined"
    label: Label

    def examine(self, subject: Subject) -> Finding:
        pod, key = subject.next_pod, label_key(self.label)
        nodes = [*subject.baseline.view.nodes.values(), *subject.snapshot.view.nodes.values()]
        for resource in _devices_requested(pod, subject):
            if all(has_label(node.labels, self.label) for node in nodes if node.allocatable[resource]):
                return met(f"{subject.name} requests {resource}, which only such nodes have.")
        for labels in _label_cases(pod, key):
            if not has_label(labels, self.label) and _could_accept(pod, key, labels):
                accepted = f"other values of {key}" if labels.get(key) == _UNLISTED_VALUE else label_text(key, labels)
                return unmet(
                    f"{subject.next_pod_title} accepts a node with {accepted}; "
                    f"wanted it to require {self.label if '=' in self.label else 'that label'}.",
                    self.workload.show_spec,
                )
        return met(f"{subject.name} can run only on such nodes.")


def _devices_requested(pod: Json, subject: Subject) -> list[str]:
    """The staged extended resources that it requests. It can never run on a node that lacks one of them."""
    staged = subject.baseline.view.nodes.values()
    return [name for name in pod_requests(pod) if is_extended(name) and any(node.allocatable[name] for node in staged)]


def _label_cases(pod: Json, key: str) -> Iterator[dict[str, str]]:
    """Yield one set of node labels for each case that the pod's nodeSelector and node affinity can distinguish."""
    yield {}
    if (selected := dig(pod, "spec", "nodeSelector", key)) is not None:
        yield {key: selected}
    for entry in required_expressions(pod):
        if entry["key"] == key:
            for value in items(entry, "values"):
                yield {key: value}
                if entry["operator"] in ("Gt", "Lt") and value.isdecimal():
                    yield from ({key: str(int(value) + step)} for step in (-2, -1, 1, 2))
    yield {key: _UNLISTED_VALUE}


def _could_accept(pod: Json, key: str, labels: dict[str, str]) -> bool:
    """Requirements on other labels are ignored, because some future node may satisfy them."""
    selected, required = dig(pod, "spec", "nodeSelector", key), required_affinity(pod)
    if selected is not None and selected != labels.get(key):
        return False
    return required is None or any(
        all(satisfies(entry, labels) for entry in items(term, "matchExpressions") if entry["key"] == key)
        for term in items(required, "nodeSelectorTerms")
        if any(term.values())
    )


class CanRunOn(WorkloadCheck):
    """Its selectors and tolerations allow every node with the label. Unless `new-node` is false, they also allow a new
    one that is built like the staged ones. With `nodes`, only those among them count.
    """

    check: Literal["can-run-on"] = "can-run-on"
    label: Label
    nodes: Nodes | None = None
    new_node: bool = True

    def examine(self, subject: Subject) -> Finding:
        view, key = healthy_view(subject.snapshot), label_key(self.label)
        among = nodes_named(self.nodes, subject.snapshot)
        view.nodes = {n: node for n, node in view.nodes.items() if n in among and has_label(node.labels, self.label)}
        if not view.nodes:
            return unmet(f"No node is labelled {self.label}; wanted at least one.", f"kubectl get nodes -L {key}")
        if self.new_node:
            # It is built like the staged ones, without the labels that the learner added.
            member = next(iter(view.nodes.values()))
            model = subject.baseline.nodes.get(member.name, member.node)
            view.nodes[_NEW_NODE] = NodeView.of(new_node_like(model, _NEW_NODE, {key: labels_of(member.node)[key]}))
        for name, rejections in judge(subject.next_pod, view, LASTING_FILTERS).rejections.items():
            if rejections:
                where = "a node that joins later" if name == _NEW_NODE else name
                return unmet(
                    f"The next {subject.name} pod could not use {where} ({rejections[0].detail}); "
                    f"wanted it allowed on every node labelled {self.label}.",
                    self.workload.show_spec,
                )
        return met(f"Its next pod could use any node labelled {self.label}.")


class KeptOff(WorkloadCheck):
    """No pod is on those nodes, and neither its template nor its pods are allowed there. A request for a staged
    extended resource keeps a pod off the nodes that have none of it. Where `nodes` has a label, they are also kept
    off a new node that is built like those with the label.
    """

    check: Literal["kept-off"] = "kept-off"
    nodes: Nodes

    def examine(self, subject: Subject) -> Finding:
        forbidden = nodes_named(self.nodes, subject.baseline, subject.snapshot)
        if not forbidden:
            return no_such_nodes(self.nodes)
        if hosts := {node_of(pod) for pod in subject.now.placed_pods}.intersection(forbidden):
            return unmet(f"{subject.name} has pods on {listed(hosts)}; wanted none there.", self.workload.show_pods)
        view = healthy_view(subject.snapshot)
        view.nodes = {name: node for name, node in view.nodes.items() if name in forbidden}
        view.nodes |= self._later_nodes(subject)
        for title, pod in next_and_current_pods(subject):
            allowed, devices = allowed_nodes(unbound(pod), view), _devices_requested(pod, subject)
            if open_to_it := [name for name in allowed if all(view.nodes[name].allocatable[d] for d in devices)]:
                if existing := [name for name in open_to_it if name in forbidden]:
                    look_at = f"kubectl describe node {existing[0]}"
                    return unmet(f"{title} is allowed onto {listed(existing)}; wanted it kept off.", look_at)
                labels = (entry for entry in self.nodes if has_label(view.nodes[open_to_it[0]].labels, entry))
                return unmet(
                    f"{title} would be allowed onto a new node labelled {listed(labels)}; wanted it kept off.",
                    self.workload.show_spec,
                )
        return met(f"{subject.name} stays off those nodes.")

    def _later_nodes(self, subject: Subject) -> dict[str, NodeView]:
        """A node group makes its next node as it made the staged ones, whatever was done to those since."""
        later: dict[str, NodeView] = {}
        for name in nodes_named([entry for entry in self.nodes if "=" in entry], subject.baseline):
            staged = subject.baseline.nodes[name]
            model = staged if NODE_GROUP_LABEL in labels_of(staged) else subject.snapshot.nodes.get(name, staged)
            new_name = f"{_NEW_NODE}-{len(later)}"
            later[new_name] = NodeView.of(new_node_like(model, new_name, {}))
        return later


class SchedulerPlaced(WorkloadCheck):
    """Its template has no `nodeName` and names the default scheduler, and no pod was bound by hand."""

    check: Literal["scheduler-placed"] = "scheduler-placed"

    def examine(self, subject: Subject) -> Finding:
        if pinned_to := node_of(subject.now.template):
            return unmet(
                f"The pod template of {subject.name} sets nodeName: {pinned_to}, which skips the scheduler; "
                "wanted no nodeName.",
                self.workload.show_spec,
            )
        if (scheduler := subject.now.template["spec"].get("schedulerName", DEFAULT_SCHEDULER)) != DEFAULT_SCHEDULER:
            return unmet(f"{subject.name} uses {scheduler}; wanted {DEFAULT_SCHEDULER}.", self.workload.show_spec)
        for pod in subject.now.placed_pods:
            if MIRROR_POD in annotations_of(pod):
                return unmet(
                    f"{name_of(pod)} is a static pod; wanted the scheduler to place it.", self.workload.show_pods
                )
            if subject.snapshot.written_by_hand("pods/binding", pod):
                return unmet(
                    f"{name_of(pod)} was bound to {node_of(pod)} by hand; wanted the scheduler to place it.",
                    self.workload.show_pods,
                )
        return met(f"No {subject.name} pod is pinned or bound by hand.")
