"""A released lab, whose files would give its answer away at a glance.

They are encoded, not encrypted: a student's own computer has to stage and check the lab.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

from schedlab_clusters.errors import SchedlabError

from .files import MAX_DEPTH, Document, documents_in, fault, read_text
from .folder import SCENARIO_FILE

# In this format, scenario.yaml has only what the catalog lists. The whole lab is in a second file.
RELEASED_FORMAT: Final = 2
ENCODED_FILE = "lab.encoded"
_MOST_BYTES = 32 * 2**20
_PART = "encoded"


def encoded(texts: Mapping[str, str]) -> str:
    """From the text of each file, by its name in the lab."""
    return base64.encodebytes(zlib.compress(json.dumps(texts).encode())).decode()


def released_document(head: Document) -> Document:
    """The scenario that is encoded beside this one. It carries the lab's other files."""
    path = head.path.with_name(ENCODED_FILE)
    if not head.data.get("assignment"):
        problem = f"only `schedlab assign` writes format {RELEASED_FORMAT}. In a lab of your own, write `format: 1`."
        raise head.fault(["format"], problem)
    if not path.is_file():
        raise fault(path, None, "there is no such file. Fetch the assignment again.")
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.b64decode(read_text(path, _MOST_BYTES)), _MOST_BYTES)
        texts = json.loads(content) if unpacker.eof else None
    except (ValueError, RecursionError, zlib.error):
        raise _damaged(path) from None
    if not isinstance(texts, dict) or not all(isinstance(text, str) for text in texts.values()):
        raise _damaged(path)
    match documents_in(path, texts.get(SCENARIO_FILE, "")):
        case [Document(data=dict()) as document]:
            return replace(document, encoded_files=texts)
    raise _damaged(path)


def _damaged(path: Path) -> SchedlabError:
    return fault(path, None, "the file is damaged. Fetch the assignment again.")


def with_parts_decoded(document: Document) -> Document:
    """A released lab in format 1 is plain, except for single steps and checks."""

    def plain(value: Any, depth: int, *, is_in_list: bool = False) -> Any:
        if depth > MAX_DEPTH:
            raise ValueError("it is nested too deeply")
        if isinstance(value, dict) and list(value) == [_PART] and is_in_list:
            return plain(json.loads(base64.b64decode(value[_PART], validate=True)), depth)
        if isinstance(value, dict):
            return {key: plain(each, depth + 1) for key, each in value.items()}
        return [plain(each, depth + 1, is_in_list=True) for each in value] if isinstance(value, list) else value

    try:
        return replace(document, data=plain(document.data, 0)) if document.data.get("assignment") else document
    except (ValueError, TypeError, RecursionError):
        raise document.fault([], "an encoded part is damaged. Fetch the assignment again.") from None
