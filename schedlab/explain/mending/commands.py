"""Edits as a line to paste. A pod's spec is changed where it comes from: in its workload's template, if it has one."""

import json
import shlex
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from schedlab_clusters.objects import (
    MIRROR_POD,
    NOT_READY,
    UNREACHABLE,
    Json,
    annotations_of,
    controller_of,
    dig,
    items,
    labels_of,
    name_of,
    namespace_of,
)
from schedlab_clusters.workload import TEMPLATE_HASH

from ..case import Case
from ..target import current_replica_set, deployment_name
from .edit import Edit

_MERGED_BY_NAME = ("containers", "initContainers")
# A strategic merge would merge these lists item by item, and so could not remove a field or tell two items apart.
_REPLACED_ON_REQUEST = ("topologySpreadConstraints", "ports", "volumes")


class _Template(NamedTuple):
    kind: str
    name: str
    spec: Json


def compact(patch: Json) -> str:
    return json.dumps(patch, separators=(",", ":"))


def command_line(edits: Sequence[Edit], case: Case, context: str | None) -> str | None:
    """None where no command can make these edits, as when a Job's template would have to change."""

    def kubectl(*arguments: str) -> str:
        return shlex.join(["kubectl", *(["--context", context] if context else []), *arguments])

    steps = [kubectl(*edit.arguments) for edit in edits if edit.arguments]
    if not any(edit.to_spec for edit in edits):
        return " && ".join(steps)
    place, template = ("-n", namespace_of(case.pod)), _template(case)
    pod = ("pod", name_of(case.pod), *place)
    if not (patch := _patch(template.spec if template else case.pod["spec"], edits)):
        return None
    if template:
        steps.append(
            kubectl(
                "patch",
                template.kind.lower(),
                template.name,
                *place,
                "-p",
                compact({"spec": {"template": {"spec": patch}}}),
            )
        )
        # These two leave a Pending pod as it is when their template changes.
        if template.kind in ("StatefulSet", "ReplicaSet") and not case.target.is_next:
            steps.append(kubectl("delete", *pod))
    elif case.target.is_next or MIRROR_POD in annotations_of(case.pod):
        return None
    elif patch.keys() == {"tolerations"}:
        steps.append(kubectl("patch", *pod, "-p", compact({"spec": patch})))
    elif controller_of(case.pod):
        return None
    else:
        # The rest of a pod's spec cannot be changed, so the pod is made again.
        patching = kubectl("patch", "--local", "-f", "-", "-o", "json", "-p", compact({"spec": patch}))
        steps.insert(
            0, " | ".join([kubectl("get", *pod, "-o", "json"), patching, kubectl("replace", "--force", "-f", "-")])
        )
    return " && ".join(steps)


def _template(case: Case) -> _Template | None:
    """The template that made the pod, if a command can still change it."""
    if case.target.is_next:
        kind, name = dig(case.target.workload, "kind"), name_of(case.pod)
    elif deployment := deployment_name(case.pod):
        kind, name = "Deployment", deployment
    else:
        kind, name = controller_of(case.pod).get("kind"), controller_of(case.pod).get("name", "")
    if kind not in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"):
        return None
    if workload := case.inventory.named(kind, name, namespace_of(case.pod)):
        current = dig(current_replica_set(workload, case.inventory), "metadata", "labels", TEMPLATE_HASH)
        is_outdated = current not in (None, labels_of(case.pod).get(TEMPLATE_HASH))
        return None if is_outdated else _Template(kind, name, workload["spec"]["template"]["spec"])
    return _Template(kind, name, _as_written(case.pod["spec"], kind))


def _as_written(spec: Json, kind: str) -> Json:
    """A stand-in for a template that was not read: the pod's spec, less the lists that are added to on its way."""
    written = {field: value for field, value in spec.items() if field != "volumes"}
    written["tolerations"] = [t for t in items(spec, "tolerations") if t.get("key") not in (NOT_READY, UNREACHABLE)]
    for field in ("affinity", "topologySpreadConstraints"):
        if kind == "DaemonSet" or "atchLabelKeys" in json.dumps(spec.get(field)):
            written.pop(field, None)
    return written


def _patch(spec: Json, edits: Sequence[Edit]) -> Json | None:
    changed = deepcopy(spec)
    for edit in edits:
        if edit.to_spec:
            before = deepcopy(changed)
            edit.to_spec(changed)
            # What it would change was put into the pod on its way, and is not in the template.
            if changed == before:
                return None
    return _difference(spec, changed)


def _difference(old: Json, new: Json) -> Json:
    patch: dict[str, Any] = dict.fromkeys(sorted(old.keys() - new.keys()))
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(value, dict):
            patch[key] = _difference(old.get(key) or {}, value)
        elif key in _MERGED_BY_NAME:
            pairs = zip(old[key], value, strict=True)
            patch[key] = [{"name": now.get("name"), **_difference(was, now)} for was, now in pairs if was != now]
        else:
            patch[key] = [*value, {"$patch": "replace"}] if key in _REPLACED_ON_REQUEST else value
    return patch
