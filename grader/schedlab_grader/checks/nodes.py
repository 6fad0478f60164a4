"""The nodes' own labels, taints and standing."""

from typing import Literal, Self

from pydantic import Field, model_validator

from schedlab_clusters.objects import Json, dig, labels_of, taint_text
from schedlab_clusters.selectors import label_text
from schedlab_clusters.snapshot import Snapshot

from ..references import Label, Nodes, has_label, label_key, nodes_named
from ..what_if import lasting_taints
from ..wording import listed
from .base import BaseCheck, Finding, met, no_such_nodes, unmet

_SHOW_NODES = "kubectl get nodes"


def _deleted(name: str) -> Finding:
    return unmet(f"Node {name} was deleted; wanted it kept. Reset the lab to bring it back.", _SHOW_NODES)


class NodeLabels(BaseCheck):
    check: Literal["node-labels"] = "node-labels"
    nodes: Nodes
    label: Label

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        names = nodes_named(self.nodes, baseline)
        if not names:
            return no_such_nodes(self.nodes)
        labelled = sum(
            has_label(labels_of(snapshot.nodes[name]), self.label) for name in names if name in snapshot.nodes
        )
        if labelled == len(names):
            return met(f"{self.label} is on {listed(names)}.")
        # Which node is wrong, and how, is for the learner to find.
        return unmet(
            f"{self.label} is on {labelled} of {len(names)} nodes; wanted it on {listed(names)}.",
            f"{_SHOW_NODES} -L {label_key(self.label)}",
        )


class NodesUnchanged(BaseCheck):
    check: Literal["nodes-unchanged"] = "nodes-unchanged"
    nodes: Nodes | None = None
    labels: list[Label] = Field(default_factory=list)
    taints: bool = True

    @model_validator(mode="after")
    def _compares_something(self) -> Self:
        if not self.labels and not self.taints:
            raise ValueError("this compares nothing: list some label keys, or leave taints on")
        if any("=" in label for label in self.labels):
            raise ValueError("list the keys of the labels, without values")
        return self

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        names = nodes_named(self.nodes, baseline)
        if not names:
            return no_such_nodes(self.nodes or [])
        for name in names:
            if name not in snapshot.nodes:
                return _deleted(name)
            staged, now = self._traits(baseline.nodes[name]), self._traits(snapshot.nodes[name])
            for wanted, seen in zip(staged, now, strict=True):
                if seen != wanted:
                    return unmet(f"{name} has {seen}; wanted {wanted}, as before.", f"kubectl describe node {name}")
        return met("Those nodes are as they were.")

    def _traits(self, node: Json) -> list[str]:
        traits = [label_text(key, labels_of(node)) for key in self.labels]
        if self.taints:
            traits.append(", ".join(sorted(map(taint_text, lasting_taints(node)))) or "no taint")
        return traits


class InService(BaseCheck):
    """A machine that is down passes: failing a node is how a learner tries a fix out."""

    check: Literal["in-service"] = "in-service"
    nodes: Nodes | None = None

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        names = nodes_named(self.nodes, baseline)
        if not names:
            return no_such_nodes(self.nodes or [])
        for name in names:
            if name not in snapshot.nodes:
                return _deleted(name)
            if dig(snapshot.nodes[name], "spec", "unschedulable"):
                return unmet(f"{name} is cordoned; wanted it open to new pods.", _SHOW_NODES)
        return met("No node is cordoned or deleted.")


class NoHandmadeNodes(BaseCheck):
    check: Literal["no-handmade-nodes"] = "no-handmade-nodes"

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if handmade := snapshot.nodes.keys() - snapshot.machines.keys():
            return unmet(
                f"No machine stands behind {listed(handmade)}, so no pod can start there; wanted no Node made by hand.",
                _SHOW_NODES,
            )
        return met("Every node is a machine.")
