"""A kubelet's manifest folder, and the learner's own Python."""

import json
import shutil

import pytest
import yaml

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import eventually
from schedlab.authoring.verify import run_attempt
from schedlab.classroom.grading.row_grader import RowGrader
from schedlab.runner.journal import read_journal
from schedlab.runner.learner_code import answers_for
from schedlab.session_factory import lab_session, latest_session
from schedlab_clusters.kube.objects import uid_of
from schedlab_clusters.parts.kubelet.manifest_files import read_manifests
from schedlab_clusters.parts.machine.commands import Console
from schedlab_grader import Returns

from .replaying import replay
from .running import in_lab_shell

POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "a"},
    "spec": {"containers": [{"name": "a", "image": "b"}]},
}


def fixed(home, lab):
    session = lab_session(home, lab, 0, "sim")
    session.start()
    assert run_attempt(session, session.scenario.fixes()[0]) is None
    assert session.check().passed
    return session


def test_a_static_pod_follows_its_file_and_not_the_api_server(home):
    session = fixed(home, "static-pod")
    folder = session.work_dir.manifest_folders(session.scenario)["node-02"]

    def mirror():
        return session.snapshot().named("Pod", "edge-site", "heartbeat-node-02")

    before = uid_of(mirror())
    in_lab_shell("kubectl delete pod heartbeat-node-02 -n edge-site --wait=false")
    eventually(lambda: uid_of(mirror() or {"metadata": {"uid": before}}) != before)

    # As on another computer, which has only the journal.
    session.check()
    (home.folder / "session.json").unlink()
    session.cluster.call(Console.follow_manifests, {})
    shutil.rmtree(folder)
    session.start()
    assert session.check().passed
    [file] = folder.iterdir()
    file = file.rename(folder / "heartbeat.yaml.bak")
    assert session.check().passed

    file.write_text(file.read_text().replace("image:", "imgae:"))
    assert session.check().score == 0
    assert "image: Required value" in (folder.parent / "kubelet.log").read_text()
    file.write_text(" " * 70_000)
    session.check()
    assert "64 KiB" in (folder.parent / "kubelet.log").read_text()
    session.reset()
    assert not list(folder.iterdir())


def test_a_journal_cannot_place_pods_for_a_scheduler_that_is_down(home):
    steps = read_journal(fixed(home, "scheduler-down").work_dir.journal).steps
    session = latest_session(home)
    elsewhere = step_of(do="static-pod", node="node-99", name="a", content=POD)
    skipped = replay(session, [elsewhere, *(step for step in steps if step.do not in ("node-files", "ready"))])
    assert set(skipped.values()) == {
        "ssh: Could not resolve hostname node-99: Name or service not known",
        "no scheduler was running",
    }
    assert session.check().score == 30


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"\xef\xbb\xbf---\r\n" + yaml.safe_dump(POD).replace("\n", "\r\n").encode(), None),
        (json.dumps(POD).encode(), None),
        (b"", "not a v1 Pod"),
        (b"a: [", "while parsing"),
        (b"a: &a [1]\nb: *a", "aliases"),
        (b"[" * 3000 + b"]" * 3000, "nested too deeply"),
        (json.dumps(POD | {"metadata": {"name": "../b"}}).encode(), "name or namespace is not valid"),
        (json.dumps(POD | {"spec": {"serviceAccountName": "a"}}).encode(), "cannot refer to"),
    ],
    ids=range(8),
)
def test_a_manifest_gives_a_pod_or_a_reason(data, complaint):
    pods, errors = read_manifests({"pod.yaml": data.decode("utf-8-sig")})
    assert [pod.name for pod in pods] == ([] if complaint else ["a"])
    assert [complaint in line for line in errors.values()] == ([True] if complaint else [])


def test_batch_grading_runs_no_students_code_and_says_so(home, tmp_path):
    session = fixed(home, "fix-the-source")
    journal = read_journal(session.work_dir.journal)
    journal.files["preflight.py"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w')"
    result = RowGrader(tmp_path).replay(home, session.spec, journal)
    assert result["message"] == "60 of 100 points, and 40 more are not graded here."
    assert [check["id"] for check in result["checks"] if not check["graded"]] == ["preflight"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("print('noise')\ndef f(x):\n    return x + 1", {"value": 2}),
        ("def g(x): pass", {"error": "f.py does not define it."}),
        ("def f(x):\n    raise SystemExit(3)", {"error": "SystemExit: 3"}),
        ("def f(x):\n    return {x}", {"error": "it returns a set, which JSON cannot hold."}),
        ("import os\nos._exit(0)", {"error": "it ended the process."}),
    ],
)
def test_whatever_the_learners_code_does_there_is_an_answer(own_home, source, answer):
    check = Returns(file="f.py", function="f", cases=[{"about": "one", "given": [1], "returns": 2}])
    assert list(answers_for([check], {"f.py": source}, own_home).values()) == [answer]
