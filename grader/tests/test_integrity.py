from grader.tests.builders import ETL, WEB, check, cluster, deployment, job, node, pod_spec
from grader.tests.tables import PASSES, assert_outcome, table

NODE = node("a")
DONE = job(status={"conditions": [{"type": "Complete", "status": "True"}]})


@table(
    "now, expected",
    {
        "placement constraints may change": (deployment("a", "a", nodeSelector={"x": "y"}), PASSES),
        "more replicas and larger requests are allowed": (deployment("a", "a", "a", cpu="2"), PASSES),
        "the same request may be spelt another way": (deployment("a", "a", cpu="1000m"), PASSES),
        "fewer replicas": (deployment("a"), "asks for 1 pod; wanted 2"),
        "another image": (deployment("a", "a", image="pause"), "runs pause; wanted web:1"),
        "another command": (deployment("a", "a", command=["true"]), "a different command"),
        "a smaller request": (deployment("a", "a", cpu="500m"), "requests 0.5 cpu; wanted 1"),
        "a pod resized behind the template's back": (
            deployment("a", "a", pod_edits=pod_spec(cpu="1m")),
            "Pod web-new-0",
        ),
    },
)
def test_deployment_intact(now, expected):
    staged = cluster(NODE, deployment(None, None))
    assert_outcome(check("workload-intact", workload=WEB).run(staged, cluster(NODE, now)), expected)


@table(
    "staged, now, expected",
    {
        "it has finished": (job(), DONE, PASSES),
        "less parallelism": (job(), job(job_spec={"parallelism": 1}), "asks for 1 pod"),
        "fewer completions": (job(job_spec={"completions": 6}), job(), "2 completions; wanted 6"),
        "it is suspended": (job(), job(job_spec={"suspend": True}), "suspended"),
    },
)
def test_job_intact(staged, now, expected):
    assert_outcome(check("workload-intact", workload=ETL).run(cluster(staged), cluster(now)), expected)


@table(
    "now, expected",
    {
        "a finished Job may be cleared away": (deployment("a", "a"), PASSES),
        "deleted": ([], "no Deployment web"),
        "scaled down": (deployment("a"), "asks for 1 pod"),
        "sent elsewhere": (deployment("a", "a", nodeSelector={"x": "y"}), "was edited"),
        "pushed off its node": (deployment("a", None), "1 of 2"),
    },
)
def test_others_unchanged(now, expected):
    staged = cluster(NODE, deployment("a", "a"), DONE)
    assert_outcome(check("others-unchanged", namespaces=["shop"]).run(staged, cluster(NODE, now)), expected)


@table(
    "spec, expected",
    {
        "Exists with a key is narrow": ({"tolerations": [{"key": "sku", "operator": "Exists"}]}, PASSES),
        "Exists alone is a blanket": ({"tolerations": [{"operator": "Exists"}]}, "every taint"),
        "an effect does not narrow it enough": (
            {"tolerations": [{"operator": "Exists", "effect": "NoSchedule"}]},
            "every NoSchedule taint",
        ),
        "a blanket on the pod alone": ({"pod_edits": {"tolerations": [{"operator": "Exists"}]}}, "Pod web-new-0"),
    },
)
def test_narrow_tolerations(spec, expected):
    now = cluster(NODE, deployment("a", **spec))
    assert_outcome(check("narrow-tolerations", workload=WEB).run(now, now), expected)
