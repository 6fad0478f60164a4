import pytest

from grader.tests.tables import table
from schedlab_clusters.layout import ImageProfile
from schedlab_clusters.model.containers.fate import Fate, fate_of


def spec(**container):
    return {"containers": [{"name": "main", "image": "nginx:1.29", **container}]}


def get(path, port=80):
    return {"httpGet": {"path": path, "port": port}}


FATES = {
    "an older version of a known image": (spec(image="nginx:1.27"), Fate.READY),
    "a misspelt tag": (spec(image="nginx:1.29-alpin"), Fate.NEVER_STARTS),
    "a probe's query is no part of its path": (spec(readinessProbe=get("/?x=1")), Fate.READY),
    "a probe of a page that is not there": (spec(readinessProbe=get("/healthz")), Fate.NEVER_READY),
    "a sleep that ends": (spec(command=["sleep", "1"]), Fate.RESTARTS),
    "a sleep of a day": (spec(command=["sleep", "86400"]), Fate.READY),
    "an endless loop": (spec(command=["sh", "-c", "while true; do sleep 1; done"]), Fate.READY),
    "an exec probe that passes": (spec(readinessProbe={"exec": {"command": ["true"]}}), Fate.READY),
    "an exec probe that fails": (spec(readinessProbe={"exec": {"command": ["false"]}}), Fate.NEVER_READY),
    "a liveness probe with the default timing that passes": (spec(livenessProbe=get("/")), Fate.READY),
    "a liveness probe with the default timing that fails": (spec(livenessProbe=get("/", 81)), Fate.RESTARTS),
    "a killed program that uses its whole grace period": (
        spec(command=["sleep", "86400"], livenessProbe=get("/")),
        Fate.RESTARTS,
    ),
    "root is forbidden": (spec() | {"securityContext": {"runAsNonRoot": True}}, Fate.NEVER_STARTS),
    "an init container that fails": (
        spec() | {"initContainers": [{"name": "first", "image": "busybox", "command": ["false"]}]},
        Fate.NEVER_STARTS,
    ),
}


@table("pod, expected", FATES)
def test_the_fate_of_a_pod(pod, expected):
    assert fate_of(pod) is expected


@pytest.mark.parametrize(("memory", "expected"), [("50Mi", Fate.READY), ("200Mi", Fate.RESTARTS)])
def test_one_spec_has_another_fate_where_its_image_is_declared_differently(memory, expected):
    pod = spec(image="registry.test/app:1", resources={"limits": {"memory": "100Mi"}})
    assert fate_of(pod, [ImageProfile(name="registry.test/app", memory=memory)]) is expected
