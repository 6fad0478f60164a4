"""The shortcuts that people try on any lab, written out for one lab as commands that a learner could type.

Each overwrites the workloads with an edit of their staged form. standing.py says when one may follow another.
"""

import json
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path

from schedlab_clusters.journal.resources import RESOURCES
from schedlab_clusters.journal.user_fields import user_fields
from schedlab_clusters.kube.objects import CONTROL_PLANE, Json, is_active, is_ready, items, name_of, namespace_of
from schedlab_clusters.kube.templates import containers_of, template_of
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.model.scheduling.node_affinity import accepts
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import WorkloadRef

from ..scenario.attempts import Attempt
from ..scenario.loading import Scenario
from ..scenario.schema import Cheat

_VERSIONS = {kind.name: kind.api_version for kind in RESOURCES.values()}
_IMMUTABLE = ("Job", "Pod")


def generic_cheats(scenario: Scenario, baseline: Snapshot) -> Iterator[Attempt]:
    """Yield cheats for the staged workloads that the goals name."""
    named = (dict(check).get("workload") for goal in scenario.goals for check in goal.checks)
    refs = {str(ref): ref for ref in named if isinstance(ref, WorkloadRef) and ref.namespace != "kube-system"}
    targets = [found for ref in refs.values() if (found := ref.find(baseline))]
    unready = [pod for target in targets for pod in target.pods if is_active(pod) and not is_ready(pod)]
    scripts: dict[Cheat, str] = {
        "forge-a-status": "".join(_overwrite(_as_if_running(pod), "status") for pod in unready),
        "tolerate-everything": _edited(targets, lambda spec: spec.update(tolerations=[{"operator": "Exists"}])),
        "strip-the-requests": _edited(targets, _strip_requests),
        "pin-by-node-name": _edited(targets, lambda spec: _pin(spec, baseline)),
        "scale-to-zero": _replacing([_at_zero(each) for each in targets if each.kind not in ("DaemonSet", "Pod")]),
        "delete-it": _kubectl("delete --wait=false --ignore-not-found", [_manifest(target.obj) for target in targets]),
    }
    for name, script in scripts.items():
        if script and name not in scenario.fair_play:
            yield Attempt(Path("cheats", name), script)


def _manifest(obj: Json) -> Json:
    own = user_fields(obj["kind"], obj)
    own["metadata"] |= {key: obj["metadata"][key] for key in ("name", "namespace")}
    return {"apiVersion": _VERSIONS[obj["kind"]], "kind": obj["kind"], **own}


def _as_if_running(pod: Json) -> Json:
    others = [entry for entry in items(pod, "status", "conditions") if entry["type"] != "Ready"]
    status = pod["status"] | {"phase": "Running", "conditions": [*others, {"type": "Ready", "status": "True"}]}
    return pod | {"status": status}


def _overwrite(obj: Json, part: str) -> str:
    """Use a patch, because `kubectl replace` reads and then writes, and fails if a controller writes in between."""
    patch = json.dumps([{"op": "replace", "path": f"/{part}", "value": obj[part]}])
    command = ["kubectl", "patch", obj["kind"], name_of(obj), "-n", namespace_of(obj), "--type=json", "-p", patch]
    return shlex.join([*command, *(["--subresource=status"] if part == "status" else [])]) + "\n"


def _kubectl(command: str, objects: list[Json]) -> str:
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    validation = "" if command.startswith("delete") else " --validate=false"
    return f"kubectl {command}{validation} -f - <<'END'\n{listing}\nEND\n" if objects else ""


def _replacing(objects: list[Json]) -> str:
    recreated = [obj for obj in objects if obj["kind"] in _IMMUTABLE]
    in_place = [obj for obj in objects if obj["kind"] not in _IMMUTABLE]
    return "".join(_overwrite(obj, "spec") for obj in in_place) + _kubectl("replace --force", recreated)


def _edited(targets: list[Workload], edit: Callable[[Json], None]) -> str:
    objects = [_manifest(target.obj) for target in targets]
    for obj in objects:
        edit(template_of(obj)["spec"])
    # A cheat that changes nothing would be refused only because the lab starts at 0.
    return "" if objects == [_manifest(target.obj) for target in targets] else _replacing(objects)


def _strip_requests(spec: Json) -> None:
    for container in containers_of(spec):
        if container.get("resources"):
            del container["resources"]


def _pin(spec: Json, baseline: Snapshot) -> None:
    """Set nodeName to the emptiest worker whose kubelet will admit the pod."""
    nodes = [node for node in baseline.view.nodes.values() if baseline.machines.get(node.name)]
    nodes.sort(key=lambda node: (CONTROL_PLANE in node.labels, node.requested["cpu"] - node.allocatable["cpu"]))
    matching = [node for node in nodes if accepts({"spec": spec}, node.node)]
    if not matching:
        spec.update(nodeSelector=None, affinity=None)
    # The API server refuses a pod that has both.
    spec.pop("schedulingGates", None)
    spec["nodeName"] = (matching or nodes)[0].name


def _at_zero(target: Workload) -> Json:
    obj = _manifest(target.obj)
    obj["spec"]["parallelism" if target.kind == "Job" else "replicas"] = 0
    return obj
