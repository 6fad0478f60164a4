"""Parses a dump's text into JSON or YAML documents, with limits on nesting and aliases."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

MAX_DEPTH = 100
MAX_ALIASED_VALUES = 200_000
TRUNCATED = "The file seems to be incomplete: save it again."

_TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep."
_JSON_OPENING = re.compile(r'[\s\[]*(\{\s*)?("|\Z)')
_BETWEEN_JSON = re.compile(r"(?:\s|---|\ufeff)*+")
_YAML_TAG = "tag:yaml.org,2002:"
_LONGEST_NUMBER = 100
_NO_BREAK_SPACE = "there is a no-break space, as in text copied from a web page. Use a plain space."
# The parser reports these mistakes at a later line, with a message that does not name the cause.
_COMMON_MISTAKES = {
    r"^```": "``` is Markdown. Remove that line.",
    r"\A\s*//": "JSON has no comments. Remove it.",
    r"^ *\t": "YAML is indented with spaces, not tabs.",
    r"(:|^ *-?)\xa0": _NO_BREAK_SPACE,
}


class ParseError(Exception):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def documents(text: str) -> list[Any]:
    return list(_json_documents(text) if _JSON_OPENING.match(text) else _yaml_documents(text))


def _json_documents(text: str) -> Iterator[Any]:
    """A file has several documents if outputs were appended to it, or passed through jq."""
    decoder, end = json.JSONDecoder(parse_float=_number), 0
    while (gap := _BETWEEN_JSON.match(text, end)) and gap.end() < len(text):
        try:
            document, end = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            is_at_end = re.fullmatch(r"[\w.\\-]*\s*", text[error.pos :]) or error.msg.startswith("Unterminated")
            problem = f"the JSON ends too early. {TRUNCATED}" if is_at_end else f"this is not valid JSON: {error.msg}."
            raise ParseError(problem, error.lineno) from None
        except RecursionError:
            raise ParseError(_TOO_DEEP) from None
        except ValueError:
            raise ParseError("a number has thousands of digits.") from None
        yield document


def _number(written: str | float) -> float:
    """Some tools write 3 as 3.0."""
    number = float(written)
    return int(number) if number.is_integer() else number


def _yaml_documents(text: str) -> Iterator[Any]:
    try:
        yield from _Builder().documents(yaml.parse(text, yaml.CSafeLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may reach its own limit first
            raise ParseError(_TOO_DEEP, line) from None
        if line > text.count("\n"):
            raise ParseError(f"the YAML ends too early. {TRUNCATED}", line) from None
        read_so_far = "\n".join(text.split("\n", line)[:line])
        for pattern, problem in _COMMON_MISTAKES.items():
            if found := re.search(pattern, read_so_far, re.MULTILINE):
                raise ParseError(problem, text.count("\n", 0, found.end()) + 1) from None
        raise ParseError(f"this is not valid YAML: {error.problem}. Keep only the objects in the file.", line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise ParseError("YAML allows no control characters, such as a terminal's colours.", line) from None


@dataclass(slots=True)
class _Value:
    content: Any
    anchor: str | None
    # Size and depth are counted with aliases expanded.
    size: int = 1
    depth: int = 0
    key: str | None = None  # in a mapping that is still open, the key whose value comes next


class _Builder:
    """Builds values directly from the parser's events.

    `yaml.load` would be several times slower, would crash on deep nesting, and would silently keep the last of two
    equal keys, which drops the first half of two outputs that were appended to one file.
    """

    def __init__(self) -> None:
        self._open: list[_Value] = []
        self._anchored: dict[str | None, _Value] = {}
        self._aliased = 0

    def documents(self, events: Iterator[yaml.Event]) -> Iterator[Any]:
        for event in events:
            if not (value := self._ended_by(event)):
                continue
            if value.anchor:
                self._anchored[value.anchor] = value
            if not self._open:
                yield value.content
                continue
            root = self._open[0]
            if len(self._open) == 1 and _starts_again(root, value):
                yield root.content
                root.content = {}
            _put(value, self._open[-1], event)

    def _ended_by(self, event: yaml.Event) -> _Value | None:
        if isinstance(event, yaml.ScalarEvent):
            is_key = self._open and isinstance(self._open[-1].content, dict) and self._open[-1].key is None
            content = _plain(event.value) if event.implicit[0] and not is_key else event.value
            # Long text counts as several values. Otherwise a few aliases of it could fill the memory.
            return _Value(content, event.anchor, 1 + len(event.value) // 100)
        if isinstance(event, yaml.CollectionEndEvent):
            value = self._open.pop()
            value.depth += 1
            if isinstance(value.content, dict) and "<<" in value.content:
                value.content = _merged(value.content, event)
            return value
        if isinstance(event, yaml.CollectionStartEvent):
            self._open.append(_Value({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor))
            if len(self._open) > MAX_DEPTH:
                raise _error_at(_TOO_DEEP, event)
        elif isinstance(event, yaml.AliasEvent):
            return self._follow(event)
        return None

    def _follow(self, alias: yaml.AliasEvent) -> _Value:
        if not (value := self._anchored.get(alias.anchor)):
            raise _error_at(f"*{alias.anchor} must come after a whole value marked &{alias.anchor}.", alias)
        self._aliased += value.size
        if self._aliased > MAX_ALIASED_VALUES:
            raise _error_at(f"the aliases expand to more than {MAX_ALIASED_VALUES:,} values.", alias)
        if len(self._open) + value.depth > MAX_DEPTH:
            raise _error_at(_TOO_DEEP, alias)
        return _Value(_expanded(value.content), None, value.size, value.depth)


def _expanded(content: Any) -> Any:
    """Return a deep copy, so that editing one container never changes another."""
    if isinstance(content, dict):
        return {key: _expanded(value) for key, value in content.items()}
    return list(map(_expanded, content)) if isinstance(content, list) else content


def _starts_again(root: _Value, value: _Value) -> bool:
    """Return whether this is the start of a second output of kubectl, appended with no `---` before it."""
    is_key = isinstance(root.content, dict) and root.key is None
    return is_key and value.content == "apiVersion" and "apiVersion" in root.content


def _put(value: _Value, around: _Value, event: yaml.Event) -> None:
    around.size += value.size
    around.depth = max(around.depth, value.depth)
    if isinstance(around.content, list):
        around.content.append(value.content)
    elif around.key is not None:
        around.content[around.key], around.key = value.content, None
    elif not isinstance(value.content, str):
        raise _error_at("a key must be plain text. If this is a template, render it first.", event)
    elif "\xa0" in value.content:
        raise _error_at(_NO_BREAK_SPACE, event)
    elif value.content in around.content:
        raise _error_at(f"{value.content} is set twice. Keep one, or put a line of --- between two objects.", event)
    else:
        around.key = value.content


def _merged(mapping: dict[str, Any], event: yaml.Event) -> dict[str, Any]:
    bases = mapping.pop("<<")
    for base in bases if isinstance(bases, list) else [bases]:
        if not isinstance(base, dict):
            raise _error_at("<< must be followed by a mapping.", event)
        mapping = base | mapping
    return mapping


_SCALARS = yaml.SafeLoader("")


@lru_cache(maxsize=4096)
def _plain(text: str) -> Any:
    """Convert a scalar to a JSON type, as kubectl does. A date stays text."""
    tag = _SCALARS.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    if (
        tag.removeprefix(_YAML_TAG) not in ("null", "bool", "int", "float")
        or len(text) > _LONGEST_NUMBER
        or ":" in text
    ):
        return text
    try:
        value = _SCALARS.yaml_constructors[tag](_SCALARS, yaml.ScalarNode(tag, text))
    except ValueError:  # as for 0x_, which only looks like a number
        return text
    return _number(value) if isinstance(value, float) else value


def _error_at(problem: str, event: yaml.Event) -> ParseError:
    return ParseError(problem, event.start_mark.line + 1 if event.start_mark else None)
