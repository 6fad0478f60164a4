"""Where a pod's settings came from: its controller's present template, an earlier one, or admission."""

from collections.abc import Iterator

from schedlab_clusters.kube.index import Index
from schedlab_clusters.kube.objects import (
    REVISION_LABEL,
    Json,
    annotations_of,
    dig,
    items,
    labels_of,
    name_of,
    namespace_of,
)
from schedlab_clusters.kube.quantity import amounts
from schedlab_clusters.kube.selectors import label_text
from schedlab_clusters.kube.templates import containers_of, template_of
from schedlab_clusters.model.admission.node_selectors import imposed_selectors
from schedlab_clusters.model.admission.pods import is_stored
from schedlab_clusters.model.controllers.next_pod import next_pod, ordinal_of
from schedlab_clusters.model.scheduling.requests import stated_requests

_LIMIT_RANGER = "kubernetes.io/limit-ranger"


def successor_of(pod: Json, index: Index) -> Json | None:
    """The pod that would take its place, if the template has changed and its controller does not replace it."""
    owner = index.owner(pod)
    if not owner or owner["kind"] not in ("StatefulSet", "ReplicaSet") or not is_stored(pod):
        return None
    successor = next_pod(owner, index, ordinal_of(pod))
    if (present := dig(owner, "status", "updateRevision")) and REVISION_LABEL in labels_of(pod):
        is_older = labels_of(pod)[REVISION_LABEL] != present and labels_of(successor)[REVISION_LABEL] == present
    else:
        is_older = _lacks_something_of(template_of(owner)["spec"], pod["spec"])
    return successor | {"metadata": pod["metadata"] | {"labels": labels_of(successor)}} if is_older else None


def _lacks_something_of(template: Json, spec: Json) -> bool:
    """Admission only adds to a pod, so what the pod has more proves nothing."""
    requests = {container.get("name"): amounts(stated_requests(container)) for container in containers_of(spec)}
    return (
        any(
            not amounts(stated_requests(each)).items() <= requests.get(each.get("name"), {}).items()
            for each in containers_of(template)
        )
        or not (template.get("nodeSelector") or {}).items() <= (spec.get("nodeSelector") or {}).items()
        or any(toleration not in items(spec, "tolerations") for toleration in items(template, "tolerations"))
    )


def has_default_resources(pod: Json) -> bool:
    return _LIMIT_RANGER in annotations_of(pod)


def additions(pod: Json, index: Index, *, is_outdated: bool) -> Iterator[str]:
    """What admission gave the pod, and would give it again."""
    spec, imposed = pod["spec"], {each.source: each.labels for each in imposed_selectors(pod, index)}
    for source, selector in imposed.items():
        labels = " and ".join(label_text(key, selector) for key in selector)
        yield f"{source} adds {labels} to the nodeSelector of each such pod. Removing it from the pod does not last."
    if name := spec.get("runtimeClassName"):
        if overhead := spec.get("overhead"):
            sizes = " and ".join(f"{size} {resource}" for resource, size in overhead.items())
            yield f"RuntimeClass {name} adds {sizes} to what the pod requests."
        if is_stored(pod) and not index.named("RuntimeClass", "", name):
            yield f"RuntimeClass {name} was not read. It may have added the pod's nodeSelector and tolerations."
    if has_default_resources(pod):
        ranges = " or ".join(map(name_of, index.of_kind("LimitRange", namespace_of(pod))))
        what = annotations_of(pod)[_LIMIT_RANGER].removeprefix("LimitRanger plugin set: ")
        yield f"{f'LimitRange {ranges}' if ranges else 'A LimitRange'} set what the pod left out: {what}."
    if (template := dig(index.owner(pod), "spec", "template", "spec")) and not is_outdated:
        known = {*(template.get("nodeSelector") or {}), *(key for selector in imposed.values() for key in selector)}
        added = [f"nodeSelector {key}" for key in spec.get("nodeSelector") or {} if key not in known]
        names = {container.get("name") for container in containers_of(template)}
        added += [f"container {each.get('name')}" for each in containers_of(spec) if each.get("name") not in names]
        if added:
            yield f"The pod has {' and '.join(added)}, and its template does not. A webhook or a policy may add that."
