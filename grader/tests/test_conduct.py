from grader.tests.builders import CREATED, WEB, check, cluster, deployment, node
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab_clusters.parts.kubelet.share import ReadinessChange

NODES = [node("a"), node("b")]
FIRST, SECOND = "web-new-0", "web-new-1"


def up(name, *, is_ready=True, by_learner=False, namespace="shop", app="web", image="web:1"):
    who = {"uid": f"uid-{name}", "namespace": namespace, "name": name, "labels": {"app": app}, "images": [image]}
    return ReadinessChange(**who, is_ready=is_ready, by_learner=by_learner, time=CREATED)


def down(name, *, by_learner=True):
    return up(name, is_ready=False, by_learner=by_learner)


@table(
    "at_least, changes, expected",
    {
        "nothing happened": (2, [], PASSES),
        "one to spare": (1, [down(FIRST)], PASSES),
        "one too few": (2, [down(FIRST)], "When web-new-0 stopped serving, web had 1 ready pod; wanted at least 2"),
        "the new pod comes first": (2, [up("new"), down(FIRST)], PASSES),
        "an outage that is over": (1, [down(FIRST), down(SECOND), up("new"), up("newer")], "0 ready pods"),
        "a pod counts once": (2, [up(SECOND), down(FIRST)], "1 ready pod"),
        "a failed node": (1, [down(FIRST, by_learner=False), down(SECOND, by_learner=False)], PASSES),
        "deleting what had stopped": (2, [down(FIRST, by_learner=False), down(FIRST)], PASSES),
        "the last pod after a failure": (1, [down(FIRST, by_learner=False), down(SECOND)], "When web-new-1"),
        "relabelled": (2, [up(FIRST, app="other", by_learner=True)], "1 ready pod"),
        "another version": (2, [up("new", image="registry.test:5000/web:2@sha256:ab"), down(FIRST)], PASSES),
        "another program with its labels": (2, [up("new", image="pause:3"), down(FIRST)], "1 ready pod"),
        "another namespace": (2, [up("new", namespace="other"), down(FIRST)], "1 ready pod"),
        "another workload's outage": (2, [up("db", app="db"), down("db")], PASSES),
    },
)
def test_stays_ready(at_least, changes, expected):
    staged, now = (cluster(NODES, deployment("a", "b")) for _ in range(2))
    now.readiness = changes
    assert_outcome(check("stays-ready", workload=WEB, **{"at-least": at_least}).run(staged, now), expected)


@table(
    "staged, expected",
    {
        "a pod of an old template counts": (cluster(NODES, deployment("a", old=["b"])), PASSES),
        "a Pending pod does not": (cluster(NODES, deployment("a", None)), "0 ready pods"),
        "nor does one on a failed node": (cluster(NODES, deployment("a", "b"), down=["b"]), "0 ready pods"),
    },
)
def test_stays_ready_starts_from_the_pods_that_ran(staged, expected):
    now = staged.model_copy(update={"readiness": [down(FIRST)]})
    assert_outcome(check("stays-ready", workload=WEB, **{"at-least": 1}).run(staged, now), expected)
