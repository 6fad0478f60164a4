"""Checks on what would happen to a workload if a zone were lost, or at its next rollout."""

from collections import Counter
from dataclasses import replace
from typing import Literal

from schedlab_clusters.kube.objects import UNREACHABLE, ZONE, Json, labels_of, node_of, taints_of
from schedlab_clusters.kube.workload import TEMPLATE_HASH
from schedlab_clusters.model.cloud.scale_up import place_all
from schedlab_clusters.model.controllers.deployments import Sizes, rollout_step
from schedlab_clusters.model.controllers.next_pod import next_pod, ordinal_of, without_unmade_claims
from schedlab_clusters.model.controllers.revisions import NEXT_REVISION, with_labels
from schedlab_clusters.model.scheduling import first_fit

from .base import Count, Finding, Subject, WorkloadCheck, met, unmet
from .pods import running_pods
from .what_if import MAX_REPLICAS, healthy_view

_LOST = [{"key": UNREACHABLE, "effect": effect} for effect in ("NoSchedule", "NoExecute")]


class SurvivesZoneLoss(WorkloadCheck):
    """Whichever zone is lost, at least `leaves` of its running pods are elsewhere."""

    check: Literal["survives-zone-loss"] = "survives-zone-loss"
    leaves: Count

    def examine(self, subject: Subject) -> Finding:
        pods, nodes = running_pods(subject.now, subject.snapshot), subject.snapshot.nodes
        held = Counter(labels_of(nodes.get(node_of(pod), {})).get(ZONE, "no zone") for pod in pods)
        zone, most = max(held.items(), key=lambda entry: entry[1], default=("a zone", 0))
        if len(pods) - most < self.leaves:
            return unmet(
                f"{most} of {len(pods)} ready {subject.name} pods are in {zone}; losing it would leave "
                f"{len(pods) - most}, and {self.leaves} are wanted.",
                self.workload.show_pods,
            )
        return met(f"Losing a zone would leave at least {len(pods) - most}.")


class RecoversFromZoneLoss(WorkloadCheck):
    """Whichever zone is lost, the replacements of its pods find nodes while that zone's Nodes are still listed."""

    check: Literal["recovers-from-zone-loss"] = "recovers-from-zone-loss"

    def examine(self, subject: Subject) -> Finding:
        whole = healthy_view(subject.snapshot)
        for zone in sorted({node.labels[ZONE] for node in whole.nodes.values() if ZONE in node.labels}):
            lost = [name for name, node in whole.nodes.items() if node.labels.get(ZONE) == zone]
            pods = [pod for pod in subject.now.placed_pods if node_of(pod) in lost]
            view = whole.without_pods(pods)
            for name in lost:
                node = view.nodes[name].node
                view.nodes[name] = replace(view.nodes[name], node=node | {"spec": {"taints": taints_of(node) + _LOST}})
            replacements = [_replacement_of(pod, subject) for pod in pods[:MAX_REPLICAS]]
            unplaced = len(place_all(replacements, view))
            unplaced += sum(pod in replacements for name in lost for pod in view.nodes[name].pods)
            if unplaced:
                return unmet(
                    f"If {zone} were lost, {unplaced} of the {len(replacements)} replacements of {subject.name} "
                    "would find no working node; wanted a node for each.",
                    self.workload.show_spec,
                )
        return met("The other zones would take over.")


class CanRollOut(WorkloadCheck):
    """The Deployment's next revision would finish on the current nodes, never with fewer than `available` pods."""

    check: Literal["can-roll-out"] = "can-roll-out"
    available: Count

    def examine(self, subject: Subject) -> Finding:
        workload, look_at = subject.now, self.workload.show_spec
        _, unavailable = workload.rollout_limits
        if workload.size - unavailable < self.available:
            return unmet(
                f"A rollout of {subject.name} may go down to {max(workload.size - unavailable, 0)} available; "
                f"wanted at least {self.available}.",
                look_at,
            )
        if workload.is_paused:
            return unmet(f"{subject.name} is paused; wanted its rollouts to continue.", look_at)
        view, old = healthy_view(subject.snapshot), workload.placed_pods
        pods = subject.new_pods(min(workload.size, MAX_REPLICAS))
        new = [with_labels(pod, {TEMPLATE_HASH: NEXT_REVISION}) for pod in pods]
        for done, pod in enumerate(new):
            staying = rollout_step(workload, Sizes(new=done, old=len(old)), new_ready=done).old
            view, old = view.without_pods(old[staying:]), old[:staying]
            if not (node := first_fit(pod, view)):
                return unmet(
                    f"The next rollout of {subject.name} would get stuck with {done} of {len(new)} pods replaced; "
                    "wanted it to finish by itself.",
                    look_at,
                )
            view.assume(pod, node)
        return met("Its next rollout would finish too.")


def _replacement_of(pod: Json, subject: Subject) -> Json:
    """A StatefulSet's pod comes back with its ordinal, and so with its own volumes."""
    workload, index = subject.now.obj, subject.snapshot.index
    return without_unmade_claims(next_pod(workload, index, ordinal_of(pod)), workload, index)
