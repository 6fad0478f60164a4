"""Makes a twin's controllers agree with its pods, so that none of them starts a rollout."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

from schedlab_clusters.kube.index import Index, Key
from schedlab_clusters.kube.objects import (
    PRESENT_REVISION,
    REVISION_LABEL,
    Json,
    annotations_of,
    dig,
    is_active,
    items,
    labels_of,
    namespace_of,
    node_of,
)
from schedlab_clusters.kube.workload import TEMPLATE_HASH
from schedlab_clusters.model.scheduling.requests import stated_requests
from schedlab_clusters.model.scheduling.view import REQUIRED

from ..explain.target import deployment_name
from .pod_specs import without, without_usual_tolerations

REVISION = "deployment.kubernetes.io/revision"
# It keeps apart revisions that differed only in what a twin leaves out, such as a variable.
_FORMER = "sim.schedlab.test/former-revision"


def _age(obj: Json) -> str:
    return str(obj["metadata"].get("creationTimestamp", ""))


def _template_of(pod: Json, labels: dict[str, str]) -> Json:
    spec = deepcopy(without(pod["spec"], "nodeName", "priority", "preemptionPolicy", "overhead", "schedulingGates"))
    without_usual_tolerations(spec)
    return {"metadata": {"labels": labels}, "spec": spec}


def _controller(kind: str, name: str, pod: Json, template: Json, **spec: object) -> Json:
    metadata = {"name": name, "namespace": namespace_of(pod), "creationTimestamp": _age(pod)}
    selector = {"matchLabels": dict(labels_of(template))}
    return {"kind": kind, "metadata": metadata, "spec": {**spec, "selector": selector, "template": template}}


def missing_controllers(objects: Sequence[Json]) -> Iterator[Json]:
    """From their pods, for a dump that lacks them. Without them, a drained pod would not come back."""
    index, replica_sets = Index(objects), defaultdict(list)
    pods_by_owner = defaultdict(list)
    for pod in filter(is_active, index.of_kind("Pod")):
        pods_by_owner[Key.of_owner(pod)].append(pod)
    for (kind, namespace, name), owned in pods_by_owner.items():
        pods = sorted(owned, key=_age)
        if index.named(kind, namespace, name) or not (shared := _shared_labels(pods)):
            continue
        if kind == "DaemonSet":
            yield _daemon_set(name, pods, shared)
        elif kind == "ReplicaSet":
            found = _controller(kind, name, pods[-1], _template_of(pods[-1], shared), replicas=len(pods))
            found["metadata"]["labels"] = dict(shared)
            replica_sets[namespace, deployment_name(pods[-1]) or ""].append(found)
    for (namespace, name), found_sets in replica_sets.items():
        yield from found_sets
        deployment, newest = index.named("Deployment", namespace, name), max(found_sets, key=_age)
        # In a rollout, what the Deployment would do next is not known.
        if name and not deployment and len(found_sets) == 1 and len(labels_of(newest)) > 1:
            template = _template_of(newest["spec"]["template"], without(labels_of(newest), TEMPLATE_HASH))
            yield (deployment := _controller("Deployment", name, newest, template, replicas=newest["spec"]["replicas"]))
        for found in found_sets if deployment else ():
            found["metadata"]["ownerReferences"] = [{"kind": "Deployment", "name": name, "controller": True}]
        if deployment and _has_the_containers_of(newest, deployment):
            template = newest["spec"]["template"] = deepcopy(deployment["spec"]["template"])
            template["metadata"]["labels"] = labels_of(template) | {TEMPLATE_HASH: labels_of(newest)[TEMPLATE_HASH]}
            newest["spec"]["selector"] = {"matchLabels": dict(labels_of(template))}


def _shared_labels(pods: Sequence[Json]) -> dict[str, str]:
    return {
        key: value for key, value in labels_of(pods[0]).items() if all(labels_of(p).get(key) == value for p in pods)
    }


def _has_the_containers_of(replica_set: Json, deployment: Json) -> bool:
    """A webhook may have added others to the pods."""
    own, wanted = (items(each, "spec", "template", "spec", "containers") for each in (replica_set, deployment))
    return all(
        any(
            each["image"] == other["image"] and stated_requests(each).items() <= stated_requests(other).items()
            for other in own
        )
        for each in wanted
    )


def _daemon_set(name: str, pods: Sequence[Json], labels: dict[str, str]) -> Json:
    """Which other nodes it would want is not known, so it wants only those that have its pods."""
    template = _template_of(pods[-1], without(labels, REVISION_LABEL, "pod-template-generation") or labels)
    terms: list[Json] = []
    for pod in pods:
        if node_of(pod):
            terms.append({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node_of(pod)]}]})
        else:
            terms += items(pod, "spec", "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms")
    template["spec"]["affinity"] = {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}
    return _controller("DaemonSet", name, pods[-1], template, updateStrategy={"type": "OnDelete"})


def keep_revisions_apart(objects: Sequence[Json]) -> None:
    index = Index(objects)
    for deployment in index.of_kind("Deployment"):
        present, seen = annotations_of(deployment).get(REVISION), set[str]()
        newest_first = sorted(index.owned("ReplicaSet", deployment), key=_age, reverse=True)
        for found in sorted(newest_first, key=lambda each: annotations_of(each).get(REVISION) != present):
            template = found["spec"]["template"]
            labels = without(labels_of(template), TEMPLATE_HASH)
            if (text := json.dumps([template["spec"], labels, annotations_of(template)], sort_keys=True)) in seen:
                mark = annotations_of(found).get(REVISION, str(len(seen)))
                template["metadata"]["annotations"] = annotations_of(template) | {_FORMER: mark}
            seen.add(text)


def note_present_revision(original: Json, plain: Json, index: Index) -> None:
    """Of a StatefulSet or a DaemonSet."""
    revision = dig(original, "status", "updateRevision")
    # A DaemonSet's status gives only how many pods have it.
    if not revision and (not original.get("status") or dig(original, "status", "updatedNumberScheduled")):
        newest = max(index.owned("Pod", original), key=_age, default={})
        revision = labels_of(newest).get(REVISION_LABEL)
    if revision:
        plain["metadata"].setdefault("annotations", {})[PRESENT_REVISION] = revision


def plain_job(original: Json, plain: Json) -> None:
    """It has only the work that is left. Its pods keep the labels with its former UID."""
    spec = plain["spec"]
    if "completions" in spec:
        spec["completions"] = max(spec["completions"] - (dig(original, "status", "succeeded") or 0), 1)
    if spec.get("selector"):
        spec["manualSelector"] = True
