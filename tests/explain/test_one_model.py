"""The grader and `explain` are asked about the same objects, and must both give Kubernetes' answer."""

from copy import deepcopy

from grader.tests.builders import ETL, WEB, check, cluster, defaults, deployment, job, node, pod_spec, thing
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab.explain import explain
from schedlab_clusters.kube.objects import UNREACHABLE
from schedlab_clusters.model.admission.pod_security import ENFORCE
from schedlab_clusters.state.controller_work import quota_has_room_now

UNSIZED = {"containers": [{"name": "main", "image": "web:1"}]}
NODES = [node("cpu", sku="cpu"), node("gpu", sku="gpu")]


def web(*hosts, replicas=2, **spec):
    return deployment(*hosts, replicas=replicas, **spec)


def sized(requests=None, limits=None):
    resources = {"requests": requests or {}, "limits": limits or {}}
    return {"containers": [{"name": "main", "image": "web:1", "resources": resources}]}


def limit_range(kind="Container", namespace="shop", **bounds):
    return thing("LimitRange", "sizes", namespace, spec={"limits": [{"type": kind, **bounds}]})


def quota(hard, **scopes):
    return thing("ResourceQuota", "team", spec={"hard": hard, **scopes})


def for_class(operator, *names):
    return {"matchExpressions": [{"scopeName": "PriorityClass", "operator": operator, "values": list(names)}]}


def priority_class(name, value, **fields):
    return thing("PriorityClass", name, "", value=value, **fields)


def runtime(name="special", **fields):
    return thing("RuntimeClass", name, "", **fields)


def enforcing(level):
    namespace = thing("Namespace", "shop", "")
    namespace["metadata"]["labels"] = {ENFORCE: level}
    return namespace


def graded(now, name, **fields):
    return check(name, workload=WEB, **fields).run(now, now)


def explained(now, target="deployment/web", **options):
    return explain(now.objects, target, "shop", **options)


NO_NODE = "would find no node", "Insufficient cpu"
FITS = PASSES, "1/1 nodes are available"


def refused(words):
    return words, words


@table(
    "objects, expected",
    {
        "a LimitRange gives each 3 CPUs": (
            [web("a", pod_edits=pod_spec(cpu="3"), **UNSIZED), defaults(cpu="3")],
            NO_NODE,
        ),
        "it gives each 2": ([web("a", pod_edits=pod_spec(cpu="2"), **UNSIZED), defaults(cpu="2")], FITS),
        "its maximum is the default too": ([web(**UNSIZED), limit_range(max={"cpu": "5"})], NO_NODE),
        "it is in another namespace": ([web(**UNSIZED), limit_range(namespace="bank", max={"cpu": "5"})], FITS),
        "a request above the default limit": (
            [web(), limit_range(default={"cpu": "500m"})],
            refused("above its limit of 500m"),
        ),
        "a request below the minimum": ([web(), limit_range(min={"cpu": "1001m"})], refused("at least 1001m cpu")),
        "a limit above the maximum": (
            [web(**sized(limits={"cpu": "2"})), limit_range(max={"cpu": "1"})],
            refused("at most 1 cpu"),
        ),
        "a limit too far above the request": (
            [web(**sized({"cpu": "1"}, {"cpu": "3"})), limit_range(maxLimitRequestRatio={"cpu": "2"})],
            refused("at most 2 times its request"),
        ),
        "a limit just at the ratio": (
            [web(**sized({"cpu": "1"}, {"cpu": "2"})), limit_range(maxLimitRequestRatio={"cpu": "2"})],
            FITS,
        ),
        "a maximum for pods gives no default": (
            [web(), limit_range("Pod", max={"cpu": "2"})],
            refused("the pod has no limit"),
        ),
        "overhead": ([web(runtimeClassName="special"), runtime(overhead={"podFixed": {"cpu": "3500m"}})], NO_NODE),
        "a missing RuntimeClass": ([web(runtimeClassName="absent"), runtime()], refused("no RuntimeClass absent")),
        "a missing PriorityClass": (
            [web(priorityClassName="absent"), priority_class("high", 9)],
            refused("no PriorityClass absent"),
        ),
        "a RuntimeClass that contradicts the nodeSelector": (
            [
                web(runtimeClassName="special", nodeSelector={"sku": "cpu"}),
                runtime(scheduling={"nodeSelector": {"sku": "gpu"}}),
            ],
            refused("another value for sku"),
        ),
        "the restricted level": ([web(), enforcing("restricted")], refused("allows main to run as root")),
        "the baseline level": ([web(), enforcing("baseline")], FITS),
        "a breach of the baseline": ([web(hostPID=True), enforcing("baseline")], refused("sets hostPID")),
        "a quota with room for one": ([web("a"), quota({"cpu": "1999m"})], refused("1 is used, and the pod adds 1")),
        "a quota with room for both": ([web("a"), quota({"cpu": "2"})], FITS),
        "a quota that demands limits": ([web(), quota({"limits.cpu": "9"})], refused("must set it")),
        "a full quota for other pods": ([web(), quota({"pods": "0"}, scopes=["BestEffort"])], FITS),
        "a full quota for such pods": ([web(), quota({"pods": "0"}, scopes=["NotTerminating"])], refused("pods=0")),
        "a quota whose scope leaves the neighbours out": (
            [web(), job("a", activeDeadlineSeconds=60), quota({"cpu": "2"}, scopes=["NotTerminating"])],
            FITS,
        ),
        "the default PriorityClass brings a pod into a scope": (
            [
                web(),
                priority_class("usual", 1000, globalDefault=True),
                quota({"pods": "0"}, scopeSelector=for_class("In", "usual")),
            ],
            refused("pods=0"),
        ),
    },
)
def test_whether_both_pods_would_be_admitted_and_placed(objects, expected):
    now, (by_the_grader, by_explain) = cluster(node("a"), *objects), expected
    assert_outcome(graded(now, "would-schedule"), by_the_grader)
    explanation = explained(now)
    assert by_explain in explanation.summary
    assert explanation.feasible == (["a"] if by_the_grader is PASSES else [])


def test_a_runtime_class_confines_its_pods_and_lets_them_past_a_taint():
    scheduling = {"nodeSelector": {"sku": "gpu"}, "tolerations": [{"key": "gpu", "operator": "Exists"}]}
    nodes = [NODES[0], node("gpu", "gpu=true:NoSchedule", sku="gpu")]
    now = cluster(nodes, web(runtimeClassName="special"), runtime(scheduling=scheduling))
    assert_outcome(graded(now, "confined", label="sku=gpu"), PASSES)
    assert_outcome(graded(now, "can-run-on", label="sku=gpu"), PASSES)
    assert_outcome(graded(now, "can-run-on", label="sku=cpu"), "wants sku=gpu")
    assert_outcome(graded(now, "kept-off", nodes=["cpu"]), PASSES)
    assert_outcome(graded(now, "tolerates", taint="gpu=true:NoSchedule"), PASSES)
    assert explained(now).feasible == ["gpu"]


@table("value, expected", {"below it": (999, "wanted it above etl"), "above it": (1001, PASSES)})
def test_a_template_that_names_no_class_has_the_default_priority(value, expected):
    classes = [priority_class("usual", 1000, globalDefault=True), priority_class("own", value)]
    now = cluster(node("a"), web("a", cpu="4", priorityClassName="own", pod_edits={"priority": value}), job(), classes)
    assert_outcome(graded(now, "priority", class_name="own", above=ETL), expected)
    assert graded(now, "evicted-after", other=ETL, uses="1Gi").passed == (expected is PASSES)
    [preemption] = [note.text for note in explained(now, "job/etl").notes if note.topic == "preemption"]
    assert ("It can help" in preemption) == (value < 1000)


def paused_after(edit, *hosts, **spec):
    objects = deepcopy(web(*hosts, **spec))
    objects[0]["spec"] |= {"paused": True, "template": objects[0]["spec"]["template"] | {"spec": pod_spec(**edit)}}
    objects[1]["spec"]["replicas"] = 2
    return objects


def test_a_paused_deployment_makes_pods_from_the_template_that_it_had():
    now = cluster(NODES, paused_after({"nodeSelector": {"sku": "gpu"}}, nodeSelector={"sku": "cpu"}))
    assert_outcome(graded(now, "confined", label="sku=gpu"), "The paused revision of web accepts a node with sku=cpu")
    assert_outcome(graded(now, "can-run-on", label="sku=cpu"), PASSES)
    assert explained(now).feasible == ["cpu"]


@table(
    "objects, expected",
    {
        "in the edit": (paused_after({"tolerations": [{"operator": "Exists"}]}), "The pod template"),
        "in the revision that runs": (paused_after({}, tolerations=[{"operator": "Exists"}]), "The paused revision"),
        "in a pod": (paused_after({"cpu": "2"}, "cpu", pod_edits={"tolerations": [{"operator": "Exists"}]}), "Pod web"),
    },
)
def test_a_pause_hides_nothing_from_a_guard(objects, expected):
    assert_outcome(graded(cluster(NODES, objects), "narrow-tolerations"), expected)


def test_a_scoped_quota_has_room_whatever_runs_outside_its_scope():
    scoped = quota({"requests.cpu": "1"}, scopeSelector=for_class("In", "high"))
    objects = web(replicas=1, priorityClassName="high")
    message = "exceeded quota: team, requested: requests.cpu=1, used: requests.cpu=1, limited: requests.cpu=1"
    objects[1]["status"] = {"conditions": [{"type": "ReplicaFailure", "status": "True", "message": message}]}
    for neighbours, has_room in ((job("a"), True), (job("a", priorityClassName="high"), False)):
        now = cluster(node("a"), objects, neighbours, scoped, priority_class("high", 9))
        assert quota_has_room_now(objects[1], now) == has_room
        assert graded(now, "would-schedule").passed == has_room
        assert bool(explained(now).feasible) == has_room


def test_a_class_that_a_dump_may_have_left_out_is_not_called_missing():
    now = cluster(node("a"), web(priorityClassName="high", runtimeClassName="special"))
    assert explained(now).feasible == ["a"]
    assert "no PriorityClass high" in explained(now, usage={}).summary


def test_a_limit_range_that_is_newer_than_the_pods_does_not_break_a_guard():
    staged = cluster(node("a"), web("a", "a", **UNSIZED), defaults(cpu="3"))
    smaller = cluster(node("a"), web("a", "a", cpu="500m"), defaults(cpu="3"))
    for now in (staged, smaller):
        assert_outcome(check("workload-intact", workload=WEB).run(staged, now), PASSES)


def test_the_default_tolerations_earn_nothing_and_cost_nothing():
    taint, soon = f"{UNREACHABLE}:NoExecute", {"at-most": 60}
    now = cluster(node("a"), web())
    assert_outcome(graded(now, "tolerates", taint=taint, seconds=soon), "has no toleration")
    assert_outcome(graded(now, "tolerates-only", taint_keys=[]), PASSES)
    assert_outcome(graded(now, "narrow-tolerations"), PASSES)
    own = {"key": UNREACHABLE, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 5}
    assert_outcome(graded(cluster(node("a"), web(tolerations=[own])), "tolerates", taint=taint, seconds=soon), PASSES)


def stateful_set(replicas=1):
    template = {"metadata": {"labels": {"app": "db"}}, "spec": pod_spec()}
    claims = [{"metadata": {"name": "data"}, "spec": {}}]
    return thing("StatefulSet", "db", spec={"replicas": replicas, "template": template, "volumeClaimTemplates": claims})


def disk_on(sku):
    term = {"matchExpressions": [{"key": "sku", "operator": "In", "values": [sku]}]}
    return [
        thing("PersistentVolumeClaim", "data-db-0", spec={"volumeName": "disk"}, status={"phase": "Bound"}),
        thing("PersistentVolume", "disk", "", spec={"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}),
    ]


@table(
    "storage, feasible",
    {
        "its controller has yet to make the claim": ([], ["cpu", "gpu"]),
        "the claim's volume is on one node": (disk_on("gpu"), ["gpu"]),
        "that node is gone": (disk_on("arm"), []),
    },
)
def test_the_next_pod_of_a_stateful_set_has_its_claims(storage, feasible):
    now = cluster(NODES, stateful_set(), storage)
    assert check("would-schedule", workload="shop/statefulset/db").run(now, now).passed == bool(feasible)
    explanation = explained(now, "statefulset/db")
    assert (explanation.pod, explanation.feasible) == ("db-0", feasible)
    assert explanation.headline.startswith("The next pod of StatefulSet shop/db ")
