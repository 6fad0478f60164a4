"""A RuntimeClass gives its pods overhead, a nodeSelector and tolerations."""

import math
from collections.abc import Iterator

from ...kube.index import Index
from ...kube.objects import Json, dig, items
from ..scheduling.taint_toleration import covers
from .refusal import Refusal


def runtime_of(pod: Json, index: Index) -> Json | None:
    return index.named("RuntimeClass", "", pod["spec"].get("runtimeClassName") or "")


def set_defaults(pod: Json, index: Index) -> None:
    """Its nodeSelector is added in node_selectors.py."""
    spec, runtime = pod["spec"], runtime_of(pod, index)
    if overhead := dig(runtime, "overhead", "podFixed"):
        spec["overhead"] = spec.get("overhead") or overhead
    if dig(runtime, "scheduling") is not None:
        spec["tolerations"] = _broadest(items(spec, "tolerations") + items(runtime, "scheduling", "tolerations"))


def _broadest(tolerations: list[Json]) -> list[Json]:
    """The first toleration that matches a taint sets the time limit, so it matters that narrower ones are dropped."""
    kept: list[Json] = []
    for toleration in tolerations:
        if not any(_includes(other, toleration) for other in kept):
            kept = [other for other in kept if not _includes(toleration, other)] + [toleration]
    return kept


def _includes(broad: Json, narrow: Json) -> bool:
    if narrow.get("operator") == "Exists" and broad.get("operator") != "Exists":
        return False
    return _seconds(broad) >= _seconds(narrow) and covers(broad, {"key": "", "effect": ""} | narrow)


def _seconds(toleration: Json) -> float:
    seconds: int | None = toleration.get("tolerationSeconds")
    return math.inf if seconds is None else seconds


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    if (name := pod["spec"].get("runtimeClassName")) and not runtime_of(pod, index):
        yield Refusal("RuntimeClass", f"There is no RuntimeClass {name}.", missing_kind="RuntimeClass")
