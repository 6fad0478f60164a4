"""Dumps for the tests of twins, and what to compare a twin with."""

import json

from clusters.tests.model.scheduling.builders import node, pod
from schedlab.explain.sources.dump import SAVE_COMMAND
from schedlab.session_factory import twin_session
from schedlab.twin.differences import reasons_in
from schedlab_clusters.kube.objects import (
    condition,
    controller_of,
    is_finished,
    is_ready,
    labels_of,
    name_of,
    namespace_of,
    node_of,
    pod_state,
    taint_text,
    taints_of,
)

from ..running import in_lab_shell

TIME = "2026-01-01T00:00:00Z"
RUNNING = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}


def dumped(folder, name="dump.json"):
    in_lab_shell(f"{SAVE_COMMAND} > '{folder / name}'")
    return folder / name


def saved(folder, objects, name="dump.json"):
    for obj in objects:
        obj["metadata"].setdefault("creationTimestamp", TIME)
    (folder / name).write_text(json.dumps({"kind": "List", "items": objects}))
    return folder / name


def twin_of(home, dump, *namespaces):
    session = twin_session(home, [str(dump)], None, namespaces, None)
    session.start()
    return session


def state_of(snapshot):
    """All that a twin promises to repeat."""

    def of_pod(pod):
        is_up = snapshot.machines.get(node_of(pod))
        waits = reasons_in(condition(pod, "PodScheduled").get("message", "")) if not node_of(pod) else None
        return node_of(pod), waits, is_up and is_ready(pod)

    pods = (p for p in snapshot.of_kind("Pod") if not (is_finished(p) and controller_of(p).get("kind") == "Job"))
    nodes = {
        name: (
            labels_of(node),
            sorted(taint_text(t) for t in taints_of(node) if "Candidate" not in t["key"]),
            node["status"]["allocatable"],
            is_ready(node),
        )
        for name, node in snapshot.nodes.items()
    }
    return nodes, {(namespace_of(pod), name_of(pod)): of_pod(pod) for pod in pods}


def states_in(objects):
    return {
        name_of(obj): pod_state(obj) for obj in objects if obj["kind"] == "Pod" and node_of(obj) and not is_ready(obj)
    }


def replica(workload, number, on, namespace="shop", **spec):
    """A pod of a Deployment that is not in the dump."""
    made = pod(
        f"{workload}-7d9c6-{number:05}", {"app": workload, "pod-template-hash": "7d9c6"}, namespace=namespace, **spec
    )
    made["metadata"]["ownerReferences"] = [{"kind": "ReplicaSet", "name": f"{workload}-7d9c6", "controller": True}]
    if on:
        made["spec"]["nodeName"], made["status"] = on, RUNNING
    return made


def large_cluster(nodes, pods_on_each):
    """Full nodes in three zones, twenty teams, and one pod that fits nowhere."""
    objects = [node(f"n{n}", zone=f"z{n % 3}", allocatable={"cpu": str(pods_on_each)}) for n in range(nodes)]
    for number in range(nodes * pods_on_each):
        team = number // pods_on_each % 20
        objects.append(
            replica(f"app{number % pods_on_each}", number, f"n{number // pods_on_each}", f"team{team}", cpu="950m")
        )
    return [*objects, replica("late", 0, None, cpu="2")]
