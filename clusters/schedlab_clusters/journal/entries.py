"""Reads from the audit entry of a write what the object's user fields do not say."""

import json
from typing import Any

from ..kube.objects import Json, dig, is_deleting, items
from .resources import RESOURCES
from .steps import MAX_NESTING

# Where in the object each subresource keeps its one field. `status` has many.
_FIELD_OF = {
    "scale": ("spec", "replicas"),
    "ephemeralcontainers": ("spec", "ephemeralContainers"),
    "approval": ("status", "conditions"),
    "finalize": ("spec", "finalizers"),
}


def is_too_deep(obj: Json) -> bool:
    """A journal that held it could not be read again."""
    level: list[Any] = [obj]
    for _ in range(MAX_NESTING):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [value for values in inner for value in values if isinstance(value, dict | list)]):
            return False
    return True


def unusual_version(resource: str, obj: Json) -> str:
    """The API version in which it was written, unless a replay would choose that one anyway."""
    if resource in RESOURCES and obj["apiVersion"] == RESOURCES[resource].api_version:
        return ""
    return str(obj["apiVersion"]).rpartition("/")[2]


def shared_metadata(entry: Json) -> Json:
    """A step's fields for the metadata that Kubernetes writes too, where this write may have changed it."""
    obj, fields = entry["responseObject"], {}
    if is_deleting(obj):
        fields["finalizers"] = items(obj, "metadata", "finalizers")
    # An update removes the owners by leaving them out.
    if entry["verb"] == "update" or "ownerReferences" in json.dumps(entry.get("requestObject")):
        fields["owners"] = list(map(_owner, items(obj, "metadata", "ownerReferences")))
    managed = items(obj, "metadata", "managedFields")
    if any(each["operation"] == "Apply" for each in managed):
        fields["managed_fields"] = managed
    return fields


def _owner(reference: Json) -> Json:
    return {
        "api_version": reference["apiVersion"],
        "kind": reference["kind"],
        "name": reference["name"],
        "is_controller": bool(reference.get("controller")),
        "blocks_deletion": bool(reference.get("blockOwnerDeletion")),
    }


def chosen_address(kind: str, entry: Json) -> Json:
    """A patch that gives a new Service the address that its author asked for."""
    address = dig(entry, "requestObject", "spec", "clusterIP") if kind == "Service" else None
    return {"spec": {"clusterIP": address}} if address else {}


def fields_set_in_subresource(entry: Json) -> Json:
    """By section, the fields that the request named, with the values that they got."""
    obj, part = entry["responseObject"], entry["objectRef"]["subresource"]
    if part == "status":
        # For most built-in kinds, a write to the status can set labels and annotations too.
        metadata = [field for field in _named_in(entry, "metadata") if field in ("labels", "annotations")]
        status = _named_in(entry, "status") or ([] if metadata else list(obj.get("status") or {}))
        named = {"metadata": metadata, "status": status}
    else:
        named = {_FIELD_OF[part][0]: [_FIELD_OF[part][1]]}
    return {section: {name: dig(obj, section, name) for name in names} for section, names in named.items() if names}


def _named_in(entry: Json, section: str) -> list[str]:
    """The rest of a status has the addresses and times of one run."""
    request = entry.get("requestObject")
    if isinstance(request, list):
        paths = (operation["path"].split("/") for operation in request)
        return [path[2] for path in paths if path[1:2] == [section] and len(path) > 2]
    fields = dig(request, section)
    # A strategic merge patch has directives beside its fields.
    return [field for field in fields if not field.startswith("$")] if isinstance(fields, dict) else []
