"""Audit entries as the API server writes them under the lab's audit policy."""

from schedlab_clusters.kube.objects import CONTROLLER_MANAGER, SCHEDULER, format_time
from schedlab_clusters.parts.steps import parse_step

START = 1_000_000
SUCCESS = {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success"}
_VERSIONS = dict.fromkeys(["Deployment", "ReplicaSet", "StatefulSet"], "apps/v1")
_GROUPS = dict.fromkeys(["deployments", "replicasets", "statefulsets"], "apps")


def entry(
    verb, path, answer=None, *, sent=None, code=None, user="learner", at=0, query="", group=None, namespace="shop"
):
    """`path` is RESOURCE, RESOURCE/NAME or RESOURCE/NAME/SUBRESOURCE. It is answered a second after it is received."""
    target = dict(zip(("resource", "name", "subresource"), path.split("/"), strict=False))
    group = group or _GROUPS.get(target["resource"])
    target |= {key: value for key, value in (("namespace", namespace), ("apiGroup", group)) if value}
    scope = f"/namespaces/{namespace}" if namespace else ""
    return {
        "kind": "Event",
        "apiVersion": "audit.k8s.io/v1",
        "stage": "ResponseComplete",
        "requestURI": f"{f'/apis/{group}' if group else '/api'}/v1{scope}/{path}{query}",
        "verb": verb,
        "user": {"username": user},
        "objectRef": target,
        "responseStatus": {"metadata": {}, "code": code or (201 if verb == "create" else 200)},
        **{key: value for key, value in (("requestObject", sent), ("responseObject", answer)) if value},
        "requestReceivedTimestamp": format_time(START + at, micro=True),
        "stageTimestamp": format_time(START + at + 1, micro=True),
    }


def stored(kind, name, labels=None, *, namespace="shop", version=1, **fields):
    metadata = {"name": name, "uid": f"uid-{name}", "resourceVersion": str(version), "generation": version}
    metadata |= {key: value for key, value in (("namespace", namespace), ("labels", labels)) if value}
    return {"kind": kind, "apiVersion": _VERSIONS.get(kind, "v1"), "metadata": metadata, **fields}


def web(replicas=2, labels=None, *, kind="Deployment", version=1, **spec):
    return stored(
        kind, "web", labels, version=version, spec={"replicas": replicas, **spec}, status={"replicas": version}
    )


def pod(name="web-1", labels=None, *, on=None):
    spec = {"containers": [{"name": "main", "image": "web:1"}], **({"nodeName": on} if on else {})}
    return stored("Pod", name, labels, spec=spec, status={"phase": "Pending"})


def listing(*objects):
    """The items of a list have no kind."""
    bare = [{key: value for key, value in obj.items() if key not in ("kind", "apiVersion")} for obj in objects]
    return {"kind": "List", "apiVersion": "v1", "metadata": {}, "items": bare}


def scale(replicas, resource="deployments"):
    """A Scale leaves out a count of zero."""
    answer = stored("Scale", "web", spec={"replicas": replicas} if replicas else {})
    return entry("patch", f"{resource}/web/scale", answer, sent={"spec": {"replicas": replicas}})


def binding(name="web-1", node="node-1", *, user=SCHEDULER, path=None, **fields):
    sent = {"kind": "Binding", "metadata": {"name": name}, "target": {"kind": "Node", "name": node}}
    answer = None if user == SCHEDULER else SUCCESS
    return entry("create", path or f"pods/{name}/binding", answer, sent=sent, user=user, **fields)


def eviction(name="web-1", **fields):
    sent = {"kind": "Eviction", "apiVersion": "policy/v1", "metadata": {"name": name}}
    return entry("create", f"pods/{name}/eviction", SUCCESS, sent=sent, **fields)


def removal(name="web-1", *, user=CONTROLLER_MANAGER, **fields):
    """A component's deletion is logged with neither request nor answer."""
    return entry("delete", f"pods/{name}", user=user, **fields)


def assert_fields(found, expected):
    """As many records as expected, each with the fields that are named. None stands for a field that is absent."""
    assert len(found) == len(expected), found
    assert [{key: each.get(key) for key in wanted} for each, wanted in zip(found, expected, strict=True)] == expected


def step_of(**fields):
    return parse_step(fields)
