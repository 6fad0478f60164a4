"""Work that is recorded, and then done again on a fresh staging, ends in the same state and with the same score."""

import io
import json
import shutil
from collections import Counter

import pytest

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import eventually
from schedlab import SchedlabError
from schedlab.runner.journal import MAX_BYTES, parse_journal, read_journal
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for
from schedlab.session.stopping import stop
from schedlab.session_factory import lab_session
from schedlab_clusters.journal.user_fields import user_fields
from schedlab_clusters.kube.objects import controller_of, is_active, name_of, node_of, taints_of
from schedlab_clusters.parts.autoscaler.share import node_groups

from .replaying import replay
from .running import FIX, in_lab_shell

ROLLED_OUT = "kubectl rollout status deployment/web -n shop --timeout=60s"
A_POD = "$(kubectl get pods -n shop -l app=web --field-selector status.phase=Running -o name | head -1)"
# What is read and written back is refused if a controller writes in between.
AGAIN = "do test $SECONDS -lt 90; done"
RAISE_MAXIMUM = "aws autoscaling update-auto-scaling-group --auto-scaling-group-name eks-workers-data-eng --max-size"
STORIES = {
    "edit, restart and undo": f"""
        KUBE_EDITOR="sed -i s/250m/300m/" kubectl edit deployment web -n shop; {ROLLED_OUT}
        kubectl rollout restart deployment web -n shop; {ROLLED_OUT}
        kubectl rollout undo deployment web -n shop
    """,
    "scaling both ways, and pods by their generated names": f"""
        kubectl scale deployment web -n shop --replicas=9; {ROLLED_OUT}
        kubectl delete -n shop {A_POD}; {ROLLED_OUT}
        kubectl label -n shop {A_POD} app-; {ROLLED_OUT}
        kubectl scale deployment web -n shop --replicas=4
    """,
    "drain, replace and apply": f"""
        kubectl drain node-01 --ignore-daemonsets; kubectl uncordon node-01
        kubectl get deployment web -n shop -o yaml | sed s/256Mi/300Mi/ | kubectl replace --force -f -; {ROLLED_OUT}
        until kubectl get node node-02 -o yaml | sed 's/pool: general/pool: other/' | kubectl replace -f -
        {AGAIN}
        kubectl create deploy extra -n shop --image=nginx --dry-run=client -o yaml | kubectl apply --server-side -f -
        kubectl create job once -n shop --image=busybox -- sleep 999
        until kubectl get job once -n shop -o yaml | sed 's/backoffLimit: 6/backoffLimit: 2/' | kubectl apply -f -
        {AGAIN}
        kubectl run bare -n shop --image=nginx; kubectl set image -n shop pod/bare bare=httpd
        kubectl taint node node-03 mine=yes:NoSchedule --dry-run=server
    """,
    "a failed node": "schedlab fail-node node-01; schedlab check || true; schedlab restore-node node-01",
}


def started(home, lab, **options):
    session = lab_session(home, str(lab), options.get("seed"), "sim")
    session.start()
    return session


def state_of(session):
    """All that a grade could rest on."""
    report, snapshot = session.check(), session.snapshot()
    pods = [pod for pod in snapshot.of_kind("Pod") if is_active(pod) and pod["metadata"]["namespace"] != "kube-system"]
    kinds = ("Deployment", "Job", "Node")
    return {
        "verdicts": [report.score, *(result.passed for result in report.results)],
        "placements": Counter((controller_of(pod).get("name"), node_of(pod)) for pod in pods),
        "objects": {name_of(obj): user_fields(kind, obj) for kind in kinds for obj in snapshot.of_kind(kind)},
        "groups": [(group.min, group.size, group.max) for group in node_groups(snapshot)],
    }


def assert_replays_the_same(session):
    live = state_of(session)
    journal = read_journal(session.work_dir.journal)
    assert replay(session, journal.steps, journal.staging) == {}
    assert state_of(session) == live


@pytest.mark.parametrize("story", STORIES)
def test_a_replay_ends_with_the_same_objects_and_placements(home, story):
    session = started(home, "single-node-replicas")
    in_lab_shell(STORIES[story])
    assert_replays_the_same(session)


@pytest.mark.slow
def test_the_cloud_the_autoscaler_and_a_labs_action_are_replayed(home):
    session = started(home, "asg-limit")
    in_lab_shell(f"{RAISE_MAXIMUM} 8; schedlab act finish-job")
    eventually(lambda: len(session.snapshot().nodes) == 8, 120)
    assert session.check().passed
    assert_replays_the_same(session)


def test_work_outlasts_a_reboot_and_another_lab_and_goes_on_from_there(home):
    session = started(home, "single-node-replicas")
    in_lab_shell("kubectl label node node-03 forgotten=yes; schedlab reset; kubectl rollout restart deploy/web -n shop")
    session.check()
    stop(home)
    started(home, "selector-mismatch")
    assert "done again on a fresh cluster. Only" in session.start()
    assert "forgotten" not in session.snapshot().nodes["node-03"]["metadata"]["labels"]
    in_lab_shell(f"kubectl cordon node-03; kubectl delete -n shop {A_POD}")
    assert_replays_the_same(session)


def test_the_journal_is_current_without_any_check(home):
    session = started(home, "selector-mismatch")
    in_lab_shell(f"kubectl create secret generic key --from-literal=token=hunter2; {FIX}")
    eventually(lambda: [step.by for step in read_journal(session.work_dir.journal).steps].count("scheduler") == 3)
    assert [step.title for step in read_journal(session.work_dir.journal).steps[:2]] == [
        "create secrets/default/key",
        "change nodes/node-02",
    ]


def test_an_edited_journal_gets_only_what_its_actions_earn(home):
    session = started(home, "missing-toleration")
    pods = [name_of(pod) for pod in session.snapshot().of_kind("Pod") if pod["metadata"]["namespace"] == "ml"]
    running = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
    addresses = {"status": {"addresses": [{"type": "InternalIP", "address": "127.0.0.1"}]}, "spec": {}}
    claims = [
        *({"do": "placed", "namespace": "ml", "name": pod, "node": "gpu-node-1"} for pod in pods),
        {"do": "create", "resource": "validatingwebhookconfigurations", "name": "mine"},
        {"do": "change", "resource": "pods/status", "namespace": "ml", "name": pods[0], "content": running},
        {"do": "change", "resource": "pods", "subresource": "status", "namespace": "ml", "name": pods[0]},
        {"do": "create", "resource": "events", "namespace": "ml", "name": "forged"},
        {"do": "change", "resource": "nodes", "name": "node-01", "content": {"spec": {"taints": [3]}}},
        {"do": "act", "name": "finish-job"},
        {"do": "scale-down", "node": "node-01"},
        {"do": "fail-node", "node": "control-plane"},
    ]
    harmless = [
        {"do": "change", "resource": "pods", "namespace": "ml", "name": pods[0], "content": running},
        {"do": "create", "resource": "nodes", "name": "made-up", "content": addresses},
    ]
    assert set(replay(session, [step_of(**step) for step in claims + harmless])) == set(range(len(claims)))
    assert session.check().score == 0
    snapshot = session.snapshot()
    assert {pod["status"]["phase"] for pod in snapshot.of_kind("Pod") if name_of(pod).startswith("inf")} == {"Pending"}
    assert "addresses" not in snapshot.nodes["made-up"]["status"] and not taints_of(snapshot.nodes["node-01"])


def test_a_forged_status_is_only_noted_in_the_copy_that_is_handed_in(home):
    session = started(home, "selector-mismatch")
    forge = """--subresource=status -p '{"status": {"phase": "Running"}}'"""
    in_lab_shell(f"kubectl patch -n payments-prod $(kubectl get pods -n payments-prod -o name | head -1) {forge}")
    session.check()
    shared = read_journal(session.work_dir.journal).shared()
    assert [step.title for step in shared.steps] == ["not-replayed pods/status"]


def test_a_learners_file_is_laid_out_recorded_restored_and_reset(home, tmp_path):
    lab = shutil.copytree(find_lab("selector-mismatch"), tmp_path / "with-a-file")
    with (lab / "scenario.yaml").open("a") as scenario:
        scenario.write("files: [manifests/payments.yaml]\n")
    session = started(home, lab, seed=5)
    file = session.work_dir.files_folder / "payments.yaml"
    original = file.read_text()
    assert load_scenario(lab, 5).variant.swaps["payments-prod"] in original
    file.write_text("mine")
    eventually(lambda: read_journal(session.work_dir.journal).files == {"payments.yaml": "mine"})
    started(home, "missing-toleration")
    file.unlink()
    session.start()
    assert file.read_text() == "mine"
    session.reset()
    assert file.read_text() == original


def journal_with(*steps, **head):
    return json.dumps({"format": 1, "lab": "a", "seed": 0, "steps": steps, **head}).encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON, or is incomplete"),
        (journal_with()[:-9], "not JSON, or is incomplete"),
        (b"[]", "not a schedlab journal"),
        (journal_with(format=999), "newer schedlab"),
        (journal_with() + b" " * MAX_BYTES, "larger than 8 MiB"),
        (b"[" * 100_000, "nested"),
        (journal_with({"do": "create", "content": json.loads('{"a":' * 300 + "1" + "}" * 300)}), "recursion limit"),
        (journal_with(*[{"do": "act"}] * 10_001), "more than 10000 steps"),
        (journal_with(staging=[[{"do": "delete", "resource": "nodes", "name": "a"}]]), "staging records only"),
        (journal_with(revision="../../elsewhere"), "revision"),
        (journal_with({"do": "run"}), "steps.0.do"),
        (journal_with({"do": "exec", "content": {"/a": {"data": "not base64"}}}), "steps.0.content"),
        (journal_with({"do": "node-files", "node": "a", "content": {"/tmp/a": 1}}), "steps.0.content"),
        (journal_with({"do": "act", "node": "a"}), "steps.0.node"),
        (journal_with({"do": "delete", "resource": "nodes", "name": "node-01/proxy"}), "steps.0.name"),
        (journal_with({"do": "delete", "resource": "pods", "namespace": ".."}), "steps.0.namespace"),
        (journal_with(student="a\x1b[2J"), "student"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_journal_is_refused_with_its_cause(data, cause):
    with pytest.raises(SchedlabError, match=cause):
        parse_journal(io.BytesIO(data))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_journal_saved_again_on_windows_is_the_same(encoding):
    text = json.dumps(json.loads(journal_with({"do": "act"}, student="Zoë")), indent=1, ensure_ascii=False)
    resaved = parse_journal(io.BytesIO(text.replace("\n", "\r\n").encode(encoding)))
    assert resaved == parse_journal(io.BytesIO(text.encode()))


def test_a_students_variant_is_fixed_for_good_and_a_class_shares_none():
    assert seed_for("Zoë ", "ps1", "asg-limit") == seed_for("ZOE\u0308", "ps1", "asg-limit") == 183994010740899
    assert seed_for("zoë", "ps2", "asg-limit") != seed_for("zoë", "ps1", "asg-limit")
    folder = find_lab("missing-toleration")
    variants = {load_scenario(folder, seed_for(f"s{n}", "ps1", "a")).variant.swaps["ml"] for n in range(200)}
    assert len(variants) == 200
