"""Real kind. Run these by way of the rig (see rig/README.md), or on a machine with no other containers."""

import json
import os
import signal
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest

from clusters.tests.sim.leftovers import assert_nothing_is_left
from clusters.tests.sim.rig import Rig, asking, eventually, pod, processes_in
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.backends import open_cluster
from schedlab_clusters.cluster import Needs
from schedlab_clusters.kind.shape import Shape
from schedlab_clusters.kube.objects import condition, dig, items, name_of, node_of
from schedlab_clusters.layout import Layout
from schedlab_clusters.parts.machine.commands import Power

from ..browser.driving import expect, expect_score
from ..jupyter import PLAIN_JUPYTER_LAB, jupyter_server
from ..manual import blocks
from ..running import SCHEDLAB, in_lab_shell, run, schedlab

pytestmark = [pytest.mark.kind, pytest.mark.timeout(900)]
IMAGE = "nginx:1.29-alpine"
ENGINE = os.environ.get("KIND_EXPERIMENTAL_PROVIDER")
# For each lab, a non-fix, a fix, and what a learner can do there once it is fixed.
LABS = {
    "selector-mismatch": (
        "drop-the-selector.sh",
        "1-label-and-selector.sh",
        """
        kubectl config set-context --current --namespace payments-prod
        until kubectl exec deployment/payments-api -- timeout 2 wget -qO- http://payments-api.payments-prod
        do test $SECONDS -lt 90; done | grep -E "hello|nginx"
        kubectl logs -l app.kubernetes.io/name=payments-api | grep 200
        until kubectl top pods | grep payments-api; do test $SECONDS -lt 150; done
        schedlab explain deployment/payments-api --json | grep NodeResourcesBalancedAllocation
        """,
    ),
    "missing-toleration": (
        "remove-the-taint.sh",
        "1-tolerate-the-taint.sh",
        "kubectl get node gpu-node-1 -o jsonpath='{.status.capacity.cpu} {.status.capacity.memory}' | grep '8 32Gi'",
    ),
    "single-node-replicas": (
        "one-replica.sh",
        "1-spread-each-revision.sh",
        """
        schedlab fail-node node-02
        test "$($KIND_EXPERIMENTAL_PROVIDER ps --filter status=exited --quiet | wc -l)" = 1
        schedlab restore-node node-02
        kubectl wait --for=condition=Ready node/node-02
        ssh node-02 sudo systemctl stop kubelet
        test "$(ssh node-02 systemctl is-active kubelet)" = inactive
        ssh node-02 sudo systemctl start kubelet
        ssh node-02 sudo journalctl -u kubelet | grep kubelet
        ssh node-02 grep maxPods /var/lib/kubelet/config.yaml 2>&1 | grep 'On kind'
        """,
    ),
    "asg-limit": (
        "maximum-too-small.sh",
        "1-raise-the-maximum.sh",
        """
        kubectl logs deployment/cluster-autoscaler -n kube-system | grep 'Final scale-up plan'
        test "$(kubectl top nodes --no-headers | wc -l)" = 11
        """,
    ),
}


def containers():
    return run([ENGINE, "ps", "--all", "--quiet"]).stdout.split()


@pytest.fixture(scope="module")
def kind_home(tmp_path_factory):
    assert ENGINE, "run these tests by way of tests/kind/rig/rig, or set KIND_EXPERIMENTAL_PROVIDER"
    folder = tmp_path_factory.mktemp("kind") / "Zoë's home"
    yield folder
    schedlab("stop", env=os.environ | {"SCHEDLAB_HOME": str(folder)})
    assert containers() == [] and processes_in(folder) == []


def test_an_interrupted_create_leaves_nothing_and_no_other_kubeconfig_is_touched(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "own-kubeconfig"))
    before = containers()
    command = [*SCHEDLAB, "playground", "--cluster", "kind"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as start:
        assert any("Writing configuration" in line for line in start.stderr)
        assert len(containers()) == len(before) + 4
        start.send_signal(signal.SIGTERM)
        assert "Traceback" not in start.stderr.read()
    assert containers() == before and processes_in(own_home.folder) == []
    assert not list(tmp_path.glob("own-kubeconfig*"))


@pytest.mark.parametrize("lab", LABS)
def test_a_core_lab_breaks_and_is_fixed_and_its_journal_passes_on_the_simulator(kind_home, lab, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_HOME", str(kind_home))
    monkeypatch.setenv("SCHEDLAB_CLUSTER", "kind")
    non_fix, fix, afterwards = LABS[lab]
    scenario, before = load_scenario(find_lab(lab)), containers()
    attempts = {attempt.path.name: attempt for attempt in scenario.fixes() + scenario.non_fixes()}
    run(["bash", "-ec", blocks("kind.md")[0].replace("selector-mismatch", lab)])
    assert before in ([], containers()), "the cluster was recreated"
    assert json.loads(schedlab("check", "--json", expect=1).stdout)["score"] == 0

    in_lab_shell(attempts[non_fix].text)
    checks = json.loads(schedlab("check", "--json", expect=1).stdout)["checks"]
    assert attempts[non_fix].caught_by in [check["id"] for check in checks if not check["passed"]]

    schedlab("reset")
    in_lab_shell(attempts[fix].text)
    schedlab("check")
    schedlab("submit", "-o", tmp_path / "ann.json")
    in_lab_shell(afterwards)
    [row] = json.loads(schedlab("grade", tmp_path / "ann.json", "--json", cwd=tmp_path).stdout)
    assert (row["score"], row["notes"]) == (100, [])


def test_the_panel_follows_a_lab_under_a_plain_jupyter_lab(kind_home, tmp_path, monkeypatch, page):
    monkeypatch.setenv("SCHEDLAB_HOME", str(kind_home))
    monkeypatch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(tmp_path / "layouts"))
    schedlab("start", "selector-mismatch", "--seed=3", "--cluster=kind")
    with jupyter_server(PLAIN_JUPYTER_LAB, tmp_path) as jupyter:
        page.goto(jupyter.url("lab"))
        page.get_by_title("schedlab panel").click()
        expect_score(panel := page.locator("#schedlab-panel"), 0)
        panel.locator(".sl-lane button.sl-pod").first.click()
        expect(panel).to_contain_text("NodeAffinity")
        in_lab_shell(load_scenario(find_lab("selector-mismatch"), 3).fixes()[0].text)
        expect(panel.get_by_role("img", name=": 0, 1")).to_be_visible()
        expect_score(panel, 100)


LAYOUT = {
    "nodes": [
        {"name": "control-plane", "control-plane": True},
        {"name": "small", "cpu": "1500m", "memory": "1Gi", "pods": 30, "zone": "zone-a"},
        {"name": "cut-off", "cpu": 1, "memory": "1Gi"},
        {"name": "full", "cpu": 2, "memory": "2Gi"},
        {"name": "large", "cpu": 32, "memory": "128Gi", "reserved": {"cpu": "150m", "memory": "5Gi"}},
    ]
}


def web(name, container=None, **spec):
    return pod(name, container={"image": IMAGE, **(container or {})}, **spec)


SLEEPS, BRIEF = {"command": ["sleep", "999"]}, {"terminationGracePeriodSeconds": 1, "nodeName": "large"}
UNHEALTHY = {"livenessProbe": {"exec": {"command": ["false"]}, "periodSeconds": 1}}
# The rig's image has no `stress`, so there `dd` takes the memory. The pauses give containerd time to see the kill.
FILLS = "sleep 1; dd if=/dev/zero of=/dev/null bs=200M count=1; code=$?; sleep 1; exit $code"
HUNGRY = {"command": ["sh", "-c", f"stress --vm 1 --vm-bytes 200M || sh -c '{FILLS}'"]}
RESTARTS = {"resizePolicy": [{"resourceName": "cpu", "restartPolicy": "RestartContainer"}]}
LASTING = {"nodeName": "cut-off", "tolerations": [{"operator": "Exists"}]}
PREPARES = {"initContainers": [{"name": "first", "image": IMAGE, "command": ["true"]}]}
CRITICAL = {"priorityClassName": "system-node-critical", "nodeName": "full"}
NON_ROOT = {"runAsNonRoot": True}


def sized(cpu, memory="32Mi"):
    return {"resources": {"limits": {"cpu": cpu, "memory": memory}}}


def with_stress(spec):
    """A simulated container takes memory only with `stress`, which nginx's image lacks."""
    if spec["metadata"]["name"] != "out-of-memory":
        return spec
    containers = [each | {"image": "polinux/stress"} for each in spec["spec"]["containers"]]
    return spec | {"spec": spec["spec"] | {"containers": containers}}


def kept(spec):
    """Its last status can be read after it is deleted."""
    return spec | {"metadata": spec["metadata"] | {"finalizers": ["schedlab.test/keep"]}}


# Each pod, and the last event that its kubelet has for it.
PODS = [
    (web("normal", asking("20"), nodeName="large"), "Started"),
    (web("too-big", asking("2"), nodeName="small"), "OutOfcpu"),
    (web("wrong-selector", nodeName="small", nodeSelector={"disk": "ssd"}), "NodeAffinity"),
    (web("never", {"image": "localhost/absent:1", "imagePullPolicy": "Never"}, nodeName="small"), "Failed"),
    (web("unconfigured", {"envFrom": [{"configMapRef": {"name": "absent"}}]}, nodeName="small"), "Failed"),
    (
        web(
            "no-volume",
            volumes=[{"name": "v", "secret": {"secretName": "absent"}}],
            container={"volumeMounts": [{"name": "v", "mountPath": "/v"}]},
            nodeName="small",
        ),
        "FailedMount",
    ),
    (web("wrong-port", {"readinessProbe": {"tcpSocket": {"port": 81}}}, nodeName="large"), "Unhealthy"),
    (web("as-root", {"securityContext": {"runAsNonRoot": True}}, nodeName="large"), "Failed"),
    (web("misspelt", {"command": ["slep", "9"]}, restartPolicy="Never", nodeName="large"), "Failed"),
    (web("windows", os={"name": "windows"}, nodeName="large"), "PodOSNotSupported"),
    (web("unhealthy", SLEEPS | UNHEALTHY, restartPolicy="Never", **BRIEF), "Killing"),
    (web("deadline", SLEEPS, activeDeadlineSeconds=8, **BRIEF), "DeadlineExceeded"),
    (web("completes", {"command": ["true"]}, restartPolicy="Never", nodeName="large"), "Started"),
    (web("fails", {"command": ["sh", "-c", "exit 3"]}, restartPolicy="Never", nodeName="large"), "Started"),
    (web("user-zero", {"securityContext": NON_ROOT | {"runAsUser": 0}}, nodeName="large"), "Failed"),
    (web("user-nine", SLEEPS | {"securityContext": NON_ROOT | {"runAsUser": 9}}, **BRIEF), "Started"),
    (web("out-of-memory", HUNGRY | sized("1"), restartPolicy="Never", nodeName="large"), "Started"),
    (kept(web("obeys", nodeName="large")), "Started"),
    (kept(web("ignores", SLEEPS, **BRIEF)), "Started"),
    (kept(web("slow-hook", {"lifecycle": {"preStop": {"sleep": {"seconds": 1}}}}, nodeName="large")), "Started"),
    *((web(name, asking("100m"), nodeName="large"), "Started") for name in ("granted", "deferred", "infeasible")),
    (web("restarted", asking("100m") | RESTARTS, nodeName="large"), "Started"),
    (web("guaranteed", sized("600m"), nodeName="full"), "Started"),
    (web("burstable-small", asking("500m"), nodeName="full"), "Started"),
    (web("burstable-large", asking("700m"), nodeName="full"), "Started"),
    (web("rebooted", **PREPARES, **LASTING), "Started"),
    (web("not-rebooted", restartPolicy="Never", **LASTING), "Started"),
]
RESIZES = {"granted": "200m", "deferred": "20", "infeasible": "64", "restarted": "200m"}
DELETED = ["obeys", "ignores", "slow-hook"]
LATER = [
    (web("critical", asking("500m"), **CRITICAL), "Started"),
    (web("critical-too-big", asking("3"), **CRITICAL), "UnexpectedAdmissionError"),
]


def as_reported(rig):
    snapshot = rig.cluster.snapshot()
    seen, reasons = {}, defaultdict(set)
    for event in snapshot.events:
        reasons[event["involvedObject"].get("name")].add(event["reason"])
    for found in rig.pods():
        status, name = found["status"], name_of(found)
        states = [c["state"] for c in items(status, "containerStatuses")]
        seen[name] = {
            "phase": (status["phase"], status.get("reason"), status.get("message")),
            "conditions": {c["type"]: (c["status"], c.get("reason")) for c in items(status, "conditions")},
            "containers": [(k, s.get("reason"), s.get("exitCode")) for state in states for k, s in state.items()],
            "restarts": [
                (c["restartCount"], *(dig(c, "lastState", "terminated", part) for part in ("reason", "exitCode")))
                for c in items(status, "containerStatuses")
            ],
            "init runs": [c["restartCount"] for c in items(status, "initContainerStatuses")],
            "granted": [c.get("allocatedResources") for c in items(status, "containerStatuses") if c["ready"]],
            # How much the neighbours used depends on which of their resizes came first.
            "resize": condition(found, "PodResizePending").get("message", "").partition(", used")[0],
            "disruption": condition(found, "DisruptionTarget").get("message"),
            # A real node was given the image beforehand. NodeNotReady is the controller manager's.
            "events": reasons[name] - {"Pulling", "NodeNotReady"},
        }
    for name, node in snapshot.nodes.items():
        view = snapshot.view.nodes[name]
        seen[name] = {
            "labels": view.labels,
            "taints": items(node, "spec", "taints"),
            "conditions": {c["type"]: (c["status"], c["reason"], c["message"]) for c in node["status"]["conditions"]},
            "allocatable": [view.allocatable[resource] for resource in ("cpu", "memory", "pods")],
            "system's CPU": view.requested["cpu"] if any(node_of(p) == name for p in rig.pods()) else None,
        }
    return seen


def disturb(rig):
    rig.kubectl("wait", "--for=condition=Ready", "--timeout=120s", "pod/rebooted", "pod/not-rebooted")
    # First, since the pods on the other nodes go on while this one becomes NotReady.
    rig.cluster.call(Power.fail_node, "cut-off")
    rig.cluster.call(Power.restore_node, "cut-off")
    for spec, reason in PODS:
        rig.event(name_of(spec), reason)
    for name, cpu in RESIZES.items():
        patch = {"spec": {"containers": [{"name": "web", **asking(cpu)}]}}
        rig.kubectl("patch", "pod", name, "--subresource=resize", "-p", json.dumps(patch))
    rig.kubectl("delete", "pod", "--wait=false", *DELETED)
    for spec, reason in LATER:
        rig.apply(spec)
        rig.event(name_of(spec), reason)


def test_the_simulated_kubelet_reports_what_the_real_one_does(kind_home, cluster, tmp_path):
    real = open_cluster("kind", kind_home)
    real.start(lambda done, total: None, Needs(Layout.model_validate(LAYOUT), [IMAGE]))
    rigs = []
    for number, each in enumerate((real, cluster)):
        (tmp_path / str(number)).mkdir()
        rigs.append(Rig(each, tmp_path / str(number), LAYOUT))
        rigs[-1].apply(*(spec if each is real else with_stress(spec) for spec, _ in PODS))
    with ThreadPoolExecutor() as threads:
        list(threads.map(disturb, rigs))

    def differences():
        real, simulated = map(as_reported, rigs)
        assert real.keys() == simulated.keys()
        pairs = ((name, part, real[name][part], simulated[name][part]) for name in real for part in real[name])
        return [pair for pair in pairs if pair[2] != pair[3]]

    try:
        eventually(lambda: not differences(), 45)
    finally:
        print(*differences(), sep="\n")


def test_nothing_of_the_last_lab_is_left(kind_home, tmp_path):
    real, layout = open_cluster("kind", kind_home), Layout.model_validate(LAYOUT)
    real.start(lambda done, total: None, Needs(layout, [IMAGE]))
    assert_nothing_is_left(Rig(real, tmp_path, LAYOUT), layout)


def test_after_the_engine_restarts_the_cluster_is_gone_and_the_work_is_kept(kind_home, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_HOME", str(kind_home))
    schedlab("start", "selector-mismatch", "--cluster=kind")
    in_lab_shell("kubectl create namespace mine")
    run([ENGINE, "restart", "--time=0", Shape.read(kind_home / "kind").containers[0]])
    eventually(lambda: not open_cluster("kind", kind_home).is_running(), 120)
    assert containers() == []
    schedlab("start", "selector-mismatch", "--cluster=sim")
    in_lab_shell("kubectl get namespace mine")
