import json

import pytest

from schedlab_clusters.layout import Layout

from .conftest import TWO_WORKERS
from .leftovers import assert_nothing_is_left
from .rig import asking, deployment, eventually


@pytest.mark.slow
def test_nothing_of_the_last_lab_is_left(rig):
    assert_nothing_is_left(rig, Layout.model_validate(TWO_WORKERS))


@pytest.mark.exhaustive
def test_an_autoscaler_does_not_follow_the_recommendations_of_the_last_lab(rig):
    def first_recommendation(replicas):
        rig.apply(deployment("web", replicas, container=asking("100m")))
        rig.kubectl("autoscale", "deployment", "web", "--max=8")
        return eventually(lambda: json.loads(rig.kubectl("get", "hpa/web", "-o=json"))["status"].get("desiredReplicas"))

    assert first_recommendation(6) == 6
    rig.rebuild(TWO_WORKERS)
    assert first_recommendation(1) == 1
