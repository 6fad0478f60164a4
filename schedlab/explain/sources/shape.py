"""Checks a value against a shape, so that the model meets only what an API server could have given it.

A shape is a mapping of fields (`!` marks one that is required), a list of one shape, a tuple of allowed words, a
type, or a function. Fields that a shape does not name are dropped, and so are nulls.
"""

import json
from collections.abc import Callable
from typing import Any

from schedlab_clusters.quantity import thousandths

Check = Callable[[Any], Any]  # returns the value to keep

_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", dict: "a mapping", list: "a list"}


class Misshapen(Exception):
    def __init__(self, problem: str, *path: str | int) -> None:
        super().__init__(problem)
        self._path = list(path)

    def within(self, step: str | int) -> "Misshapen":
        self._path.insert(0, step)
        return self

    @property
    def field(self) -> str:
        return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self._path).removeprefix(".")


def _wrong(value: Any, wanted: str) -> Misshapen:
    found = _TYPE_NAMES[type(value)] if isinstance(value, dict | list) else json.dumps(value)[:60]
    advice = " Put it in quotes." if wanted == "text" and isinstance(value, int | float) else ""
    return Misshapen(f"must be {wanted}, not {found}.{advice}")


def checker(shape: Any) -> Check:
    if isinstance(shape, dict):
        return _fields(shape)
    if isinstance(shape, list):
        return _list_of(checker(shape[0]))

    def is_word(value: Any) -> Any:
        if value not in shape:
            raise _wrong(value, " or ".join(filter(None, shape)))
        return value

    def is_of_type(value: Any) -> Any:
        if type(value) is not shape:
            raise _wrong(value, _TYPE_NAMES[shape])
        return value

    return is_word if isinstance(shape, tuple) else is_of_type if isinstance(shape, type) else shape


def _fields(shape: dict[str, Any]) -> Check:
    checks = {field.removesuffix("!"): checker(inner) for field, inner in shape.items()}
    required = [field.removesuffix("!") for field in shape if field.endswith("!")]
    by_outline = {_outline(field): field for field in checks}
    ignored: set[str] = set()

    def check(value: Any) -> Any:
        if type(value) is not dict:
            raise _wrong(value, "a mapping")
        kept = {}
        for field, inner in value.items():
            if field in ignored or inner is None:
                continue
            if field in checks:
                try:
                    kept[field] = checks[field](inner)
                except Misshapen as fault:
                    raise fault.within(field) from None
            elif meant := by_outline.get(_outline(field)):
                # Ignoring it would give a verdict on another pod than the one that was meant.
                raise Misshapen(f"is not a field. Write {meant}.", field)
            else:
                ignored.add(field)
        for field in required:
            if field not in kept:
                raise Misshapen("is missing.", field)
        return kept

    return check


def _outline(field: str) -> str:
    return field.lower().replace("_", "").replace("-", "").removesuffix("s")


def _list_of(check_item: Check) -> Check:
    def check(value: Any) -> Any:
        if type(value) is not list:
            raise _wrong(value, "a list")
        kept: list[Any] = []
        try:
            for item in value:
                kept.append(check_item(item))
        except Misshapen as fault:
            raise fault.within(len(kept)) from None
        return kept

    return check


def texts(value: Any) -> Any:
    """Labels and the like, where a key with no value has the empty one."""
    if type(value) is not dict:
        raise _wrong(value, "a mapping")
    for key, text in value.items():
        if text is None:
            value[key] = ""
        elif type(text) is not str:
            raise _wrong(text, "text").within(key)
    return value


def quantities(value: Any) -> Any:
    if type(value) is not dict:
        raise _wrong(value, "a mapping")
    for resource, stated in value.items():
        try:
            is_valid = type(stated) in (str, int, float) and thousandths(stated) >= 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise _wrong(stated, "a quantity such as 500m, 2 or 4Gi").within(resource)
        value[resource] = str(stated)
    return value
