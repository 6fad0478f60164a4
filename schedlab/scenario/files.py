"""Reading a lab's files within limits, keeping the line that each value came from."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.yaml_reader import Dialect, Rules, YamlError, YamlSyntaxError, read_yaml_with_nodes

MAX_BYTES = 256 * 1024
MAX_DEPTH = 40
LAB_YAML = Rules(
    Dialect.PYYAML, max_depth=MAX_DEPTH, max_aliased_values=50_000, refuses_repeated_keys=True, refuses_tags=True
)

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
        return int(marked.start_mark.line) + 1


def read_documents(path: Path) -> list[Document]:
    return documents_in(path, read_text(path))


def documents_in(path: Path, text: str) -> list[Document]:
    """The YAML documents in the file's text, without the empty ones."""
    try:
        return [Document(path, data, root) for data, root in read_yaml_with_nodes(text, LAB_YAML) if data is not None]
    except YamlSyntaxError as error:
        if cause := error.common_cause(text):
            raise fault(path, cause.line, str(cause)) from None
        since = f" ({error.context}, from line {error.context_line})" if error.context_line else ""
        advice = "Indent with spaces, and quote text that holds a colon or starts with a symbol."
        raise fault(path, error.line, f"this is not valid YAML: {error}{since}. {advice}") from None
    except YamlError as error:
        raise fault(path, error.line, str(error)) from None
