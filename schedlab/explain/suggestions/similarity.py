"""Detects typos. Similar names that are really different, such as gpu and cpu or zone-a and zone-b, are not typos."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from schedlab_clusters.kube.objects import CONTROL_PLANE, Json
from schedlab_clusters.model.scheduling.taint_toleration import covers

_SEPARATORS = re.compile(r"[-_./]")
_DEPRECATED_KEYS = {"node-role.kubernetes.io/master": CONTROL_PLANE}


@lru_cache(maxsize=4096)
def typo_reason(typed: str, actual: str) -> str | None:
    """Say how the two names differ if it looks like a mistake. Otherwise return None."""
    if typed == actual:
        return None
    if typed.lower() == actual.lower():
        return "names are case-sensitive"
    if _DEPRECATED_KEYS.get(typed) == actual:
        return "that key is no longer used"
    ours, theirs = _SEPARATORS.split(typed.lower()), _SEPARATORS.split(actual.lower())
    if "".join(ours) == "".join(theirs):
        return "the punctuation differs"
    differing = [(one, other) for one, other in zip(ours, theirs, strict=False) if one != other]
    if len(ours) == len(theirs) and len(differing) == 1 and _is_typo(*differing[0]):
        return "it looks like a typo"
    return None


def _shared_start(one: str, other: str) -> int:
    shorter = min(len(one), len(other))
    return next((place for place in range(shorter) if one[place] != other[place]), shorter)


def _is_typo(one: str, other: str) -> bool:
    length, start = max(len(one), len(other)), _shared_start(one, other)
    end = _shared_start(one[start:][::-1], other[start:][::-1])
    one, other = one[start : len(one) - end], other[start : len(other) - end]
    if not (one + other).isalpha():
        return False
    if len(one) == 2 and one == other[::-1]:
        return length >= 3
    return {(0, 1): length >= 4, (1, 0): length >= 4, (1, 1): length >= 5}.get((len(one), len(other)), False)


def intended(typed: str, known: Iterable[str]) -> tuple[str, str] | None:
    """Return the known name that was probably intended, and how it differs."""
    return next(((name, how) for name in known if (how := typo_reason(typed, name))), None)


def intended_label(key: str, value: str, labels: Mapping[str, str]) -> tuple[str, str, str] | None:
    """Return the key and value of the label that was probably intended, and how it differs."""
    if key in labels:
        how = "an empty value is not a wildcard" if not value and labels[key] else typo_reason(value, labels[key])
        return (key, labels[key], how) if how else None
    found = intended(key, (other for other in labels if labels[other].lower() == value.lower()))
    return (found[0], labels[found[0]], found[1]) if found else None


def toleration_mismatch(toleration: Json, taint: Json) -> str | None:
    """Say why a toleration that seems intended for this taint does not match it."""
    key, value, actual = toleration.get("key") or "", toleration.get("value") or "", taint.get("value") or ""
    if covers(toleration, taint):
        return None
    if key != taint["key"]:
        return typo_reason(key, taint["key"])
    if toleration.get("operator") == "Exists" or value == actual:
        return "the effect differs"
    if not value:
        return "without operator: Exists, a missing value matches only the empty value"
    return typo_reason(value, actual)
