from grader.tests.builders import CREATED, WEB, by_hand, check, cluster, deployment, event
from grader.tests.tables import PASSES, assert_outcome, table

POD, WORKLOAD = "web-new-0", deployment("a")
SCHEDULED = event("Scheduled", POD)


@table(
    "now, expected",
    {
        "the pod has the event": (cluster(WORKLOAD, SCHEDULED), PASSES),
        "it has one with another reason": (cluster(WORKLOAD, event("Pulled", POD)), "no Scheduled event"),
        "an earlier pod of that name had it": (
            cluster(WORKLOAD, event("Scheduled", POD, uid="x")),
            "no Scheduled event",
        ),
        "it was written by hand": (
            cluster(WORKLOAD, SCHEDULED, writes=[by_hand("events", f"{POD}.Scheduled")]),
            "no Scheduled event",
        ),
        "it may have expired": (cluster(WORKLOAD, events_since=CREATED + 50), PASSES),
        "there is no pod to have one": (cluster(deployment()), "has no pod"),
    },
)
def test_event(now, expected):
    assert_outcome(check("event", workload=WEB, reason="Scheduled").run(now, now), expected)
