"""How a check names a field of an object: by a plain dotted path, or by JSONPath."""

import re
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator

from schedlab_clusters.kube.objects import Json

if TYPE_CHECKING:
    from jsonpath import CompoundJSONPath, JSONPath

_PLAIN = re.compile(r"(?![$.])[^\[\]{}*\\]+")


def values_at(path: str, obj: Json) -> list[Any]:
    return _follow(path.split("."), obj) if _PLAIN.fullmatch(path) else _compiled(path).findall(obj)


def _follow(words: list[str], value: Any) -> list[Any]:
    if not words:
        return [value]
    if isinstance(value, list):
        if words[0].isdecimal():
            return _follow(words[1:], value[int(words[0])]) if int(words[0]) < len(value) else []
        return [found for item in value for found in _follow(words, item)]
    if isinstance(value, dict):
        # A key may have dots of its own, and so be several words.
        for count in range(1, len(words) + 1):
            key = ".".join(words[:count])
            if key in value and (found := _follow(words[count:], value[key])):
                return found
    return []


@cache
def _compiled(path: str) -> "JSONPath | CompoundJSONPath":
    # It is slow to import, and most labs have only plain paths.
    import jsonpath

    root = "$" if path.startswith((".", "[")) else "$."
    try:
        return jsonpath.compile(path if path.startswith("$") else root + path)
    except jsonpath.JSONPathError as error:
        raise ValueError(
            f"this is not a dotted path or a JSONPath ({error.message}). "
            "Write it like spec.containers[0].image or metadata.labels['example.com/team']"
        ) from None


def _parsed(path: str) -> str:
    if not _PLAIN.fullmatch(path):
        _compiled(path)
    return path


FieldPath = Annotated[str, AfterValidator(_parsed)]
