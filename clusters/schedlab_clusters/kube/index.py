"""Finds objects by kind, name and owner."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from .kinds import kind_of
from .objects import Json, controller_of, last_seen, name_of, namespace_of, uid_of


class Key(NamedTuple):
    kind: str  # with its group, unless it is built in: see `kind_of`
    namespace: str  # empty for a kind that has none
    name: str

    @classmethod
    def of(cls, obj: Json) -> "Key":
        return cls(kind_of(obj), obj["metadata"].get("namespace", ""), name_of(obj))

    @classmethod
    def of_owner(cls, obj: Json) -> "Key":
        """Of its controller, which may be absent. The kind and the name are empty if it has none."""
        link = controller_of(obj)
        return cls(kind_of(link), namespace_of(obj), link.get("name", ""))


class Index:
    """Hand-written objects have no UID, so a reference is matched by name, and by UID where both sides have one."""

    def __init__(self, objects: Iterable[Json]) -> None:
        self._by_kind: dict[str, list[Json]] = defaultdict(list)
        for obj in objects:
            self._by_kind[kind_of(obj)].append(obj)
        self._by_name: dict[str, dict[tuple[str, str], Json]] = {}

    def of_kind(self, kind: str, namespace: str | None = None) -> list[Json]:
        found = self._by_kind.get(kind, [])
        return found if namespace is None else [obj for obj in found if namespace_of(obj) == namespace]

    def named(self, kind: str, namespace: str, name: str) -> Json | None:
        """The namespace is empty for a kind that has none."""
        if kind not in self._by_name:
            self._by_name[kind] = {(namespace_of(obj), name_of(obj)): obj for obj in reversed(self.of_kind(kind))}
        return self._by_name[kind].get((namespace or "default", name))

    def owner(self, obj: Json) -> Json | None:
        found = self.named(*Key.of_owner(obj))
        return found if found and _is_link_to(controller_of(obj), found) else None

    def owned(self, kind: str, owner: Json) -> list[Json]:
        candidates = self._by_owner.get((kind, namespace_of(owner), name_of(owner)), [])
        return [obj for obj in candidates if _is_link_to(controller_of(obj), owner)]

    def events_about(self, obj: Json) -> list[Json]:
        """Return the object's events, oldest first."""
        events = self.of_kind("Event", namespace_of(obj))
        about = (event for event in events if _is_link_to(event.get("involvedObject") or {}, obj))
        return sorted(about, key=last_seen)

    @cached_property
    def _by_owner(self) -> dict[tuple[str, str, str], list[Json]]:
        """By their own kind, their namespace and their owner's name."""
        grouped = defaultdict(list)
        for kind, objects in self._by_kind.items():
            for obj in objects:
                if link := controller_of(obj):
                    grouped[kind, namespace_of(obj), link["name"]].append(obj)
        return grouped


def _is_link_to(link: Json, obj: Json) -> bool:
    is_same_name = link.get("name") == name_of(obj) and kind_of(link) == kind_of(obj)
    return is_same_name and (not uid_of(obj) or link.get("uid") in (None, uid_of(obj)))
