"""Reads objects from files that kubectl or a person wrote."""

import json
import logging
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.kinds import Kind, kind_of
from schedlab_clusters.kube.objects import Json, uid_of

from ..printable import printable
from .documents import TRUNCATED, ParseError, documents
from .fields import KINDS, SHAPES, TWIN_KINDS
from .folders import files_of
from .shape import InvalidField

MAX_BYTES = 512 * 2**20
_SAVED = "nodes,ns,pods,deploy,sts,ds,jobs,rs,svc,pvc,pv,sc,csinodes,quota,limits,pdb,pc,runtimeclass"
SAVE_COMMAND = f"kubectl get {_SAVED} -A -o json"
_SAVE_AS_DATA = "Save it with kubectl get -o yaml or -o json."
_MAX_NESTED_LISTS = 10
_KINDS_BY_LOWER_CASE = {kind.lower(): kind for kind in TWIN_KINDS}
# `kubectl cluster-info dump` writes these between its lists.
_LOG = re.compile(r"^==== START logs for (.+) ====\r?$(?s:.*?)(?:==== END logs for \1 ====|\Z)", re.MULTILINE)


def read_dump(
    files: Sequence[str], namespace: str | None, kinds: Mapping[str, Kind] = KINDS, skipped: Counter[str] | None = None
) -> list[Json]:
    """As with `kubectl apply`, the later of two objects with the same name is used, and `namespace` is the default.

    Objects of other kinds are counted in `skipped`.
    """
    found: dict[Key, Json] = {}
    for file, kind_of_items, may_be_other in (each for named in files for each in files_of(named, MAX_BYTES)):
        try:
            for obj in _objects(_text_of(file), kind_of_items, kinds, Counter() if skipped is None else skipped):
                if kinds[obj["kind"]].is_namespaced and not obj["metadata"].get("namespace"):
                    obj["metadata"]["namespace"] = namespace or "default"
                found[Key.of(obj)] = obj
        except ParseError as error:
            if may_be_other and isinstance(error, _NoObjects):
                logging.getLogger(__name__).info("%s is passed over: %s", file, error)
                continue
            where = ("standard input" if file == "-" else file) + (f", line {error.line}" if error.line else "")
            raise SchedlabError(printable(f"{where}: {error}")) from None
    if not any(key.kind == "Node" for key in found):
        raise SchedlabError(
            f"The dump has no nodes. Add them with another --from, or save everything:\n  {SAVE_COMMAND} > dump.json"
        )
    return list(found.values())


class _NoObjects(ParseError):
    """The file is readable, and holds something else."""


def _text_of(file: str) -> str:
    too_large = ParseError(f"it is larger than {MAX_BYTES >> 20} MiB. Leave out the kinds that are not needed.")
    try:
        if file != "-" and Path(file).stat().st_size > MAX_BYTES:
            raise too_large
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise too_large
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise ParseError(f"cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ParseError("this is not UTF-8 or UTF-16 text. Unpack it, or save it as UTF-8.", line) from None


def _objects(text: str, kind_of_items: str | None, kinds: Mapping[str, Kind], skipped: Counter[str]) -> list[Json]:
    text = _LOG.sub(lambda log: "\n" * log[0].count("\n"), text)
    if not (written := [document for document in documents(text) if document is not None]):
        raise _NoObjects("it is empty. If a command wrote it, check whether that command failed.")
    # Truncated YAML is often still valid. But kubectl ends its output with a line break.
    ends_mid_line = not text.endswith(("\n", "}", "]"))
    try:
        entries = [entry for document in written for entry in _entries(document, kind_of_items, 0)]
        objects = [checked(kind, entry) for kind, entry in entries if _is_among(kinds, kind, entry)]
        skipped.update(kind for kind, entry in entries if not _is_among(kinds, kind, entry))
    except ParseError as error:
        if ends_mid_line and "incomplete" not in str(error):
            raise type(error)(f"{error} The last line is unfinished, so the file may be incomplete.") from None
        raise
    if entries and _is_unfinished(entries, ends_mid_line):
        raise ParseError(f"it ends in the middle of {_title(*entries[-1])}. {TRUNCATED}")
    return objects


def _is_unfinished(entries: list[tuple[str, Json]], ends_mid_line: bool) -> bool:
    """kubectl writes an object's metadata after its kind, and its status last."""
    kind, last = entries[-1]
    if "metadata" not in last:
        return ends_mid_line
    if kind not in ("Pod", "Node") or not _is_among(KINDS, kind, last) or not uid_of(last) or "status" in last:
        return False
    return ends_mid_line or any(other == kind and "status" in entry for other, entry in entries)


def _entries(value: Any, kind_of_items: str | None, depth: int) -> Iterator[tuple[str, Json]]:
    """Yield each object with its kind. The items of a typed list, such as a NodeList, do not state their kind."""
    if depth > _MAX_NESTED_LISTS:
        raise ParseError(f"lists of objects are nested more than {_MAX_NESTED_LISTS} deep.")
    if isinstance(value, list):
        for item in value:
            yield from _entries(item, kind_of_items, depth + 1)
        return
    if not isinstance(value, dict):
        raise _NoObjects(f"{json.dumps(value)[:60]} is not a Kubernetes object. {_SAVE_AS_DATA}")
    kind = value.get("kind") or (f"{kind_of_items}List" if kind_of_items and "items" in value else kind_of_items)
    # kubectl writes a list's kind after its items.
    if "items" in value and kind in (None, "L", "Li", "Lis"):
        raise ParseError(f"the list of items has no kind: List after it. {TRUNCATED}")
    if not isinstance(kind, str):
        problem = f"an object with {', '.join(list(value)[:4]) or 'no fields'} has no kind."
        if "apiVersion" in value:
            raise ParseError(f"{problem} Add it, unless the file is incomplete.")
        raise _NoObjects(f"{problem} {_SAVE_AS_DATA}")
    if not kind.endswith("List"):
        yield kind, value
    elif kind == "List" or kind.removesuffix("List") in TWIN_KINDS:
        if isinstance(value.get("metadata"), dict) and value["metadata"].get("continue"):
            raise ParseError(f"this {kind} is only one page of a longer list. Save it without a limit.")
        yield from _entries(value.get("items") or [], kind.removesuffix("List") or None, depth + 1)


def _is_among(kinds: Mapping[str, Kind], kind: str, entry: Json) -> bool:
    """Other API groups have kinds named Node and Job too."""
    if (intended := _KINDS_BY_LOWER_CASE.get(kind.strip().lower(), "")) not in kinds:
        return False
    if kind_of({"apiVersion": entry.get("apiVersion"), "kind": intended}) != intended:
        return False
    if kind != intended:
        raise ParseError(f"there is no kind {kind!r}. Write {intended}.")
    return True


def checked(kind: str, entry: Json) -> Json:
    try:
        SHAPES[kind](entry)
        if not entry["metadata"].setdefault("name", entry["metadata"].get("generateName")):
            raise InvalidField("is missing.", "metadata", "name")
    except InvalidField as error:
        ending = " Add it, unless the file is incomplete." if str(error) == "is missing." else ""
        raise ParseError(f"{_title(kind, entry)}: {error.field} {error}{ending}") from None
    entry["kind"] = kind
    return entry


def _title(kind: str, entry: Json) -> str:
    name = entry["metadata"].get("name") if isinstance(entry.get("metadata"), dict) else None
    return f"{kind} {name}" if isinstance(name, str) else f"a {kind}"
