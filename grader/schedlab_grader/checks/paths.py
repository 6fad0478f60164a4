"""How a check names a field of an object: by a plain dotted path, or by JSONPath."""

import json
import re
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator

from schedlab_clusters.kube.objects import Json

if TYPE_CHECKING:
    from jsonpath import CompoundJSONPath, JSONPath
    from jsonpath.selectors import Filter

_PLAIN = re.compile(r"(?![$.])[^\[\]{}*\\]+")


def values_at(path: str, obj: Json) -> list[Any]:
    return _follow(path.split("."), obj) if _PLAIN.fullmatch(path) else _compiled(path).findall(obj)


def field_name(path: str) -> str:
    return _described(path)[0]


def in_words(path: str) -> str:
    """For a learner, who need not know JSONPath: the field's dotted name, and which of its entries are meant."""
    field, entries = _described(path)
    return f"{field}, in {' and '.join(entries)}" if entries else field


def _described(path: str) -> tuple[str, list[str]]:
    if _PLAIN.fullmatch(path):
        return path, []
    from jsonpath import JSONPath
    from jsonpath.selectors import Filter, IndexSelector, NameSelector, SliceSelector

    if not isinstance(compiled := _compiled(path), JSONPath):
        return "the fields that the lab checks", []
    names: list[str] = []
    entries = []
    for segment in compiled.segments:
        owner = names[-1] if names else "the object"
        if named := [each.name for each in segment.selectors if isinstance(each, NameSelector)]:
            names.append(" and ".join(named))
        for each in segment.selectors:
            if isinstance(each, IndexSelector):
                entries.append(f"entry {each.index + 1} of {owner}" if each.index >= 0 else f"the end of {owner}")
            elif isinstance(each, Filter) and (condition := _condition_in_words(each)):
                entries.append(f"the {owner} whose {condition}")
            elif isinstance(each, Filter | SliceSelector):
                entries.append(f"the {owner} that the lab checks")
    return ".".join(names) or "its content", entries


def _condition_in_words(selector: "Filter") -> str | None:
    """Only a field's comparison with one value is simple enough to say."""
    from jsonpath.filter import FilterExpressionLiteral, InfixExpression, RelativeFilterQuery
    from jsonpath.selectors import NameSelector

    match selector.expression.expression:
        case InfixExpression(
            left=RelativeFilterQuery(path=field),
            operator="==" | "!=" as operator,
            right=FilterExpressionLiteral() as right,
        ):
            selectors = [each for segment in field.segments for each in segment.selectors]
            names = [each.name for each in selectors if isinstance(each, NameSelector)]
            if names and len(names) == len(selectors):
                return f"{'.'.join(names)} {'is' if operator == '==' else 'is not'} {json.dumps(right.value)}"
    return None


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
