"""Checks a value against a shape, so that the model receives only what an API server could have returned.

A shape is a mapping of fields (`!` marks one that is required), a list of one shape, a tuple of allowed words, a
type, or a function. Nulls, and fields that a shape does not name, are removed from the value.
"""

import json
from collections.abc import Callable
from typing import Any

from schedlab_clusters.kube.quantity import thousandths

Check = Callable[[Any], None]

_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", dict: "a mapping", list: "a list"}


class InvalidField(Exception):
    def __init__(self, problem: str, *path: str | int) -> None:
        super().__init__(problem)
        self._path = list(path)

    def within(self, step: str | int) -> "InvalidField":
        self._path.insert(0, step)
        return self

    @property
    def field(self) -> str:
        return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self._path).removeprefix(".")


def _wrong(value: Any, wanted: str) -> InvalidField:
    found = _TYPE_NAMES[type(value)] if isinstance(value, dict | list) else json.dumps(value)[:60]
    advice = " Put it in quotes." if wanted == "text" and isinstance(value, int | float) else ""
    return InvalidField(f"must be {wanted}, not {found}.{advice}")


def checker(shape: Any) -> Check:
    if isinstance(shape, dict):
        return _fields(shape)
    if isinstance(shape, list):
        return _list_of(checker(shape[0]))

    def is_word(value: Any) -> None:
        if value not in shape:
            raise _wrong(value, " or ".join(filter(None, shape)))

    def is_of_type(value: Any) -> None:
        if type(value) is not shape:
            raise _wrong(value, _TYPE_NAMES[shape])

    if isinstance(shape, tuple):
        return is_word
    return is_of_type if isinstance(shape, type) else shape


def _fields(shape: dict[str, Any]) -> Check:
    shapes = {field.removesuffix("!"): inner for field, inner in shape.items()}
    checks = {field: checker(inner) for field, inner in shapes.items()}
    required = [field.removesuffix("!") for field in shape if field.endswith("!")]
    by_normalized = {_normalized(field): field for field in checks}
    ignored: set[str] = set()

    def check(value: Any) -> None:
        if type(value) is not dict:
            raise _wrong(value, "a mapping")
        dropped = []
        for field, inner in value.items():
            if field in ignored or inner is None:
                dropped.append(field)
            elif field not in shapes:
                # Ignoring a misspelt field would explain a different pod from the one that was intended.
                if intended := by_normalized.get(_normalized(field)):
                    raise InvalidField(f"is not a field. Write {intended}.", field)
                ignored.add(field)
                dropped.append(field)
            elif type(inner) is not shapes[field]:  # most values need no call, which saves time on a large dump
                try:
                    checks[field](inner)
                except InvalidField as error:
                    raise error.within(field) from None
        for field in dropped:
            del value[field]
        for field in required:
            if field not in value:
                raise InvalidField("is missing.", field)

    return check


def _normalized(field: str) -> str:
    return field.lower().replace("_", "").replace("-", "").removesuffix("s")


def _list_of(check_item: Check) -> Check:
    def check(value: Any) -> None:
        if type(value) is not list:
            raise _wrong(value, "a list")
        for place, item in enumerate(value):
            try:
                check_item(item)
            except InvalidField as error:
                raise error.within(place) from None

    return check


def texts(value: Any) -> None:
    """Check a mapping of strings, such as labels. A key with no value gets the empty string."""
    if type(value) is not dict:
        raise _wrong(value, "a mapping")
    for key, text in value.items():
        if text is None:
            value[key] = ""
        elif type(text) is not str:
            raise _wrong(text, "text").within(key)


def quantities(value: Any) -> None:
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
