"""Which of a workload's revisions its next pod has. That is not always the template in its spec."""

from ...kube.index import Index
from ...kube.objects import REVISION_LABEL, Json, dig, labels_of
from ...kube.templates import template_of
from ...kube.workload import TEMPLATE_HASH, replica_set_with_the_template, revision_of
from ..admission.pods import is_stored

# Stands for the hash of a template that its controller has not seen yet. No pod that exists has it.
NEXT_REVISION = "next"


def current_replica_set(workload: Json, index: Index) -> Json | None:
    """The ReplicaSet that makes a Deployment's next pod, if it exists. A paused one scales what it already runs."""
    replica_sets = index.owned("ReplicaSet", workload) if is_stored(workload) and "spec" in workload else []
    updated = replica_set_with_the_template(workload, replica_sets)
    if not dig(workload, "spec", "paused"):
        return updated
    in_use = [found for found in replica_sets if dig(found, "spec", "replicas")]
    if updated and (updated in in_use or not in_use):
        return updated
    return max(in_use or replica_sets, key=revision_of, default=None)


def current_template(workload: Json, index: Index) -> Json:
    """The template of the workload's next pod, with the label of its revision where that is known."""
    if current := current_replica_set(workload, index):
        return template_of(current)
    if workload["kind"] == "Deployment":
        return with_labels(template_of(workload), {TEMPLATE_HASH: NEXT_REVISION})
    if workload["kind"] == "StatefulSet":
        revision = dig(workload, "status", "updateRevision") or NEXT_REVISION
        return with_labels(template_of(workload), {REVISION_LABEL: revision})
    return template_of(workload)


def first_ordinal(stateful_set: Json) -> int:
    return dig(stateful_set, "spec", "ordinals", "start") or 0


def is_below_partition(stateful_set: Json, ordinal: int) -> bool:
    """Such a pod is made again as it was."""
    partition = dig(stateful_set, "spec", "updateStrategy", "rollingUpdate", "partition") or 0
    return ordinal < first_ordinal(stateful_set) + partition


def template_for(stateful_set: Json, ordinal: int, index: Index) -> Json:
    """An earlier template is in a ControllerRevision, which is not read, so a pod that has it stands for it."""
    template = current_template(stateful_set, index)
    kept, present = dig(stateful_set, "status", "currentRevision"), labels_of(template)[REVISION_LABEL]
    if kept != present and is_below_partition(stateful_set, ordinal):
        for pod in index.owned("Pod", stateful_set):
            revision = labels_of(pod).get(REVISION_LABEL, present)
            if revision != present and kept in (None, revision):
                spec = pod["spec"] | {"nodeName": dig(template, "spec", "nodeName") or ""}
                return {"metadata": {"labels": labels_of(pod)}, "spec": spec}
    return template


def with_labels(template: Json, labels: dict[str, str]) -> Json:
    return template | {"metadata": (template.get("metadata") or {}) | {"labels": labels_of(template) | labels}}
