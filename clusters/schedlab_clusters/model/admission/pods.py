"""The admission plugins in the API server's order, and their joint result."""

from collections.abc import Callable, Iterator
from copy import deepcopy

from ...kube.index import Index
from ...kube.objects import Json, annotations_of, name_of, uid_of
from ..scheduling.claims import BIND_COMPLETED, volume_name
from . import (
    default_tolerations,
    limit_ranges,
    node_selectors,
    pod_security,
    priority,
    quotas,
    runtime_class,
    validation,
)
from .refusal import Refusal

# The API's own defaults are set whenever a pod is decoded: when it arrives, and again when it has been stored.
_MUTATING = (validation, limit_ranges, priority, default_tolerations, runtime_class, node_selectors, validation)
_VALIDATING = (priority, runtime_class, node_selectors, validation, limit_ranges, pod_security, quotas)
_DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class"


def is_stored(obj: Json) -> bool:
    """Return whether the object came from an API server. An anonymized dump may have no UIDs."""
    return bool(uid_of(obj) or obj["metadata"].get("creationTimestamp"))


def with_defaults(objects: list[Json]) -> list[Json]:
    index = Index(objects)
    fill: dict[str, Callable[[Json, Index], Json]] = {"Pod": admitted, "PersistentVolumeClaim": _admitted_claim}
    return [fill[obj["kind"]](obj, index) if obj["kind"] in fill and not is_stored(obj) else obj for obj in objects]


def _admitted_claim(claim: Json, index: Index) -> Json:
    """It gets the default StorageClass, and the volume that it names."""
    claim = deepcopy(claim)
    defaults = [c for c in index.of_kind("StorageClass") if annotations_of(c).get(_DEFAULT_CLASS) == "true"]
    if defaults and claim["spec"].get("storageClassName") is None:
        claim["spec"]["storageClassName"] = name_of(defaults[-1])
    if index.named("PersistentVolume", "", volume_name(claim)):
        claim["metadata"]["annotations"] = {**annotations_of(claim), BIND_COMPLETED: "yes"}
    return claim


def admitted(pod: Json, index: Index) -> Json:
    """Return the pod with its defaults, whether or not it would be refused."""
    pod = {**pod, "spec": deepcopy(pod["spec"])}
    for plugin in _MUTATING:
        plugin.set_defaults(pod, index)
    return pod


def refusals(pod: Json, index: Index, beside: list[Json] | None = None) -> Iterator[Refusal]:
    """Yield each reason why the API server would refuse the pod, which must already have its defaults.

    `beside` gives the pods that quotas are to count, in place of those that they have counted.
    """
    yield from lasting_refusals(pod, index)
    yield from (excess.refusal for excess in quotas.excesses(pod, index, beside))


def lasting_refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    """Yield the refusals that more room in a quota would not end."""
    for plugin in _VALIDATING:
        yield from plugin.refusals(pod, index)
