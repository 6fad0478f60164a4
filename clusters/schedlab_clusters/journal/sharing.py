"""What the copy of a journal that may leave the computer holds, and how a replay makes up for the rest."""

from collections.abc import Collection
from copy import deepcopy

from ..kube.objects import Json, dig
from .private_keys import with_stand_in_keys, without_private_keys
from .resources import anyone_may_write
from .steps import NotReplayed, Step, Write

# The API server refuses a Secret of a built-in type if one of these is empty. This is {} in base64.
_PLACEHOLDERS = dict.fromkeys((".dockerconfigjson", ".dockercfg", "ssh-privatekey"), "e30=")
_TOKENS_ACCOUNT = "kubernetes.io/service-account.name"
_OWN_FIELDS = ("imported", "managed-fields")


def shared_head(head: Json) -> Json:
    shared = {field: value for field, value in head.items() if field != "home"}
    return shared | ({"files": without_private_keys(head["files"])} if "files" in head else {})


def shared_step(whole: Step, graded_secrets: Collection[str] = (), graded_files: Collection[str] = ()) -> Step | None:
    """`graded_secrets` are those whose values the lab needs, each as NAMESPACE/NAME."""
    if not (step := whole.shared(graded_files)):
        return None
    fields = {name: value for name, value in step.to_json().items() if name not in _OWN_FIELDS}
    if isinstance(step, Write) and not anyone_may_write(step.resource, step.subresource):
        resource = "/".join(filter(None, [step.resource, step.subresource]))
        return NotReplayed(do="not-replayed", by=step.by, time=step.time, resource=resource[:200])
    if "content" in fields:
        if isinstance(step, Write) and step.resource == "secrets":
            is_graded = f"{step.namespace}/{step.name}" in graded_secrets
            fields["content"] = _shared_secret(step.content, keeps_values=is_graded)
        fields["content"] = without_private_keys(fields["content"])
    return type(step).model_validate(fields)


def _shared_secret(content: Json, *, keeps_values: bool) -> Json:
    """A pod needs only the keys to start. `kubectl apply`, and other tools, keep the values in an annotation too."""
    shared = dict(content)
    if isinstance(data := content.get("data"), dict) and not keeps_values:
        shared["data"] = {key: None if value is None else _PLACEHOLDERS.get(key, "") for key, value in data.items()}
    metadata = content.get("metadata")
    if isinstance(metadata, dict) and isinstance(annotations := metadata.get("annotations"), dict):
        kept = {key: value for key, value in annotations.items() if key == _TOKENS_ACCOUNT}
        shared["metadata"] = metadata | {"annotations": kept}
    return shared


def has_no_new_values(secret: Json, current: Json) -> bool:
    present = current.get("data") or {}
    values = (secret.get("data") or {}).items()
    return all(value in (present.get(key), _PLACEHOLDERS.get(key, "")) for key, value in values)


def with_stand_ins(kind: str, wanted: Json, current: Json) -> Json:
    """The object to write for a shared step. What that leaves out of a Secret stays as it is."""
    wanted = deepcopy(wanted)
    if kind == "Secret":
        present = current.get("data") or {}
        for key, value in (wanted.get("data") or {}).items():
            if key in present and value in (_PLACEHOLDERS.get(key, ""), without_private_keys(present[key])):
                wanted["data"][key] = present[key]
        annotations = dig(current, "metadata", "annotations") or {}
        metadata = wanted.setdefault("metadata", {})
        metadata["annotations"] = annotations | metadata.get("annotations", {})
    return dict(with_stand_in_keys(wanted))
