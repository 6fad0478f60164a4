"""More than one version of Kubernetes."""

import json
import shutil

import pytest

from benchmarks.agreement import compare
from clusters.tests.model.scheduling.builders import node, pod
from schedlab.authoring.self_test import compare_with_the_model
from schedlab.explain import explain
from schedlab.scenario.catalog import find_lab
from schedlab_clusters.controlplane import programs
from schedlab_clusters.controlplane.scheduler_flags import scheduler_flags
from schedlab_clusters.kube.version import TESTED
from schedlab_clusters.state.snapshot import Snapshot

from .running import in_lab_shell, schedlab


def program_folder(folder, version, flags=""):
    for name in programs.PROGRAMS:
        (folder / name).write_text(f"#!/bin/sh\necho Kubernetes {version} {flags}\n")
        (folder / name).chmod(0o700)
    return folder


@pytest.mark.parametrize(
    ("setting", "words"),
    [("latest", "Give a minor version"), ("1.34.3", "Give a minor version"), ("1.29", "1.33 or later"), (".", "lacks")],
)
def test_a_wrong_setting_is_named(own_home, tmp_path, monkeypatch, setting, words):
    monkeypatch.setenv("SCHEDLAB_KUBERNETES", setting)
    assert words in schedlab("start", "selector-mismatch", expect=2, cwd=tmp_path).stderr
    assert words in schedlab("doctor", expect=1, cwd=tmp_path).stdout


def test_a_folder_of_programs_says_its_version_and_which_flags_it_has(tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_KUBERNETES", str(program_folder(tmp_path, "v1.40.1")))
    assert schedlab("--version").stdout.endswith("for Kubernetes 1.40\n")
    assert list(scheduler_flags(tmp_path)) == ["vmodule"]
    (other := tmp_path / "other").mkdir()
    assert len(scheduler_flags(program_folder(other, "v1.36.0", "--pod-max-in-unschedulable-pods-duration"))) == 2


def test_a_lab_that_needs_another_version_is_refused_and_the_running_one_is_left_alone(home, tmp_path):
    schedlab("start", "selector-mismatch")
    lab = shutil.copytree(find_lab("selector-mismatch"), tmp_path / "future")
    with (lab / "scenario.yaml").open("a") as scenario:
        scenario.write('kubernetes: {at-least: "1.100"}\n')
    assert "needs Kubernetes 1.100 or later" in schedlab("start", lab, expect=2).stderr
    said = schedlab("verify", lab).stdout
    assert "left out, as it needs Kubernetes 1.100" in said and "Nothing was verified." in said
    assert json.loads(schedlab("check", "--json", expect=1).stdout)["lab"] == "selector-mismatch"


@pytest.mark.slow
def test_work_follows_the_learner_to_another_version(own_home, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_KUBERNETES", str(TESTED[0]))
    schedlab("start", "missing-toleration")
    said = in_lab_shell("kubectl create namespace mine; kubectl version; kubectl top nodes").stdout
    assert said.count(f"Version: v{TESTED[0]}.") == 2
    monkeypatch.setenv("SCHEDLAB_KUBERNETES", str(TESTED[-1]))
    assert "Run `schedlab stop`" in schedlab("start", "missing-toleration", expect=2).stderr
    schedlab("stop")
    schedlab("start", "missing-toleration")
    assert in_lab_shell("kubectl get namespace mine; kubectl version").stdout.count(f"Version: v{TESTED[-1]}.") == 2


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_oldest_version_passes_the_self_test_and_agrees_with_the_model(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_KUBERNETES", str(TESTED[0]))
    report = schedlab("doctor", "--self-test").stdout
    assert report.count("passes with a fix") >= 4 and "repeats the scheduler's message" in report
    assert compare(tmp_path / "bare", 300, seed=0).disagreements == []


def test_the_self_test_notices_a_message_that_the_model_does_not_give():
    refusal = {"type": "PodScheduled", "reason": "Unschedulable", "message": "0/1 nodes are available: 1 new rule."}
    objects = [node("a"), pod(cpu="99") | {"status": {"conditions": [refusal]}}]
    [finding] = compare_with_the_model("lab", Snapshot.model_construct(time=0, objects=objects))
    assert "new rule" in finding.objection and "Insufficient cpu" in finding.objection


def running(version, **options):
    made = node("a", **options)
    made["status"]["nodeInfo"] = {"kubeletVersion": version}
    return made


def tainted(version, value):
    made = running(version)
    made["spec"]["taints"] = [{"key": "sla", "value": value, "effect": "NoSchedule"}]
    return made


@pytest.mark.parametrize(
    ("version", "named"),
    [("v1.28.9-eks-036c24b", True), ("v1.33.4", True), ("v1.34.3", False), ("v1.35.0", False), ("unknown", False)],
)
def test_the_summary_names_a_taint_where_that_scheduler_does(version, named):
    assert ("{sla: 9}" in explain([tainted(version, "9"), pod()], "subject").summary) == named


@pytest.mark.parametrize(
    ("operator", "value", "fits"),
    [("Gt", "950", True), ("Gt", "900", False), ("Lt", "-1", True), ("Lt", "0899", False), ("Gt", "high", False)],
)
def test_a_toleration_that_compares_numbers(tmp_path, operator, value, fits):
    subject = pod(tolerations=[{"key": "sla", "operator": operator, "value": "900"}])
    (tmp_path / "dump.json").write_text(json.dumps({"kind": "List", "items": [tainted("v1.35.0", value), subject]}))
    answer = json.loads(schedlab("explain", "subject", "--from", tmp_path / "dump.json", "--json").stdout)
    assert bool(answer["feasible"]) == fits


def test_what_is_not_modelled_in_a_newer_cluster_is_said():
    subject, message = pod(schedulingGroup={"podGroupName": "trainers"}), "0/1 nodes are available: a new rule."
    subject["metadata"]["uid"] = "1"
    subject["status"] = {
        "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}]
    }
    answer = explain([running("v1.37.0"), subject], "subject")
    unmodelled = " ".join(note.text for note in answer.notes if note.topic == "not modelled")
    assert "trainers" in unmodelled and "Kubernetes 1.37" in unmodelled
    assert answer.feasible == [] and "a new rule" in answer.summary
