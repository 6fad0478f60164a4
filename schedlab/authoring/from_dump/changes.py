"""The kubectl commands that take a lab's cluster from one state to another."""

import json
import shlex
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import (
    Json,
    controller_of,
    dig,
    is_active,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    taint_text,
)

from ...twin.nodes import is_down, own_taints
from ...twin.pod_specs import without
from ...twin.removing import top_owners
from .manifests import as_yaml, manifest_of

_EDITED = {
    "Deployment": ("template", "strategy", "paused"),
    "StatefulSet": ("template", "updateStrategy"),
    "DaemonSet": ("template", "updateStrategy"),
    "ResourceQuota": ("hard",),
    "LimitRange": ("limits",),
}
# What a fix may bring with it.
_CREATED = ("PriorityClass", "RuntimeClass", "StorageClass", "PersistentVolume", "PersistentVolumeClaim")


def _merge_patch(old: Any, new: Any) -> Any:
    if not isinstance(old, dict) or not isinstance(new, dict):
        return new
    return {key: _merge_patch(old.get(key), new.get(key)) for key in [*old, *new] if old.get(key) != new.get(key)}


def _kubectl(verb: str, obj: Json, *more: str) -> str:
    place = ["-n", namespace_of(obj)] if "namespace" in obj["metadata"] else []
    return shlex.join(["kubectl", verb, obj["kind"].lower(), name_of(obj), *place, *more])


def _patch(obj: Json, patch: Json) -> str:
    return _kubectl("patch", obj, "--type=merge", "-p", json.dumps(patch))


def _from_manifest(command: str, obj: Json) -> str:
    return f"kubectl {command} -f - <<'END'\n{as_yaml([manifest_of(obj)])}END"


def _recreated(obj: Json, spec: Json) -> str:
    metadata = {"name": name_of(obj), "namespace": namespace_of(obj)}
    return _from_manifest("replace --force", obj | {"metadata": metadata, "spec": spec})


def commands_for(old: Json, new: Json | None, staged: Json) -> Iterator[str]:
    """`staged` is the lab's own, which may have fewer replicas than the old one."""
    kind = old["kind"]
    if new is None:
        if kind not in ("ReplicaSet", "Namespace", "CSINode") and not controller_of(old):
            yield _kubectl("delete", old, "--wait=false")
    elif kind == "Node":
        yield from _for_node(old, new)
    elif kind in _EDITED:
        patch = _merge_patch(*({key: obj["spec"].get(key) for key in _EDITED[kind]} for obj in (old, new)))
        if more := new["spec"].get("replicas", 1) - old["spec"].get("replicas", 1):
            patch["replicas"] = max(staged["spec"].get("replicas", 1) + more, min(new["spec"].get("replicas", 1), 1))
        yield from [_patch(old, {"spec": patch})] if patch else []
    elif kind == "Pod" and not controller_of(old):
        spec = without(new["spec"], "nodeName")
        if labels_of(old) != labels_of(new) or without(old["spec"], "nodeName") != spec:
            yield _from_manifest("replace --force", without(new, "status") | {"spec": spec})
    elif kind == "Job" and old["spec"]["template"]["spec"] != new["spec"]["template"]["spec"]:
        template = new["spec"]["template"]
        labels = {key: value for key, value in labels_of(template).items() if "controller-uid" not in key}
        spec = without(staged["spec"], "selector", "manualSelector")
        yield _recreated(new, spec | {"template": {"metadata": {"labels": labels}, "spec": template["spec"]}})
    elif kind == "PersistentVolumeClaim":
        wanted = without(new["spec"], "volumeName")
        if not dig(old, "spec", "volumeName") and wanted != old["spec"]:
            yield _recreated(new, wanted)
    elif kind == "PersistentVolume":
        patch = _merge_patch(without(old["spec"], "claimRef"), without(new["spec"], "claimRef"))
        if dig(old, "spec", "claimRef", "uid") and not dig(new, "spec", "claimRef", "uid"):
            patch["claimRef"] = None
        yield from [_patch(old, {"spec": patch})] if patch else []
    # A twin's provisioner depends on whether a claim waits for it.
    elif kind.endswith("Class") and any(old.get(k) != new.get(k) for k in {*old, *new} - {"metadata", "provisioner"}):
        yield _from_manifest("replace --force", new)


def _for_node(old: Json, new: Json) -> Iterator[str]:
    if labels := _merge_patch(labels_of(old), labels_of(new)):
        yield _patch(old, {"metadata": {"labels": labels}})
    before, after = ([taint_text(taint) for taint in own_taints(node)] for node in (old, new))
    yield from (_kubectl("taint", old, f"{taint}-") for taint in before if taint not in after)
    yield from (_kubectl("taint", old, taint) for taint in after if taint not in before)
    if (is_cordoned := dig(new, "spec", "unschedulable")) != dig(old, "spec", "unschedulable"):
        yield _patch(old, {"spec": {"unschedulable": is_cordoned}})
    if is_down(old) and not is_down(new):
        yield f"schedlab restore-node {name_of(old)}"


def touched(before: Sequence[Json], after: Sequence[Json], subject: Key) -> set[Key]:
    """What a repair changed near the subject, and the nodes that the subject's pods went to."""
    later, tops = {Key.of(obj): obj for obj in after}, top_owners(after)
    earlier = {(Key.of(obj), node_of(obj)) for obj in before if obj["kind"] == "Pod"}
    own = (obj for obj in after if obj["kind"] == "Pod" and is_active(obj) and tops[Key.of(obj)] == subject)
    nodes = sorted({node_of(pod) for pod in own if node_of(pod) and (Key.of(pod), node_of(pod)) not in earlier})[:3]
    owners = top_owners(before)
    near = {owners[Key.of(obj)] for obj in before if obj["kind"] == "Pod" and node_of(obj) in nodes}
    candidates = (obj for obj in before if Key.of(obj) in near or obj["kind"] in _CREATED)
    changed = {Key.of(obj) for obj in candidates if any(commands_for(obj, later.get(Key.of(obj)), obj))}
    return changed | {Key("Node", "", node) for node in nodes}


def additions(before: Sequence[Json], after: Sequence[Json], subject: Key) -> list[Json]:
    """The new objects that the repaired subject refers to."""
    known, tops = set(map(Key.of, before)), top_owners(after)
    named = json.dumps([obj["spec"] for obj in after if tops.get(Key.of(obj)) == subject])
    claims = (obj for obj in after if obj["kind"] == "PersistentVolumeClaim" and f'"{name_of(obj)}"' in named)
    named += json.dumps([claim["spec"] for claim in claims])
    new = (obj for obj in after if obj["kind"] in _CREATED and Key.of(obj) not in known)
    return [obj for obj in new if f'"{name_of(obj)}"' in named]


def script_for(
    before: Sequence[Json], after: Sequence[Json], staged: Sequence[Json], created: Collection[Json], subject: Key
) -> str:
    earlier, later = ({Key.of(obj): obj for obj in objects} for objects in (before, after))
    lines = [_from_manifest("create", obj) for obj in sorted(created, key=lambda obj: _CREATED.index(obj["kind"]))]
    # The subject goes last, when all that it needs is there.
    for obj in sorted((obj for obj in staged if Key.of(obj) in earlier), key=lambda obj: Key.of(obj) == subject):
        lines += commands_for(earlier[Key.of(obj)], later.get(Key.of(obj)), obj)
    for pod in (obj for obj in staged if obj["kind"] == "Pod" and Key.of_owner(obj) == subject and not node_of(obj)):
        # A StatefulSet does not replace a pod that waits, and a gate is on the pod and not on its template.
        if subject.kind == "StatefulSet" or dig(pod, "spec", "schedulingGates"):
            lines.append(_kubectl("delete", pod, "--ignore-not-found"))
    return "".join(f"{line}\n" for line in lines)
