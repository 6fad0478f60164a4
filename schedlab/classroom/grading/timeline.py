"""A journal in words: each step, and below it the fields that it changed."""

import difflib
import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from schedlab_clusters.journal.resources import RESOURCES
from schedlab_clusters.journal.steps import ObjectStep, Step, Write
from schedlab_clusters.journal.user_fields import patched, user_fields
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json
from schedlab_clusters.parts.machine.steps import NodeFiles

from ...runner.journal import Journal
from .rows import printable

_MOST_STEPS = 400
_MOST_CHANGES_OF_A_STEP = 60
_MOST_CHANGES = 2000
_LONGEST_VALUE = 160
# kubectl apply keeps a copy of the whole manifest there.
_COPY = "kubectl.kubernetes.io/last-applied-configuration"
_ITEM_NAMES = ("name", "key", "topologyKey", "containerPort", "port")


def timeline_of(journal: Journal, staged: Sequence[Json], files: Mapping[tuple[str, str], str]) -> list[str]:
    """Steps have the numbers by which notes name them. If there are many, only the student's own are listed.

    `staged` has the cluster's objects before the first step, and `files` what its nodes had, by node and path.
    """
    shown, history, lines, room = _shown(journal.steps), _History(staged, files), [], _MOST_CHANGES
    for number, step in enumerate(journal.steps, 1):
        changes = history.advance(step)
        if number in shown:
            most = min(room, _MOST_CHANGES_OF_A_STEP)
            listed = list(islice(changes, most + 1))
            room -= len(listed[:most])
            listed[most:] = ["More changes are only in the journal."] if listed[most:] else []
            lines += [_heading(number, step), *(f"       {change}" for change in listed)]
    if left_out := len(journal.steps) - len(shown):
        lines.append(f"{left_out} more steps are only in the journal.")
    if journal.seen:
        lines.append(f"The last check on your own cluster gave {journal.seen.score} points.")
    if journal.help:
        lines.append(f"Hints used: {journal.help.hints}.{' The solution was shown.' if journal.help.solution else ''}")
    return [printable(line)[:1000] for line in lines]


def _shown(steps: Sequence[Step]) -> set[int]:
    numbers = [n for n, step in enumerate(steps, 1) if step.by == "learner" or len(steps) <= _MOST_STEPS]
    return {*numbers[: _MOST_STEPS // 2], *numbers[-_MOST_STEPS // 2 :]}


def _heading(number: int, step: Step) -> str:
    time = f"{datetime.fromtimestamp(step.time, UTC):%Y-%m-%d %H:%M:%S} UTC  " if step.time else ""
    where = f" on {step.node}" if isinstance(step, ObjectStep) and step.by != "learner" and step.node else ""
    return f"{number:3}  {time}{'you' if step.by == 'learner' else step.by}: {step.summary}{where}"


class _History:
    """A journal has whole lists, such as all containers. Only the state before a step shows what it changed."""

    def __init__(self, staged: Sequence[Json], files: Mapping[tuple[str, str], str]) -> None:
        plurals = {kind.name: plural for plural, kind in RESOURCES.items()}
        self._files = dict(files)
        self._objects = {
            Key.of(obj)._replace(kind=plurals[obj["kind"]]): user_fields(obj["kind"], obj)
            for obj in staged
            if obj["kind"] in plurals
        }

    def advance(self, step: Step) -> Iterator[str]:
        if isinstance(step, NodeFiles):
            return iter([line for path, text in step.content.items() for line in self._write(step.node, path, text)])
        # A deletion changes nothing here, so what is made again under its name is compared with what it was.
        if not isinstance(step, Write) or step.by != "learner" or step.do in ("delete", "evict"):
            return iter(())
        old = self._objects.get(step.key, {})
        new = self._objects[step.key] = patched(old, step.content) if step.do == "change" else step.content
        return _changes("", old, new) if old or step.do != "change" else _changes("", {}, step.content)

    def _write(self, node: str, path: str, text: str | None) -> Iterator[str]:
        old, new = self._files.get((node, path), ""), text or ""
        self._files[node, path] = new
        yield f"{path}:" if isinstance(text, str) else f"{path}: removed"
        if isinstance(text, str):
            difference = difflib.unified_diff(old.splitlines()[:1000], new.splitlines()[:1000], n=0, lineterm="")
            yield from (f"  {line}" for line in islice(difference, 2, None) if not line.startswith("@@"))


def _changes(path: str, old: Any, new: Any) -> Iterator[str]:
    if old == new or path.endswith(_COPY) or (_is_empty(old) and _is_empty(new)):
        return
    before, after = _parts(old), _parts(new)
    is_brief = path and (old is None or new is None) and len(json.dumps([old, new])) <= _LONGEST_VALUE
    if (before or after) and not is_brief and all(isinstance(each, dict | list | None) for each in (old, new)):
        for part in before | after:
            yield from _changes(f"{path}{part}".removeprefix("."), before.get(part), after.get(part))
    elif old is None:
        yield f"{path}: set to {_brief(new)}"
    else:
        yield f"{path}: {_brief(old)} → {'removed' if new is None else _brief(new)}"


def _is_empty(value: Any) -> bool:
    return all(map(_is_empty, value.values())) if isinstance(value, dict) else value in (None, [])


def _parts(value: Any) -> dict[str, Any]:
    """By what each adds to a path. A list of plain values, such as a command, is one value."""
    if isinstance(value, dict):
        return {f".{key}": part for key, part in value.items()}
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        return {}
    for field in _ITEM_NAMES:
        if len(named := {f"[{item[field]}]": item for item in value if field in item}) == len(value):
            return named
    return {f"[{index}]": item for index, item in enumerate(value)}


def _brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 2 * _LONGEST_VALUE else f"{text[: 2 * _LONGEST_VALUE]}…"
