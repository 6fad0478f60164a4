"""Resuming from the home's own journal leaves nothing out. Any other copy is held to rules."""

import base64
import json
import shutil
import stat
import threading

import pytest

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import eventually
from schedlab import SchedlabError
from schedlab.runner.journal import read_journal
from schedlab.scenario.catalog import find_lab
from schedlab.session.stopping import stop
from schedlab.session_factory import lab_session, playground_session
from schedlab.views.timeline import take_timeline
from schedlab_clusters.client.blocking import Api
from schedlab_clusters.journal.admitted import admission_digest
from schedlab_clusters.journal.private_keys import LEFT_OUT, with_stand_in_keys
from schedlab_clusters.journal.steps import Write
from schedlab_clusters.kube.objects import is_active, namespace_of, node_of
from schedlab_clusters.kube.templates import resources_of
from schedlab_clusters.parts.provisioner.steps import Bound

from .replaying import replay
from .running import FIX, in_lab_shell, schedlab
from .test_journal import started

LAB, OTHER_LAB = "selector-mismatch", "missing-toleration"
WEBHOOK = """
kubectl create -f - <<END
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: mine}
webhooks:
- name: mine.example.test
  clientConfig: {service: {namespace: default, name: nothing}}
  rules: [{operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: [replicasets, configmaps]}]
  admissionReviewVersions: [v1]
  sideEffects: None
END
"""
POLICY = """
kubectl create -f - <<END
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: never}
spec:
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}]
  validations: [{expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: never}
spec: {policyName: never, validationActions: [Deny]}
END
"""
EVERY_KIND = """
echo '{"apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": "a"}, "spec": {"drivers": []}}' |
  kubectl create -f -
kubectl create secret generic login --from-literal=password=first
kubectl patch secret login -p '{"stringData": {"password": "hunter2"}}'
kubectl create service nodeport fixed --tcp=80 --node-port=30080
kubectl create service clusterip chosen --tcp=80 --clusterip=10.96.0.77
kubectl create ingress web --rule=web.example.test/=fixed:80
kubectl create role 'Read pods?' -n kube-system --verb=get --resource=pods
kubectl create clusterrolebinding wide --clusterrole=view --group=system:authenticated
kubectl create configmap parent
kubectl create configmap child
kubectl patch configmap child -p '{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "ConfigMap",
  "name": "parent", "uid": "'$(kubectl get configmap parent -o jsonpath={.metadata.uid})'"}]}}'
kubectl create configmap applied --from-literal=a=1 --dry-run=client -o yaml | kubectl apply --server-side -f -
kubectl patch node node-01 --subresource=status -p '{"status": {"capacity": {"example.test/dongle": "4"}}}'
kubectl patch node node-01 --subresource=status -p '{"metadata": {"labels": {"through": "status"}}}'
kubectl create -f - <<END
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: older}
spec:
  maxReplicas: 3
  targetCPUUtilizationPercentage: 33
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.test}
spec:
  group: example.test
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: user}
spec:
  containers: [{name: main, image: nginx}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
END
kubectl wait crd widgets.example.test --for=condition=Established
echo '{"apiVersion": "example.test/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": {"size": 1}}' |
  kubectl create -f -
kubectl patch widget w --subresource=scale --type=merge -p '{"spec": {"replicas": 5}}'
kubectl patch widget w --subresource=status --type=merge -p '{"status": {"colour": "red"}}'
kubectl wait pod user --for=condition=Ready --timeout=90s
kubectl debug user --image=busybox --container=helper
kubectl delete pvc data --wait=false
kubectl patch pvc data -p '{"metadata": {"finalizers": null}}'
"""
WHAT_IT_LEFT = {
    "csinode a": ("{.metadata.name}", "a"),
    "secret login": ("{.data.password}", "aHVudGVyMg=="),
    "service fixed": ("{.spec.ports[0].nodePort}", "30080"),
    "service chosen": ("{.spec.clusterIP}", "10.96.0.77"),
    "ingress web": ("{.spec.rules[0].host}", "web.example.test"),
    "role 'Read pods?' -n kube-system": ("{.rules[0].verbs[0]}", "get"),
    "clusterrolebinding wide": ("{.subjects[0].name}", "system:authenticated"),
    "configmap child": ("{.metadata.ownerReferences[0].name}", "parent"),
    "configmap applied --show-managed-fields": ("{.metadata.managedFields[*].operation}", "Apply"),
    "node node-01": (r"{.status.capacity.example\.test/dongle} {.metadata.labels.through}", "4 status"),
    "hpa older": ("{.spec.metrics[0].resource.target.averageUtilization}", "33"),
    "widget w": ("{.spec.size} {.status.colour}", "5 red"),
    "pod user": ("{.spec.ephemeralContainers[0].name}", "helper"),
    "pvc": ("{.items}", "[]"),
    "validatingwebhookconfigurations": ("{.items[*].metadata.name}", "mine"),
}


def assert_left(expected):
    script = "\n".join(f"kubectl get {what} -o jsonpath='{path}'; echo" for what, (path, _) in expected.items())
    found = dict(zip(expected, in_lab_shell(script).stdout.splitlines(), strict=True))
    assert found == {what: value for what, (_, value) in expected.items()}


def visit_and_return(session, *arguments):
    started(session.home, OTHER_LAB)
    return session.start(*arguments)


@pytest.mark.slow
def test_every_kind_comes_back_in_a_playground(home):
    session = playground_session(home, 1, 0, "sim")
    session.start()
    in_lab_shell(EVERY_KIND + WEBHOOK)
    assert_left(WHAT_IT_LEFT)
    assert "--nodes 1" in playground_session(home, 2, 0, "sim").start()
    assert in_lab_shell("kubectl get secrets,ingresses -o name").stdout == ""
    assert "fresh cluster. Only a reset" in session.start()
    assert_left(WHAT_IT_LEFT)
    assert stat.S_IMODE(session.work_dir.journal.stat().st_mode) == 0o600


@pytest.mark.slow
def test_work_that_broke_the_controllers_still_resumes(own_home):
    session = started(own_home, LAB)
    in_lab_shell("""
        kubectl delete clusterrolebindings system:simulated-controller-manager system:kube-controller-manager
        kubectl create configmap later
    """)
    stop(own_home)
    assert "fresh cluster. Only a reset" in session.start()
    assert_left({"configmap later": ("{.metadata.name}", "later")})


@pytest.mark.slow
def test_a_write_that_slipped_past_a_new_policy_or_webhook_comes_back(home):
    session = started(home, LAB)
    in_lab_shell("kubectl create configmap slipped" + WEBHOOK + POLICY)
    started(home, OTHER_LAB)
    journal = read_journal(session.work_dir.journal)
    journal.steps.append(journal.steps.pop(0))
    session.work_dir.write_journals(journal)
    assert "fresh cluster. Only a reset" in session.start()
    assert_left(
        {
            "configmap slipped": ("{.metadata.name}", "slipped"),
            "validatingwebhookconfiguration mine": ("{.webhooks[0].failurePolicy}", "Fail"),
            "validatingadmissionpolicybinding never": ("{.spec.validationActions[0]}", "Deny"),
        }
    )


def test_a_copy_beside_a_notebook_has_no_secret_and_takes_none_from_the_home(home, tmp_path):
    session, copy = lab_session(home, LAB, 0, "sim"), tmp_path / f"{LAB}.journal.json"
    session.start(tmp_path)
    key = with_stand_in_keys(LEFT_OUT)
    (tmp_path / "key").write_text(key)
    in_lab_shell(
        f"""{FIX}
        kubectl create secret generic login --from-literal=password=hunter2 --save-config
        kubectl create configmap settings --from-file=key
        {WEBHOOK}""",
        cwd=tmp_path,
    )
    assert "It will get 100" in schedlab("submit", "-o", tmp_path / "handed-in.json").stdout
    in_lab_shell("""kubectl patch secret login -p '{"stringData": {"password": "hunter2", "again": "hunter2"}}'""")
    in_lab_shell("""kubectl patch secret login -p '{"stringData": {"third": "hunter2"}}'""")
    assert "third" in (shown := str(take_timeline(session).marks)) and "aHVudGVyMg" not in shown
    identity = read_journal(session.work_dir.journal).home
    for path in (copy, tmp_path / "handed-in.json"):
        assert not any(each in path.read_text() for each in ("hunter2", "aHVudGVyMg", key.split("\n")[1], identity))

    # More work was done on another computer.
    started(home, OTHER_LAB)
    elsewhere = read_journal(copy)
    elsewhere.steps.append(step_of(do="create", resource="namespaces", name="school", time=2e9))
    copy.write_text(elsewhere.as_text())
    assert "fresh cluster. Only a reset" in session.start(tmp_path)
    kept = ("secret login", "validatingwebhookconfigurations")
    assert_left({what: WHAT_IT_LEFT[what] for what in kept} | {"namespace school": ("{.status.phase}", "Active")})


@pytest.mark.parametrize("place", ["notebook", "home"])
def test_a_journal_from_elsewhere_never_becomes_ones_own(home, tmp_path, place):
    session = lab_session(home, LAB, 0, "sim")
    session.start(tmp_path)
    in_lab_shell(f"kubectl create secret generic login --from-literal=password=hunter2\n{WEBHOOK}")
    in_lab_shell("kubectl create clusterrolebinding wide --clusterrole=admin --group=system:unauthenticated")
    own = session.work_dir.journal
    started(home, OTHER_LAB)
    strangers = read_journal(own).model_copy(update={"home": "another"})
    copy = tmp_path / own.name
    own.unlink()
    copy.unlink()
    (copy if place == "notebook" else own).write_text(strangers.as_text())
    for notice in (session.start(tmp_path), visit_and_return(session, tmp_path)):
        assert "Left out: create clusterrolebindings/wide, create validatingwebhookconfigurations" in notice
    assert "wide" not in in_lab_shell("kubectl get clusterrolebindings -o name").stdout
    assert_left({"validatingwebhookconfigurations": ("{.items}", "[]")})


def test_a_slip_that_was_corrected_costs_a_strangers_journal_nothing(home):
    session = started(home, LAB)
    in_lab_shell("""
        kubectl create rolebinding fixed --role=r --group=system:serviceaccounts
        kubectl label rolebinding fixed kept=yes
        kubectl patch rolebinding fixed -p '{"subjects": [{"kind": "User", "name": "jo"}]}'
        kubectl create role undone -n kube-system --verb=get --resource=pods; kubectl delete role undone -n kube-system
        kubectl label clusterrole view tried=yes; kubectl label clusterrole view tried-
        kubectl create rolebinding left --role=r --group=system:authenticated
    """)
    session.check()
    steps = read_journal(session.work_dir.journal).shared().steps
    assert [steps[number].title for number in replay(session, steps)] == ["create rolebindings/default/left"]
    assert_left({"rolebindings": ("{.items[*].subjects[*].name} {.items[*].metadata.labels.kept}", "jo yes")})


def test_only_a_secret_that_the_lab_grades_is_handed_in_with_its_values(home, tmp_path):
    lab = shutil.copytree(find_lab(LAB), tmp_path / "with-a-secret")
    check = "{check: fields, object: default/secret/login, equal: {data.password: aHVudGVyMg==}}"
    goal = f"goals:\n  - {{id: login, title: The password is set, points: 7, checks: [{check}]}}\n"
    text = (lab / "scenario.yaml").read_text().replace("goals:\n", f"graded-secrets: [default/login]\n{goal}", 1)
    (lab / "scenario.yaml").write_text(text)
    started(home, lab)
    in_lab_shell("""
        kubectl create secret generic login --from-literal=password=hunter2
        kubectl create secret generic other --from-literal=password=private
    """)
    assert "It will get 7 of" in schedlab("submit", "-o", tmp_path / "work.json").stdout
    assert base64.b64encode(b"private").decode() not in (tmp_path / "work.json").read_text()


@pytest.mark.parametrize("leave", [["start", OTHER_LAB], ["reset"], ["stop"]], ids=lambda words: words[0])
@pytest.mark.slow
def test_a_write_while_the_lab_is_left_is_refused_or_comes_back(home, leave):
    session, made = started(home, LAB), []
    config = session.cluster.access().kubeconfig
    cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    api = Api(cluster["server"], user["token"], base64.b64decode(cluster["certificate-authority-data"]).decode())

    def write_until_refused():
        # One object, so that the journal stays short however long this takes.
        with pytest.raises(SchedlabError):
            while True:
                api.patch({"apiVersion": "v1", "kind": "Namespace", "metadata": labelled(len(made))})
                made.append(str(len(made)))

    def labelled(number):
        return {"name": "default", "labels": {"last": str(number)}}

    writer = threading.Thread(target=write_until_refused, daemon=True)
    writer.start()
    eventually(lambda: made)
    schedlab(*leave)
    writer.join(60)
    assert not writer.is_alive()
    if leave != ["stop"]:
        assert_left({"namespace default": ("{.metadata.labels.last}", "")})
    session.reset(undo=True) if leave == ["reset"] else session.start()
    assert_left({"namespace default": ("{.metadata.labels.last}", made[-1])})


def test_a_byte_that_is_not_utf_8_at_a_console_loses_nothing(home):
    session = started(home, "kubelet-will-not-start")
    in_lab_shell(r"""ssh node-02 "echo $(printf 'r\xe9par\xe9') > /tmp/note" < /dev/null""")
    assert "Only a reset" in visit_and_return(session)
    assert in_lab_shell("ssh node-02 cat /tmp/note < /dev/null").stdout == "r\ufffdpar\ufffd\n"


def test_a_stored_journal_with_such_a_byte_opens(tmp_path):
    step = {"do": "node-files", "node": "node-02", "content": {"/tmp/note": "r\udce9"}}
    (tmp_path / "a").write_text(json.dumps({"format": 2, "lab": LAB, "seed": 0, "steps": [step]}))
    assert read_journal(tmp_path / "a").steps[0].content == {"/tmp/note": "r?"}


@pytest.mark.parametrize("was_admitted_after", [True, False])
def test_a_pod_is_admitted_on_the_same_side_of_a_change_to_admission(home, was_admitted_after):
    session = started(home, LAB)
    limits = {"spec": {"limits": [{"type": "Container", "defaultRequest": {"cpu": "7m"}}]}}
    make_limits = f"echo '{json.dumps({'apiVersion': 'v1', 'kind': 'LimitRange', 'metadata': {'name': 'l'}} | limits)}'"
    commands = ["kubectl create deployment web --image=nginx; kubectl rollout status deployment web"]
    commands.insert(0 if was_admitted_after else 1, f"{make_limits} | kubectl create -f -")
    in_lab_shell("\n".join(commands))

    def pod():
        [found] = (p for p in session.snapshot().of_kind("Pod") if namespace_of(p) == "default" and is_active(p))
        return found

    live = pod()
    session.check()
    steps = {step.title.split("/")[0]: step for step in read_journal(session.work_dir.journal).steps}
    assert steps["placed default"].admitted == (admission_digest(live) if was_admitted_after else "")
    steps["placed default"].admitted = admission_digest(live)
    # As if one command had made both writes, and the controller had been before or after the second.
    order = ["create deployments", "create limitranges", "placed default", "ready default"]
    assert replay(session, [steps[title].model_copy(update={"time": 1.0}) for title in order]) == {}
    assert (resources_of(pod()), node_of(pod())) == (resources_of(live), node_of(live))


def test_a_volume_that_was_deleted_before_its_claim_found_it_is_not_bound_in_a_replay(home):
    spec = {"accessModes": ["ReadWriteOnce"], "storageClassName": "by-hand"}
    volume = {"spec": spec | {"capacity": {"storage": "1Gi"}, "hostPath": {"path": "/data"}}}
    claim = {"spec": spec | {"resources": {"requests": {"storage": "1Gi"}}}}
    steps = [
        Write(do="create", resource="persistentvolumes", name="data", content=volume),
        Write(do="create", resource="persistentvolumeclaims", namespace="default", name="data", content=claim),
        Write(do="delete", resource="persistentvolumes", name="data"),
    ]
    bound = Bound(do="bound", by="controller", namespace="default", name="data", volume="data")
    session = started(home, LAB)

    def phases(steps):
        assert replay(session, steps) == {}
        objects = [obj for obj in session.snapshot().objects if obj["kind"].startswith("PersistentVolume")]
        return {obj["kind"]: obj["status"]["phase"] for obj in objects}

    assert phases(steps) == {"PersistentVolumeClaim": "Pending"}
    assert phases([*steps[:2], bound, steps[2]]) == {"PersistentVolume": "Bound", "PersistentVolumeClaim": "Bound"}


@pytest.mark.slow
def test_a_namespace_that_was_gone_before_an_api_service_broke_is_gone_after_a_resume(home):
    session = started(home, LAB)
    in_lab_shell("kubectl create namespace scratch; kubectl delete namespace scratch")
    in_lab_shell("""kubectl create -f - <<END
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.broken.test},
 spec: {group: broken.test, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true,
        service: {namespace: default, name: absent}}}
END""")
    started(home, OTHER_LAB)
    session.start()
    assert "scratch" not in in_lab_shell("kubectl get namespaces").stdout
    assert_left({"apiservice v1.broken.test": ("{.spec.group}", "broken.test")})


@pytest.mark.slow
def test_undoing_a_reset_brings_back_the_hints_and_the_default_namespace(home):
    session = started(home, LAB)
    first_two = (session.next_hints(), session.next_hints())[1]
    in_lab_shell("kubectl config set-context --current --namespace=payments-prod; kubectl cordon node-01")

    def state():
        namespace = in_lab_shell("kubectl config view --minify -o jsonpath={..namespace}").stdout
        return session.own_state().hints, namespace or "default"

    session.reset()
    assert state() == (0, "default")
    session.reset(undo=True)
    assert state() == (len(first_two), "payments-prod")
