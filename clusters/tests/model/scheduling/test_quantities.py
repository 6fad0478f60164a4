import pytest

from clusters.tests.model.scheduling.builders import container, pod, table
from schedlab_clusters.kube.quantity import amount, describe, describe_apart, exactly
from schedlab_clusters.model.scheduling.requests import pod_requests

AMOUNTS = {
    "CPU is counted in millicores": ("cpu", "1.5", 1500),
    "a number needs no quotes": ("cpu", 0.1, 100),
    "less than a millicore rounds up": ("cpu", "100u", 1),
    "Mi is a power of two": ("memory", "1Mi", 1048576),
    "M is a power of ten": ("memory", "1M", 1000000),
    "m is a thousandth of a byte, and rounds up": ("memory", "512m", 1),
    "an exponent is not the suffix E": ("memory", "12E3", 12000),
    "the suffix E is exa": ("memory", "1E", 10**18),
}


@pytest.mark.parametrize(("resource", "text", "expected"), **table(AMOUNTS))
def test_amount(resource, text, expected):
    assert amount(resource, text) == expected


@pytest.mark.parametrize("text", ["", "1GB", "1 Gi", "1K", "1e999", "two", "9" * 5000])
def test_what_is_no_quantity_is_refused(text):
    with pytest.raises(ValueError, match="is not a quantity"):
        amount("memory", text)


def test_rounding_never_hides_a_shortfall():
    assert describe("memory", 2**30 + 2**20) == "1Gi"
    assert describe_apart("memory", 2**30 + 2**20, 2**30) == ("1025Mi", "1Gi")


@pytest.mark.parametrize(
    ("resource", "text"), [("cpu", "250m"), ("cpu", "2"), ("memory", "1536Mi"), ("memory", "1001")]
)
def test_an_exact_form_reads_back(resource, text):
    assert exactly(resource, amount(resource, text)) == text


SIDECAR = container("proxy", cpu="1", restartPolicy="Always")
SHRINKING = {"containerStatuses": [{"name": "main", "resources": {"requests": {"cpu": "2"}}}]}
INFEASIBLE = {**SHRINKING, "conditions": [{"type": "PodResizePending", "reason": "Infeasible"}]}
MILLICORES = {
    "containers add up": (pod(containers=[container("a", cpu="1"), container("b", cpu="500m")]), 1500),
    "a lone limit is the request": (pod(limits={"cpu": "2"}), 2000),
    "a request of zero beats the limit": (pod(cpu="0", limits={"cpu": "2"}), 0),
    "the largest init container counts": (pod(cpu="1", initContainers=[container(cpu="3"), container(cpu="2")]), 3000),
    "a sidecar adds to the containers": (pod(cpu="1", initContainers=[SIDECAR]), 2000),
    "a sidecar adds to a later init container": (pod(initContainers=[SIDECAR, container(cpu="3")]), 4000),
    "but not to an earlier one": (pod(initContainers=[container(cpu="3"), SIDECAR]), 3000),
    "overhead comes on top": (pod(cpu="1", overhead={"cpu": "250m"}), 1250),
    "a pod-level request replaces the sum": (pod(cpu="1", resources={"requests": {"cpu": "3"}}), 3000),
    "a pod-level limit is the request when nothing else is": (pod(resources={"limits": {"cpu": "3"}}), 3000),
    "but yields to containers' requests": (pod(cpu="1", resources={"limits": {"cpu": "3"}}), 1000),
    "a container that is being shrunk still holds its old size": (pod(cpu="1", status=SHRINKING), 2000),
    "a resize that can never happen holds nothing more": (pod(cpu="64", status=INFEASIBLE), 2000),
}


@pytest.mark.parametrize(("subject", "expected"), **table(MILLICORES))
def test_pod_requests(subject, expected):
    assert pod_requests(subject)["cpu"] == expected


def test_fractions_of_a_byte_are_added_before_they_are_rounded():
    assert pod_requests(pod(containers=[container(name, memory="300m") for name in "abc"]))["memory"] == 1
