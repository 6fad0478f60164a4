"""Works out the object that a step writes, from the one that the cluster has."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...journal.steps import Write
from ...journal.user_fields import patched, user_fields, with_user_fields
from ...kube.kinds import Kind
from ...kube.objects import Json, dig, items
from ...parts.replaying import Impossible


@contextmanager
def taking_apart(kind: Kind) -> Iterator[None]:
    """Only in this block is a stranger's content taken apart, so only here can such an error be the journal's fault."""
    try:
        yield
    except (KeyError, TypeError, AttributeError) as error:
        raise Impossible(f"its content does not have the structure of a {kind.name} ({error!r})") from error


def user_fields_after(kind: Kind, step: Write, before: Json) -> Json:
    if step.do == "change":
        return dict(patched(user_fields(kind.qualified_name, before), step.content))
    return step.content


def new_object(kind: Kind, name: str, fields: Json) -> Json:
    head: Json = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name}}
    if kind.qualified_name == "Service":
        head["spec"] = {"clusterIP": dig(fields, "spec", "clusterIP")}
    return dict(patched(user_fields(kind.qualified_name, fields), head))


def changed_object(kind: Kind, step: Write, current: Json, fields: Json) -> Json:
    obj = with_user_fields(kind.qualified_name, current, fields)
    if step.finalizers is not None:
        present = items(obj, "metadata", "finalizers")
        obj["metadata"]["finalizers"] = [name for name in present if name in step.finalizers]
    return obj


def changed_subresource(step: Write, current: Json) -> Json:
    """The API server takes only the fields that belong to the subresource."""
    obj = dict(current)
    for section in ("metadata", "status") if step.subresource == "status" else ("spec", "status"):
        if fields := step.content.get(section):
            merged = (current.get(section) or {}) | fields
            obj[section] = {field: value for field, value in merged.items() if value is not None}
    return obj
