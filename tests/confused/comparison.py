"""Finds what a resumed cluster lacks, has too much of, or has differently. `chance.py` says what does not count."""

import json
from collections import defaultdict

from .chance import without_chance

_ABSENT = "(absent)"


def differences(before, after):
    """A line for each, with the object and the field."""
    old, new = _by_title(before), _by_title(after)
    return [line for title in sorted(old | new) for line in _between_namesakes(title, old[title], new[title])]


def _by_title(objects):
    found = defaultdict(list)
    for obj in without_chance(objects):
        metadata = obj["metadata"]
        name = "/".join(filter(None, [metadata.get("namespace"), metadata["name"]]))
        found[f"{obj['kind']} {name}"].append(obj)
    return found


def _between_namesakes(title, before, after):
    """Objects with generated names share a title, and any of them may stand for any other."""
    gone, new = [], list(after)
    for obj in before:
        if obj in new:
            new.remove(obj)
        else:
            gone.append(obj)
    for obj in gone:
        if not new:
            yield f"{title}: is gone"
            continue
        nearest = min(new, key=lambda other: len(list(_fields(obj, other))))
        new.remove(nearest)
        yield from (f"{title}: {line}" for line in _fields(obj, nearest))
    yield from (f"{title}: was not there before" for _ in new)


def _fields(old, new, path=""):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old | new):
            yield from _fields(old.get(key, _ABSENT), new.get(key, _ABSENT), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from _fields(*pair, f"{path}[{place}]")
    elif old != new:
        yield f"{ascii(path)[2:-1]} was {_shown(old)}, and is {_shown(new)}"


def _shown(value):
    text = "absent" if value is _ABSENT else json.dumps(value)
    return text if len(text) <= 160 else f"{text[:75]} ... {text[-75:]}"
