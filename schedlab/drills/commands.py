"""The commands that a person would type to turn one set of objects into another."""

import json
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import yaml

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json, dig, labels_of, taint_text, taints_of
from schedlab_clusters.kube.workload import KINDS as WORKLOAD_KINDS

from .setup import NODE_GROUP, Setup, copy_of, kubectl_name

Path = tuple[str | int, ...]
# A node with this field has been drained. Like NODE_GROUP, it lets an action be written as a change to an object.
DRAINED = "drained"
_CONTAINER: Path = ("spec", "template", "spec", "containers", 0)
# The API server refuses changes to their fields.
_RECREATED = ("PersistentVolumeClaim", "PriorityClass", "Pod")


class Edit(NamedTuple):
    op: str  # as in a JSON patch
    path: Path
    value: Any = None


class Change(NamedTuple):
    key: Key
    old: Json | None
    new: Json | None

    @property
    def edits(self) -> list[Edit]:
        # The autoscaler decides a group's size.
        found = edits_between(self.old, self.new)
        return [edit for edit in found if (self.key.kind, edit.path) != (NODE_GROUP, ("size",))]


def edits_between(old: Any, new: Any, path: Path = ()) -> Iterator[Edit]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (Edit("remove", (*path, name)) for name in old if name not in new)
        for name, value in new.items():
            yield from (
                edits_between(old[name], value, (*path, name)) if name in old else [Edit("add", (*path, name), value)]
            )
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from edits_between(pair[0], pair[1], (*path, index))
    else:
        yield Edit("replace", path, new)


def changes_between(old: Mapping[Key, Json], new: Mapping[Key, Json]) -> list[Change]:
    """Workloads come last, so that their new pods meet the corrected nodes and policies."""
    changes = (Change(key, old.get(key), new.get(key)) for key in {**old, **new} if old.get(key) != new.get(key))
    return sorted((change for change in changes if change.edits), key=lambda change: change.key.kind in WORKLOAD_KINDS)


def as_yaml(objects: list[Json]) -> str:
    return yaml.dump_all(copy_of(objects), Dumper=yaml.CSafeDumper, sort_keys=False)


def applying(obj: Json) -> str:
    return f"kubectl apply -f - <<'END'\n{as_yaml([obj])}END"


def script(old: Setup, new: Setup) -> list[str]:
    changes = changes_between(old.objects, new.objects)
    return [line for change in changes for line in commands_for(change, old.earlier.get(change.key, []))]


def commands_for(change: Change, revisions: list[Json]) -> Iterator[str]:
    key, old, new = change
    if old and (not new or key.kind in _RECREATED):
        yield f"kubectl delete {kubectl_name(key)}"
    if not new:
        return
    if not old or key.kind in _RECREATED:
        yield applying(new)
    elif key.kind == "Node":
        yield from _node_commands(key.name, old, new)
    elif key.kind == NODE_GROUP:
        sizes = " ".join(f"--{edit.path[0]}-size {edit.value}" for edit in change.edits)
        yield f"aws autoscaling update-auto-scaling-group --auto-scaling-group-name {key.name} {sizes}"
    elif new in revisions:
        yield f"kubectl rollout undo {kubectl_name(key)} --to-revision={revisions.index(new) + 1}"
    else:
        yield from _edit_commands(key, new, change.edits)


def _node_commands(name: str, old: Json, new: Json) -> Iterator[str]:
    labels = [f"{key}={value}" for key, value in labels_of(new).items() if labels_of(old).get(key) != value]
    if labels := labels + [f"{key}-" for key in labels_of(old) if key not in labels_of(new)]:
        yield f"kubectl label node {name} {' '.join(labels)} --overwrite"
    kept = {(taint["key"], taint["effect"]) for taint in taints_of(new)}
    taints = [taint_text(taint) for taint in taints_of(new) if taint not in taints_of(old)]
    overwrite = " --overwrite" if taints and taints_of(old) else ""
    taints += [f"{taint_text(taint)}-" for taint in taints_of(old) if (taint["key"], taint["effect"]) not in kept]
    if taints:
        yield f"kubectl taint node {name} {' '.join(taints)}{overwrite}"
    if new.get(DRAINED):
        yield f"kubectl drain {name} --ignore-daemonsets"
    elif dig(old, "spec", "unschedulable") != dig(new, "spec", "unschedulable"):
        yield f"kubectl {'cordon' if new['spec']['unschedulable'] else 'uncordon'} {name}"


def _edit_commands(key: Key, new: Json, edits: list[Edit]) -> Iterator[str]:
    """The template is corrected before any pod is made from it. A StatefulSet would wait for a faulty pod forever."""
    operations, last = [], []
    for edit in edits:
        if edit.path == ("spec", "replicas"):
            last.append(f"kubectl scale {kubectl_name(key)} --replicas={edit.value}")
        elif edit == Edit("remove", ("spec", "paused")):
            last.append(f"kubectl rollout resume {kubectl_name(key)}")
        elif edit.path == (*_CONTAINER, "image"):
            container = new["spec"]["template"]["spec"]["containers"][0]
            yield f"kubectl set image {kubectl_name(key)} {container['name']}={edit.value}"
        else:
            pointer = "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in edit.path)
            operations.append({"op": edit.op, "path": pointer} | ({} if edit.op == "remove" else {"value": edit.value}))
    if operations:
        listed = ",\n".join(f"  {json.dumps(operation)}" for operation in operations)
        patch = f"[\n{listed}\n]"
        yield f"kubectl patch {kubectl_name(key)} --type=json -p {shlex.quote(patch)}"
    yield from last


def patching_node(old: Json, new: Json) -> str:
    labels = dict.fromkeys(labels_of(old)) | labels_of(new)
    patch = json.dumps({"metadata": {"labels": labels}, "spec": new["spec"]})
    return f"kubectl patch {kubectl_name(Key.of(new))} --type=merge -p {shlex.quote(patch)}"
