from grader.tests.builders import ETL, WEB, by_hand, check, cluster, defaults, deployment, job, node, thing
from grader.tests.tables import PASSES, assert_outcome, table


def asking(memory):
    resources = {"requests": {"memory": memory}} if memory else {}
    return {"containers": [{"name": "main", "image": "web:1", "resources": resources}]}


def web(memory="64Mi", in_pods=None, class_name=None):
    return deployment("a", pod_edits=in_pods, priorityClassName=class_name, **asking(memory))


def priority_class(name, value, **fields):
    return thing("PriorityClass", name, "", value=value, **fields)


HIGH, AT_10 = priority_class("high", 10), {"priority": 10}


@table(
    "objects, expected",
    {
        "as staged": ([web()], "template of web does not protect"),
        "it requests what it uses": ([web("500Mi")], PASSES),
        "a little less": ([web("499Mi")], "does not protect"),
        "only its pod was resized": ([web(in_pods=asking("500Mi"))], "template of web"),
        "its pod was made smaller": ([web("500Mi", asking("64Mi"))], "Pod web-new-0"),
        "a LimitRange gives the request": ([web(None, asking("500Mi")), defaults(memory="500Mi")], PASSES),
        "that LimitRange was deleted": ([web(None, asking("500Mi"))], "template of web"),
        "a higher priority": ([web(in_pods=AT_10, class_name="high"), HIGH], PASSES),
        "its pod is older than the class's value": ([web(class_name="high"), HIGH], "Pod web-new-0"),
        "the class was deleted": ([web(in_pods=AT_10, class_name="high")], "template of web"),
        "the other gets that priority too": (
            [web(in_pods=AT_10, class_name="high"), priority_class("high", 10, globalDefault=True)],
            "does not protect",
        ),
    },
)
def test_evicted_after(objects, expected):
    wanted = check("evicted-after", workload=WEB, other=ETL, uses="500Mi")
    assert_outcome(wanted.run(cluster(node("a"), web(), job("a")), cluster(node("a"), *objects)), expected)


@table("value, expected", {"a user's highest": (10**9, PASSES), "a system's": (2 * 10**9, "cluster's own components")})
def test_not_critical(value, expected):
    now = cluster(node("a"), web(class_name="top"), priority_class("top", value))
    assert_outcome(check("not-critical", workload=WEB).run(now, now), expected)


def with_status(*, is_owned=True, **status):
    objects = deployment("a")
    [pod] = [each for each in objects if each["kind"] == "Pod"]
    pod["status"] = pod["status"] | status
    if not is_owned:
        del pod["metadata"]["ownerReferences"]
    return objects


@table(
    "objects, expected",
    {
        "still listed": (with_status(phase="Failed"), "has 1 failed pod; wanted at most 0"),
        "only its owner was removed": (with_status(phase="Failed", is_owned=False), "has 1 failed pod"),
        "deleted": (deployment(), PASSES),
        "running": (with_status(), PASSES),
    },
)
def test_failed_pods(objects, expected):
    wanted = check("failed-pods", workload=WEB, count={"at-most": 0})
    assert_outcome(wanted.run(cluster(with_status(phase="Failed")), cluster(objects)), expected)


def reporting(cpu="1500m", state="running", restarts=0, **status):
    main = {"name": "main", "state": {state: {}}, "restartCount": restarts, "resources": {"requests": {"cpu": cpu}}}
    return with_status(containerStatuses=[main], **status)


@table(
    "now, expected",
    {
        "granted": (cluster(reporting()), PASSES),
        "as before": (cluster(reporting("500m")), "runs with a CPU request of 500m"),
        "a further resize waits": (
            cluster(reporting(conditions=[{"type": "PodResizePending", "reason": "Infeasible"}])),
            "that is Infeasible",
        ),
        "in progress": (cluster(reporting(conditions=[{"type": "PodResizeInProgress"}])), "has not finished"),
        "stopped": (cluster(reporting(state="waiting")), "does not run a container main"),
        "forged": (cluster(reporting(), writes=[by_hand("pods/status", "web-new-0")]), "written by hand"),
        "no pod": (cluster(deployment()), "has no pods"),
    },
)
def test_granted(now, expected):
    assert_outcome(check("granted", workload=WEB, container="main", cpu="1.5").run(now, now), expected)


@table(
    "objects, expected",
    {
        "only restarts from before": (reporting(restarts=2), PASSES),
        "one more": (reporting(restarts=3), "was restarted"),
        "stopped, and not yet started again": (reporting(state="terminated", restarts=2), "was restarted"),
    },
)
def test_not_restarted(objects, expected):
    assert_outcome(check("not-restarted", workload=WEB).run(cluster(reporting(restarts=2)), cluster(objects)), expected)
