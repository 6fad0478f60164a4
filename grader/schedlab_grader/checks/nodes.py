"""Checks on the labels, taints and status of nodes."""

from typing import Literal, Self

from pydantic import Field, model_validator

from schedlab_clusters.kube.objects import Json, dig, is_ready, labels_of, taint_text
from schedlab_clusters.kube.selectors import label_text
from schedlab_clusters.kube.taints import permanent_taints
from schedlab_clusters.layout import Taint
from schedlab_clusters.state.snapshot import Snapshot

from ..references import Label, Nodes, has_label, label_key
from ..wording import listed
from .base import BaseCheck, Finding, NodesCheck, met, unmet

_SHOW_NODES = "kubectl get nodes"


def _deleted(name: str) -> Finding:
    return unmet(f"Node {name} was deleted; wanted it kept. Reset the lab to bring it back.", _SHOW_NODES)


class NodeLabels(NodesCheck):
    """Each of those nodes has the label."""

    check: Literal["node-labels"] = "node-labels"
    nodes: Nodes
    label: Label

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        labelled = sum(
            has_label(labels_of(snapshot.nodes[name]), self.label) for name in names if name in snapshot.nodes
        )
        if labelled == len(names):
            return met(f"{self.label} is on {listed(names)}.")
        # The message does not say which node is wrong, or how: the learner must find that out.
        return unmet(
            f"{self.label} is on {labelled} of {len(names)} nodes; wanted it on {listed(names)}.",
            f"{_SHOW_NODES} -L {label_key(self.label)}",
        )


class NodesUnchanged(NodesCheck):
    """The nodes exist, with their staged values for the keys in `labels`, and their staged taints."""

    check: Literal["nodes-unchanged"] = "nodes-unchanged"
    labels: list[Label] = Field(default_factory=list)
    taints: bool = True

    @model_validator(mode="after")
    def _compares_something(self) -> Self:
        if not self.labels and not self.taints:
            raise ValueError("this compares nothing: list some label keys, or leave taints on")
        if any("=" in label for label in self.labels):
            raise ValueError("list the keys of the labels, without values")
        return self

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for name in names:
            if name not in snapshot.nodes:
                return _deleted(name)
            staged, now = self._labels_and_taints(baseline.nodes[name]), self._labels_and_taints(snapshot.nodes[name])
            for wanted, seen in zip(staged, now, strict=True):
                if seen != wanted:
                    return unmet(f"{name} has {seen}; wanted {wanted}, as before.", f"kubectl describe node {name}")
        return met("Those nodes are unchanged.")

    def _labels_and_taints(self, node: Json) -> list[str]:
        described = [label_text(key, labels_of(node)) for key in self.labels]
        if self.taints:
            described.append(", ".join(sorted(map(taint_text, permanent_taints(node)))) or "no taint")
        return described


class NodeState(NodesCheck):
    """Each of those nodes has those labels and exactly those taints, and is cordoned only if `cordoned` is true."""

    check: Literal["node-state"] = "node-state"
    nodes: Nodes
    labels: dict[str, str] = Field(default_factory=dict)
    taints: list[Taint] = Field(default_factory=list)
    cordoned: bool = False

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for name in names:
            if name not in snapshot.nodes:
                return _deleted(name)
            node, look_at = snapshot.nodes[name], f"kubectl describe node {name}"
            for key, value in self.labels.items():
                if labels_of(node).get(key) != value:
                    return unmet(f"{name} has {label_text(key, labels_of(node))}; wanted {key}={value}.", look_at)
            if (taints := set(map(taint_text, permanent_taints(node)))) != set(self.taints):
                return unmet(
                    f"{name} has {listed(taints) or 'no taint'}; wanted {listed(self.taints) or 'none'}.", look_at
                )
            if bool(dig(node, "spec", "unschedulable")) != self.cordoned:
                seen = "accepts new pods; wanted it cordoned" if self.cordoned else "is cordoned; wanted it in service"
                return unmet(f"{name} {seen}.", _SHOW_NODES)
        return met(f"{listed(names)}: as required.")


class InService(NodesCheck):
    """None of the nodes is cordoned or deleted. A node that is down passes: learners fail nodes to test a fix."""

    check: Literal["in-service"] = "in-service"

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for name in names:
            if name not in snapshot.nodes:
                return _deleted(name)
            if dig(snapshot.nodes[name], "spec", "unschedulable"):
                return unmet(f"{name} is cordoned; wanted it to accept new pods.", _SHOW_NODES)
        return met("No node is cordoned or deleted.")


class NoHandmadeNodes(BaseCheck):
    """Every Node has a kubelet: none was created by hand."""

    check: Literal["no-handmade-nodes"] = "no-handmade-nodes"

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if handmade := snapshot.nodes.keys() - snapshot.machines.keys():
            return unmet(
                f"No kubelet runs on {listed(handmade)}, so no pod can start there; wanted no Node created by hand.",
                _SHOW_NODES,
            )
        return met("Every Node has a kubelet.")


class NodesReady(NodesCheck):
    """The machine of each of those nodes is up, and its Node is Ready."""

    check: Literal["nodes-ready"] = "nodes-ready"

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        ready = [name for name in names if snapshot.machines.get(name) and is_ready(snapshot.nodes.get(name, {}))]
        if ready != names:
            return unmet(f"{len(ready)} of {len(names)} nodes have a kubelet that reports Ready.", _SHOW_NODES)
        return met("Those nodes are Ready.")


class Tainted(NodesCheck):
    """Each of those nodes has that taint, and no other taint was added since it was staged."""

    check: Literal["tainted"] = "tainted"
    nodes: Nodes
    taint: Taint

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for name in names:
            if name not in snapshot.nodes:
                return _deleted(name)
            staged, now = (set(map(taint_text, permanent_taints(each.nodes[name]))) for each in (baseline, snapshot))
            if not {self.taint} <= now <= {self.taint, *staged}:
                # The effect is often what the learner has to work out.
                key = self.taint.rpartition(":")[0]
                return unmet(
                    f"{name} has {listed(now) or 'no taint'}; wanted only {key}, with the effect that the task needs.",
                    f"kubectl describe node {name}",
                )
        return met(f"{self.taint} is on {listed(names)}.")
