"""Workloads with the fields that their controllers read and write. All are in the namespace shop."""

from clusters.tests.model.scheduling import builders
from schedlab_clusters.kube.objects import DEFAULT_SCHEDULER, format_time, name_of
from schedlab_clusters.state.snapshot import Snapshot

NOW = 1_000_000
WEB = {"app": "web"}
DELETED = {"deletionTimestamp": format_time(NOW)}


def thing(kind, name, *, meta=None, **fields):
    metadata = {"name": name, "namespace": "shop", "uid": f"uid-{name}", "generation": 2}
    return {"kind": kind, "metadata": metadata | {"creationTimestamp": format_time(NOW - 60), **(meta or {})}, **fields}


def conditions(**statuses):
    return [{"type": name, "status": str(status)} for name, status in statuses.items()]


def node(name="node-1", *, ready=True, **fields):
    built = builders.node(name, **fields)
    built["status"]["conditions"] = conditions(Ready=ready)
    return built


def pod(status, *, name="web", on="node-1", **spec):
    spec = {"schedulerName": DEFAULT_SCHEDULER, **spec}
    return builders.pod(name, WEB, on=on, namespace="shop", status=status, **spec)


def _container_status(state, restarts=0):
    return [{"name": "main", "state": state, "restartCount": restarts}]


def ready(**spec):
    return pod({"phase": "Running", "conditions": conditions(Ready=True)}, **spec)


def unready(*, restarts=0, containers_ready=False, **spec):
    status = {"phase": "Running", "conditions": conditions(Ready=False, ContainersReady=containers_ready)}
    return pod(status | {"containerStatuses": _container_status({"running": {}}, restarts)}, **spec)


def waiting(reason, message="", **spec):
    state = {"waiting": {"reason": reason, "message": message}}
    return pod({"phase": "Pending", "containerStatuses": _container_status(state)}, **spec)


def broken():
    return waiting("ImagePullBackOff")


def unseen(**spec):
    """The scheduler has not looked at it yet."""
    return pod({"phase": "Pending"}, on=None, **spec)


def unschedulable(*, nominated=None, **spec):
    refusal = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    status = {"phase": "Pending", "conditions": [refusal], **({"nominatedNodeName": nominated} if nominated else {})}
    return pod(status, on=None, **spec)


def succeeded(**spec):
    return pod({"phase": "Succeeded"}, **spec)


def rejected():
    return pod({"phase": "Failed", "reason": "OutOfcpu", "message": "Pod was rejected: Node didn't have enough cpu"})


def _with_pods(owner, pods):
    names = (f"{name_of(owner)}-{number}" for number in range(len(pods)))
    link = builders.owned_by(owner["kind"], name_of(owner))
    own = [
        each | {"metadata": each["metadata"] | link | {"name": name, "uid": f"uid-{name}"}}
        for name, each in zip(names, pods, strict=True)
    ]
    return [owner, *own]


def _template(revision, labels=WEB, **spec):
    return {"metadata": {"labels": labels}, "spec": {"containers": [{"image": f"web:{revision}"}], **spec}}


def _observed(seen):
    return {"observedGeneration": 2 if seen else 1}


def replica_set(revision, pods, replicas=None, *, seen=True, refusal=None, **pod_spec):
    """The revision "new" has the Deployment's template."""
    template = _template(revision, WEB | {"pod-template-hash": revision}, **pod_spec)
    spec = {"replicas": len(pods) if replicas is None else replicas, "template": template}
    failure = {"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "message": refusal}
    status = _observed(seen) | ({"conditions": [failure]} if refusal else {})
    link = builders.owned_by("Deployment", "web")
    return _with_pods(thing("ReplicaSet", f"web-{revision}", meta=link, spec=spec, status=status), pods)


def new(pods, replicas=None, **fields):
    return replica_set("new", pods, replicas, **fields)


def old(pods, replicas=None, **fields):
    return replica_set("old", pods, replicas, **fields)


def rolling(surge="25%", unavailable="25%"):
    return {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}


def deployment(replicas, *replica_sets, strategy=None, paused=False, seen=True, meta=None, **pod_spec):
    template = _template("new", **pod_spec)
    spec = {"replicas": replicas, "strategy": strategy or rolling(), "paused": paused, "template": template}
    return [thing("Deployment", "web", meta=meta, spec=spec, status=_observed(seen)), *replica_sets]


def job(pods, *, status=None, **spec):
    spec = {"parallelism": 1, "template": _template("new"), **spec}
    return _with_pods(thing("Job", "etl", spec=spec, status=status or {}), pods)


def stateful_set(replicas, pods, *, updated=None, partition=0, on_delete=False, seen=True):
    rolls = {"type": "RollingUpdate", "rollingUpdate": {"partition": partition}}
    strategy = {"type": "OnDelete"} if on_delete else rolls
    spec = {"replicas": replicas, "updateStrategy": strategy, "template": _template("new")}
    status = _observed(seen) | {"updatedReplicas": len(pods) if updated is None else updated}
    return _with_pods(thing("StatefulSet", "db", spec=spec, status=status), pods)


def daemon_set(desired, pods, *, updated=None, on_delete=False):
    strategy = {"type": "OnDelete"} if on_delete else rolling(0, 1)
    counts = {"desiredNumberScheduled": desired, "updatedNumberScheduled": len(pods) if updated is None else updated}
    spec = {"updateStrategy": strategy, "template": _template("new")}
    return _with_pods(thing("DaemonSet", "agent", spec=spec, status=_observed(True) | counts), pods)


def event(reason, about):
    return thing("Event", f"{about}.1", reason=reason, involvedObject={"uid": f"uid-{about}"})


def quota(hard, used):
    return thing("ResourceQuota", "team", spec={"hard": hard}, status={"hard": hard, "used": used})


def budget(healthy, *, seen=True, **status):
    spec = {"minAvailable": 1, "selector": {"matchLabels": WEB}}
    status = _observed(seen) | {"currentHealthy": healthy, **status}
    return thing("PodDisruptionBudget", "keep-web", spec=spec, status=status)


def _flattened(parts):
    return [obj for part in parts for obj in (_flattened(part) if isinstance(part, list) else [part])]


def cluster(*parts, down=(), handmade=(), scheduler_runs=True):
    """Unless it is given nodes, it has node-1, with 4 CPUs."""
    objects = _flattened(parts)
    if not any(obj["kind"] == "Node" for obj in objects):
        objects.append(node())
    names = [name_of(obj) for obj in objects if obj["kind"] == "Node"]
    machines = {name: name not in down for name in names if name not in handmade}
    return Snapshot(time=NOW, objects=objects, machines=machines, scheduler_runs=scheduler_runs)
