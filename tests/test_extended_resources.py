"""A layout's extended resources, from scenario.yaml to the scheduler, the kubelet, the autoscaler and the panel."""

import json

import pytest

from clusters.tests.sim.rig import Rig, deployment, eventually, pod
from schedlab.explain import explain
from schedlab.scenario.loading import load_scenario
from schedlab.views.picture import Bar, take_picture
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import is_ready, name_of, node_of
from schedlab_clusters.parts.autoscaler.share import node_groups

from .running import in_lab_shell
from .test_journal import started

GPU = "nvidia.com/gpu"
ONE_GPU = {"resources": {"limits": {GPU: 1}}}
SCENARIO = """\
format: 1
title: A lab
topics: [resources]
minutes: 5
story: It needs nvidia.com/gpu, in the pool gpu.
layout:
  nodes:
    - {name: control-plane, control-plane: true}
    - {name: plain}
    - {name: fast, labels: {pool: gpu}, extended-resources: {nvidia.com/gpu: 2, example.test/slots: 3000}}
stage: [{apply: web.yaml}]
symptom: [{check: pending, workload: &web default/deployment/web, replicas: 1}]
goals: [{id: serving, title: It runs, points: 100, checks: [{check: ready, workload: *web}]}]
variants: {gpu: [gpu-l4]}
"""


def lab(folder, scenario=SCENARIO):
    (folder / "web.yaml").write_text(json.dumps(deployment("web", 3, container=ONE_GPU)))
    (folder / "scenario.yaml").write_text(scenario)
    return folder


def test_the_scheduler_the_kubelet_explain_and_the_panel_count_them(home, tmp_path):
    (folder := tmp_path / "devices").mkdir()
    session = started(home, lab(folder), seed=1)
    snapshot = session.snapshot()
    status = snapshot.nodes["fast"]["status"]
    assert (status["capacity"][GPU], status["allocatable"][GPU], status["capacity"]["example.test/slots"]) == (
        "2",
        "2",
        "3k",
    )
    pods = sorted(snapshot.workload("Deployment", "default", "web").pods, key=node_of)
    assert list(map(node_of, pods)) == ["", "fast", "fast"]
    assert f"Insufficient {GPU}" in pods[0]["status"]["conditions"][0]["message"]
    assert f"needs 1 {GPU}, 0 free of 2 allocatable" in repr(explain(snapshot.objects, name_of(pods[0]), "default"))
    bars = {node.name: node.bars[2:] for nodes in take_picture(session).groups.values() for node in nodes}
    assert bars == {
        "control-plane": [],
        "plain": [],
        "fast": [Bar("slots", "3000", 0, None), Bar("GPU", "2", 100, None)],
    }

    for node in ("fast", "plain"):
        in_lab_shell(f"echo '{json.dumps(pod(node, container=ONE_GPU, nodeName=node))}' | kubectl create -f -")
    # A kubelet checks only the extended resources that its node lists.
    eventually(lambda: is_ready(session.snapshot().named("Pod", "default", "plain")))
    assert (
        eventually(lambda: session.snapshot().named("Pod", "default", "fast")["status"].get("reason")) == f"OutOf{GPU}"
    )


@pytest.mark.slow
def test_the_autoscaler_grows_the_group_that_has_them_from_zero(cluster, tmp_path):
    def group(name, size, **machine):
        return {"name": name, "instance-type": "any", "min": size, "size": size, "max": 5, "machine": machine}

    groups = [group("general", 1), group("gpus", 0, extended_resources={GPU: 2})]
    rig = Rig(cluster, tmp_path, {"style": "eks", "node-groups": groups})
    rig.apply(deployment("web", 3, container=ONE_GPU))
    eventually(lambda: sum(map(is_ready, rig.pods())) == 3)
    assert {each.name: each.size for each in node_groups(cluster.snapshot())} == {"general": 1, "gpus": 2}


def test_a_variant_keeps_their_names(tmp_path):
    scenario = load_scenario(lab(tmp_path), 1)
    machine = scenario.layout.nodes[2]
    assert (machine.labels, machine.extended_resources[GPU]) == ({"pool": "gpu-l4"}, 2)
    assert scenario.stage[0].objects[0]["spec"]["template"]["spec"]["containers"][0]["resources"]["limits"] == {GPU: 1}
    assert scenario.story == "It needs nvidia.com/gpu, in the pool gpu-l4."
    assert (
        scenario.variant.commands(r"gpu- {.nvidia\.com/gpu} a.test/gpu") == r"gpu-l4- {.nvidia\.com/gpu} a.test/gpu-l4"
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("gpu: 2", "line 10: layout.nodes[2].extended-resources.gpu: name it as DOMAIN/NAME"),
        ("kubernetes.io/gpu: 2", "with a domain outside kubernetes.io"),
        ("a.test/b/c: 2", "name it as DOMAIN/NAME"),
        (f"{GPU}: 0.5", "found 0.5; write a whole number"),
        (f"{GPU}: 0", "greater than or equal to 1"),
    ],
)
def test_a_wrong_name_or_amount_is_refused(tmp_path, written, expected):
    with pytest.raises(SchedlabError) as raised:
        load_scenario(lab(tmp_path, SCENARIO.replace(f"{GPU}: 2", written)))
    assert expected in str(raised.value)
