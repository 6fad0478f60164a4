"""Predicts where a setup's pods end up, so that a drill can be proved without a cluster.

The shared model says what admission, the controllers, the filters, the autoscaler and the kubelets do. The scheduler's
scores and the order of events are unknown. So it runs in two opposite ways, and a drill must come out the same in both.
"""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import count

from schedlab_clusters.kube.index import Index, Key
from schedlab_clusters.kube.objects import (
    HOSTNAME,
    REVISION_LABEL,
    UNSCHEDULABLE,
    Json,
    controller_of,
    dig,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    taints_of,
)
from schedlab_clusters.kube.pod_config import needs_of, unmet_needs, uses_of
from schedlab_clusters.kube.workload import KINDS as WORKLOAD_KINDS
from schedlab_clusters.kube.workload import TEMPLATE_HASH, Workload, replica_set_with_the_template
from schedlab_clusters.layout import Layout, Machine
from schedlab_clusters.model.admission import refusals
from schedlab_clusters.model.cloud.groups import NodeGroup, state_config_map
from schedlab_clusters.model.cloud.scale_up import plan_scale_up
from schedlab_clusters.model.cloud.status import autoscaler_runs
from schedlab_clusters.model.containers.fate import Fate, fate_of
from schedlab_clusters.model.controllers import daemon_sets, stateful_sets
from schedlab_clusters.model.controllers.deployments import Sizes, rollout_step
from schedlab_clusters.model.controllers.next_pod import next_pod
from schedlab_clusters.model.controllers.revisions import with_labels
from schedlab_clusters.model.kubelet import admission as kubelet
from schedlab_clusters.model.scheduling import ClusterView, first_fit, judge
from schedlab_clusters.model.scheduling.preemption import preemption
from schedlab_clusters.model.scheduling.volume_binding import volume_due
from schedlab_clusters.state.snapshot import Snapshot

from .commands import DRAINED, Change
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
        self._replica_sets: dict[Key, tuple[Json, ...]] = {}  # by their Deployment
        # ReplicaSets whose pod was refused. A real controller would try again only after a long delay.
        self._refused: set[Key] = set()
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
        twin._replica_sets = dict(self._replica_sets)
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
        self._put(obj | {"spec": obj["spec"] | {"template": template | {"metadata": metadata}}})
        self._settle()

    def delete_pods(self, key: Key, *, only_pending: bool) -> None:
        self._pods[key] = [pod for pod in self._pods[key] if only_pending and _has_started(pod)]
        self._settle()

    def snapshot(self) -> Snapshot:
        objects = [state_config_map(self._groups)] if self._groups else []
        for key, obj in self._objects.items():
            if key.kind == "DaemonSet":
                objects.append(obj | {"status": {"desiredNumberScheduled": len(self._pods[key])}})
            elif key.kind == "Deployment":
                objects += [obj, *self._replica_sets_with_pods(key)]
            elif key.kind != "Pod":
                objects.append(obj)
        return Snapshot(time=0, objects=objects + self._all_pods(), machines=dict.fromkeys(self._machines, True))

    def _replica_sets_with_pods(self, key: Key) -> Iterator[Json]:
        sizes = Counter(controller_of(pod)["name"] for pod in self._pods[key])
        for found in self._replica_sets.get(key, ()):
            if size := sizes[name_of(found)]:
                yield found | {"spec": found["spec"] | {"replicas": size}}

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
        if is_closed:
            taints.append({"key": UNSCHEDULABLE, "effect": "NoSchedule"})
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
        """A drill's only Job ends while the drill is staged, so it gets no pod here."""
        if key.kind == "Deployment":
            self._roll_out(key)
        elif key.kind == "StatefulSet":
            self._change_one_member(key)
        elif key.kind == "DaemonSet":
            self._run_on_every_node(key)
        elif key.kind == "Pod" and not self._pods[key]:
            self._create(key, self._next_pod(key), owner=None)

    def _roll_out(self, key: Key) -> None:
        obj, pods, replica_sets = self._objects[key], self._pods[key], self._replica_sets.get(key, ())
        if not (current := replica_set_with_the_template(obj, list(replica_sets))):
            current = _replica_set_for(obj)
            self._replica_sets[key] = (*replica_sets, current)
        # Those that are not ready go first.
        ordered, owner = sorted(pods if self._packs else reversed(pods), key=is_ready), Key.of(current)
        new = [pod for pod in ordered if controller_of(pod)["name"] == owner.name]
        old = [pod for pod in ordered if controller_of(pod)["name"] != owner.name]
        sizes = rollout_step(Workload(obj, [], []), Sizes(len(new), len(old)), sum(map(is_ready, new)))
        for pod in old[: len(old) - sizes.old] + new[: max(len(new) - sizes.new, 0)]:
            pods.remove(pod)
        if sizes.new > len(new) and owner not in self._refused:
            pod = self._next_pod(key)
            for _ in range(sizes.new - len(new)):
                self._create(key, pod, owner)

    def _change_one_member(self, key: Key) -> None:
        obj, members = self._objects[key], stateful_sets.members_of(self._pods[key])
        outdated = (n for n, pod in members.items() if _revision_of(pod) != obj["status"]["updateRevision"])
        match stateful_sets.next_change(obj, members, outdated):
            case "create", ordinal:
                self._create(key, self._next_pod(key, ordinal), key)
            case "delete", ordinal:
                self._pods[key].remove(members[ordinal])

    def _run_on_every_node(self, key: Key) -> None:
        """An update replaces all of the pods at once."""
        obj, pods = self._objects[key], self._pods[key]
        revision = _template_hash(obj)
        pods[:] = [pod for pod in pods if _revision_of(pod) == revision]
        served = {pod["spec"]["nodeSelector"][HOSTNAME] for pod in pods}
        nodes = (node for node in self._objects.values() if node["kind"] == "Node")
        if missing := [node for node in daemon_sets.nodes_for(obj, nodes) if node not in served]:
            pod = with_labels(self._next_pod(key), {REVISION_LABEL: revision})
            for node in missing:
                self._create(key, pod | {"spec": pod["spec"] | {"nodeSelector": {HOSTNAME: node}}}, key)

    def _next_pod(self, key: Key, ordinal: int | None = None) -> Json:
        index = Index([*self._objects.values(), *self._replica_sets.get(key, ())])
        return next_pod(self._objects[key], index, ordinal)

    def _create(self, key: Key, pod: Json, owner: Key | None) -> None:
        number = next(self._numbers)
        name = name_of(pod) if key.kind == "StatefulSet" else f"{key.name}-{number}"
        metadata = _metadata(Key("Pod", key.namespace, name), owner) | {"uid": str(number)}
        pod = pod | {"metadata": pod["metadata"] | metadata}
        neighbours = (other for held, pods in self._pods.items() if held.namespace == key.namespace for other in pods)
        stored = (obj for held, obj in self._objects.items() if held.kind != "Pod")
        if any(refusals(pod, Index([*stored, *neighbours]))):
            if not owner or key.kind != "Deployment":
                raise Unprovable(f"{key.name} is refused, and is not a Deployment")
            self._refused.add(owner)
            return
        if node := node_of(pod):
            host = self._view().nodes[node]
            if kubelet.refusal(pod, host.node, host.pods):
                raise Unprovable(f"the kubelet of {node} would reject {key.name} again and again")
        self._pods[key].append(pod)

    def _view(self) -> ClusterView:
        return ClusterView.of([*(obj for key, obj in self._objects.items() if key.kind != "Pod"), *self._all_pods()])

    def _schedule(self) -> None:
        waiting = [(pods, n) for pods in self._pods.values() for n, pod in enumerate(pods) if not _has_started(pod)]
        if not waiting:
            return
        view, unplaced = self._view(), set()
        for pods, number in waiting:
            pod = pods[number]
            kind = (id(pods), _revision_of(pod), dig(pod, "spec", "nodeSelector", HOSTNAME))
            if _awaits_the_scheduler(pod) and kind not in unplaced:
                if node := self._choose_node(pod, pods, view):
                    pod = pods[number] = pod | {"spec": pod["spec"] | {"nodeName": node}}
                    view.assume(pod, node)
                else:
                    unplaced.add(kind)
            if node_of(pod) and self._is_configured(pod) and (status := _STATUSES.get(self._fate_of(pod))):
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

    def _fate_of(self, pod: Json) -> Fate:
        used = (self._objects.get(Key("ConfigMap", namespace_of(pod), use.name)) for use in uses_of(pod))
        return fate_of(pod["spec"], self._images, list(filter(None, used)))

    def _is_configured(self, pod: Json) -> bool:
        found = {need: self._objects.get(Key("ConfigMap", namespace_of(pod), need.name)) for need in needs_of(pod)}
        return not unmet_needs(pod, found).by_container

    def _scale_up(self, pods: list[Json]) -> bool:
        waiting = list(filter(_awaits_the_scheduler, pods))
        if not waiting or not self._groups or not autoscaler_runs(pods):
            return False
        agents = [self._next_pod(key) for key in self._objects if key.kind == "DaemonSet"]
        system = {
            "tolerations": [{"operator": "Exists"}],
            "containers": [{"resources": {"requests": _SYSTEM_REQUESTS}}],
        }
        agents.append({"kind": "Pod", "metadata": _metadata(_SYSTEM), "spec": system})
        if not (growth := plan_scale_up(waiting, self._view(), self._groups, agents).growth):
            return False
        if not self._may_grow:
            raise Unprovable("the autoscaler would act while the drill is staged")
        next(group for group in self._groups if group.name == growth.group).size += growth.nodes
        self._launch()
        return True


def _awaits_the_scheduler(pod: Json) -> bool:
    return not node_of(pod) and not pod["spec"].get("schedulingGates") and "schedulerName" not in pod["spec"]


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
    if obj["kind"] == "StatefulSet":
        return obj | {"status": {"updateRevision": _template_hash(obj)}}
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


def _template_hash(obj: Json) -> str:
    return str(zlib.crc32(json.dumps(obj["spec"]["template"], sort_keys=True).encode()))


def _revision_of(pod: Json) -> str | None:
    return labels_of(pod).get(TEMPLATE_HASH) or labels_of(pod).get(REVISION_LABEL)


def _replica_set_for(deployment: Json) -> Json:
    key, revision = Key.of(deployment), _template_hash(deployment)
    metadata = _metadata(Key("ReplicaSet", key.namespace, f"{key.name}-{revision}"), owner=key)
    template = with_labels(deployment["spec"]["template"], {TEMPLATE_HASH: revision})
    return {"kind": "ReplicaSet", "metadata": metadata, "spec": {"template": template}}
