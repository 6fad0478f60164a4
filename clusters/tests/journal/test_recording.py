"""Audit entries in, steps out."""

from clusters.tests.journal.entries import (
    START,
    SUCCESS,
    assert_fields,
    binding,
    entry,
    eviction,
    listing,
    pod,
    removal,
    scale,
    step_of,
    stored,
    web,
)
from grader.tests.tables import table
from schedlab_clusters.journal.recording import Recording, took_effect
from schedlab_clusters.journal.steps import MAX_STEPS
from schedlab_clusters.kube.objects import CONTROLLER_MANAGER, SCHEDULER
from schedlab_clusters.parts.steps import parse_step


def recorded(*entries, staged=(), earlier=(), aliases=None):
    recording = Recording()
    recording.begin(staged, map(parse_step, earlier), aliases or {})
    for each in filter(took_effect, entries):
        recording.read(each)
    return [step.to_json() for step in recording.steps]


def change(content):
    return {"do": "change", "content": content}


def edit(obj, verb="patch", **fields):
    return entry(verb, f"{obj['kind'].lower()}s/{obj['metadata']['name']}", obj, **fields)


WHERE = {"resource": "deployments", "namespace": "shop", "name": "web"}
WHOLE = {"metadata": {"labels": {}, "annotations": {}}, "spec": {"replicas": 2}}
CREATED = {"do": "create", **WHERE, "content": WHOLE}
THREE = change({"spec": {"replicas": 3}})
NODE = stored("Node", "node-1", namespace="", spec={})
WRITES = {
    "a creation holds the author's part of the object": ([], [entry("create", "deployments/web", web())], [CREATED]),
    "a server-side apply can create": ([], [edit(web(), code=201)], [CREATED]),
    "a generated name is taken from the answer": (
        [],
        [entry("create", "pods", pod("web-x7"))],
        [{"do": "create", "name": "web-x7"}],
    ),
    "a namespace is not inside itself": (
        [],
        [entry("create", "namespaces/shop", stored("Namespace", "shop", namespace=""))],
        [{"do": "create", "name": "shop", "namespace": None}],
    ),
    "a patch holds only what changed": ([web()], [edit(web(3, version=2))], [THREE | WHERE]),
    "an update gives the same step as a patch": ([web()], [edit(web(3, version=2), "update")], [THREE]),
    "a removed label is named": (
        [web(labels={"a": "1"})],
        [edit(web())],
        [change({"metadata": {"labels": {"a": None}}})],
    ),
    "a cordon is a change to a node": (
        [NODE],
        [edit(NODE | {"spec": {"unschedulable": True}}, namespace="")],
        [change({"spec": {"unschedulable": True}}) | {"name": "node-1", "namespace": None}],
    ),
    "each change is measured from the one before": (
        [web()],
        [edit(web(3)), edit(web(3, paused=True))],
        [THREE, change({"spec": {"paused": True}})],
    ),
    "a change is measured from the creation": (
        [],
        [entry("create", "deployments/web", web()), edit(web(3))],
        [CREATED, THREE],
    ),
    "a write that changes nothing is left out": ([web()], [edit(web(version=2))], []),
    "an object that was never seen is held whole": ([], [edit(web())], [{"do": "replace", "content": WHOLE}]),
    "an object is not mistaken for its namesake in another namespace": (
        [web()],
        [edit(web(), namespace="other")],
        [{"do": "replace", "namespace": "other"}],
    ),
    "a deleted object is forgotten": (
        [web()],
        [entry("delete", "deployments/web", SUCCESS), edit(web())],
        [{"do": "delete"}, {"do": "replace"}],
    ),
    "a ReplicaSet is held whole each time, since its Deployment changes it too": (
        [web(kind="ReplicaSet")],
        [edit(web(kind="ReplicaSet")), edit(web(3, kind="ReplicaSet"))],
        [{"do": "replace", "content": WHOLE}, {"do": "replace"}],
    ),
    "a pod is held whole, with its node": (
        [pod()],
        [edit(pod(on="node-1"))],
        [{"do": "replace", "resource": "pods", "name": "web-1", "node": "node-1"}],
    ),
    "a resize is a write to the pod": (
        [],
        [entry("patch", "pods/web-1/resize", pod())],
        [{"do": "replace", "resource": "pods"}],
    ),
    "a scale changes the replicas": ([web()], [scale(3)], [THREE | WHERE]),
    "a scale to zero says zero": ([web()], [scale(0)], [change({"spec": {"replicas": 0}})]),
    "a scale needs no earlier version": ([], [scale(3, "replicasets")], [THREE | {"resource": "replicasets"}]),
    "an apply that undoes a scale is a change": (
        [web()],
        [scale(3), edit(web())],
        [THREE, change({"spec": {"replicas": 2}})],
    ),
    "a dry run is left out": ([web()], [edit(web(3), query="?dryRun=All&fieldManager=kubectl")], []),
    "a dry run is not what the next change is measured from": (
        [web()],
        [edit(web(3), query="?dryRun=All"), edit(web(3))],
        [THREE],
    ),
    "a refused write is left out": ([web()], [entry("patch", "deployments/web", {"kind": "Status"}, code=422)], []),
    "a write that failed in the server is left out": ([web()], [entry("patch", "deployments/web", code=500)], []),
}


@table("staged, entries, expected", WRITES)
def test_writes(staged, entries, expected):
    assert_fields(recorded(*entries, staged=staged), expected)


@table("missing", {"it is about no object": "objectRef", "it has no answer": "responseStatus"})
def test_an_entry_took_no_effect_if(missing):
    assert not took_effect({key: value for key, value in edit(web()).items() if key != missing})


DELETIONS = {
    "a deletion names its object": (
        entry("delete", "deployments/web", SUCCESS),
        [{"do": "delete", **WHERE, "cascade": None, "grace": None}],
    ),
    "its cascade is kept": (
        entry("delete", "deployments/web", web(), sent={"propagationPolicy": "Orphan"}),
        [{"cascade": "Orphan"}],
    ),
    "a forced one keeps its grace of zero and the pod's node": (
        entry("delete", "pods/web-1", pod(on="node-1"), sent={"gracePeriodSeconds": 0}),
        [{"do": "delete", "resource": "pods", "name": "web-1", "node": "node-1", "grace": 0}],
    ),
    "a collection gives a step for each object": (
        entry("deletecollection", "pods", listing(pod("a", on="node-1"), pod("b"))),
        [{"do": "delete", "name": "a", "node": "node-1"}, {"do": "delete", "name": "b", "node": None}],
    ),
    "an empty collection gives none": (entry("deletecollection", "pods", listing()), []),
    "an object that was not found gives none": (entry("delete", "pods/web-1", code=404), []),
}


@table("deletion, expected", DELETIONS)
def test_deletions(deletion, expected):
    assert_fields(recorded(deletion), expected)


# A step by the learner does not say who made it.
POD = {"namespace": "shop", "name": "web-1", "node": "node-1", "by": None}
PLACED = POD | {"do": "placed", "by": "scheduler"}
PREEMPTION = removal(user=SCHEDULER)
PODS = {
    "the scheduler's binding is a placement": ([binding()], [PLACED]),
    "the learner's binding is a write": ([binding(user="learner")], [POD | {"do": "bind"}]),
    "so is one sent to the bindings resource": ([binding(user="learner", path="bindings")], [POD | {"do": "bind"}]),
    "a binding that came too late is left out": ([binding(code=409)], []),
    "an eviction names the pod's node": ([binding(), eviction()], [PLACED, POD | {"do": "evict", "resource": "pods"}]),
    "an eviction of a pod that was never placed names none": ([eviction()], [{"do": "evict", "node": None}]),
    "an eviction that a budget refused is left out": ([eviction(code=429)], []),
    "a preemption is the scheduler's deletion": (
        [binding(), PREEMPTION],
        [PLACED, POD | {"do": "delete", "by": "scheduler", "resource": "pods"}],
    ),
    "a controller's choice of pod is kept": (
        [binding(), removal()],
        [PLACED, POD | {"do": "removed", "by": "controller"}],
    ),
    "a controller's removal of a waiting pod is left out": ([removal()], []),
    "an evicted pod is removed by force once its node is gone": (
        [binding(), eviction(), removal()],
        [PLACED, {"do": "evict"}, {"do": "removed", "node": "node-1"}],
    ),
    "an autoscaler's scaling is a write by a controller": (
        [scale(3) | {"user": {"username": CONTROLLER_MANAGER}}],
        [{"do": "change", "by": "controller", "content": {"spec": {"replicas": 3}}}],
    ),
    "a namesake in another namespace is another pod": ([binding(), removal(namespace="other")], [PLACED]),
}


@table("entries, expected", PODS)
def test_placements_and_removals(entries, expected):
    assert_fields(recorded(*entries), expected)


def test_a_pod_placed_during_staging_is_known_by_its_node_later():
    recording = Recording()
    recording.begin([pod(on="node-1")], [], {})
    recording.read(eviction())
    assert_fields([step.to_json() for step in recording.steps], [POD | {"do": "evict"}])


@table(
    "later",
    {
        "an eviction": eviction(),
        "a deletion": entry("delete", "pods/web-1", pod()),
        "an edit": edit(pod()),
        "a preemption": PREEMPTION,
        "a controller's removal": removal(),
    },
)
def test_a_pod_keeps_the_name_that_earlier_steps_know_it_by_in(later):
    assert {step["name"] for step in recorded(binding(), later, aliases={"web-1": "web-earlier"})} == {"web-earlier"}


def test_an_alias_renames_only_pods():
    assert_fields(recorded(entry("delete", "deployments/web", SUCCESS), aliases={"web": "other"}), [WHERE])


def lost(resource):
    return [{"do": "not-replayed", "resource": resource, "content": None}]


def nested(depth):
    return {"a": nested(depth - 1)} if depth else {}


def with_metadata(obj, **metadata):
    return obj | {"metadata": obj["metadata"] | metadata}


OWNER = {"apiVersion": "v1", "kind": "ConfigMap", "name": "parent"}
OWNED = with_metadata(web(), ownerReferences=[OWNER | {"uid": "1", "controller": True}])
ENDING = with_metadata(stored("PersistentVolumeClaim", "data"), deletionTimestamp="now", finalizers=["a.io/b"])
PHASE = {"status": {"phase": "Pending"}}
WITH_ADDRESS = pod() | {"status": {"phase": "Pending", "podIP": "10.244.1.2"}}
OTHER_WRITES = {
    "any kind is recorded, with its group and version": (
        entry("create", "apiservices/x", stored("APIService", "x"), group="apiregistration.k8s.io"),
        [{"do": "create", "resource": "apiservices.apiregistration.k8s.io", "version": "v1"}],
    ),
    "a custom resource with a built-in name keeps its group": (
        entry("create", "deployments/web", web(), group="example.com"),
        [{"do": "create", "resource": "deployments.example.com"}],
    ),
    "the usual version is not named": (entry("create", "deployments/web", web()), [{"version": None}]),
    "a custom resource is scaled through its subresource": (
        entry("patch", "widgets/web/scale", stored("Scale", "web", spec={"replicas": 2}), group="example.com"),
        [{"subresource": "scale", "content": {"spec": {"replicas": 2}}}],
    ),
    "of a status, only the fields that a patch named are held": (
        entry("patch", "pods/web-1/status", WITH_ADDRESS, sent=PHASE),
        [{"subresource": "status", "content": PHASE}],
    ),
    "also if it was a JSON patch": (
        entry("patch", "pods/web-1/status", WITH_ADDRESS, sent=[{"op": "add", "path": "/status/phase"}]),
        [{"content": PHASE}],
    ),
    "an object in deletion has all its finalizers named": (edit(ENDING), [{"finalizers": ["a.io/b"]}]),
    "owners that a patch named are held without UIDs": (
        edit(OWNED, sent=OWNED),
        [{"owners": [{"api-version": "v1", "kind": "ConfigMap", "name": "parent", "is-controller": True}]}],
    ),
    "owners that it did not name are left to Kubernetes": (edit(OWNED, sent={"spec": {}}), [{"owners": None}]),
    "a name may be any segment of a path": (
        entry("create", "roles/A b:c", stored("Role", "A b:c"), group="rbac.authorization.k8s.io"),
        [{"do": "create", "name": "A b:c"}],
    ),
    "an object that no journal could hold is only noted": (
        entry("create", "widgets/x", stored("Widget", "x", spec=nested(190)), group="example.com"),
        lost("widgets.example.com"),
    ),
    "so is a write to an unknown subresource": (entry("patch", "pods/web-1/other", pod()), lost("pods/other")),
    "an exec changes nothing": (entry("create", "pods/web-1/exec", code=200), []),
    "a token changes nothing": (entry("create", "serviceaccounts/default/token", {"status": {"token": "x"}}), []),
    "can-i changes nothing": (entry("create", "selfsubjectaccessreviews", group="authorization.k8s.io"), []),
    "whoami changes nothing": (entry("create", "selfsubjectreviews", group="authentication.k8s.io"), []),
}


@table("write, expected", OTHER_WRITES)
def test_other_kinds_and_fields(write, expected):
    assert_fields(recorded(write), expected)


def test_a_cause_comes_before_its_effect_even_if_it_was_answered_later():
    cause = entry("create", "pods/web-1", pod(), at=1) | {"stageTimestamp": binding(at=9)["stageTimestamp"]}
    assert_fields(recorded(binding(at=2), cause), [{"do": "create"}, {"do": "placed"}])


def test_earlier_steps_stay_first_and_in_their_order():
    earlier = [{"do": "fail-node", "node": "node-2"}, {"do": "act", "name": "deploy"}]
    assert_fields(recorded(binding(), earlier=earlier), [*earlier, PLACED])


def test_a_step_from_outside_the_api_takes_its_place_by_time():
    recording = Recording()
    recording.read(binding(at=1))
    recording.read(removal(at=3))
    recording.add(START + 2, step_of(do="fail-node", node="node-1"))
    assert [step.do for step in recording.steps] == ["placed", "fail-node", "removed"]


def test_placements_leave_room_for_the_learners_steps():
    steps = recorded(*(binding(f"web-{number}") for number in range(MAX_STEPS)), scale(3))
    assert len(steps) < MAX_STEPS
    assert_fields(steps[-1:], [THREE])


@table(
    "dry_run",
    {
        "of a deletion": entry("delete", "deployments/web", SUCCESS, sent={"dryRun": ["All"]}),
        "of a drain": eviction() | {"requestObject": {"deleteOptions": {"dryRun": ["All"]}}},
    },
)
def test_a_dry_run_that_is_asked_for_in_the_body_has_no_effect(dry_run):
    assert not took_effect(dry_run)
    assert took_effect(dry_run | {"requestObject": {"deleteOptions": {}}})
