"""The limits of what a journal may write if it came from elsewhere."""

import pytest
from pydantic import ValidationError

from clusters.tests.journal.entries import step_of
from schedlab_clusters.controlplane.run_state import LEARNER, SIMULATOR
from schedlab_clusters.journal.resources import RESOURCES
from schedlab_clusters.journal.safety import unsafe_beside_containers, unsafe_content, unsafe_target
from schedlab_clusters.kube.objects import CONTROLLER_MANAGER, SCHEDULER


@pytest.mark.parametrize(
    ("resource", "namespace", "name", "is_refused"),
    [
        ("roles", "shop", "system:Mine", False),
        ("rolebindings", "default", "view", False),
        ("clusterroles", "default", "team:Reader", False),
        ("configmaps", "kube-system", "mine", False),
        ("endpointslices", "shop", "kubernetes", False),
        ("roles", "kube-system", "mine", True),
        ("rolebindings", "kube-public", "mine", True),
        ("clusterroles", "default", "cluster-admin", True),
        ("clusterroles", "default", "system:node", True),
        ("clusterrolebindings", "shop", "kubeadm:cluster-admins", True),
        ("endpointslices", "kube-system", "metrics-server", True),
        ("endpointslices", "default", "kubernetes", True),
    ],
)
def test_the_clusters_own_objects_are_refused(resource, namespace, name, is_refused):
    assert bool(unsafe_target(RESOURCES[resource], namespace, name)) == is_refused


def binding(kind, name, **more):
    return {"subjects": [{"kind": "User", "name": "jane"}, {"kind": kind, "name": name, **more}]}


@pytest.mark.parametrize("resource", ["rolebindings", "clusterrolebindings"])
@pytest.mark.parametrize(
    ("wanted", "is_refused"),
    [
        (binding("ServiceAccount", "bot", namespace="ci"), False),
        (binding("User", "system:serviceaccount:ci:bot"), False),
        (binding("Group", "system:serviceaccounts:ci"), False),
        (binding("Group", "support"), False),
        *((binding("User", name), True) for name in (CONTROLLER_MANAGER, SCHEDULER, SIMULATOR, LEARNER)),
        (binding("ServiceAccount", "coredns", namespace="kube-system"), True),
        (binding("User", "system:serviceaccount:kube-system:coredns"), True),
        (binding("Group", "system:serviceaccounts:kube-system"), True),
        (binding("Group", "system:serviceaccounts"), True),
        (binding("Group", "system:authenticated"), True),
        (binding("Group", "system:unauthenticated"), True),
        (binding("Group", "system:nodes"), True),
    ],
)
def test_no_component_is_added_to_a_binding(resource, wanted, is_refused):
    assert bool(unsafe_content(RESOURCES[resource], "shop", wanted, {})) == is_refused


def test_a_subject_that_the_lab_staged_may_stay():
    staged = binding("Group", "system:authenticated")
    assert not unsafe_content(RESOURCES["rolebindings"], "shop", {"subjects": staged["subjects"][1:]}, staged)


@pytest.mark.parametrize(
    ("address", "kind", "service", "is_refused"),
    [
        ("10.244.1.7", "IPv4", "web", False),
        ("10.244.1.7", "IPv4", "kubernetes", True),
        ("192.0.2.1", "IPv4", "web", True),
        ("10.244.01.7", "IPv4", "web", True),
        ("2001:db8::1", "IPv6", "web", True),
        ("10.244.1.7", "FQDN", "web", True),
    ],
)
def test_a_slice_lists_only_pods_addresses(address, kind, service, is_refused):
    metadata = {"labels": {"kubernetes.io/service-name": service}}
    wanted = {"metadata": metadata, "addressType": kind, "endpoints": [{"addresses": ["10.244.1.2", address]}]}
    assert bool(unsafe_content(RESOURCES["endpointslices"], "default", wanted, {})) == is_refused


@pytest.mark.parametrize("name", [".", "..", "a/b", "a%2Fb", "a\n"])
def test_a_name_is_one_segment_of_a_path(name):
    with pytest.raises(ValidationError):
        step_of(do="delete", resource="clusterroles", name=name)


def web(replicas=2, container=None, **spec):
    containers = [{"name": "web", "image": "nginx", **(container or {})}]
    template = {"spec": {"containers": containers, **spec}}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"replicas": replicas, "template": template}}


@pytest.mark.parametrize(
    ("resource", "wanted", "current", "is_refused"),
    [
        ("deployments", web(5, {"resources": {"requests": {"cpu": "1"}}}, nodeSelector={"a": "b"}), web(), False),
        ("deployments", web(), {}, True),
        ("deployments", web(container={"image": "other"}), web(), True),
        ("deployments", web(container={"command": ["curl"]}), web(), True),
        ("deployments", web(container={"securityContext": {"privileged": True}}), web(), True),
        ("deployments", web(serviceAccountName="other"), web(), True),
        ("deployments", web(volumes=[{"name": "a", "hostPath": {"path": "/"}}]), web(), True),
        ("configmaps", {"data": {"start.sh": "curl"}}, {}, True),
        ("persistentvolumes", {"spec": {"hostPath": {"path": "/"}}}, {}, True),
        ("secrets", {"data": {"start.sh": "Y3VybA=="}}, {}, True),
        ("secrets", {"data": {"password": ""}}, {}, False),
        ("services", {"spec": {"externalName": "example.test"}}, {}, True),
        ("services", {"spec": {"selector": {"app": "web"}}}, {}, False),
        ("nodes", {"spec": {"unschedulable": True}}, {}, False),
    ],
)
def test_where_containers_run_only_their_placement_may_change(resource, wanted, current, is_refused):
    assert bool(unsafe_beside_containers(RESOURCES[resource], wanted, current)) == is_refused
