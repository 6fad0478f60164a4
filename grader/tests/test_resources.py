from grader.tests.builders import WEB, check, cluster, defaults, deployment, node, pod_spec, thing
from grader.tests.tables import PASSES, assert_outcome, table

DEFAULTED = deployment("a", containers=[{"name": "main", "image": "web:1"}], pod_edits=pod_spec(cpu="100m"))


@table(
    "workload, expected",
    {
        "the bounds are inclusive, in any notation": (deployment("a", cpu="0.2"), PASSES),
        "too little": (deployment("a", cpu="99m"), "99m cpu, which is too little"),
        "too much": (deployment("a", cpu="201m"), "201m cpu, which is too much"),
        "only the pods were resized": (deployment("a", cpu="1", pod_edits=pod_spec(cpu="100m")), "template"),
        "a default that the pods were given": ([*DEFAULTED, defaults(cpu="100m")], PASSES),
        "that default is gone": (DEFAULTED, "template of web requests no cpu"),
        "it was raised since": ([*DEFAULTED, defaults(cpu="1")], "template of web requests 1 cpu"),
        "no request, and no default": (deployment("a", cpu="0"), "requests no cpu"),
    },
)
def test_requests(workload, expected):
    now = cluster(node("a"), workload)
    bounds = {"at-least": "100m", "at-most": "200m"}
    assert_outcome(check("requests", workload=WEB, cpu=bounds).run(now, now), expected)


def ranked(name, value):
    return deployment("a", name=name, priorityClassName=name, pod_edits={"priority": value})


@table(
    "class_value, pod_value, expected",
    {
        "between": (50, 50, PASSES),
        "equal to the lower": (10, 10, "wanted it above low"),
        "equal to the higher": (90, 90, "wanted it below high"),
        "the class was made anew after the pods": (50, 5, "has priority 5"),
    },
)
def test_priority(class_value, pod_value, expected):
    values = {"low": 10, "web": class_value, "high": 90}
    classes = [thing("PriorityClass", name, "", value=value) for name, value in values.items()]
    now = cluster(node("a"), classes, ranked("low", 10), ranked("high", 90), ranked("web", pod_value))
    others = {"above": "shop/deployment/low", "below": "shop/deployment/high"}
    assert_outcome(check("priority", workload=WEB, class_name="web", **others).run(now, now), expected)


def scaler(name="one", target="web", most=6, **aim):
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": target},
        "minReplicas": 2,
        "maxReplicas": most,
        "metrics": [{"resource": {"name": "cpu", "target": aim or {"averageUtilization": 70}}}],
    }
    return thing("HorizontalPodAutoscaler", name, spec=spec)


@table(
    "scalers, expected",
    {
        "as asked": ([scaler()], PASSES),
        "another target": ([scaler(target="webb")], "0 HorizontalPodAutoscalers"),
        "two would fight": ([scaler(), scaler("two")], "2 HorizontalPodAutoscalers"),
        "another maximum": ([scaler(most=3)], "from 2 to 3"),
        "an amount and not a share": ([scaler(averageValue="70")], "does not target 70%"),
    },
)
def test_autoscaled(scalers, expected):
    now = cluster(node("a"), deployment("a"), scalers)
    assert_outcome(check("autoscaled", workload=WEB, min=2, max=6, cpu_percent=70).run(now, now), expected)


@table(
    "used, limit, expected",
    {
        "exactly at both": ("1000m", "1024Mi", PASSES),
        "over the quota": ("1001m", "1Gi", "counts 1001m for requests.cpu; wanted at most 1"),
        "over the LimitRange": ("1", "2Gi", "at most 1Gi memory, and main has a higher limit"),
    },
)
def test_within_policies(used, limit, expected):
    now = cluster(
        deployment("a", containers=[{"name": "main", "image": "web:1", "resources": {"limits": {"memory": limit}}}]),
        thing("ResourceQuota", "share", spec={"hard": {"requests.cpu": "1"}}, status={"used": {"requests.cpu": used}}),
        thing("ResourceQuota", "theirs", "other", spec={"hard": {"pods": "0"}}, status={"used": {"pods": "1"}}),
        thing("LimitRange", "sizes", spec={"limits": [{"type": "Container", "max": {"memory": "1Gi"}}]}),
    )
    assert_outcome(check("within-policies", workload=WEB).run(now, now), expected)
