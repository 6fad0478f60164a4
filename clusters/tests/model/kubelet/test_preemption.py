"""What a kubelet does for a critical pod that does not fit. tests/kind compares one case with a real kubelet."""

from clusters.tests.model.kubelet.running import Life
from clusters.tests.model.scheduling import builders
from grader.tests.tables import table
from schedlab_clusters.kube.objects import CRITICAL_PRIORITY, condition, name_of
from schedlab_clusters.model.kubelet.admission import refusal
from schedlab_clusters.model.kubelet.preemption import victims

NODE = builders.node("a", allocatable={"cpu": "2", "pods": "5"})


def asking(name, cpu, qos="Burstable", **spec):
    return Life(name=name, resources={"requests": {"cpu": cpu}}, spec=spec).pod | {"status": {"qosClass": qos}}


def critical(cpu, **spec):
    return asking("critical", cpu, priority=CRITICAL_PRIORITY, **spec)


FULL = [asking("guaranteed", "900m", "Guaranteed"), asking("large", "700m"), asking("small", "400m")]
IDLE = asking("idle", "0", "BestEffort")


@table(
    "pod, running, expected",
    {
        "it fits": (critical("900m"), FULL[1:], []),
        "the smallest that is enough": (critical("300m"), [*FULL, IDLE], ["small"]),
        "one pod rather than two": (critical("600m"), FULL, ["large"]),
        "two of a worse class rather than one": (critical("900m"), FULL, ["large", "small"]),
        "a better class only if the worse are too few": (critical("1200m"), FULL, ["guaranteed", "small"]),
        "a place among the pods": (critical("0"), [*FULL, IDLE, asking("tiny", "0")], ["idle"]),
        "a critical pod of lower priority": (asking("top", "1", priority=2000001000), [critical("2")], ["critical"]),
    },
)
def test_victims(pod, running, expected):
    assert refusal(pod, NODE, running) is None
    assert list(map(name_of, victims(pod, NODE, running))) == expected


@table(
    "pod, running, reason",
    {
        "a high priority is not enough": (asking("high", "1", priority=10**9), FULL, "OutOfcpu"),
        "larger than the node": (critical("3"), FULL, "UnexpectedAdmissionError"),
        "its equal stays": (critical("1"), [critical("2")], "UnexpectedAdmissionError"),
    },
)
def test_no_pod_is_stopped_for_one_that_is_refused(pod, running, reason):
    assert (refusal(pod, NODE, running).reason, victims(pod, NODE, running)) == (reason, [])


def test_a_critical_pod_is_refused_for_what_preemption_cannot_change():
    assert refusal(critical("1", nodeSelector={"disk": "ssd"}), NODE, FULL).reason == "NodeAffinity"


@table(
    "life, seconds, ending",
    {
        "a server": (Life(), 1, ("Succeeded", None)),
        "it ignores the signal": (Life("busybox", command=["sleep", "1d"]), 30, ("Failed", "Preempting")),
    },
)
def test_a_victim_gets_its_grace_period(life, seconds, ending):
    life.at(10).run.preempt()
    assert life.at(9.1 + seconds).status["phase"] == "Running"
    status = life.at(10 + seconds).status
    assert (status["phase"], status.get("reason")) == ending
    assert condition({"status": status}, "DisruptionTarget")["reason"] == "TerminationByKubelet"
