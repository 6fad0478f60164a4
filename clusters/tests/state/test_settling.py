"""Each case says what Kubernetes does next. It ends in SETTLED, or in words that name the change."""

import pytest

from clusters.tests.model.cloud.fleet import group, nodes_of
from clusters.tests.model.scheduling import builders
from clusters.tests.state.builders import (
    DELETED,
    NOW,
    broken,
    budget,
    cluster,
    conditions,
    daemon_set,
    deployment,
    event,
    job,
    new,
    node,
    old,
    pod,
    quota,
    ready,
    rejected,
    rolling,
    stateful_set,
    succeeded,
    thing,
    unready,
    unschedulable,
    unseen,
    waiting,
)
from grader.tests.tables import table
from schedlab_clusters.kube.objects import NOT_READY, UNREACHABLE, UNSCHEDULABLE, format_time
from schedlab_clusters.model.cloud.groups import state_config_map
from schedlab_clusters.parts.settling import controllers_at_work, still_changing

SETTLED = None
UP, BROKEN = ready(), broken()


def assert_change(snapshot, expected):
    change = still_changing(snapshot, {"shop"})
    if expected is SETTLED:
        assert change is None
    else:
        assert change and all(word in change for word in expected.split()), change


def assert_controllers_change(snapshot, expected):
    assert_change(snapshot, expected)
    assert controllers_at_work(snapshot) == (expected is not SETTLED)


RECREATE = {"type": "Recreate"}
DEPLOYMENTS = {
    "all replicas are ready": (deployment(2, new([UP, UP])), SETTLED),
    "it is scaled to zero and has no pods": (deployment(0, new([])), SETTLED),
    "its controller has not seen the latest edit": (deployment(1, new([UP]), seen=False), "web"),
    "its ReplicaSet's controller has not seen the latest edit": (deployment(1, new([UP], seen=False)), "web"),
    "it is being deleted": (deployment(1, new([UP]), meta=DELETED), "web"),
    "a new template has no ReplicaSet yet": (deployment(1, old([UP])), "web"),
    "a paused one makes no ReplicaSet for a new template": (deployment(1, old([UP]), paused=True), SETTLED),
    "a paused one still replaces a lost pod": (deployment(2, old([UP], 2), paused=True), "web"),
    "its ReplicaSet has yet to be scaled up": (deployment(2, new([UP])), "web"),
    "its ReplicaSet has a pod too few": (deployment(2, new([UP], 2)), "web"),
    "its ReplicaSet has a pod too many": (deployment(1, new([UP, UP], 1)), "web"),
    "a pod that has ended is replaced": (deployment(1, new([pod({"phase": "Failed"})])), "web"),
    "a pod that cannot pull its image is not replaced": (deployment(1, new([BROKEN])), SETTLED),
    "an old ReplicaSet is kept empty after a rollout": (deployment(1, new([UP]), old([])), SETTLED),
    "a ready new pod lets an old one go": (deployment(2, new([UP]), old([UP, UP])), "web"),
    "a broken new pod holds the rollout": (deployment(2, new([BROKEN]), old([UP, UP])), SETTLED),
    "a paused rollout stays half done": (deployment(2, new([UP]), old([UP, UP]), paused=True), SETTLED),
    "unused surge lets another new pod come": (
        deployment(2, new([BROKEN]), old([UP, UP]), strategy=rolling(2, 0)),
        "web",
    ),
    "surge adds no more new pods than there are replicas": (
        deployment(1, new([BROKEN]), old([UP]), strategy=rolling(3, 0)),
        SETTLED,
    ),
    "a quarter of four replicas may be unavailable": (deployment(4, new([BROKEN]), old([UP] * 4)), "web"),
    "the rollout stops once surge and unavailability are used": (
        deployment(4, new([BROKEN] * 2), old([UP] * 3)),
        SETTLED,
    ),
    "with no surge an old pod goes first": (deployment(2, new([]), old([UP, UP]), strategy=rolling(0, 1)), "web"),
    "with no surge only one old pod goes for a broken one": (
        deployment(2, new([BROKEN]), old([UP]), strategy=rolling(0, 1)),
        SETTLED,
    ),
    "limits that both round to zero allow one unavailable pod": (
        deployment(2, new([]), old([UP, UP]), strategy=rolling(0, "10%")),
        "web",
    ),
    "a new ReplicaSet larger than the Deployment shrinks": (deployment(1, new([BROKEN] * 2), old([UP])), "web"),
    "Recreate removes old pods whatever state the new ones are in": (
        deployment(2, new([]), old([UP, UP]), strategy=RECREATE),
        "web",
    ),
    "Recreate makes the new pods once the old ones are gone": (
        deployment(2, new([]), old([]), strategy=RECREATE),
        "web",
    ),
    "Recreate ends even if the new pods are broken": (
        deployment(2, new([BROKEN] * 2), old([]), strategy=RECREATE),
        SETTLED,
    ),
}


@table("objects, expected", DEPLOYMENTS)
def test_deployments(objects, expected):
    assert_controllers_change(cluster(objects), expected)


def over_quota(requested):
    return f'pods "web-x" is forbidden: exceeded quota: team, requested: {requested}, used: {requested}, limited: ...'


CPU = "requests.cpu"
ONE_CPU = over_quota(f"{CPU}=1")
SIZED = {"containers": ready(cpu="1")["spec"]["containers"]}
ELSEWHERE = ready(name="other", cpu="1", meta={"namespace": "other"})
REFUSALS = {
    "the quota is full": (ONE_CPU, [quota({CPU: "1"}, {CPU: "1"})], SETTLED),
    "the quota has some room, but too little": (ONE_CPU, [quota({CPU: "1999m"}, {CPU: "1"})], SETTLED),
    "the quota was raised by just enough": (ONE_CPU, [quota({CPU: "2"}, {CPU: "1"})], "web"),
    "the quota was deleted": (ONE_CPU, [], "web"),
    "the quota no longer limits that resource": (ONE_CPU, [quota({"pods": "9"}, {"pods": "1"})], "web"),
    "the quota still counts a pod that has ended": (
        ONE_CPU,
        [quota({CPU: "2"}, {CPU: "2"}), succeeded(cpu="1")],
        "web",
    ),
    "another pod in the namespace uses the room": (ONE_CPU, [quota({CPU: "2"}, {CPU: "2"}), ready(cpu="1")], SETTLED),
    "a pod in another namespace uses none of it": (ONE_CPU, [quota({CPU: "2"}, {CPU: "1"}), ELSEWHERE], "web"),
    "the count of pods is at its limit": (over_quota("pods=1"), [quota({"pods": "1"}, {"pods": "1"})], SETTLED),
    "the count of pods is below its limit": (over_quota("pods=1"), [quota({"pods": "2"}, {"pods": "1"})], "web"),
    "only one of two exceeded resources was raised": (
        over_quota(f"pods=1,{CPU}=1"),
        [quota({"pods": "5", CPU: "1"}, {"pods": "1", CPU: "1"})],
        SETTLED,
    ),
    "a LimitRange refuses the pod": ('pods "web-x" is forbidden: maximum cpu usage per Container is 1', [], SETTLED),
}


@table("refusal, others, expected", REFUSALS)
def test_a_replica_set_whose_second_pod_was_refused(refusal, others, expected):
    web = deployment(2, new([ready(cpu="1")], 2, refusal=refusal, **SIZED), **SIZED)
    assert_controllers_change(cluster(web, others), expected)


@table("hard, expected", {"they are used up": ("3", SETTLED), "there is room again": ("4", "web")})
def test_a_quota_on_limits_though_requests_are_low(hard, expected):
    sized = {"containers": [{"name": "main", "resources": {"requests": {"cpu": "1m"}, "limits": {"cpu": "2"}}}]}
    web = deployment(2, new([ready(**sized)], 2, refusal=over_quota("limits.cpu=2"), **sized), **sized)
    assert_controllers_change(cluster(web, [quota({"limits.cpu": hard}, {"limits.cpu": "4"})]), expected)


PIN = {"nodeName": "node-1"}
REJECTIONS = {
    "a template pinned to a full node is rejected without end": (
        deployment(1, new([rejected()], **PIN), **PIN),
        SETTLED,
    ),
    "a pinned template that was never rejected gets its pod": (deployment(1, new([], 1, **PIN), **PIN), "web"),
    "without a pin the next pod can go elsewhere": (deployment(1, new([rejected()])), "web"),
    "the rejections of an earlier template do not count": (
        deployment(1, new([], 1, **PIN), old([rejected()], 0), **PIN),
        "web",
    ),
    "a pinned template that now runs is followed again": (
        deployment(1, new([rejected(), UP, UP], 1, **PIN), **PIN),
        "web",
    ),
}


@table("objects, expected", REJECTIONS)
def test_pods_that_a_kubelet_rejects(objects, expected):
    assert_controllers_change(cluster(objects), expected)


ONE_DONE = {"succeeded": 1}
JOBS = {
    "it has yet to make its pod": (job([], completions=1), "etl"),
    "its pod runs": (job([UP], completions=1), SETTLED),
    "it runs fewer pods than its parallelism": (job([UP], parallelism=2, completions=5), "etl"),
    "it runs as many pods as its parallelism": (job([UP, UP], parallelism=2, completions=5), SETTLED),
    "its parallelism was lowered": (job([UP, UP], parallelism=1, completions=5), "etl"),
    "the last completion needs only one pod": (
        job([succeeded(), UP], parallelism=2, completions=2, status=ONE_DONE),
        SETTLED,
    ),
    "a work queue starts no pod after the first success": (
        job([succeeded(), UP], parallelism=2, status=ONE_DONE),
        SETTLED,
    ),
    "it is about to be marked complete": (job([succeeded()], completions=1, status=ONE_DONE), "etl"),
    "it is complete": (
        job([succeeded()], completions=1, status=ONE_DONE | {"conditions": conditions(Complete=True)}),
        SETTLED,
    ),
    "it has failed": (job([], completions=1, status={"conditions": conditions(Failed=True)}), SETTLED),
    "it is suspended": (job([], completions=1, suspend=True), SETTLED),
    "it was suspended while its pod ran": (job([UP], completions=1, suspend=True), "etl"),
    "its pods are refused": ([job([], completions=1), event("FailedCreate", "etl")], SETTLED),
    "another Job's pods are refused": ([job([], completions=1), event("FailedCreate", "other")], "etl"),
}


@table("objects, expected", JOBS)
def test_jobs(objects, expected):
    assert_controllers_change(cluster(objects), expected)


STATEFUL_SETS = {
    "all replicas are ready": (stateful_set(2, [UP, UP]), SETTLED),
    "its controller has not seen the latest edit": (stateful_set(1, [BROKEN], seen=False), "db"),
    "the next pod follows a ready one": (stateful_set(2, [UP]), "db"),
    "it was scaled down": (stateful_set(1, [UP, UP]), "db"),
    "no pod follows a broken one": (stateful_set(2, [BROKEN]), SETTLED),
    "the next pod is refused": ([stateful_set(2, [UP]), event("FailedCreate", "db")], SETTLED),
    "an update goes on while all pods are ready": (stateful_set(2, [UP, UP], updated=1), "db"),
    "an update stops at a broken pod": (stateful_set(2, [UP, BROKEN], updated=1), SETTLED),
    "an update goes on down to its partition": (stateful_set(3, [UP] * 3, updated=1, partition=1), "db"),
    "an update stops at its partition": (stateful_set(3, [UP] * 3, updated=2, partition=1), SETTLED),
    "OnDelete updates no pod by itself": (stateful_set(2, [UP, UP], updated=0, on_delete=True), SETTLED),
}


@table("objects, expected", STATEFUL_SETS)
def test_stateful_sets(objects, expected):
    assert_controllers_change(cluster(objects), expected)


SECOND = ready(on="node-2")
DAEMON_SETS = {
    "each node has its pod": (daemon_set(2, [UP, SECOND]), SETTLED),
    "no node matches": (daemon_set(0, []), SETTLED),
    "a node has no pod yet": (daemon_set(2, [UP]), "agent"),
    "a broken pod does not hold back another node's": (daemon_set(2, [BROKEN]), "agent"),
    "the missing pod is refused": ([daemon_set(2, [UP]), event("FailedCreate", "agent")], SETTLED),
    "an update goes on while all pods are ready": (daemon_set(2, [UP, SECOND], updated=1), "agent"),
    "an update stops at a broken new pod": (daemon_set(2, [BROKEN, SECOND], updated=1), SETTLED),
    "OnDelete updates no pod by itself": (daemon_set(2, [UP, SECOND], updated=0, on_delete=True), SETTLED),
}


@table("objects, expected", DAEMON_SETS)
def test_daemon_sets(objects, expected):
    assert_controllers_change(cluster(node(), node("node-2"), objects), expected)


def full_of(priority):
    return ready(name="filler", cpu="4", priority=priority)


TAINTED = node(taints=["team=a:NoSchedule"])
TOLERANT = unschedulable(tolerations=[{"key": "team", "operator": "Exists"}])
PLACEMENTS = {
    "a new pod is tried even if it fits nowhere": (cluster(unseen(cpu="9")), "web scheduler"),
    "a pod that fits nowhere stays Pending": (cluster(unschedulable(cpu="9")), SETTLED),
    "a pod that fits by now is tried again": (cluster(unschedulable(cpu="4")), "web placed"),
    "a gated pod is not tried": (cluster(unseen(schedulingGates=[{"name": "wait"}])), SETTLED),
    "another scheduler's pod is not tried": (cluster(unseen(schedulerName="other")), SETTLED),
    "a pod that failed before it had a node is not tried": (cluster(pod({"phase": "Failed"}, on=None)), SETTLED),
    "a scheduler that is down tries no new pod": (cluster(unseen(), scheduler_runs=False), SETTLED),
    "a scheduler that is down tries no pod again": (cluster(unschedulable(), scheduler_runs=False), SETTLED),
    "a nominated pod is about to get its node": (
        cluster(full_of(0), unschedulable(cpu="1", nominated="node-1")),
        "web scheduler",
    ),
    "a higher priority preempts": (cluster(full_of(0), unschedulable(cpu="1", priority=9)), "web placed"),
    "an equal priority does not preempt": (cluster(full_of(9), unschedulable(cpu="1", priority=9)), SETTLED),
    "the policy Never does not preempt": (
        cluster(full_of(0), unschedulable(cpu="1", priority=9, preemptionPolicy="Never")),
        SETTLED,
    ),
    "a pod larger than the node does not preempt": (cluster(full_of(0), unschedulable(cpu="5", priority=9)), SETTLED),
    "preemption is no help against a taint": (
        cluster(TAINTED, full_of(0), unschedulable(cpu="1", priority=9)),
        SETTLED,
    ),
    "no replica tolerates the taint": (cluster(TAINTED, deployment(2, new([unschedulable()] * 2))), SETTLED),
    "one replica was given a toleration": (
        cluster(TAINTED, deployment(2, new([unschedulable(), TOLERANT]))),
        "web-new-1 placed",
    ),
    "the new template fits though the old one does not": (
        cluster(deployment(1, old([unschedulable(cpu="9")]), new([unschedulable(cpu="1")]))),
        "web-new-0 placed",
    ),
}


@table("snapshot, expected", PLACEMENTS)
def test_pods_without_a_node(snapshot, expected):
    assert_change(snapshot, expected)
    assert not controllers_at_work(snapshot)


def misconfigured(reference="configMapKeyRef", message='configmap "settings" not found'):
    variable = {"name": "MODE", "valueFrom": {reference: {"name": "settings", "key": "mode"}}}
    return waiting("CreateContainerConfigError", message, containers=[builders.container(env=[variable])])


def settings(key):
    return thing("ConfigMap", "settings", data={key: "fast"})


GATES = [{"conditionType": "example.com/balanced"}]
LOST = node(ready="Unknown", taints=[f"{UNREACHABLE}:NoSchedule"])
ON_NODES = {
    "the kubelet has not reported it yet": (cluster(pod({"phase": "Pending"})), "web starting"),
    "its container is being created": (cluster(waiting("ContainerCreating")), "web starting"),
    "its volume cannot be mounted": (cluster(waiting("ContainerCreating"), event("FailedMount", "web")), SETTLED),
    "it runs and is not yet ready": (cluster(unready()), "web starting"),
    "it runs between two crashes": (cluster(unready(restarts=2)), SETTLED),
    "its image cannot be pulled": (cluster(waiting("ErrImagePull")), SETTLED),
    "it has succeeded": (cluster(succeeded()), SETTLED),
    "its containers start whatever its readiness gate says": (cluster(unready(readinessGates=GATES)), "web starting"),
    "only its readiness gate is missing": (cluster(unready(readinessGates=GATES, containers_ready=True)), SETTLED),
    "its ConfigMap is missing": (cluster(misconfigured()), SETTLED),
    "its ConfigMap lacks the key": (cluster(misconfigured(), settings("other")), SETTLED),
    "its ConfigMap has the key by now": (cluster(misconfigured(), settings("mode")), "web starting"),
    "a ConfigMap does not stand in for its Secret": (cluster(misconfigured("secretKeyRef"), settings("mode")), SETTLED),
    "its key was added": (
        cluster(misconfigured(message="couldn't find key mode in ConfigMap shop/settings"), settings("mode")),
        "web starting",
    ),
    "it has its ConfigMap, and may not run as root": (
        cluster(misconfigured(message="container has runAsNonRoot and image will run as root"), settings("mode")),
        SETTLED,
    ),
    "it is told to run as root and not as root": (cluster(waiting("CreateContainerConfigError")), SETTLED),
    "it names a node that does not exist": (cluster(pod({"phase": "Pending"}, on="gone")), SETTLED),
    "nothing starts on a handmade node": (cluster(pod({"phase": "Pending"}), handmade=["node-1"]), SETTLED),
    "nothing starts on a machine that is down": (cluster(LOST, pod({"phase": "Pending"}), down=["node-1"]), SETTLED),
    "it is terminating": (cluster(ready(meta=DELETED)), "web terminating"),
    "it stays Terminating on a machine that is down": (cluster(LOST, ready(meta=DELETED), down=["node-1"]), SETTLED),
}


@table("snapshot, expected", ON_NODES)
def test_a_pod_on_a_node(snapshot, expected):
    assert_controllers_change(snapshot, expected)


def tolerating(key="repair", **fields):
    return ready(tolerations=[{"key": key, "operator": "Exists", **fields}])


EVICTIONS = {
    "NoExecute evicts a pod with no toleration": ("NoExecute", UP, "web evicted node-1"),
    "NoSchedule evicts nothing": ("NoSchedule", UP, SETTLED),
    "a toleration of another key is no help": ("NoExecute", tolerating("other"), "web evicted"),
    "a toleration of another effect is no help": ("NoExecute", tolerating(effect="NoSchedule"), "web evicted"),
    "a toleration with no time lasts": ("NoExecute", tolerating(), SETTLED),
    "five seconds are waited for": ("NoExecute", tolerating(effect="NoExecute", tolerationSeconds=5), "web evicted"),
    "an hour is not waited for": ("NoExecute", tolerating(effect="NoExecute", tolerationSeconds=3600), SETTLED),
    "a pod that has ended is not waited for": ("NoExecute", succeeded(), SETTLED),
}


@table("effect, subject, expected", EVICTIONS)
def test_evictions_by_a_taint(effect, subject, expected):
    assert_change(snapshot := cluster(node(taints=[f"repair:{effect}"]), subject), expected)
    # An eviction runs on a timer, which a replay does not wait for.
    assert not controllers_at_work(snapshot)


@table(
    "subject, expected",
    {
        "a pod is evicted from it": (UP, "web evicted"),
        "a pod that was evicted stays Terminating": (ready(meta=DELETED), SETTLED),
    },
)
def test_a_machine_that_is_down(subject, expected):
    lost = node(ready="Unknown", taints=[f"{UNREACHABLE}:NoSchedule", f"{UNREACHABLE}:NoExecute"])
    assert_change(cluster(lost, subject, down=["node-1"]), expected)


def test_a_stateful_set_does_not_replace_a_pod_that_is_stuck_on_a_machine_that_is_down():
    lost = node(ready="Unknown", taints=[f"{UNREACHABLE}:NoSchedule", f"{UNREACHABLE}:NoExecute"])
    assert_change(cluster(lost, stateful_set(1, [ready(meta=DELETED)]), down=["node-1"]), SETTLED)
    assert_change(cluster(stateful_set(1, [ready(meta=DELETED)])), "db")


def test_a_job_waits_for_a_pod_that_is_stuck_on_a_machine_that_is_down():
    lost = node(ready="Unknown", taints=[f"{UNREACHABLE}:NoSchedule", f"{UNREACHABLE}:NoExecute"])
    for waits in ({"status": {"conditions": conditions(FailureTarget=True)}}, {"podReplacementPolicy": "Failed"}):
        assert_change(cluster(lost, job([ready(meta=DELETED)], completions=1, **waits), down=["node-1"]), SETTLED)
        assert_change(cluster(job([ready(meta=DELETED)], completions=1, **waits)), "etl")
    assert_change(cluster(lost, job([ready(meta=DELETED)], completions=1), down=["node-1"]), "etl")


DOWN, HANDMADE = {"down": ["node-1"]}, {"handmade": ["node-1"]}
CORDON = [f"{UNSCHEDULABLE}:NoSchedule"]
NODES = {
    "it is up and Ready": (cluster(node()), SETTLED),
    "it is up and not yet Ready": (cluster(LOST), "node-1 Ready"),
    "it is Ready and still has the not-ready taint": (
        cluster(node(taints=[f"{NOT_READY}:NoSchedule"])),
        "node-1 Ready",
    ),
    "it is Ready and still has the unreachable taint": (
        cluster(node(taints=[f"{UNREACHABLE}:NoExecute"])),
        "node-1 Ready",
    ),
    "it has lost its taints and is not yet Ready": (cluster(node(ready=False)), "node-1 Ready"),
    "it is down and still Ready": (cluster(node(), **DOWN), "node-1 NotReady"),
    "it is down and not yet tainted": (cluster(node(ready="Unknown"), **DOWN), "node-1 NotReady"),
    "it is down and still takes new pods": (
        cluster(node(ready="Unknown", taints=[f"{UNREACHABLE}:NoExecute"]), **DOWN),
        "node-1 NotReady",
    ),
    "it is down and tainted": (cluster(LOST, **DOWN), SETTLED),
    "it is cordoned and not yet tainted": (cluster(node(unschedulable=True)), "node-1 cordoned"),
    "it is cordoned and tainted": (cluster(node(unschedulable=True, taints=CORDON)), SETTLED),
    "it is uncordoned and still tainted": (cluster(node(taints=CORDON)), "node-1 uncordoned"),
    "a handmade one never becomes Ready": (cluster(LOST, **HANDMADE), SETTLED),
}


@table("snapshot, expected", NODES)
def test_a_node(snapshot, expected):
    assert_controllers_change(snapshot, expected)


SYNC_FAILED = [{"type": "DisruptionAllowed", "status": "False", "reason": "SyncFailed"}]
BUDGETS = {
    "its count is right": (cluster(budget(1), UP), SETTLED),
    "its controller has not seen the latest edit": (cluster(budget(1, seen=False), UP), "keep-web"),
    "a ready pod is not counted yet": (cluster(budget(0), UP), "keep-web"),
    "a pod that is gone is still counted": (cluster(budget(1)), "keep-web"),
    "a broken pod is not healthy": (cluster(budget(0), BROKEN), SETTLED),
    "a terminating pod is not healthy": (cluster(LOST, budget(0), ready(meta=DELETED), **DOWN), SETTLED),
    "a pod with other labels is not counted": (cluster(budget(0), ready(meta={"labels": {}})), SETTLED),
    "a pod in another namespace is not counted": (cluster(budget(0), ELSEWHERE), SETTLED),
    "a pod whose eviction was granted is not counted": (
        cluster(budget(0, disruptedPods={"web": DELETED["deletionTimestamp"]}), UP),
        SETTLED,
    ),
    "its controller cannot count it": (cluster(budget(0, seen=False, conditions=SYNC_FAILED), UP), SETTLED),
}


@table("snapshot, expected", BUDGETS)
def test_a_disruption_budget(snapshot, expected):
    assert_change(snapshot, expected)


def cloud(general, *others):
    return cluster(state_config_map([general]), nodes_of(general), *others)


def resized(size):
    general = group(size=2)
    general.set_desired_capacity(10, size)
    return general


@table(
    "general, expected",
    {
        "it has its desired size": (resized(2), SETTLED),
        "it is to grow": (resized(3), "general"),
        "it is to shrink": (resized(1), "general"),
        "an instance has yet to join": (group(size=1, joined=False), "general"),
    },
)
def test_a_node_group(general, expected):
    assert_controllers_change(cloud(general), expected)


def test_a_node_whose_instance_has_ended_is_about_to_go():
    general = group(size=2)
    ended = cluster(state_config_map([general]), nodes_of(general), handmade=[general.instances[0].node])
    assert_change(ended, "leaving")


IN_KUBE_SYSTEM = {"namespace": "kube-system", "labels": {"app": "cluster-autoscaler"}}
AUTOSCALER = ready(name="autoscaler", meta=IN_KUBE_SYSTEM)
# node-1 has 4 CPUs, and the group's machines have 8.
LARGE, EMPTY = unschedulable(cpu="6"), group(cpu="8")
AUTOSCALING = {
    "a new machine would hold the pod": (EMPTY, [AUTOSCALER, LARGE], "autoscaler general"),
    "no pod is waiting": (EMPTY, [AUTOSCALER], SETTLED),
    "the pod is too large for a new machine": (EMPTY, [AUTOSCALER, unschedulable(cpu="9")], SETTLED),
    "the group is at its maximum": (group(cpu="8", high=0), [AUTOSCALER, LARGE], SETTLED),
    "there is no autoscaler": (EMPTY, [LARGE], SETTLED),
    "the autoscaler is broken": (
        EMPTY,
        [waiting("ImagePullBackOff", name="autoscaler", meta=IN_KUBE_SYSTEM), LARGE],
        SETTLED,
    ),
    "a pod in any namespace brings a node": (
        EMPTY,
        [AUTOSCALER, unschedulable(cpu="6", meta={"namespace": "other"})],
        "autoscaler general",
    ),
}


@table("general, pods, expected", AUTOSCALING)
def test_the_autoscaler(general, pods, expected):
    snapshot = cloud(general, node(), pods)
    assert_change(snapshot, expected)
    assert not controllers_at_work(snapshot)


def test_an_autoscaler_that_is_starting_is_waited_for():
    starting = unready(name="autoscaler", meta=IN_KUBE_SYSTEM)
    assert_change(cloud(EMPTY, node(), [starting, LARGE]), "autoscaler starting")


@pytest.mark.parametrize(
    "objects", [deployment(1), unseen(), unready(), budget(1)], ids=["rollout", "placement", "start", "budget"]
)
def test_a_change_in_another_namespace_is_not_waited_for(objects):
    snapshot = cluster(objects)
    assert still_changing(snapshot, {"shop", "other"})
    assert still_changing(snapshot, {"other"}) is None


def test_a_node_is_waited_for_whatever_the_namespaces():
    assert "node-1" in still_changing(cluster(LOST), set())


def test_controllers_and_kubelets_go_on_while_the_scheduler_is_down():
    assert_controllers_change(cluster(deployment(1), scheduler_runs=False), "web")
    assert_controllers_change(cluster(unready(), scheduler_runs=False), "web starting")


@table("age, expected", {"just now": (5, "web"), "so long ago that its next try is far off": (200, SETTLED)})
def test_a_quota_that_was_raised_after_a_refusal(age, expected):
    web = deployment(2, refused := new([ready(cpu="1")], 2, refusal=ONE_CPU, **SIZED), **SIZED)
    refused[0]["status"]["conditions"][0]["lastTransitionTime"] = format_time(NOW - age)
    assert_change(cluster(web, [quota({CPU: "2"}, {CPU: "1"})]), expected)


@pytest.mark.parametrize("gone", [("Deployment",), ("Deployment", "ReplicaSet")])
def test_the_pods_of_a_deleted_workload_are_waited_for(gone):
    assert_change(cluster([obj for obj in new([UP]) if obj["kind"] not in gone]), "removed")


def owned_by(kind, version, found):
    link = {"apiVersion": version, "kind": kind, "name": "x", "uid": "uid-x", "controller": True}
    return found | {"metadata": found["metadata"] | {"ownerReferences": [link]}}


def bare(pods, replicas=None, **fields):
    replica_set, *own = new(pods, replicas, **fields)
    del replica_set["metadata"]["ownerReferences"]
    return [replica_set, *own]


@table(
    "objects, expected",
    {
        "a bare ReplicaSet's pod starts": (bare([unready()]), "starting"),
        "a bare ReplicaSet lacks a pod": (bare([UP], 2), "rolling"),
        "a bare ReplicaSet's pod waits": (bare([unseen()]), "scheduler"),
        "a bare ReplicaSet has its pods": (bare([UP]), SETTLED),
        "a bare ReplicaSet is pinned to a node that rejects its pods": (
            bare([rejected(), unready()], 1, nodeName="node-1"),
            SETTLED,
        ),
        "a custom owner's pod starts": ([owned_by("Rollout", "example.test/v1", unready())], "starting"),
        "a custom owner's pod waits": ([owned_by("Rollout", "example.test/v1", unseen())], "scheduler"),
        "a custom owner's pod runs": ([owned_by("Rollout", "example.test/v1", ready())], SETTLED),
        "a custom owner with a built-in name is not gone": ([owned_by("Job", "example.test/v1", ready())], SETTLED),
    },
)
def test_a_pod_is_waited_for_whoever_owns_it(objects, expected):
    assert_change(cluster(objects), expected)


@table("size, expected", {"a volume fits it": ("1Gi", "bound"), "none does": ("2Gi", SETTLED)})
def test_an_unbound_claim(size, expected):
    volume = thing("PersistentVolume", "disk", spec={"capacity": {"storage": "1Gi"}})
    claim = thing("PersistentVolumeClaim", "data", spec={"resources": {"requests": {"storage": size}}})
    assert_change(cluster([volume, claim]), expected)


def resizing(*reported, observed=2, asked="1"):
    """A pod that runs with 500m, and whose spec was changed."""
    found = ready(cpu=asked)
    found["metadata"]["generation"] = 2
    [before] = ready(cpu="500m")["spec"]["containers"]
    main = {"name": before["name"], "state": {"running": {}}, "restartCount": 0, "resources": before["resources"]}
    found["status"] |= {"observedGeneration": observed, "containerStatuses": [main]}
    found["status"]["conditions"] += [{"type": kind, "status": "True", "reason": why} for kind, why in reported]
    return found


@table(
    "found, expected",
    {
        "its kubelet has not seen it": (resizing(observed=1), "web resized"),
        "another field was changed": (resizing(observed=1, asked="500m"), SETTLED),
        "deferred, and it now fits": (resizing(("PodResizePending", "Deferred")), "web resized"),
        "deferred": (resizing(("PodResizePending", "Deferred"), asked="999"), SETTLED),
        "infeasible": (resizing(("PodResizePending", "Infeasible"), asked="999"), SETTLED),
        "in progress": (resizing(("PodResizeInProgress", "")), "web resized"),
        "it failed": (resizing(("PodResizeInProgress", "Error")), SETTLED),
    },
)
def test_a_resize(found, expected):
    assert_change(cluster(found), expected)
    in_a_replay = cluster(found)
    in_a_replay.held = [found["metadata"].get("uid", "")]
    assert controllers_at_work(in_a_replay) == (expected is not SETTLED)


def test_a_pod_is_waited_for_after_a_power_cut():
    found = unready(restarts=1)
    found["status"]["containerStatuses"][0]["lastState"] = {"terminated": {"reason": "Unknown"}}
    assert_change(cluster(found), "web starting")
