import pytest

from schedlab_clusters.kube.templates import containers_of, template_of

TEMPLATE = {"spec": {"containers": [{"name": "app"}], "initContainers": [{"name": "setup"}]}}


@pytest.mark.parametrize(
    ("obj", "names"),
    [
        ({"kind": "Pod", **TEMPLATE}, ["setup", "app"]),
        ({"kind": "Deployment", "spec": {"template": TEMPLATE}}, ["setup", "app"]),
        ({"kind": "CronJob", "spec": {"jobTemplate": {"spec": {"template": TEMPLATE}}}}, ["setup", "app"]),
        ({"kind": "Widget", "spec": {"template": "plain", "containers": 3}}, []),
    ],
)
def test_the_containers_of_an_object_are_found_in_their_starting_order(obj, names):
    assert [container["name"] for container in containers_of(template_of(obj).get("spec"))] == names
