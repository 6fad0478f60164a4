"""Pods of other applications, to ask whether a selector is wider than the workload that it is meant for."""

from collections.abc import Iterator

from schedlab_clusters.kube.objects import Json, dig, is_deleting, items, labels_of, uid_of
from schedlab_clusters.kube.selectors import selector_text
from schedlab_clusters.kube.workload import Workload, pod_from_template
from schedlab_clusters.state.snapshot import Snapshot

OTHER_NAMESPACE = "another-team"
_OTHER_APPLICATION = "another-app"


def stranger_to(staged: Workload, now: Workload) -> Json:
    """A pod that someone may add tomorrow. It has another name, and shares general labels such as `track=stable`.

    It shares no label that the learner invented, since nothing says that anyone else would use that.
    """
    present, general = labels_of(now.template), _general_keys(staged)
    labels = {key: value if key in general else _OTHER_APPLICATION for key, value in present.items()}
    return _pod(now.namespace, labels)


def _general_keys(workload: Workload) -> set[str]:
    """Those of its pods' labels that neither are in its selector nor hold its name."""
    if not (selector := dig(workload.obj, "spec", "selector")):
        return set()
    selecting = {*(selector.get("matchLabels") or {}), *(each["key"] for each in items(selector, "matchExpressions"))}
    return {key for key, value in labels_of(workload.template).items() if workload.name not in value} - selecting


def namesake_of(pod: Json) -> Json:
    """The same application in another namespace, such as a copy for testing."""
    return _pod(OTHER_NAMESPACE, labels_of(pod))


def others_than(workload: Workload, snapshot: Snapshot) -> Iterator[tuple[str, Json]]:
    """The name and a new pod of every other workload, also of one that has no pod now."""
    for other in snapshot.workloads:
        if uid_of(other.obj) != uid_of(workload.obj) and not is_deleting(other.obj):
            yield other.name, pod_from_template(other.template, other.namespace, other.name)


def too_wide(selector: Json | None, name: str) -> str:
    """Continues a sentence that begins with whatever has the selector."""
    return (
        f"selects pods with {selector_text(selector)}, which another application's pods could have too; "
        f"wanted a selector that only {name} matches"
    )


def _pod(namespace: str, labels: dict[str, str]) -> Json:
    return {
        "kind": "Pod",
        "metadata": {"name": _OTHER_APPLICATION, "namespace": namespace, "labels": labels},
        "spec": {},
    }
