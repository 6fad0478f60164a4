"""The grade is what the learner saw. Where it may not be, the row says so, and nothing is made up."""

import csv
import json
import shutil

import pytest

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import eventually
from schedlab import SchedlabError
from schedlab.runner import run as runs
from schedlab.runner.grading import grade_journal
from schedlab.runner.journal import Journal, Seen, read_journal
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for
from schedlab.session_factory import lab_session
from schedlab_clusters.journal.commands import Journaling
from schedlab_clusters.kube.objects import is_finished, name_of
from schedlab_clusters.parts.kubelet.share import History

from .confused.sessions import paused_at_random
from .replaying import replay
from .running import FIX, in_lab_shell, named, schedlab
from .test_journal import assert_replays_the_same, started

LAB = "selector-mismatch"
SHRINK = "aws autoscaling set-desired-capacity --auto-scaling-group-name eks-services --desired-capacity 2"


def job(name, command, cpu="3", policy="Never", **spec):
    container = {"name": "c", "image": "busybox", "command": command, "resources": {"requests": {"cpu": cpu}}}
    pod = {"restartPolicy": policy, "nodeSelector": {"kubernetes.io/hostname": "node-02"}, "containers": [container]}
    body = {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": name},
        "spec": {"template": {"spec": pod}, **spec},
    }
    return f"echo '{json.dumps(body)}' | kubectl create -f -"


VOLUME = """kubectl create -f - <<'END'
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, provisioner: kubernetes.io/no-provisioner,
 volumeBindingMode: WaitForFirstConsumer}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {storageClassName: late,
 accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /simulated}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: late,
 accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {containers: [{name: c, image: nginx}],
 volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}
END
""".replace("\n{", "\n# An object\n{")
IN_THEIR_OWN_TIME = {
    "a Job that ended made room for the next": f"""
        {job("first", ["sleep", "6"])}; kubectl wait job first --for=condition=Complete --timeout=90s
        {job("second", ["sleep", "3600"])}
    """,
    "a Job failed, backed off and failed again": f"""
        {job("bad", ["false"], backoffLimit=1)}; kubectl wait job bad --for=condition=Failed --timeout=90s
    """,
    "a Job was cleared away after its end": f"""
        {job("brief", ["sleep", "1"], ttlSecondsAfterFinished=4)}; kubectl wait job brief --for=delete --timeout=90s
    """,
    "a toleration ran out": """
        kubectl run guest --image=nginx --overrides='{"spec": {"nodeName": "node-02",
          "tolerations": [{"key": "x", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 16}]}}'
        kubectl wait pod guest --for=condition=Ready --timeout=90s; kubectl taint node node-02 x=y:NoExecute
        kubectl wait pod guest --for=delete --timeout=90s; kubectl taint node node-02 x-
    """,
    "a claim was bound for its first consumer": f"{VOLUME}kubectl wait pod user --for=condition=Ready --timeout=90s",
    "an autoscaler scaled before it was deleted": """
        kubectl autoscale deployment web -n shop --min=5 --max=6 --cpu=50%
        kubectl wait deployment web -n shop --for=jsonpath={.status.readyReplicas}=5 --timeout=90s
        kubectl delete hpa web -n shop
    """,
    "a rollout waited for its pods to prove themselves": """
        kubectl patch deployment web -n shop -p '{"spec": {"minReadySeconds": 5}}'
        kubectl rollout restart deployment web -n shop; kubectl rollout status deployment web -n shop --timeout=90s
    """,
}


@pytest.mark.slow
@pytest.mark.parametrize("story", IN_THEIR_OWN_TIME)
def test_a_replay_brings_about_what_happened_in_its_own_time(home, story):
    session = started(home, "single-node-replicas")
    in_lab_shell(IN_THEIR_OWN_TIME[story])
    assert_replays_the_same(session)


@pytest.mark.slow
def test_the_pods_of_instances_that_were_ended_by_hand_are_gone_in_a_replay_too(home):
    session = started(home, "will-not-scale-down")
    in_lab_shell(SHRINK)

    def is_cleared_away():
        snapshot = session.snapshot()
        return all(pod["spec"].get("nodeName") in (None, *snapshot.nodes) for pod in snapshot.of_kind("Pod"))

    eventually(lambda: not is_cleared_away())
    eventually(is_cleared_away, 180)
    assert any(change.by_learner for change in session.snapshot().share(History).readiness)
    assert_replays_the_same(session)


def test_a_pod_that_had_not_finished_does_not_and_one_that_never_could_cannot_be_made_to(home):
    session = started(home, "single-node-replicas")
    in_lab_shell(f"{job('short', ['sleep', '3600'])}; kubectl wait pod -l job-name --for=condition=Ready --timeout=90s")
    session.check()
    steps = read_journal(session.work_dir.journal).steps
    web = next(pod for pod in session.snapshot().of_kind("Pod") if name_of(pod).startswith("web"))
    # The Job would now end at once by the clock, and the journal claims that a server has finished.
    steps[0].content["spec"]["template"]["spec"]["containers"][0]["command"] = ["sleep", "0.1"]
    claim = step_of(
        do="finished", by="kubelet", namespace="shop", name=name_of(web), node="node-01", time=steps[-1].time
    )
    session.take_over()
    with session.cluster.replay([*steps, claim]) as replaying:
        assert replaying.run_to(len(steps) + 1) == {len(steps): "that pod cannot be finished"}
        assert not any(map(is_finished, session.cluster.snapshot().of_kind("Pod")))


def test_a_tie_in_the_staging_is_broken_as_it_was_for_the_learner(home, tmp_path):
    lab = shutil.copytree(find_lab(LAB), tmp_path / "tied")
    pods = [
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "default"}} for name in "abcdef"
    ]
    spec = {"spec": {"containers": [{"name": "c", "image": "nginx"}]}}
    (lab / "manifests/tied.yaml").write_text("\n---\n".join(json.dumps(pod | spec) for pod in pods))
    text = (lab / "scenario.yaml").read_text()
    (lab / "scenario.yaml").write_text(text.replace("stage:\n", "stage:\n  - apply: manifests/tied.yaml\n"))
    session = started(home, lab)
    first, *others = read_journal(session.work_dir.journal).staging
    assert len(first) == 6 and others == [[], []]
    # The scheduler itself would never put all six on one node.
    replay(session, [], [[step.model_copy(update={"node": "node-02"}) for step in first]])
    assert {session.snapshot().named("Pod", "default", name)["spec"]["nodeName"] for name in "abcdef"} == {"node-02"}


def fixed_journal(home):
    session = started(home, LAB)
    in_lab_shell(FIX)
    assert session.check().passed
    return session, read_journal(session.work_dir.journal)


def test_a_journal_says_what_was_seen_until_the_next_step_and_what_help_was_used(home):
    session, journal = fixed_journal(home)
    assert (journal.format, journal.revision, journal.seen.score) == (3, str(session.scenario.revision), 100)
    assert journal.kubernetes.startswith("v1.") and journal.schedlab and all(step.time for step in journal.steps)
    session.next_hints()
    session.solution()
    in_lab_shell("kubectl cordon node-02")
    session.cluster.call(Journaling.flush)
    later = read_journal(session.work_dir.journal)
    assert (later.seen, later.help.hints, later.help.solution) == (None, 1, True)


@pytest.mark.slow
def test_a_claim_earns_nothing_and_a_difference_needs_review(home, tmp_path):
    _, honest = fixed_journal(home)
    label, patch = (number for number, step in enumerate(honest.steps) if step.by == "learner")
    lost_step = honest.model_copy(deep=True)
    lost_step.steps[label].name = "node-99"
    journals = {
        "honest": honest,
        "forged": honest.model_copy(update={"steps": []}),
        "lost-step": lost_step,
        "unchecked": lost_step.model_copy(update={"seen": None}),
        "partial": honest.model_copy(update={"seen": None, "steps": honest.steps[:patch]}),
    }
    for name, journal in journals.items():
        (tmp_path / f"{name}.json").write_text(journal.model_dump_json())
    paths = sorted(tmp_path.glob("*.json"))
    rows = {row["student"]: row for row in json.loads(schedlab("grade", *paths, "--json", cwd=tmp_path).stdout)}
    assert {name: (row["status"], row["score"], row["seen_score"]) for name, row in rows.items()} == {
        "honest": ("graded", 100, 100),
        "forged": ("needs-review", 0, 100),
        "lost-step": ("needs-review", 70, 100),
        "unchecked": ("needs-review", 70, None),
        "partial": ("graded", 30, None),
    }
    assert all(part in rows["lost-step"]["message"] for part in ("100", "70", "step 1 (change nodes/node-99)"))
    with (tmp_path / "grades/gradebook.csv").open(encoding="utf-8-sig") as file:
        assert [row["seen_score"] for row in csv.DictReader(file) if row["student"] == "forged"] == ["100"]
    assert len(list(tmp_path.glob("grades/.results/*"))) == 2


@pytest.mark.slow
def test_a_journal_that_lacks_a_write_needs_review_unless_an_earlier_release_graded_it(home):
    def doubt(journal_format):
        steps = [step_of(do="not-replayed", resource="apiservices")]
        journal = Journal(format=journal_format, lab=LAB, seed=0, steps=steps)
        return grade_journal(home, load_scenario(find_lab(LAB)), journal, run_learner_code=False).doubt

    assert "does not hold the write to apiservices" in doubt(3)
    assert doubt(2) == ""


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_a_control_plane_that_is_paused_does_not_lower_a_grade(home):
    session = started(home, "drain-blocked")
    in_lab_shell(session.scenario.fixes()[0].text)
    assert session.check().passed
    # With no result to compare, only the waiting can get this right.
    journal = read_journal(session.work_dir.journal).model_copy(update={"seen": None})
    with paused_at_random(home.folder, 1):
        graded = grade_journal(home, session.scenario, journal, run_learner_code=False)
    assert (graded.report.score, graded.skipped, graded.doubt) == (100, {}, "")


def test_a_server_error_is_no_skipped_step_for_a_grade_and_no_end_for_a_resume(home):
    session = started(home, "single-node-replicas")
    budget = {"spec": {"minAvailable": 0, "selector": {"matchLabels": {"app": "web"}}}}
    pod = next(pod for pod in session.snapshot().of_kind("Pod") if name_of(pod).startswith("web"))
    # The API server answers 500 to the eviction of a pod that has two budgets.
    steps = [
        step_of(do="create", resource="poddisruptionbudgets", namespace="shop", name=n, content=budget) for n in "ab"
    ]
    steps += [step_of(do="evict", resource="pods", namespace="shop", name=name_of(pod), node="node-01")]
    with pytest.raises(SchedlabError, match="API server failed at the step"):
        replay(session, steps)
    session.take_over()
    with session.running() as run:
        assert list(run.replay(steps, is_trusted=True)) == [2]


def test_a_controller_that_stands_still_is_not_the_learners_not_yet(home, monkeypatch):
    monkeypatch.setattr(runs, "SETTLE_SECONDS", 3)
    monkeypatch.setattr(runs, "_STALLED_SECONDS", 1)
    session = started(home, LAB)
    [manager] = named("kube-controller-manager", home)
    manager.suspend()
    try:
        in_lab_shell(FIX)
        with pytest.raises(SchedlabError, match=r"Could not check.*rolling out"):
            session.check()
    finally:
        manager.resume()


@pytest.mark.slow
def test_a_course_grades_each_journal_on_its_own_revision_with_the_corrected_points(home, tmp_path):
    lab, course = shutil.copytree(find_lab(LAB), tmp_path / "homework"), tmp_path / "course"
    schedlab("assign", lab, "--name", "ps1", "--course", course)
    fetched = shutil.copytree(course / "source/ps1", tmp_path / "fetched")
    schedlab("start", fetched / "labs/task-1", "--student", "ann")
    in_lab_shell(load_scenario(lab, seed_for("ann", "ps1", "task-1")).variant.text(FIX))
    said = schedlab("submit", "-o", tmp_path / "ann.json").stdout
    assert "It will get 100 of 100 points." in said and "review" not in said
    new = read_journal(tmp_path / "ann.json")
    bare = [step.model_copy(update={"time": None}) for step in new.steps if step.do != "ready"]
    old = Journal(format=1, lab=new.lab, seed=new.seed, student="ann", assignment="ps1", steps=bare)
    (tmp_path / "old.json").write_text(old.model_dump_json())

    text = (lab / "scenario.yaml").read_text().replace("points: 40", "points: 60")
    (lab / "scenario.yaml").write_text(text.replace("[billing-api, ledger-api, orders-api]", "[carts-api]"))
    schedlab("assign", lab, "--name", "ps1", "--course", course)
    rows = [
        json.loads(schedlab("grade", journal, "--course", course, "--json", cwd=tmp_path).stdout)[0]
        for journal in ("ann.json", "old.json")
    ]
    assert [(row["status"], row["score"], row["max_score"]) for row in rows] == [("graded", 120, 120)] * 2
    assert all(any("earlier revision" in note for note in row["notes"]) for row in rows)

    # The student fetches the new release over the old one.
    shutil.copytree(course / "source/ps1/labs", fetched / "labs", dirs_exist_ok=True)
    assert "Passed: 120" in schedlab("check").stdout
    lab_session(home, LAB, 0, "sim").start()
    assert "Resumed" in schedlab("start", fetched / "labs/task-1", "--student", "ann").stdout
    assert "Passed: 120" in schedlab("check").stdout
    schedlab("reset")
    assert "carts-api" in in_lab_shell("kubectl get deployments -A").stdout


@pytest.mark.slow
@pytest.mark.parametrize("is_seen_settled", [True, False])
def test_a_replay_that_does_not_settle_is_graded_only_if_the_learner_saw_that_too(
    own_home, monkeypatch, is_seen_settled
):
    monkeypatch.setattr(runs, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(runs.Run, "still_changing", lambda run, snapshot: "web is rolling out")
    journal = Journal(lab=LAB, seed=0, steps=[], seen=Seen(score=0, checks={}, is_settled=is_seen_settled))
    if is_seen_settled:
        with pytest.raises(SchedlabError, match="did not settle"):
            grade_journal(own_home, load_scenario(find_lab(LAB)), journal, run_learner_code=False)
    else:
        assert not grade_journal(own_home, load_scenario(find_lab(LAB)), journal, run_learner_code=False).doubt
