"""A pod gets its priority from the PriorityClass that it names, or else from the default one."""

from collections.abc import Iterator

from ...kube.index import Index
from ...kube.objects import CRITICAL_PRIORITY, Json, name_of
from .refusal import Refusal

_BUILT_IN = {"system-cluster-critical": CRITICAL_PRIORITY, "system-node-critical": CRITICAL_PRIORITY + 1000}


def set_defaults(pod: Json, index: Index) -> None:
    spec = pod["spec"]
    if spec.get("priority") is None and (found := _class_of(spec, index)):
        spec["priority"] = found.get("value", 0)
        spec["priorityClassName"] = name_of(found)
        spec["preemptionPolicy"] = spec.get("preemptionPolicy") or _policy_of(found)


def refusals(pod: Json, index: Index) -> Iterator[Refusal]:
    spec = pod["spec"]
    found, name = _class_of(spec, index), spec.get("priorityClassName")
    if name and not found:
        yield Refusal("Priority", f"There is no PriorityClass {name}.", missing_kind="PriorityClass")
    elif spec.get("preemptionPolicy") not in (None, policy := _policy_of(found or {})):
        message = f"The pod sets preemptionPolicy to {spec['preemptionPolicy']}, but its priority comes with {policy}."
        yield Refusal("Priority", message, missing_kind="" if found else "PriorityClass")


def _class_of(spec: Json, index: Index) -> Json | None:
    name = spec.get("priorityClassName")
    if name in _BUILT_IN:
        return {"metadata": {"name": name}, "value": _BUILT_IN[name]}
    if name:
        return index.named("PriorityClass", "", name)
    defaults = (found for found in index.of_kind("PriorityClass") if found.get("globalDefault"))
    return min(defaults, key=lambda found: found.get("value", 0), default=None)


def _policy_of(priority_class: Json) -> str:
    return priority_class.get("preemptionPolicy") or "PreemptLowerPriority"
