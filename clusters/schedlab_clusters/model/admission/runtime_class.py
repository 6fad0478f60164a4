"""A RuntimeClass gives its pods overhead, a nodeSelector and tolerations."""

from collections.abc import Iterator

from ...kube.index import Index
from ...kube.objects import Json, dig, items
from .refusal import Refusal


def runtime_of(pod: Json, index: Index) -> Json | None:
    return index.named("RuntimeClass", "", pod["spec"].get("runtimeClassName") or "")


def set_defaults(pod: Json, index: Index) -> None:
    """Its nodeSelector is added in node_selectors.py."""
    spec, runtime = pod["spec"], runtime_of(pod, index)
    if overhead := dig(runtime, "overhead", "podFixed"):
        spec["overhead"] = spec.get("overhead") or overhead
    own = items(spec, "tolerations")
    spec["tolerations"] = own + [each for each in items(runtime, "scheduling", "tolerations") if each not in own]


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    if (name := pod["spec"].get("runtimeClassName")) and not runtime_of(pod, index):
        yield Refusal("RuntimeClass", f"There is no RuntimeClass {name}.", missing_kind="RuntimeClass")
