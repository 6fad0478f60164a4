"""Finds objects by kind, name and owner. Hand-written objects have no UID, so references are matched by name."""

from collections.abc import Iterable

from .objects import Json, controller_of, dig, name_of, namespace_of, uid_of


class Index:
    def __init__(self, objects: Iterable[Json]) -> None:
        self._by_kind: dict[str, list[Json]] = {}
        for obj in objects:
            self._by_kind.setdefault(obj["kind"], []).append(obj)

    def of_kind(self, kind: str, namespace: str | None = None) -> list[Json]:
        found = self._by_kind.get(kind, [])
        return found if namespace is None else [obj for obj in found if namespace_of(obj) == namespace]

    def named(self, kind: str, name: str, namespace: str | None = None) -> Json | None:
        return next((obj for obj in self.of_kind(kind, namespace) if name_of(obj) == name), None)

    def owner(self, obj: Json) -> Json | None:
        link = controller_of(obj)
        found = self.named(link["kind"], link["name"], namespace_of(obj)) if link else None
        return found if found and _is_link_to(link, found) else None

    def owned(self, kind: str, owner: Json) -> list[Json]:
        return [obj for obj in self.of_kind(kind, namespace_of(owner)) if _is_link_to(controller_of(obj), owner)]

    def events_about(self, obj: Json) -> list[Json]:
        """Return the object's events, oldest first."""
        events = self.of_kind("Event", namespace_of(obj))
        return sorted((event for event in events if _is_link_to(event.get("involvedObject") or {}, obj)), key=_seen)


def _is_link_to(link: Json, obj: Json) -> bool:
    is_same_name = (link.get("kind"), link.get("name")) == (obj["kind"], name_of(obj))
    return is_same_name and (not uid_of(obj) or link.get("uid") in (None, uid_of(obj)))


def _seen(event: Json) -> str:
    return dig(event, "series", "lastObservedTime") or event.get("lastTimestamp") or event.get("eventTime") or ""
