"""RBAC, Secrets and EndpointSlices on the real API server: what is read, recorded, replayed and reset."""

import json
from base64 import b64encode

from clusters.tests.journal.entries import step_of
from schedlab_clusters.journal.commands import Copies, Journaling
from schedlab_clusters.kube.objects import CONTROLLER_MANAGER, name_of
from schedlab_clusters.kube.rbac import Right, Subject
from schedlab_clusters.state.inquiry import Question

from .conftest import TWO_WORKERS
from .rig import eventually

BOT = Subject.account("default", "bot")
PASSWORD = "not-a-real-password"


def endpoint_slice(name, address="10.244.1.9"):
    head = {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "metadata": {"name": name}}
    return head | {"addressType": "IPv4", "endpoints": [{"addresses": [address]}]}


def allows(rig, subject, *right):
    [answer] = rig.cluster.review([Question(subject, Right(*right))]).values()
    return answer


def names(rig, *kinds):
    return {(obj["kind"], obj["metadata"].get("generateName") or name_of(obj)) for obj in rig.cluster.read(kinds)}


def test_work_on_rights_is_the_learners_and_is_replayed_and_reset(rig, tmp_path):
    journal, kinds = tmp_path / "journal.json", ("Role", "ClusterRole", "RoleBinding", "Secret", "EndpointSlice")
    rig.cluster.call(Journaling.save_to, {}, Copies(own=tmp_path / "own", shared=[journal]), {}, tmp_path / "warning")
    staged = names(rig, *kinds)
    rig.kubectl("create", "serviceaccount", "bot")
    rig.kubectl("create", "clusterrole", "team:Writer", "--verb=create", "--resource=configmaps,deployments/scale")
    changes = rig.cluster.wait_for_change(0, 0)
    rig.kubectl("create", "rolebinding", "team:Bot", "--clusterrole=team:Writer", "--serviceaccount=default:bot")
    eventually(lambda: allows(rig, BOT, "create", "configmaps", "", "default"))
    assert rig.cluster.wait_for_change(changes, 30) != changes
    assert allows(rig, BOT, "create", "deployments/scale", "apps", "default", "web")
    assert not allows(rig, BOT, "create", "deployments", "apps", "default")
    assert not allows(rig, BOT, "create", "configmaps")

    rig.kubectl("create", "configmap", "as-bot", f"--as={BOT.name}")
    rig.kubectl("create", "configmap", "as-controller", f"--as={CONTROLLER_MANAGER}")
    token = f"--token={rig.kubectl('create', 'token', 'bot').strip()}"
    assert BOT.name in rig.kubectl("auth", "whoami", token)
    rig.kubectl("create", "configmap", "with-token", token)
    login = ["--docker-server=registry.test", "--docker-username=bot", f"--docker-password={PASSWORD}"]
    rig.kubectl("create", "secret", "docker-registry", "pull", *login)
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login"}, "stringData": {"password": PASSWORD}}
    # The reset leaves the API server's own slice alone, and this name begins like that one's.
    rig.apply(secret, endpoint_slice("kubernetes-extra"))
    rig.cluster.call(Journaling.flush)

    secrets = rig.cluster.read(["Secret"])
    assert [each["data"] for each in secrets] == [{"password": ""}, {".dockerconfigjson": ""}]
    for text in (json.dumps(secrets), journal.read_text()):
        assert PASSWORD not in text and b64encode(PASSWORD.encode()).decode() not in text
    steps = [step_of(**step) for step in json.loads(journal.read_text())["steps"]]
    written = [(step.name, step.by) for step in steps if step.subject.startswith("configmaps/")]
    assert written == [("as-bot", "learner"), ("as-controller", "learner"), ("with-token", "learner")]

    worked = names(rig, *kinds)
    rig.rebuild(TWO_WORKERS)
    assert names(rig, *kinds) == staged and not allows(rig, BOT, "create", "configmaps", "", "default")
    with rig.cluster.replay(steps) as replay:
        assert replay.run_to(len(steps)) == {}
    assert names(rig, *kinds) == worked and allows(rig, BOT, "create", "configmaps", "", "default")


def test_a_replay_leaves_the_clusters_own_rights_and_endpoints_alone(rig):
    def write(do, resource, name, content=None, namespace=""):
        return step_of(do=do, resource=resource, namespace=namespace, name=name, content=content or {})

    def state():
        found = rig.cluster.read(["Role", "ClusterRoleBinding", "EndpointSlice"])
        return {name_of(obj): [obj.get(field) for field in ("rules", "subjects", "endpoints")] for obj in found}

    role, everyone = {"kind": "ClusterRole", "name": "view"}, [{"kind": "Group", "name": "system:authenticated"}]
    allowed = [
        write("create", "clusterrolebindings", "mine", {"roleRef": role}),
        write("create", "endpointslices", "extra", endpoint_slice("extra")),
        # The controller's slices have other names in each run.
        write("delete", "endpointslices", "web-abcde"),
    ]
    refused = [
        write("delete", "clusterrolebindings", "system:simulated-controller-manager"),
        write("change", "clusterroles", "cluster-admin", {"rules": None}),
        write("replace", "roles", "extension-apiserver-authentication-reader", {"rules": []}, "kube-system"),
        write("change", "clusterrolebindings", "mine", {"subjects": everyone}),
        write("change", "clusterrolebindings", "mine", {"subjects": "everyone"}),
        write("delete", "endpointslices", "metrics-server", namespace="kube-system"),
        write("change", "endpointslices", "extra", {"endpoints": [{"addresses": ["192.0.2.1"]}]}),
    ]
    with rig.cluster.replay(allowed + refused) as replay:
        assert replay.run_to(len(allowed)) == {}
        before = state()
        assert len(replay.run_to(len(allowed + refused))) == len(refused)
    assert state() == before and {"mine", "extra"} <= before.keys()
    assert allows(rig, Subject(CONTROLLER_MANAGER), "create", "pods")
