"""Resource quantities as the scheduler counts them: CPU in millicores, all else in whole units, rounded up."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

Resources = Counter[str]

_QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+))(?:[eE]([+-]?\d{1,3})|([KMGTPE]i|[numkMGTPE]))?")
_SCALES = {
    **{suffix: Fraction(1000) ** power for power, suffix in enumerate(["n", "u", "m", "", *"kMGTPE"], start=-3)},
    **{f"{letter}i": Fraction(1024) ** power for power, letter in enumerate("KMGTPE", start=1)},
}


@lru_cache(maxsize=4096)
def amount(resource: str, quantity: str | float) -> int:
    match = _QUANTITY.fullmatch(str(quantity))
    if not match:
        raise ValueError(f"{quantity!r} is not a quantity such as 500m, 2 or 4Gi")
    number, exponent, suffix = match.groups()
    value = Fraction(number) * (Fraction(10) ** int(exponent) if exponent else _SCALES[suffix or ""])
    return math.ceil(value * 1000 if resource == "cpu" else value)


def amounts(quantities: Mapping[str, str | float] | None) -> Resources:
    return Counter({resource: amount(resource, quantity) for resource, quantity in (quantities or {}).items()})


def describe(resource: str, value: int) -> str:
    """A short form for people. It may round."""
    if resource == "cpu":
        return f"{value / 1000:g}"
    if resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-"):
        for suffix in ("Ti", "Gi", "Mi", "Ki"):
            if value >= _SCALES[suffix]:
                return f"{round(float(value / _SCALES[suffix]), 1):g}{suffix}"
    return str(value)
