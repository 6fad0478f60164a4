"""Predicts where a setup's pods end up, so that a drill can be proved without a cluster.

It plays the controllers only as far as drills need them, and asks the filter model for the rest. The scheduler's
scores and the order of events are unknown. So it runs in two opposite ways, and a drill must come out the same in both.
"""

import json
import zlib
from collections.abc import Iterable
from copy import copy
from itertools import count

from schedlab_clusters.kube.index import Index, Key
from schedlab_clusters.kube.objects import (
    HOSTNAME,
    UNSCHEDULABLE,
    Json,
    dig,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    taints_of,
)
from schedlab_clusters.kube.pod_config import needs_of, unmet_needs
from schedlab_clusters.kube.workload import KINDS as WORKLOAD_KINDS
from schedlab_clusters.kube.workload import TEMPLATE_HASH, Workload
from schedlab_clusters.layout import Layout, Machine
from schedlab_clusters.model.admission.pods import admitted, refusals
from schedlab_clusters.model.cloud.groups import NodeGroup, state_config_map
from schedlab_clusters.model.cloud.scale_up import plan_scale_up
from schedlab_clusters.model.cloud.status import autoscaler_runs
from schedlab_clusters.model.containers.fate import Fate, fate_of
from schedlab_clusters.model.kubelet import admission as kubelet
from schedlab_clusters.model.scheduling import LASTING_FILTERS, ClusterView, first_fit, judge
from schedlab_clusters.model.scheduling.preemption import preemption
from schedlab_clusters.model.scheduling.volume_binding import volume_due
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader.checks.security import breaches

from .commands import DRAINED, Change
from .company.containers import ENFORCED
from .company.intents import IMAGE
from .setup import AUTOSCALER, NODE_GROUP, Setup

_CREATED = "2000-01-01T00:00:00Z"
_READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
_STATUSES: dict[Fate, Json] = {
    Fate.READY: _READY,
    Fate.NEVER_READY: {"phase": "Running"},
    Fate.RESTARTS: {"phase": "Running", "containerStatuses": [{"restartCount": 1}]},
}
_MOST_ROUNDS = 60
# It stands for the system's pods on each node.
_SYSTEM = Key("DaemonSet", "kube-system", "system")
_SYSTEM_REQUESTS = {"cpu": "100m", "memory": "50Mi"}


class Unprovable(Exception):
    """The drill is faulty, or does something that the model cannot predict. It is drawn again."""


class Model:
    def __init__(self, layout: Layout, setup: Setup, *, packs: bool) -> None:
        """With `packs`, pods crowd onto few nodes that system pods have filled a little. Without, they spread out."""
        self._packs, self._numbers, self._images = packs, count(), layout.images
        self._objects: dict[Key, Json] = {}
        self._machines: dict[str, Machine] = {}
        self._pods: dict[Key, list[Json]] = {}
        # Revisions that admission refused. A real controller would try again only after a long delay.
        self._refused: set[tuple[Key, str]] = set()
        self._groups = [NodeGroup(**dict(spec), created=0) for spec in layout.node_groups]
        for machine in layout.nodes:
            self._add_node(machine)
        self._launch()
        if AUTOSCALER in setup.objects:
            self._put(setup.objects[AUTOSCALER] | {"spec": {"replicas": 1, "template": {"spec": {}}}})
        self._may_grow = False
        for batch in setup.batches():
            for obj in batch.objects if packs else reversed(batch.objects):
                self._put(obj)
            self._settle()
        self._may_grow = True

    def clone(self) -> "Model":
        twin = copy(self)
        twin._objects, twin._machines, twin._refused = dict(self._objects), dict(self._machines), set(self._refused)
        twin._pods = {key: list(pods) for key, pods in self._pods.items()}
        twin._groups = [group.model_copy(deep=True) for group in self._groups]
        return twin

    def change(self, changes: Iterable[Change]) -> None:
        for key, _, new in changes:
            if new:
                self._put(new)
            else:
                del self._objects[key]
                self._pods.pop(key, None)
        self._settle()

    def restart(self, key: Key) -> None:
        obj = self._objects[key]
        template = obj["spec"]["template"]
        metadata = template["metadata"] | {"annotations": {"restarted": str(next(self._numbers))}}
        self._objects[key] = obj | {"spec": obj["spec"] | {"template": template | {"metadata": metadata}}}
        self._settle()

    def delete_pods(self, key: Key, *, only_pending: bool) -> None:
        self._pods[key] = [pod for pod in self._pods[key] if only_pending and _has_started(pod)]
        self._settle()

    def snapshot(self) -> Snapshot:
        objects = [state_config_map(self._groups)] if self._groups else []
        for key, obj in self._objects.items():
            if key.kind == "DaemonSet":
                obj = obj | {"status": {"desiredNumberScheduled": len(self._pods[key])}}
            objects += [] if key.kind == "Pod" else [obj]
            if key.kind == "Deployment":
                objects += self._replica_sets(key)
        return Snapshot.model_construct(
            time=0, objects=objects + self._all_pods(), machines=dict.fromkeys(self._machines, True)
        )

    def _replica_sets(self, key: Key) -> list[Json]:
        obj, revisions = self._objects[key], {labels_of(pod)[TEMPLATE_HASH] for pod in self._pods[key]}
        sets = []
        for revision in revisions:
            template = _labelled(obj["spec"]["template"], revision) if revision == _revision(obj) else {"spec": {}}
            metadata = _metadata(Key("ReplicaSet", key.namespace, f"{key.name}-{revision}"), owner=key)
            sets.append({"kind": "ReplicaSet", "metadata": metadata, "spec": {"template": template}})
        return sets

    def _all_pods(self) -> list[Json]:
        return [pod for pods in self._pods.values() for pod in pods]

    def _add_node(self, machine: Machine) -> None:
        self._machines[machine.name], node = machine, machine.node()
        system = {"cpu": "300m", "memory": "500Mi"} if self._packs and not machine.taints else _SYSTEM_REQUESTS
        key = Key("Pod", "kube-system", f"system-{machine.name}")
        spec = {
            "nodeName": machine.name,
            "priority": 2 * 10**9,
            "containers": [{"image": "system", "resources": {"requests": system}}],
        }
        self._pods[key] = [{"kind": "Pod", "metadata": _metadata(key, _SYSTEM), "spec": spec, "status": _READY}]
        self._objects[Key.of(node)] = node | {"status": node["status"] | {"conditions": _READY["conditions"]}}

    def _launch(self) -> None:
        for group in self._groups:
            while len(group.instances) < group.size:
                instance = group.launch(0, [each.address for each in group.instances])
                group.mark_joined(instance, 0)
                self._add_node(group.machine_in(instance.zone, instance.node))

    def _put(self, obj: Json) -> None:
        key = Key.of(obj)
        if key.kind == NODE_GROUP:
            next(group for group in self._groups if group.name == key.name).update(0, obj["min"], obj["max"])
            self._launch()
        elif key.kind == "Node":
            self._put_node(key, obj)
        else:
            self._objects[key] = _with_defaults(obj | {"metadata": obj["metadata"] | _metadata(key)})
            if key.kind in WORKLOAD_KINDS:
                self._pods.setdefault(key, [])

    def _put_node(self, key: Key, obj: Json) -> None:
        node, is_closed = self._objects[key], bool(obj["spec"].get("unschedulable"))
        taints = [t for t in taints_of(obj if "taints" in obj["spec"] else node) if t["key"] != UNSCHEDULABLE]
        taints += [{"key": UNSCHEDULABLE, "effect": "NoSchedule"}] * is_closed
        if "labels" in obj["metadata"]:
            relabelled = self._machines[key.name].model_copy(update={"labels": labels_of(obj)})
            node = node | {"metadata": relabelled.node()["metadata"]}
        self._objects[key] = node | {"spec": {"taints": taints, "unschedulable": is_closed}}
        for owner, pods in self._pods.items():
            if obj.get(DRAINED) and owner.kind in ("Deployment", "StatefulSet"):
                pods[:] = [pod for pod in pods if node_of(pod) != key.name]

    def _settle(self) -> None:
        self._bind_claims()
        for _ in range(_MOST_ROUNDS):
            before = list(map(id, pods := self._all_pods()))
            for key in [key for key in self._pods if key in self._objects]:
                self._reconcile(key)
            self._schedule()
            if before == list(map(id, self._all_pods())) and not self._scale_up(pods):
                return
        raise Unprovable("the cluster does not settle")

    def _bind_claims(self) -> None:
        for key, claim in list(self._objects.items()):
            if key.kind == "PersistentVolumeClaim" and (
                volume := volume_due(claim, ClusterView.of(self._objects.values()))
            ):
                spec = claim["spec"] | {"volumeName": name_of(volume)}
                self._objects[key] = claim | {"spec": spec, "status": {"phase": "Bound"}}
                holder = {"claimRef": {"namespace": key.namespace, "name": key.name}}
                self._objects[Key.of(volume)] = volume | {"spec": volume["spec"] | holder}

    def _reconcile(self, key: Key) -> None:
        obj, pods = self._objects[key], self._pods[key]
        if key.kind == "Pod" and not pods:
            self._create(key, obj)
        elif key.kind == "Deployment" and not obj["spec"].get("paused"):
            self._roll_out(key)
        elif key.kind == "StatefulSet" and all(map(is_ready, pods)):
            old = [pod for pod in pods if labels_of(pod)[TEMPLATE_HASH] != _revision(obj)]
            if len(pods) < obj["spec"]["replicas"]:
                self._create(key, obj["spec"]["template"])
            elif old or len(pods) > obj["spec"]["replicas"]:
                pods.remove((old or pods)[-1])
        elif key.kind == "DaemonSet":
            self._run_on_every_node(key)

    def _run_on_every_node(self, key: Key) -> None:
        obj, pods = self._objects[key], self._pods[key]
        pods[:] = [pod for pod in pods if labels_of(pod)[TEMPLATE_HASH] == _revision(obj)]
        template, served = obj["spec"]["template"], {pod["spec"]["nodeSelector"][HOSTNAME] for pod in pods}
        probe = admitted(template | {"metadata": {}}, Index([]), key.kind)
        nodes = ClusterView.of(node for node in self._objects.values() if node["kind"] == "Node")
        for node in judge(probe, nodes, LASTING_FILTERS).feasible:
            if node not in served:
                self._create(key, template | {"spec": template["spec"] | {"nodeSelector": {HOSTNAME: node}}})

    def _roll_out(self, key: Key) -> None:
        obj, pods = self._objects[key], self._pods[key]
        size, revision = obj["spec"]["replicas"], _revision(obj)
        surge, unavailable = Workload(obj, [], []).rollout_limits
        ordered = sorted(pods if self._packs else reversed(pods), key=is_ready)
        new = [pod for pod in ordered if labels_of(pod)[TEMPLATE_HASH] == revision]
        old = [pod for pod in ordered if labels_of(pod)[TEMPLATE_HASH] != revision]
        removable = len(old) + sum(map(is_ready, new)) - (size - unavailable)
        for pod in old[: max(removable, 0)] + new[: max(len(new) - size, 0)]:
            pods.remove(pod)
        for _ in range(min(size - len(new), size + surge - len(pods))):
            self._create(key, obj["spec"]["template"])

    def _create(self, key: Key, template: Json) -> None:
        revision = _revision(self._objects[key])
        if (key, revision) in self._refused:
            return
        owner = {"Deployment": Key("ReplicaSet", key.namespace, f"{key.name}-{revision}"), "Pod": None}.get(
            key.kind, key
        )
        metadata = _metadata(Key("Pod", key.namespace, f"{key.name}-{next(self._numbers)}"), owner)
        index = Index(
            [*self._objects.values(), *(pod for pod in self._all_pods() if namespace_of(pod) == key.namespace)]
        )
        template = _labelled(template, revision)
        pod = admitted(
            {"kind": "Pod", "metadata": template["metadata"] | metadata, "spec": template["spec"]}, index, key.kind
        )
        classes = ((kind, pod["spec"].get(f"{kind.lower()}ClassName")) for kind in ("Priority", "Runtime"))
        lacks_a_class = any(name and not index.named(f"{kind}Class", "", name) for kind, name in classes)
        if lacks_a_class or any(refusals(pod, index)) or self._breaks_pod_security(pod):
            if key.kind != "Deployment":
                raise Unprovable(f"{key.name} is refused, and is not a Deployment")
            self._refused.add((key, revision))
            return
        if node := node_of(pod):
            host = self._view().nodes[node]
            if kubelet.refusal(pod, host.node, host.pods):
                raise Unprovable(f"the kubelet of {node} would reject {key.name} again and again")
        self._pods[key].append(pod)

    def _breaks_pod_security(self, pod: Json) -> bool:
        namespace = self._objects.get(Key("Namespace", "", namespace_of(pod)))
        return bool(namespace and ENFORCED.items() <= labels_of(namespace).items() and any(breaches(pod["spec"])))

    def _view(self) -> ClusterView:
        return ClusterView.of([*(obj for key, obj in self._objects.items() if key.kind != "Pod"), *self._all_pods()])

    def _schedule(self) -> None:
        waiting = [(pods, n) for pods in self._pods.values() for n, pod in enumerate(pods) if not _has_started(pod)]
        if not waiting:
            return
        view, unplaced = self._view(), set()
        for pods, number in waiting:
            pod = pods[number]
            kind = (id(pods), labels_of(pod)[TEMPLATE_HASH], dig(pod, "spec", "nodeSelector", HOSTNAME))
            is_held = pod["spec"].get("schedulingGates") or "schedulerName" in pod["spec"]
            if not node_of(pod) and not is_held and kind not in unplaced:
                if node := self._choose_node(pod, pods, view):
                    pod = pods[number] = pod | {"spec": pod["spec"] | {"nodeName": node}}
                    view.assume(pod, node)
                else:
                    unplaced.add(kind)
            if (
                node_of(pod)
                and self._is_configured(pod)
                and (status := _STATUSES.get(fate_of(pod["spec"], self._images)))
            ):
                pods[number] = pod | {"status": status}

    def _choose_node(self, pod: Json, siblings: list[Json], view: ClusterView) -> str | None:
        taken, names = list(map(node_of, siblings)), list(view.nodes)
        emptiest = sorted(
            view.nodes, key=lambda name: (taken.count(name), len(view.nodes[name].pods), names[::-1].index(name))
        )
        node = first_fit(pod, view, None if self._packs else emptiest)
        if not node and pod["spec"].get("priority") and preemption(pod, view, judge(pod, view)).victims:
            raise Unprovable(f"{name_of(pod)} would preempt other pods")
        return node

    def _is_configured(self, pod: Json) -> bool:
        found = {need: self._objects.get(Key("ConfigMap", namespace_of(pod), need.name)) for need in needs_of(pod)}
        return not unmet_needs(pod, found).by_container

    def _scale_up(self, pods: list[Json]) -> bool:
        held = [pod for pod in pods if not pod["spec"].get("schedulingGates") and "schedulerName" not in pod["spec"]]
        waiting = [pod for pod in held if not node_of(pod)]
        if not waiting or not self._groups or not autoscaler_runs(pods):
            return False
        agents = [obj for key, obj in self._objects.items() if key.kind == "DaemonSet"]
        system = {
            "tolerations": [{"operator": "Exists"}],
            "containers": [{"resources": {"requests": _SYSTEM_REQUESTS}}],
        }
        agents.append({"metadata": _metadata(_SYSTEM), "spec": {"template": {"spec": system}}})
        if not (growth := plan_scale_up(waiting, self._view(), self._groups, agents).growth):
            return False
        if not self._may_grow:
            raise Unprovable("the autoscaler would act while the drill is staged")
        next(group for group in self._groups if group.name == growth.group).size += growth.nodes
        self._launch()
        return True


def _has_started(pod: Json) -> bool:
    return "status" in pod


def _metadata(key: Key, owner: Key | None = None) -> Json:
    metadata: Json = {"name": key.name, "uid": "/".join(key), "creationTimestamp": _CREATED}
    if key.namespace:
        metadata["namespace"] = key.namespace
    if owner:
        link = {"kind": owner.kind, "name": owner.name, "uid": "/".join(owner), "controller": True}
        metadata["ownerReferences"] = [link]
    return metadata


def _with_defaults(obj: Json) -> Json:
    if obj["kind"] == "Job":
        return obj | {"spec": obj["spec"] | {"parallelism": 1}}
    if Key.of(obj) == AUTOSCALER:
        pod = obj["spec"]["template"]["spec"] | {"containers": [{"name": AUTOSCALER.name, "image": IMAGE}]}
        obj = obj | {
            "spec": obj["spec"] | {"template": {"metadata": {"labels": {"app": AUTOSCALER.name}}, "spec": pod}}
        }
    if obj["kind"] == "Deployment" and "strategy" not in obj["spec"]:
        return obj | {
            "spec": obj["spec"] | {"strategy": {"rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}}}
        }
    return obj


def _revision(obj: Json) -> str:
    return str(zlib.crc32(json.dumps(obj["spec"].get("template"), sort_keys=True).encode()))


def _labelled(template: Json, revision: str) -> Json:
    return template | {"metadata": template["metadata"] | {"labels": labels_of(template) | {TEMPLATE_HASH: revision}}}
