"""A pod's RuntimeClass and its namespace can each add to its nodeSelector."""

from collections.abc import Iterator
from typing import NamedTuple

from ...kube.index import Index
from ...kube.objects import Json, annotations_of, dig, name_of, namespace_of
from ...kube.selectors import has_labels
from .refusal import Refusal
from .runtime_class import runtime_of

_ANNOTATIONS = ("scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector")


class ImposedSelector(NamedTuple):
    plugin: str
    source: str
    labels: dict[str, str]


def imposed_selectors(pod: Json, index: Index) -> Iterator[ImposedSelector]:
    runtime = runtime_of(pod, index)
    if runtime and (labels := dig(runtime, "scheduling", "nodeSelector")):
        yield ImposedSelector("RuntimeClass", f"RuntimeClass {name_of(runtime)}", labels)
    namespace = namespace_of(pod)
    annotations = annotations_of(index.named("Namespace", "", namespace) or {})
    for annotation in _ANNOTATIONS:
        pairs = (pair.partition("=") for pair in annotations.get(annotation, "").split(",") if "=" in pair)
        labels = {key.strip(): value.strip() for key, _, value in pairs}
        # The annotation does nothing without its plugin, and only the namespace's pods show whether that is on.
        if labels and any(has_labels(labels, _selector_of(each)) for each in index.of_kind("Pod", namespace)):
            yield ImposedSelector("PodNodeSelector", f"The annotation {annotation} of namespace {namespace}", labels)


def set_defaults(pod: Json, index: Index) -> None:
    for imposed in imposed_selectors(pod, index):
        pod["spec"]["nodeSelector"] = imposed.labels | _selector_of(pod)


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    for plugin, source, labels in imposed_selectors(pod, index):
        if conflicts := [key for key, value in _selector_of(pod).items() if labels.get(key, value) != value]:
            yield Refusal(plugin, f"{source} wants another value for {conflicts[0]} than the pod's nodeSelector has.")


def _selector_of(pod: Json) -> dict[str, str]:
    return pod["spec"].get("nodeSelector") or {}
