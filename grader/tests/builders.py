"""Nodes, workloads and snapshots in a line each. The workload is shop/deployment/web unless a test says otherwise."""

from pydantic import TypeAdapter

from schedlab_clusters.kube.objects import format_time
from schedlab_clusters.layout import Machine
from schedlab_clusters.state.snapshot import HandWrite, Snapshot
from schedlab_grader import Check

WEB = "shop/deployment/web"
ETL = "shop/job/etl"
CREATED = 1_000_000
_CHECK = TypeAdapter(Check)


def check(name, /, **fields):
    return _CHECK.validate_python({"check": name, **fields})


def node(name, *taints, cordoned=False, cpu="4", **labels):
    built = Machine(name=name, cpu=cpu, labels=labels, taints=list(taints)).node()
    built["spec"]["unschedulable"] = cordoned
    return built


def pod_spec(image="web:1", cpu="1", command=(), **fields):
    container = {"name": "main", "image": image, "command": list(command), "resources": {"requests": {"cpu": cpu}}}
    return {"containers": [container], **fields}


def node_affinity(*terms):
    """Each term is a list of (key, operator, values...)."""
    written = [{"matchExpressions": [{"key": k, "operator": op, "values": v} for k, op, *v in term]} for term in terms]
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": written}}}


def _object(kind, name, namespace, owner=None, labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "uid": f"uid-{name}", "creationTimestamp": format_time(CREATED)}
    if owner:
        link = {"kind": owner["kind"], "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"]}
        metadata["ownerReferences"] = [link | {"controller": True}]
    return {"kind": kind, "metadata": {**metadata, "labels": labels or {}}, **fields}


def _pods(owner, hosts, edits, phase="Running"):
    """One pod for each host. None is a pod that the scheduler could not place."""
    template, metadata = owner["spec"]["template"], owner["metadata"]
    running = {"phase": phase, "conditions": [{"type": "Ready", "status": str(phase == "Running")}]}
    waiting = {"phase": "Pending", "conditions": [{"type": "PodScheduled", "reason": "Unschedulable"}]}
    return [
        _object(
            "Pod",
            f"{metadata['name']}-{number}",
            metadata["namespace"],
            owner,
            template["metadata"]["labels"],
            spec={**template["spec"], **(edits or {}), "nodeName": host},
            status=running if host else waiting,
        )
        for number, host in enumerate(hosts)
    ]


def deployment(*hosts, replicas=None, old=(), pod_edits=None, name="web", namespace="shop", app=None, **spec):
    """Its current pods are web-new-0, web-new-1 and so on. `old` places those of an earlier template."""
    labels = {"app": app or name}
    template = {"metadata": {"labels": labels}, "spec": pod_spec(**spec)}
    size = len(hosts) if replicas is None else replicas
    objects = [
        owner := _object(
            "Deployment",
            name,
            namespace,
            spec={"replicas": size, "selector": {"matchLabels": labels}, "template": template},
        )
    ]
    for revision, its_spec, its_hosts in (("new", pod_spec(**spec), hosts), ("old", pod_spec(hostname="old"), old)):
        hashed = {"metadata": {"labels": {**labels, "pod-template-hash": revision}}, "spec": its_spec}
        replica_set = _object("ReplicaSet", f"{name}-{revision}", namespace, owner, spec={"template": hashed})
        objects += [replica_set, *_pods(replica_set, its_hosts, pod_edits)]
    return objects


def job(*hosts, size=2, phase="Running", status=None, job_spec=None, **spec):
    template = {"metadata": {"labels": {"app": "etl"}}, "spec": pod_spec(**spec)}
    fields = {"parallelism": size, "completions": size, "template": template, **(job_spec or {})}
    owner = _object("Job", "etl", "shop", spec=fields, status=status or {})
    return [owner, *_pods(owner, hosts, None, phase)]


def daemon_set(*hosts, desired, scheduled):
    template = {"metadata": {"labels": {"app": "agent"}}, "spec": pod_spec()}
    status = {"desiredNumberScheduled": desired, "currentNumberScheduled": scheduled}
    owner = _object("DaemonSet", "agent", "shop", spec={"template": template}, status=status)
    return [owner, *_pods(owner, hosts, None)]


def bare_pod(host, name="web", annotations=None, **spec):
    [pod] = _pods(
        _object("Pod", name, "shop", spec={"template": {"metadata": {"labels": {}}, "spec": pod_spec(**spec)}}),
        [host],
        None,
    )
    del pod["metadata"]["ownerReferences"]
    pod["metadata"] |= {"name": name, "annotations": annotations or {}}
    return pod


def thing(kind, name, namespace="shop", **fields):
    """Any other object. One that has no namespace is given an empty one."""
    return _object(kind, name, namespace, **fields)


def defaults(**requests):
    return thing("LimitRange", "defaults", spec={"limits": [{"type": "Container", "defaultRequest": requests}]})


def event(reason, pod_name, uid=None):
    subject = {"name": pod_name, "uid": uid or f"uid-{pod_name}"}
    return _object("Event", f"{pod_name}.{reason}", "shop", reason=reason, involvedObject=subject)


def by_hand(resource, name, time=CREATED + 1, **more):
    return HandWrite(resource=resource, namespace="shop", name=name, time=time, **more)


def cluster(*parts, down=(), handmade=(), writes=(), age=100, events_since=0):
    objects = [obj for part in parts for obj in (part if isinstance(part, list) else [part])]
    names = [obj["metadata"]["name"] for obj in objects if obj["kind"] == "Node"]
    machines = {name: name not in down for name in names if name not in handmade}
    return Snapshot(
        time=CREATED + age, objects=objects, machines=machines, hand_writes=list(writes), events_since=events_since
    )
