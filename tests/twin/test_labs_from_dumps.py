"""`schedlab new --from` and `--from-playground`."""

import json
import re

import pytest

from clusters.tests.model.scheduling.puzzles import FOLDER, VERDICTS
from schedlab.authoring.from_dump.making import draft_from
from schedlab.scenario.loading import load_scenario
from schedlab.session_factory import lab_session, playground_session
from schedlab.twin.source import from_files

from ..running import in_lab_shell, schedlab
from .clusters import dumped, large_cluster, saved

# Each word that ends in "zq" is the owner's own.
BROKEN = """
kubectl create namespace shopzq
kubectl label namespace shopzq ownerzq=teamzq
kubectl label node node-01 node-02 corpzq.example/poolzq=webzq node-role.kubernetes.io/rolezq=
kubectl taint node node-01 node-02 corpzq.example/onlyzq=usezq:NoSchedule
kubectl annotate node node-01 notezq=textzq
kubectl create priorityclass urgentzq --value=10 --description=whyzq
kubectl create quota quotazq -n shopzq --hard=pods=20,requests.corpzq.example/chipzq=4,count/widgetszq.corpzq.example=1
kubectl apply -f - <<'END'
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: storezq, namespace: shopzq, annotations: {kubernetes.io/change-cause: ticketzq}}
spec:
  serviceName: servicezq
  selector: {matchLabels: {tierzq: backzq}}
  volumeClaimTemplates:
    - metadata: {name: diskzq, labels: {backupzq: dailyzq}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  template:
    metadata: {labels: {tierzq: backzq, account: "123456789012"}, annotations: {sim.schedlab.test/cpu-usage: muchzq}}
    spec:
      priorityClassName: urgentzq
      hostname: hostzq
      nodeSelector: {corpzq.example/poolzq: webzq}
      tolerations: [{key: corpzq.example/onlyzq, value: otherzq}]
      imagePullSecrets: [{name: pullzq}]
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              podAffinityTerm: {topologyKey: rackzq, namespaces: [farzq], labelSelector: {matchLabels: {azq: bzq}}}
      volumes: [{name: scratchzq, hostPath: {path: /pathzq}}, {name: sharezq, nfs: {server: 192.0.2.7, path: /zq}}]
      containers:
        - name: mainzq
          image: registryzq.test/appzq:tagzq
          args: [argzq]
          env: [{name: NAMEzq, value: valuezq}]
          ports: [{name: portzq, containerPort: 80, hostPort: 80, hostIP: 192.0.2.7}]
          securityContext: {capabilities: {add: [CAPzq]}}
          volumeMounts: [{name: diskzq, mountPath: /mountzq}]
          resources: {requests: {cpu: 200m}}
END
"""


def broken_playground(home):
    session = playground_session(home, 2, 2, "sim")
    session.start()
    in_lab_shell(BROKEN)
    assert session.wait_until_settled() is None
    return session


def texts_in(folder):
    return "".join(
        path.read_text() for path in folder.rglob("*") if path.is_file() and path.name != "scenario.schema.json"
    )


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_cluster_that_was_broken_by_hand_gives_a_lab_that_verifies_and_has_none_of_its_words(home, tmp_path):
    broken_playground(home)
    told = schedlab("new", tmp_path / "outage", "--from-playground").stdout
    assert "must add" not in told and "zq" not in told.partition("It is now called")[2]
    assert not re.findall(r"\w*zq\w*|192\.0\.2|123456789012", texts_in(tmp_path / "outage"), re.IGNORECASE)
    assert "All verified" in schedlab("verify", tmp_path / "outage", "--replay").stdout


def test_the_fix_can_come_from_the_repaired_cluster(home, tmp_path):
    session = broken_playground(home)
    before = dumped(tmp_path)
    in_lab_shell("kubectl taint node node-02 corpzq.example/onlyzq-")
    assert session.wait_until_settled() is None
    draft, fixes, _ = draft_from(
        from_files([str(before)]), None, from_files([str(dumped(tmp_path, "after.json"))]), keep_names=False
    )
    draft.fixes = fixes[:1]
    draft.write(tmp_path / "outage")
    assert "zq" not in texts_in(tmp_path / "outage") and "kubectl taint" in fixes[0].script

    lab = lab_session(home, str(tmp_path / "outage"), 0, "sim")
    lab.start()
    assert lab.check().score == 0
    in_lab_shell(fixes[0].script)
    assert lab.check().results[0].passed


def test_a_large_cluster_shrinks_to_a_few_nodes_with_the_same_reason(tmp_path):
    draft, _, lines = draft_from(
        from_files([str(saved(tmp_path, large_cluster(60, 20)))]), None, None, keep_names=False
    )
    assert "shop/deployment/late" in lines[0]
    assert draft.explanation.summary == "0/2 nodes are available: 2 Insufficient cpu."
    assert sum(obj["kind"] == "Pod" for obj in draft.objects) <= 10


@pytest.mark.parametrize("name", VERDICTS)
def test_a_recorded_case_keeps_its_reasons_under_other_names(name, tmp_path):
    draft, _, _ = draft_from(from_files([str(FOLDER / name)]), "case/pod/subject", None, keep_names=False)
    draft.write(tmp_path / "case")
    assert load_scenario(tmp_path / "case").max_score == 100 and "subject" not in json.dumps(draft.objects)
    if VERDICTS[name]["reason"] == "Unschedulable":
        assert VERDICTS[name]["message"].startswith(draft.explanation.summary.replace("test/device-1", "com/gpu"))


@pytest.mark.exhaustive
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", VERDICTS)
def test_a_recorded_case_gives_a_lab_that_verifies_or_says_what_it_lacks(own_home, tmp_path, name):
    told = schedlab("new", tmp_path / "case", "--from", FOLDER / name, "--workload", "case/pod/subject").stdout
    print(told)
    schedlab("verify", tmp_path / "case", "--jobs=1", expect=int("You must add" in told))


def test_mistakes_are_named_before_anything_is_written(own_home, tmp_path):
    dump = FOLDER / "too-many-pods.yaml"
    assert (
        "Did you mean case/pod/subject"
        in schedlab("new", tmp_path / "a", "--from", dump, "--workload=case/pod/subjet", expect=2).stderr
    )
    assert "No lab is running" in schedlab("new", tmp_path / "a", "--from-playground", expect=2).stderr
    assert not (tmp_path / "a").exists()
