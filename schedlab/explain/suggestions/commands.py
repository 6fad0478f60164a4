"""Turns edits into a shell command. If the pod has a workload, its spec is changed in the workload's template."""

import json
import shlex
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from schedlab_clusters.kube.objects import (
    MIRROR_POD,
    NOT_READY,
    UNREACHABLE,
    Json,
    annotations_of,
    controller_of,
    dig,
    items,
    name_of,
    namespace_of,
)
from schedlab_clusters.kube.templates import ROLLED_OUT
from schedlab_clusters.model.scheduling.inter_pod_affinity import all_terms

from ..case import Case
from ..target import deployment_name, is_of_an_earlier_revision
from .edit import Edit

_MERGED_BY_NAME = ("containers", "initContainers", "volumes")
# A strategic merge would merge these lists item by item, and so could not remove a field or tell two items apart.
_REPLACED_ON_REQUEST = ("topologySpreadConstraints", "ports")
_REPLACE = ("replace", "--force", "-f", "-")
_FLAGS = ("-", "-f", "-n", "-o", "-p", "--force", "--local", "--overwrite", "--type=json")

_Change = Callable[[Json], object]
_Pipeline = list[tuple[str, ...]]  # the arguments of each kubectl in it


class Command(NamedTuple):
    line: str
    recreates_pod: bool


class _Template(NamedTuple):
    kind: str
    name: str
    spec: Json


def compact(patch: Json | list[Json]) -> str:
    return json.dumps(patch, separators=(",", ":"), sort_keys=True)


def command_line(edits: Sequence[Edit], case: Case, context: str | None) -> Command | None:
    """Return None if no command can make these edits, for example when a Job's template would have to change."""
    steps = [[call] for edit in edits for call in (edit.arguments, edit.follow_up) if call]
    if changes := [edit.to_spec for edit in edits if edit.to_spec]:
        if not (spec_steps := _steps_to_spec(changes, case)):
            return None
        steps += spec_steps
    calls = [call for pipeline in steps for call in pipeline]
    # A dump can contain any name. Quoting makes it safe for the shell, but kubectl could still read it as a flag.
    if not all(word in _FLAGS or (word.isprintable() and word[:1] != "-") for call in calls for word in call):
        return None
    kubectl = ["kubectl", *([f"--context={context}"] if context else [])]
    line = " && ".join(" | ".join(shlex.join([*kubectl, *call]) for call in pipeline) for pipeline in steps)
    return Command(line, _REPLACE in calls)


def _steps_to_spec(changes: Sequence[_Change], case: Case) -> list[_Pipeline] | None:
    place, template = ("-n", namespace_of(case.pod)), _template(case)
    pod = ("pod", name_of(case.pod), *place)
    spec = template.spec if template else case.pod["spec"]
    if (changed := _changed(spec, changes)) is None:
        return None
    patch = _difference(spec, changed)
    if template:
        text = compact({"spec": {"template": {"spec": patch}}})
        steps: list[_Pipeline] = [[("patch", template.kind.lower(), template.name, *place, "-p", text)]]
        # These two leave a Pending pod as it is when their template changes.
        if template.kind in ("StatefulSet", "ReplicaSet") and not case.target.is_next:
            steps.append([("delete", *pod)])
        return steps
    if case.target.is_next or MIRROR_POD in annotations_of(case.pod):
        return None
    if patch.keys() == {"tolerations"}:
        if not (held := items(spec, "tolerations")):
            return [[("patch", *pod, "-p", compact({"spec": patch}))]]
        added = [
            {"op": "add", "path": "/spec/tolerations/-", "value": new} for new in patch["tolerations"][len(held) :]
        ]
        return [[("patch", *pod, "--type=json", "-p", compact(added))]]
    if controller_of(case.pod):
        return None
    # The rest of a pod's spec cannot be changed, so the pod is deleted and created again.
    unmerge_label_keys(changed)
    patching = ("patch", "--local", "-f", "-", "-o", "json", "-p", compact({"spec": _difference(spec, changed)}))
    return [[("get", *pod, "-o", "json"), patching, _REPLACE]]


def unmerge_label_keys(spec: Json) -> None:
    """The API server writes matchLabelKeys into the selector, and refuses a new pod in which that has been done."""
    for term in [*items(spec, "topologySpreadConstraints"), *all_terms({"spec": spec})]:
        keys = items(term, "matchLabelKeys") + items(term, "mismatchLabelKeys")
        if expressions := items(term, "labelSelector", "matchExpressions"):
            expressions[:] = [entry for entry in expressions if entry["key"] not in keys]


def _template(case: Case) -> _Template | None:
    """Return the template that the pod was created from, if a command can still change it."""
    if case.target.is_next:
        kind, name = dig(case.target.workload, "kind"), dig(case.target.workload, "metadata", "name")
    elif deployment := deployment_name(case.pod):
        kind, name = "Deployment", deployment
    else:
        kind, name = controller_of(case.pod).get("kind"), controller_of(case.pod).get("name", "")
    if kind not in (*ROLLED_OUT, "ReplicaSet"):
        return None
    if workload := case.index.named(kind, namespace_of(case.pod), name):
        is_outdated = is_of_an_earlier_revision(case.pod, workload, case.index)
        return None if is_outdated else _Template(kind, name, workload["spec"]["template"]["spec"])
    return _Template(kind, name, _as_written(case.pod["spec"], kind))


def _as_written(spec: Json, kind: str) -> Json:
    """Approximate a template that was not read: the pod's spec, without what Kubernetes may have added to it."""
    written = dict(spec)
    written["tolerations"] = [t for t in items(spec, "tolerations") if t.get("key") not in (NOT_READY, UNREACHABLE)]
    for field in ("affinity", "topologySpreadConstraints"):
        if kind == "DaemonSet" or "atchLabelKeys" in json.dumps(spec.get(field)):
            written.pop(field, None)
    return written


def _changed(spec: Json, changes: Sequence[_Change]) -> Json | None:
    changed = deepcopy(spec)
    for change in changes:
        before = deepcopy(changed)
        change(changed)
        # The field to change was added when the pod was created, and is not in the template.
        if changed == before:
            return None
    return changed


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
