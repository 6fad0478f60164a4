"""What each controller does next. clusters/tests/state/test_settling.py has more cases, as settling sees them."""

from clusters.tests.state.builders import (
    DELETED,
    broken,
    cluster,
    conditions,
    daemon_set,
    deployment,
    job,
    new,
    node,
    old,
    ready,
    rejected,
    replica_set,
    rolling,
    stateful_set,
    succeeded,
)
from grader.tests.tables import table
from schedlab_clusters.kube.objects import UNSCHEDULABLE
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.model.controllers import daemon_sets, jobs, stateful_sets
from schedlab_clusters.model.controllers.deployments import Sizes, rollout_step
from schedlab_clusters.parts.settling import controllers_at_work
from schedlab_clusters.state.controller_work import controller_has_work

UP, BROKEN, ENDING = ready(), broken(), ready(meta=DELETED)
STUCK = ready(on="node-2", meta=DELETED)
RECREATE = {"type": "Recreate"}

ROLLOUTS = {
    "it begins with both its surge and what may be unavailable": ({}, (0, 10), 0, (5, 8)),
    "it waits while no new pod is ready": ({}, (5, 8), 0, (5, 8)),
    "each ready pod lets an old one go, and a new one come": ({}, (5, 8), 2, (7, 6)),
    "a rollback removes the broken pods at once": ({}, (8, 5), 8, (10, 0)),
    "a new template in the middle of a rollout": ({}, (0, 13), 0, (5, 8)),
    "too many new pods": ({}, (12, 0), 12, (10, 0)),
    "too many pods in all do not shrink the new ReplicaSet": ({}, (9, 8), 0, (9, 8)),
    "paused": ({"paused": True}, (0, 10), 0, (0, 10)),
    "Recreate": ({"strategy": RECREATE}, (0, 10), 0, (10, 0)),
}


@table("fields, sizes, new_ready, expected", ROLLOUTS)
def test_a_rollout_of_ten_with_a_surge_of_three_and_two_unavailable(fields, sizes, new_ready, expected):
    (obj,) = deployment(10, **{"strategy": rolling(3, 2), **fields})
    assert rollout_step(Workload(obj, [], []), Sizes(*sizes), new_ready) == expected


PARALLEL = {"podManagementPolicy": "Parallel"}
PARTITION = {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 1}}}
MEMBERS = {
    "the first that is missing": ({}, {0: UP}, [], ("create", 1)),
    "none after a broken one": ({}, {0: BROKEN}, [], None),
    "in parallel, also after a broken one": (PARALLEL, {0: BROKEN}, [], ("create", 1)),
    "one that is missing before a broken one": ({}, {1: BROKEN}, [], ("create", 0)),
    "one that has ended": ({}, {0: rejected(), 1: UP}, [], ("delete", 0)),
    "none while one is ending": ({}, {0: ENDING}, [], None),
    "ordinals that start later": ({"ordinals": {"start": 5}}, {0: UP}, [], ("create", 5)),
    "scaling down begins at the last": ({}, {0: UP, 1: UP, 2: BROKEN, 3: UP}, [], ("delete", 3)),
    "a surplus pod goes although it is broken": ({}, {0: UP, 1: UP, 2: BROKEN}, [], ("delete", 2)),
    "unless one before it is broken too": ({}, {0: UP, 1: UP, 2: BROKEN, 3: BROKEN}, [], None),
    "scaling down waits for a pod to end": ({}, {0: UP, 1: UP, 2: UP, 3: ENDING}, [], None),
    "in parallel it does not": (PARALLEL, {0: BROKEN, 1: UP, 2: UP, 3: ENDING}, [], ("delete", 2)),
    "scaling comes before updating": ({}, {0: UP, 1: UP, 2: UP}, [0], ("delete", 2)),
    "an update begins at the last": ({}, {0: UP, 1: UP}, [0, 1], ("delete", 1)),
    "a broken pod of an old revision stays": ({}, {0: UP, 1: BROKEN}, [1], None),
    "in parallel it is replaced": (PARALLEL, {0: UP, 1: BROKEN}, [1], ("delete", 1)),
    "in parallel an update still stops at a broken new pod": (PARALLEL, {0: UP, 1: BROKEN}, [0], None),
    "an update stops at its partition": (PARTITION, {0: UP, 1: UP}, [0], None),
    "OnDelete": ({"updateStrategy": {"type": "OnDelete"}}, {0: UP, 1: UP}, [0, 1], None),
}


@table("spec, members, outdated, expected", MEMBERS)
def test_the_next_change_to_a_stateful_set_of_two(spec, members, outdated, expected):
    (obj,) = stateful_set(2, [])
    obj["spec"] |= spec
    assert stateful_sets.next_change(obj, members, outdated) == expected


@table(
    "spec, expected",
    {
        "it tolerates a cordon by itself": ({}, ["plain", "cordoned"]),
        "a toleration": ({"tolerations": [{"key": "team", "operator": "Exists"}]}, ["plain", "cordoned", "tainted"]),
        "a node's name": ({"nodeName": "plain"}, ["plain"]),
        "a selector": ({"nodeSelector": {"disk": "ssd"}}, []),
        "room does not count": ({"containers": [{"resources": {"requests": {"cpu": "99"}}}]}, ["plain", "cordoned"]),
    },
)
def test_the_nodes_of_a_daemon_set(spec, expected):
    (obj,) = daemon_set(0, [])
    obj["spec"]["template"]["spec"] |= spec
    cordoned, tainted = f"{UNSCHEDULABLE}:NoSchedule", "team=a:NoSchedule"
    nodes = [node("plain"), node("cordoned", taints=[cordoned]), node("tainted", taints=[tainted])]
    assert sorted(daemon_sets.nodes_for(obj, nodes)) == sorted(expected)


@table(
    "fields, expected",
    {
        "many completions are left": ({"completions": 9}, 3),
        "two are left": ({"completions": 9, "status": {"succeeded": 7}}, 2),
        "a work queue": ({}, 3),
        "a work queue keeps what runs after a success": ({"status": {"succeeded": 1}}, 1),
        "suspended": ({"suspend": True}, 0),
        "about to fail": ({"status": {"conditions": conditions(FailureTarget=True)}}, 0),
    },
)
def test_the_pods_that_a_job_wants_with_one_of_three_running(fields, expected):
    (obj,) = job([], parallelism=3, **fields)
    assert jobs.wanted_pods(obj, 1) == expected


def in_parallel(objects):
    objects[0]["spec"] |= PARALLEL
    return objects


WORK = {
    "a work queue with a success and a failure": (
        job([succeeded(), UP], parallelism=3, status={"succeeded": 1}),
        False,
    ),
    "a work queue whose last pod has ended": (job([succeeded()], parallelism=3, status={"succeeded": 1}), True),
    "a Job with no parallelism": (job([], parallelism=0), False),
    "a parallel StatefulSet lacks a pod after a broken one": (in_parallel(stateful_set(2, [BROKEN])), True),
    "a StatefulSet is scaled down past a broken pod": (stateful_set(1, [UP, BROKEN]), True),
    "a StatefulSet's pod is ending": (stateful_set(1, [ENDING], updated=0), True),
    "a StatefulSet's pod cannot end": (stateful_set(1, [STUCK], updated=0), False),
    "Recreate waits for an old pod that is ending": (deployment(1, old([ENDING], 0), strategy=RECREATE), True),
    "Recreate waits for an old pod that cannot end": (deployment(1, old([STUCK], 0), strategy=RECREATE), False),
    "a rolling update does not": (deployment(1, new([]), old([STUCK], 0)), True),
}


@table("objects, expected", WORK)
def test_whether_a_controller_has_work(objects, expected):
    snapshot = cluster(node(), node("node-2"), objects, down=["node-2"])
    (workload,) = snapshot.workloads
    assert controller_has_work(workload, snapshot) == expected


@table(
    "objects, expected",
    {
        "it has its pods": (replica_set("bare", [UP, BROKEN]), False),
        "a pod too few": (replica_set("bare", [UP], 2), True),
        "a pod too many": (replica_set("bare", [UP, UP], 1), True),
        "its controller has not seen the latest edit": (replica_set("bare", [UP], seen=False), True),
        "its pod is refused": (replica_set("bare", [], 1, refusal="forbidden"), False),
        "its node rejects every pod": (replica_set("bare", [rejected()], 1, nodeName="node-1"), False),
    },
)
def test_whether_a_bare_replica_set_has_work(objects, expected):
    del objects[0]["metadata"]["ownerReferences"]
    assert controllers_at_work(cluster(objects)) == expected
