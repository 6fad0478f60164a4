"""Reading a lab's files within limits, keeping the line that each value came from."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from schedlab_clusters.errors import SchedlabError

MAX_BYTES = 256 * 1024
MAX_DEPTH = 40
MAX_VALUES = 50_000  # with every alias written out
_MAX_NUMBER_LENGTH = 100
_TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep. Flatten them."

Location = Sequence[str | int]


def fault(path: Path, line: int | None, problem: str) -> SchedlabError:
    return SchedlabError(f"{path}, line {line}: {problem}" if line else f"{path}: {problem}")


def suggestion(typed: object, known: Iterable[str]) -> str:
    names = sorted(known)
    if nearest := difflib.get_close_matches(str(typed), names, n=2):
        return f"Did you mean {' or '.join(nearest)}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."


def read_text(path: Path, most_bytes: int = MAX_BYTES) -> str:
    try:
        if not path.is_file():
            raise fault(path, None, "there is no such file.")
        if path.stat().st_size > most_bytes:
            raise fault(path, None, f"the file is larger than {most_bytes // 1024} KiB. Shorten it or split it.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise fault(path, line, "this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise fault(path, None, f"cannot be read: {error.strerror}.") from None


@dataclass(frozen=True)
class Document:
    path: Path
    data: Any
    root: yaml.Node
    # A released lab's scenario brings the text of its other files, by their names.
    encoded_files: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    def fault(self, location: Location, problem: str) -> SchedlabError:
        name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).removeprefix(".")
        return fault(self.path, self._line_of(location), f"{name}: {problem}" if name else problem)

    def _line_of(self, location: Location) -> int:
        """The line of the field, or of the nearest thing around it that the file does have."""
        node = marked = self.root
        for part in location:
            if isinstance(node, yaml.MappingNode):
                found = [(key, value) for key, value in node.value if key.value == str(part)]
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
                found = [(value, value) for value in node.value[part : part + 1]]
            else:
                found = []
            if not found:
                break
            marked, node = found[-1]
        return _line(marked)


def read_documents(path: Path) -> list[Document]:
    return documents_in(path, read_text(path))


def documents_in(path: Path, text: str) -> list[Document]:
    """The YAML documents in the file's text, without the empty ones."""
    documents = []
    try:
        _enforce_limits(path, text)
        loader = _Loader(text)
        while loader.check_node() and (root := loader.get_node()):
            _refuse_repeated_keys(path, root)
            if (data := loader.construct_document(root)) is not None:
                documents.append(Document(path, data, root))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may reach its own limit first
            raise fault(path, line, _TOO_DEEP) from None
        since = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        advice = "Indent with spaces, and quote text that holds a colon or starts with a symbol."
        raise fault(path, line, f"this is not valid YAML: {error.problem}{since}. {advice}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise fault(path, line, "YAML allows no control characters. Remove it, and save the file as UTF-8.") from None
    return documents


class _Loader(yaml.CSafeLoader):
    """It makes only values that JSON can hold, as kubectl does: a date stays text."""

    def construct_whole_number(self, node: yaml.ScalarNode) -> int | str:
        # Some text looks like a number to YAML and not to Python, such as 0x_.
        try:
            return int(self.construct_yaml_int(node)) if len(node.value) <= _MAX_NUMBER_LENGTH else str(node.value)
        except ValueError:
            return str(node.value)

    def construct_text(self, node: yaml.ScalarNode) -> str:
        return str(node.value)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_whole_number)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_text)
_Loader.add_constructor("tag:yaml.org,2002:value", _Loader.construct_text)


def _line(marked: yaml.Node | yaml.Event) -> int:
    return int(marked.start_mark.line) + 1 if marked.start_mark else 1


@dataclass
class _Extent:
    """How big a value is with its aliases written out."""

    anchor: str | None = None
    values: int = 1
    depth: int = 0


def _enforce_limits(path: Path, text: str) -> None:
    """Measure the stream of events, so that nothing oversized is ever built."""
    anchored: dict[str | None, _Extent] = {}
    around, total = [_Extent()], 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if getattr(event, "tag", None):
            raise fault(path, _line(event), "YAML tags are not supported. Remove it, or quote text that starts with !.")
        if isinstance(event, yaml.CollectionStartEvent):
            around.append(_Extent(event.anchor))
            ended, total = None, total + 1
        elif isinstance(event, yaml.CollectionEndEvent):
            ended = around.pop()
            ended.depth += 1
        elif isinstance(event, yaml.ScalarEvent):
            # Long text weighs more, or a few aliases of it could fill the memory.
            ended = _Extent(event.anchor, values=1 + len(event.value) // 100)
            total += ended.values
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchored:
                raise fault(
                    path, _line(event), f"*{event.anchor} must come after a whole value marked &{event.anchor}."
                )
            ended = anchored[event.anchor]
            total += ended.values
        else:
            continue
        if ended:
            anchored[ended.anchor] = ended
            around[-1].values += ended.values
            around[-1].depth = max(around[-1].depth, ended.depth)
        if len(around) - 1 + (ended.depth if ended else 0) > MAX_DEPTH:
            raise fault(path, _line(event), _TOO_DEEP)
        if total > MAX_VALUES:
            raise fault(
                path, _line(event), f"with its aliases written out, the file has over {MAX_VALUES} values. Use fewer."
            )


def _refuse_repeated_keys(path: Path, node: yaml.Node) -> None:
    if isinstance(node, yaml.SequenceNode):
        for child in node.value:
            _refuse_repeated_keys(path, child)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, child in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise fault(path, _line(key), "a key must be plain text. Quote text that starts with { or [.")
            if key.value in lines:
                raise fault(
                    path, _line(key), f"{key.value} is already set on line {lines[key.value]}. Keep one of them."
                )
            lines[key.value] = _line(key)
            _refuse_repeated_keys(path, child)
