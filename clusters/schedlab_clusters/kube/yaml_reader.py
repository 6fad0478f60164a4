"""Reads YAML that anyone may have written, within limits.

Values are built from the parser's events. `yaml.load` would be several times slower, would crash on deep nesting, and
would let a few aliases stand for more values than fit in memory.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import yaml

from .yaml_scalars import JSON_TAGS, as_kubernetes_reads, as_pyyaml_reads

_NO_BREAK_SPACE = "there is a no-break space, as in text copied from a web page. Use a plain space."
# The parser reports these mistakes at a later line, with a message that does not name the cause.
_COMMON_MISTAKES = {
    r"^```": "``` is Markdown. Remove that line.",
    r"\A\s*//": "JSON has no comments. Remove it.",
    r"^ *\t": "YAML is indented with spaces, not tabs.",
    r"(:|^ *-?)\xa0": _NO_BREAK_SPACE,
}
_MERGE = object()  # the key <<
_NO_KEY = object()


class Dialect(Enum):
    KUBERNETES = auto()
    # Stored labs were read and written by PyYAML, and their revisions are digests of the values that it gave.
    PYYAML = auto()
    TEXT = auto()  # an id such as 007 stays as it is


_CONVERTERS: dict[Dialect, Callable[[str], Any]] = {
    Dialect.KUBERNETES: as_kubernetes_reads,
    Dialect.PYYAML: as_pyyaml_reads,
    Dialect.TEXT: str,
}


@dataclass(frozen=True)
class Rules:
    dialect: Dialect = Dialect.KUBERNETES
    max_characters: int | None = None
    max_depth: int = 100
    max_aliases: int | None = None
    max_aliased_values: int = 200_000
    # kubectl and the kubelet take the last of two equal keys, and say nothing.
    refuses_repeated_keys: bool = False
    refuses_tags: bool = False
    # It may hold several outputs of kubectl with no --- between them, or no-break spaces for indentation.
    may_be_pasted: bool = False


class YamlError(ValueError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


class YamlSyntaxError(YamlError):
    """In the parser's words, to which each caller adds its own advice."""

    def __init__(self, error: yaml.MarkedYAMLError) -> None:
        super().__init__(str(error.problem), error.problem_mark.line + 1 if error.problem_mark else 1)
        self.context = error.context
        self.context_line = error.context_mark.line + 1 if error.context_mark else None

    def common_cause(self, text: str) -> YamlError | None:
        line = self.line or 1
        read_so_far = "\n".join(text.split("\n", line)[:line])
        for pattern, problem in _COMMON_MISTAKES.items():
            if found := re.search(pattern, read_so_far, re.MULTILINE):
                return YamlError(problem, text.count("\n", 0, found.end()) + 1)
        return None


def read_yaml(text: str, rules: Rules) -> Iterator[Any]:
    """Yield each document, and None for an empty one. No two values are the same object, even through an alias."""
    if rules.max_characters is not None and len(text) > rules.max_characters:
        raise YamlError(f"it is longer than {rules.max_characters:,} characters.")
    with _parsing(text, rules):
        yield from _Builder(rules).documents(yaml.parse(text, yaml.CSafeLoader))


def read_yaml_with_nodes(text: str, rules: Rules) -> list[tuple[Any, yaml.Node]]:
    """Return each document with its tree of nodes, which has the line of every value."""
    # First, so that no tree is built of a text that is over the limits.
    documents = list(read_yaml(text, rules))
    with _parsing(text, rules):
        return list(zip(documents, yaml.compose_all(text, yaml.CSafeLoader), strict=True))


def too_deep(rules: Rules) -> str:
    return f"values are nested too deeply. The limit is {rules.max_depth} levels."


@contextmanager
def _parsing(text: str, rules: Rules) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        refusal = YamlSyntaxError(error)
        if "nesting depth" in str(refusal):  # libyaml reads ahead, and may reach its own limit first
            raise YamlError(too_deep(rules), refusal.line) from None
        raise refusal from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        problem = "YAML allows no control characters, such as a terminal's colours. Save the file as plain UTF-8."
        raise YamlError(problem, line) from None
    except UnicodeEncodeError as error:
        raise YamlError("this is not Unicode text.", text.count("\n", 0, error.start) + 1) from None


@dataclass(slots=True)
class _Value:
    content: Any
    anchor: str | None
    # Size and depth are counted with aliases expanded.
    size: int = 1
    depth: int = 0


@dataclass(slots=True)
class _Open(_Value):
    """A list or a mapping whose end has not been read."""

    key: Any = _NO_KEY  # the key whose value comes next
    keys_read: dict[str, yaml.Event] = field(default_factory=dict)

    @property
    def awaits_key(self) -> bool:
        return self.key is _NO_KEY and isinstance(self.content, dict)


class _Builder:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._convert = _CONVERTERS[rules.dialect]
        self._open: list[_Open] = []
        self._anchored: dict[str | None, _Value] = {}
        self._aliases = self._aliased_values = 0

    def documents(self, events: Iterator[yaml.Event]) -> Iterator[Any]:
        for event in events:
            if self._rules.refuses_tags and getattr(event, "tag", None):
                raise _error_at("YAML tags are not supported. Remove it, or quote text that starts with !.", event)
            if not (value := self._ended_by(event)):
                continue
            if value.anchor:
                self._anchored[value.anchor] = value
            if not self._open:
                yield value.content
            elif not (around := self._open[-1]).awaits_key:
                self._put(value, around, event)
            else:
                if value.content == "apiVersion" and self._starts_another_output():
                    yield around.content
                    around.content, around.keys_read = {}, {}
                self._put_key(value, around, event)

    def _ended_by(self, event: yaml.Event) -> _Value | None:
        if isinstance(event, yaml.ScalarEvent):
            is_converted = event.implicit[0] or event.tag in JSON_TAGS
            content = self._convert(event.value) if is_converted else event.value
            # Long text counts as several values. Otherwise a few aliases of it could fill the memory.
            return _Value(content, event.anchor, 1 + len(event.value) // 100)
        if isinstance(event, yaml.CollectionEndEvent):
            value = self._open.pop()
            value.depth += 1
            return value
        if isinstance(event, yaml.CollectionStartEvent):
            self._open.append(_Open({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor))
            if len(self._open) > self._rules.max_depth:
                raise _error_at(too_deep(self._rules), event)
        elif isinstance(event, yaml.AliasEvent):
            return self._follow(event)
        return None

    def _follow(self, alias: yaml.AliasEvent) -> _Value:
        rules = self._rules
        if not (value := self._anchored.get(alias.anchor)):
            raise _error_at(f"*{alias.anchor} must come after a whole value marked &{alias.anchor}.", alias)
        self._aliases += 1
        self._aliased_values += value.size
        if rules.max_aliases is not None and self._aliases > rules.max_aliases:
            raise _error_at(f"schedlab reads at most {rules.max_aliases} YAML aliases in this file.", alias)
        if self._aliased_values > rules.max_aliased_values:
            raise _error_at(f"the aliases expand to more than {rules.max_aliased_values:,} values. Use fewer.", alias)
        if len(self._open) + value.depth > rules.max_depth:
            raise _error_at(too_deep(rules), alias)
        return _Value(_copied(value.content), None, value.size, value.depth)

    def _starts_another_output(self) -> bool:
        return self._rules.may_be_pasted and len(self._open) == 1 and "apiVersion" in self._open[0].content

    def _put_key(self, key: _Value, around: _Open, event: yaml.Event) -> None:
        if isinstance(key.content, (dict, list)):
            advice = "Quote text that starts with { or [. If this is a template, render it first."
            raise _error_at(f"a key must be plain text. {advice}", event)
        written = event.value if isinstance(event, yaml.ScalarEvent) else str(key.content)
        if self._rules.may_be_pasted and "\xa0" in written:
            raise _error_at(_NO_BREAK_SPACE, event)
        if self._rules.refuses_repeated_keys and (first := around.keys_read.setdefault(written, event)) is not event:
            advice = "Keep one of them, or put a line of --- between two objects."
            raise _error_at(f"{written} is already set on line {_line(first)}. {advice}", event)
        around.size += key.size
        if written == "<<" and isinstance(event, yaml.ScalarEvent) and event.implicit[0]:
            around.key = _MERGE
        elif isinstance(key.content, str) or self._rules.dialect is Dialect.PYYAML:
            around.key = key.content
        else:
            around.key = json.dumps(key.content)

    def _put(self, value: _Value, around: _Open, event: yaml.Event) -> None:
        around.size += value.size
        around.depth = max(around.depth, value.depth)
        if isinstance(around.content, list):
            around.content.append(value.content)
        elif around.key is not _MERGE:
            around.content[around.key] = value.content
        elif self._rules.dialect is Dialect.KUBERNETES:
            # Against YAML's specification, what is merged replaces the keys before it.
            around.content |= _merged(value.content, event)
        else:
            around.content = _merged(value.content, event) | around.content
        around.key = _NO_KEY


def _merged(bases: Any, event: yaml.Event) -> dict[Any, Any]:
    """Of several mappings, the first wins."""
    merged = {}
    for base in reversed(bases) if isinstance(bases, list) else [bases]:
        if not isinstance(base, dict):
            raise _error_at("<< must be followed by a mapping.", event)
        merged.update(base)
    return merged


def _copied(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: _copied(value) for key, value in content.items()}
    return list(map(_copied, content)) if isinstance(content, list) else content


def _line(event: yaml.Event) -> int | None:
    return event.start_mark.line + 1 if event.start_mark else None


def _error_at(problem: str, event: yaml.Event) -> YamlError:
    return YamlError(problem, _line(event))
