"""From a dump's objects to those of its twin. They have no UIDs, and name their owners."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

from schedlab_clusters.kube.index import Index, Key
from schedlab_clusters.kube.objects import (
    MIRROR_POD,
    Json,
    annotations_of,
    condition,
    controller_of,
    dig,
    is_active,
    is_deleting,
    is_finished,
    name_of,
    namespace_of,
    node_of,
    taints_of,
)
from schedlab_clusters.kube.templates import CONTROLLERS
from schedlab_clusters.model.admission.pods import with_defaults
from schedlab_clusters.model.scheduling.claims import claim_names, is_bound
from schedlab_clusters.model.scheduling.requests import priority_of

from ..explain.sources.fields import TWIN_KINDS
from . import storage, workloads
from .nodes import is_down, plain_node
from .pod_specs import plain_metadata, plain_spec, plain_status, stay_on_the_node, without, without_usual_tolerations
from .source import Source

_NODE_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?")
_KEPT_OWNERS = {"ReplicaSet": "Deployment", "PersistentVolumeClaim": "Pod"}  # a pod keeps any
# `explain` takes an object without a time for a manifest.
SOME_TIME = "2000-01-01T00:00:00Z"


@dataclass
class Imported:
    objects: list[Json]
    verdicts: dict[str, str]  # by NAMESPACE/NAME of each waiting pod: the real scheduler's message, if it gave one
    left_out: Counter[str]
    notes: list[str]


def title_of(pod: Json) -> str:
    return f"{namespace_of(pod)}/{name_of(pod)}"


def import_cluster(source: Source) -> Imported:
    return _Importer(source).run()


class _Importer:
    def __init__(self, source: Source) -> None:
        self._index = Index(objects := with_defaults(source.objects))
        self._originals = [*objects, *storage.missing_volumes(self._index)]
        self._left_out, self._notes = Counter(source.left_out), list(source.notes)
        nodes, pods = self._index.of_kind("Node"), self._index.of_kind("Pod")
        self._nodes = {name_of(node): plain_node(node) for node in nodes if _NODE_NAME.fullmatch(name_of(node))}
        self._ended_jobs = {Key.of(job) for job in self._index.of_kind("Job") if _has_ended(job)}
        self._addresses: dict[str, str] = {}
        waiting = [pod for pod in pods if self._reason_to_skip(pod) is None and not node_of(pod)]
        self._verdicts = {title_of(pod): _recorded_verdict(pod) for pod in waiting}
        # Elsewhere, a claim that is not in the dump was just not saved.
        self._namespaces_with_claims = set(map(namespace_of, self._index.of_kind("PersistentVolumeClaim")))
        self._namespaces_with_claims |= {
            namespace_of(pod) for pod in waiting if 'persistentvolumeclaim "' in self._verdicts[title_of(pod)]
        }

    def run(self) -> Imported:
        objects = []
        for original in self._originals:
            if reason := self._reason_to_skip(original):
                self._left_out[reason] += 1
            else:
                objects.append(self._plain(original))
        inferred = list(workloads.missing_controllers(objects))
        objects += [*inferred, *_missing_classes(objects), *_missing_namespaces(objects)]
        workloads.keep_revisions_apart(objects)
        for obj in objects:
            obj["apiVersion"] = TWIN_KINDS[obj["kind"]].api_version
            obj["metadata"]["creationTimestamp"] = obj["metadata"].get("creationTimestamp") or SOME_TIME
        self._notes += _notes(self._index, objects, inferred)
        return Imported(objects, self._verdicts, self._left_out, list(dict.fromkeys(self._notes)))

    def _reason_to_skip(self, obj: Json) -> str | None:
        kind = obj["kind"]
        if kind in ("Node", "CSINode") and name_of(obj) not in self._nodes:
            return f"{kind} whose name the simulator cannot give to a machine"
        if kind == "Job" and Key.of(obj) in self._ended_jobs:
            return "finished Job"
        if kind == "Service" and not (dig(obj, "spec", "selector") and dig(obj, "spec", "ports")):
            return "Service without a selector or ports"
        if kind != "Pod":
            return None
        if node_of(obj) and node_of(obj) not in self._nodes:
            return "pod whose node is not in the dump"
        owner = Key.of_owner(obj)
        has_done_its_job = owner in self._ended_jobs or (owner.kind == "Job" and is_finished(obj))
        return "finished pod" if has_done_its_job or not (node_of(obj) or is_active(obj)) else None

    def _plain(self, original: Json) -> Json:
        kind = original["kind"]
        if kind == "Node":
            return self._nodes[name_of(original)]
        kept = ("name", "creationTimestamp", *(["namespace"] if TWIN_KINDS[kind].is_namespaced else []))
        metadata = {key: original["metadata"][key] for key in kept if key in original["metadata"]}
        plain = deepcopy(without(original, "metadata", "status"))
        plain["metadata"] = metadata | plain_metadata(original)
        if (link := controller_of(original)) and (kind == "Pod" or _KEPT_OWNERS.get(kind) == link["kind"]):
            plain["metadata"]["ownerReferences"] = [{"kind": link["kind"], "name": link["name"], "controller": True}]
        if kind == "Pod":
            self._finish_pod(original, plain)
        elif kind in CONTROLLERS:
            self._finish_workload(original, plain)
        elif kind == "PersistentVolumeClaim":
            storage.plain_claim(original, plain)
        elif kind == "PersistentVolume":
            storage.plain_volume(original, plain, self._index)
        elif kind == "StorageClass" and (provisioner := storage.simulated_provisioner(original, self._index)):
            plain["provisioner"] = provisioner
            self._notes.append(
                "New volumes are made by a simulated provisioner, if no claim was waiting for the real one."
            )
        elif kind == "RuntimeClass":
            plain["handler"] = "imported"
        elif kind == "CSINode":
            for driver in dig(plain, "spec", "drivers") or ():
                driver["nodeID"] = name_of(plain)
        return plain

    def _finish_pod(self, original: Json, plain: Json) -> None:
        namespace, node = namespace_of(original), self._nodes.get(node_of(original))

        def keeps_claim(name: str) -> bool:
            claim = self._index.named("PersistentVolumeClaim", namespace, name)
            return bool(claim and is_bound(claim)) if node else namespace in self._namespaces_with_claims

        spec = plain["spec"] = plain_spec(original["spec"], keeps_claim, self._addresses)
        if len(list(claim_names(plain))) < len(list(claim_names(original))):
            self._notes.append("Some claims are not in the dump, so their pods have no such volumes here.")
        without_usual_tolerations(spec)
        if node:
            stay_on_the_node(spec, taints_of(node))
            plain["status"] = plain_status(original, spec, is_node_down=is_down(node))
            if MIRROR_POD in annotations_of(original):
                plain["metadata"].setdefault("annotations", {})[MIRROR_POD] = "imported"
            if is_deleting(original):
                plain["metadata"]["deletionTimestamp"] = SOME_TIME
        elif nominated := dig(original, "status", "nominatedNodeName"):
            plain["status"] = {"nominatedNodeName": nominated}

    def _finish_workload(self, original: Json, plain: Json) -> None:
        spec, has_claims = plain["spec"], namespace_of(original) in self._namespaces_with_claims
        template = original["spec"]["template"]
        spec["template"] = {
            "metadata": plain_metadata(template),
            "spec": plain_spec(template["spec"], lambda _: has_claims, self._addresses),
        }
        # If its claims are not in the dump, its controller would make new ones.
        if (claims := spec.pop("volumeClaimTemplates", [])) and (has_claims or not original.get("status")):
            spec["volumeClaimTemplates"] = [
                {"metadata": {"name": dig(claim, "metadata", "name")}, "spec": claim.get("spec", {})}
                for claim in claims
            ]
        if plain["kind"] == "Job":
            workloads.plain_job(original, plain)
        elif plain["kind"] in ("StatefulSet", "DaemonSet"):
            workloads.note_present_revision(original, plain, self._index)


def _has_ended(job: Json) -> bool:
    return any(condition(job, kind).get("status") == "True" for kind in ("Complete", "Failed"))


def _recorded_verdict(pod: Json) -> str:
    scheduled = condition(pod, "PodScheduled")
    return str(scheduled.get("message", "")) if scheduled.get("reason") == "Unschedulable" else ""


def _missing_classes(objects: list[Json]) -> Iterator[Json]:
    """Admission takes a pod's priority and overhead from its classes, and refuses a pod that names an absent one."""
    values = {name_of(obj): obj["value"] for obj in objects if obj["kind"] == "PriorityClass"}
    runtimes = {name_of(obj) for obj in objects if obj["kind"] == "RuntimeClass"}
    for pod in [obj for obj in objects if obj["kind"] == "Pod"]:
        spec, priority = pod["spec"], priority_of(pod)
        name = spec.get("priorityClassName", "")
        if (name or priority) and not name.startswith("system-"):
            if not name or values.get(name, priority) != priority:
                name = spec["priorityClassName"] = f"priority-{priority}".replace("--", "-minus-")
            if name not in values:
                values[name] = priority
                policy = {"preemptionPolicy": spec.get("preemptionPolicy", "PreemptLowerPriority")}
                yield {"kind": "PriorityClass", "metadata": {"name": name}, "value": priority, **policy}
        if (name := spec.get("runtimeClassName")) and name not in runtimes:
            runtimes.add(name)
            overhead = {"overhead": {"podFixed": spec["overhead"]}} if "overhead" in spec else {}
            yield {"kind": "RuntimeClass", "metadata": {"name": name}, "handler": "imported", **overhead}


def _missing_namespaces(objects: list[Json]) -> Iterator[Json]:
    listed = {name_of(obj) for obj in objects if obj["kind"] == "Namespace"}
    for name in sorted({obj["metadata"].get("namespace", "") for obj in objects} - listed - {""}):
        yield {"kind": "Namespace", "metadata": {"name": name}}


def _notes(dump: Index, objects: list[Json], inferred: list[Json]) -> Iterator[str]:
    if kinds := sorted({obj["kind"] for obj in inferred}):
        yield f"The dump lacks some controllers, which were made from their pods: {', '.join(kinds)}."
    present = {Key.of(obj) for obj in objects}
    owners = (Key.of_owner(obj) for obj in objects if obj["kind"] == "Pod" and controller_of(obj))
    if absent := sorted({owner.kind for owner in owners if owner not in present and owner.kind != "Node"}):
        yield f"Nothing replaces a pod whose controller is not here: {', '.join(absent[:5])}."
    specs = [pod["spec"] for pod in dump.of_kind("Pod")]
    if others := sorted({spec.get("schedulerName", "default-scheduler") for spec in specs} - {"default-scheduler"}):
        yield f"Only the default scheduler runs here, and not {', '.join(others[:5])}."
    if any(spec.get("resourceClaims") for spec in specs):
        yield "Pods have no resource claims here."
