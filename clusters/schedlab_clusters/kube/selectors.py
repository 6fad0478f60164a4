"""Label selectors and node selectors."""

import re
from collections.abc import Mapping

from .objects import Json, items, labels_of, name_of

_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_EMPTY = '""'


def satisfies(requirement: Json, labels: Mapping[str, str]) -> bool:
    value, wanted = labels.get(requirement["key"]), items(requirement, "values")
    match requirement["operator"]:
        case "In":
            return value in wanted
        case "NotIn":
            return value not in wanted
        case "Exists":
            return value is not None
        case "DoesNotExist":
            return value is None
        case "Gt" | "Lt" as operator:
            if value is None or len(wanted) != 1 or not (_INTEGER.fullmatch(value) and _INTEGER.fullmatch(wanted[0])):
                return False
            return int(value) > int(wanted[0]) if operator == "Gt" else int(value) < int(wanted[0])
    return False


def has_labels(wanted: Mapping[str, str], labels: Mapping[str, str]) -> bool:
    return wanted.items() <= labels.items()


def selects(selector: Json | None, labels: Mapping[str, str]) -> bool:
    """An absent selector matches nothing. An empty one matches everything."""
    if selector is None:
        return False
    if (wanted := selector.get("matchLabels")) and not has_labels(wanted, labels):
        return False
    return all(satisfies(requirement, labels) for requirement in items(selector, "matchExpressions"))


def narrowed(rule: Json, own_labels: Mapping[str, str]) -> Json | None:
    """A spread constraint's or affinity term's selector, with its (mis)matchLabelKeys merged in."""
    selector: Json | None = rule.get("labelSelector")
    if selector is None or not ("matchLabelKeys" in rule or "mismatchLabelKeys" in rule):
        return selector
    extra = [
        {"key": key, "operator": operator, "values": [own_labels[key]]}
        for field, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn"))
        for key in items(rule, field)
        if key in own_labels
    ]
    return {**selector, "matchExpressions": items(selector, "matchExpressions") + extra}


def unmet_requirements(term: Json, node: Json) -> list[Json]:
    fields = {"metadata.name": name_of(node)}
    return [entry for entry in items(term, "matchExpressions") if not satisfies(entry, labels_of(node))] + [
        entry for entry in items(term, "matchFields") if not satisfies(entry, fields)
    ]


def selects_node(node_selector: Json, node: Json) -> bool:
    """Terms are ORed, the requirements within a term are ANDed, and an empty term matches nothing."""
    return any(
        (term.get("matchExpressions") or term.get("matchFields")) and not unmet_requirements(term, node)
        for term in items(node_selector, "nodeSelectorTerms")
    )


def requirement_text(requirement: Json) -> str:
    values = items(requirement, "values")
    return f"{requirement['key']} {requirement['operator']}" + (f" ({', '.join(values)})" if values else "")


def label_text(key: str, labels: Mapping[str, str]) -> str:
    return f"{key}={labels[key] or _EMPTY}" if key in labels else f"no {key} label"


def selector_text(selector: Json | None) -> str:
    if selector is None:
        return "a labelSelector that is missing, and so matches nothing"
    labels = selector.get("matchLabels") or {}
    parts = [*(label_text(key, labels) for key in labels), *map(requirement_text, items(selector, "matchExpressions"))]
    return ", ".join(dict.fromkeys(parts)) or "any labels"
