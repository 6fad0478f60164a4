"""The expected statuses, reasons and messages were recorded from a real kubelet 1.34.3."""

import subprocess

from schedlab_clusters.kube.objects import condition, is_ready
from schedlab_clusters.parts.kubelet.share import really_runs
from schedlab_clusters.parts.settling import still_changing

from .rig import asking, deployment, eventually, pod


def test_a_pod_starts_with_a_real_kubelets_conditions_address_and_events(rig):
    rig.apply(pod("normal", container=asking("100m")))
    [started] = eventually(lambda: [p for p in rig.pods() if is_ready(p)])
    status = started["status"]
    assert [(c["type"], c["status"]) for c in status["conditions"]] == [
        (name, "True")
        for name in ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
    ]
    node = rig.cluster.snapshot().nodes[started["spec"]["nodeName"]]
    assert status["hostIP"] == node["status"]["addresses"][0]["address"]
    assert status["podIP"].startswith(node["spec"]["podCIDR"].removesuffix("0/24"))
    assert (status["phase"], status["qosClass"]) == ("Running", "Burstable")
    assert rig.event("normal", "Started") == "Started container web"
    assert rig.event("normal", "Created") == "Created container: web"
    eventually(lambda: {"Scheduled", "Pulled"} <= rig.events("normal").keys())


def test_a_kubelet_rejects_what_a_node_name_forced_on_it(rig):
    rig.kubectl("taint", "node", "node-02", "lab=demo:NoExecute")
    eventually(lambda: rig.cluster.cached_snapshot().nodes["node-02"]["spec"].get("taints"))
    rig.apply(
        pod("too-big", container=asking("64"), nodeName="node-01"),
        pod("wrong-selector", nodeName="node-01", nodeSelector={"disk": "ssd"}),
        pod("no-execute", nodeName="node-02"),
        pod("no-schedule", nodeName="control-plane"),
    )
    eventually(lambda: rig.shown("too-big") == "OutOfcpu")
    assert rig.pods("too-big")[0]["status"]["message"].startswith(
        "Pod was rejected: Node didn't have enough resource: cpu, requested: 64000, used: "
    )
    eventually(lambda: rig.shown("wrong-selector") == "NodeAffinity")
    assert rig.event("wrong-selector", "NodeAffinity") == (
        "Predicate NodeAffinity failed: node(s) didn't match Pod's node affinity/selector"
    )
    eventually(lambda: not rig.pods("no-execute"))
    assert "Started" not in rig.events("no-execute")
    eventually(lambda: rig.shown("no-schedule") == "Running")


def test_a_pod_gets_its_node_before_its_image_or_configuration_fails(rig):
    rig.apply(
        pod("misspelt", container={"image": "ngnix"}),
        pod("never", container={"image": "localhost/absent:1", "imagePullPolicy": "Never"}),
        pod("unconfigured", container={"envFrom": [{"configMapRef": {"name": "settings"}}]}),
    )
    eventually(lambda: rig.shown("misspelt") in ("ErrImagePull", "ImagePullBackOff"))
    eventually(lambda: rig.shown("never") == "ErrImageNeverPull")
    eventually(lambda: rig.shown("unconfigured") == "CreateContainerConfigError")
    assert all(p["spec"]["nodeName"] and p["status"]["phase"] == "Pending" for p in rig.pods())
    assert rig.event("never", "ErrImageNeverPull") == (
        'Container image "localhost/absent:1" is not present with pull policy of Never'
    )
    assert condition(rig.pods("never")[0], "Ready")["message"] == "containers with unready status: [web]"

    rig.kubectl("set", "image", "pod/misspelt", "web=nginx")
    rig.kubectl("create", "configmap", "settings")
    eventually(lambda: rig.shown("misspelt") == rig.shown("unconfigured") == "Running")


def test_jobs_finish_and_their_logs_can_be_tailed_and_followed(rig):
    script = "echo one; echo two; sleep 2; echo three"
    rig.kubectl("create", "job", "report", "--image=busybox", "--", "sh", "-c", script)
    rig.kubectl("run", "broken", "--image=busybox", "--restart=Never", "--", "sh", "-c", "exit 3")
    eventually(lambda: rig.attempt("logs", "job/report").stdout)
    assert rig.kubectl("logs", "-f", "job/report") == "one\ntwo\nthree\n"
    rig.kubectl("wait", "--for=condition=Complete", "job/report", "--timeout=60s")
    assert rig.kubectl("logs", "job/report", "--tail=1") == "three\n"
    eventually(lambda: rig.shown("broken") == "Error")


def test_a_deleted_pod_terminates_before_it_goes(rig):
    rig.apply(pod("leaving"))
    eventually(lambda: rig.shown("leaving") == "Running")
    # A list's watch goes on from the list. That of one named pod starts again, and can miss a change in between.
    command = [*rig.command, "get", "pods", "--watch", "--no-headers"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"KUBERC": "off"}) as watch:
        try:
            assert "Running" in watch.stdout.readline()
            rig.kubectl("delete", "pod", "leaving")
            assert "Terminating" in watch.stdout.readline()
        finally:
            watch.kill()
    assert rig.pods() == []
    assert rig.event("leaving", "Killing") == "Stopping container web"


def test_top_shows_usage_rather_than_requests_and_port_forward_says_why_it_cannot(rig):
    rig.apply(pod("idle", container=asking("1"), annotations={"sim.schedlab.test/cpu-usage": "250m"}))
    eventually(lambda: rig.shown("idle") == "Running")
    assert rig.kubectl("top", "pod", "idle", "--no-headers").split()[1] == "250m"
    assert len(rig.kubectl("top", "nodes", "--no-headers").splitlines()) == 3
    refusal = rig.attempt("port-forward", "idle", ":80")
    assert refusal.returncode and "the network is not simulated" in refusal.stderr


def test_a_deployment_that_its_node_keeps_rejecting_does_not_flood_the_cluster(rig):
    rig.apply(deployment("pinned", 2, nodeName="node-01", nodeSelector={"disk": "ssd"}))
    seen, most = set(), 0

    def many_were_made():
        nonlocal most
        present = rig.pods()
        seen.update(p["metadata"]["uid"] for p in present)
        most = max(most, len(present))
        return len(seen) > 12

    eventually(many_were_made)
    assert most <= 12


def test_an_interactive_run_ends_with_its_input_and_leaves_no_pod(rig):
    for restart in ("Always", "Never"):
        done = rig.attempt("run", "shell", "-it", "--rm", "--image=busybox", f"--restart={restart}", stdin="hostname\n")
        assert done.stdout.startswith("shell\n")
        eventually(lambda: not rig.pods(), 20)


def test_a_pod_that_cannot_last_or_become_ready_is_settled_and_does_not_count(rig):
    claim = {"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "absent"}}], "nodeName": "node-01"}
    rig.apply(
        pod("never-ready", container={"readinessProbe": {"httpGet": {"port": 8080}}}),
        pod("killed-later", container={"livenessProbe": {"exec": {"command": ["false"]}, "initialDelaySeconds": 900}}),
        pod("no-claim", container={"volumeMounts": [{"name": "v", "mountPath": "/v"}]}, **claim),
        pod("crashes", container={"command": ["sh", "-c", "echo the cause; exit 3"]}),
    )
    assert "PVC default/absent" in rig.event("no-claim", "FailedMount")
    assert "connection refused" in rig.event("never-ready", "Unhealthy")
    eventually(lambda: rig.shown("crashes") == "CrashLoopBackOff" and is_ready(rig.pods("killed-later")[0]))
    assert rig.kubectl("logs", "crashes", "--previous") == "the cause\n"
    rig.settle()
    snapshot = rig.cluster.snapshot()
    assert not any(really_runs(each, snapshot) for each in rig.pods())


def test_a_deferred_resize_is_granted_when_room_appears(rig):
    rig.apply(*(pod(name, container=asking("800m"), nodeName="node-01") for name in ("grows", "leaves")))
    rig.kubectl("wait", "--for=condition=Ready", "pod/grows", "pod/leaves")
    patch = '{"spec": {"containers": [{"name": "web", "resources": {"requests": {"cpu": "1500m"}}}]}}'
    rig.kubectl("patch", "pod", "grows", "--subresource=resize", "-p", patch)
    rig.settle()
    assert "enough resource: cpu, requested: 1500" in condition(rig.pods("grows")[0], "PodResizePending")["message"]
    rig.kubectl("delete", "pod", "leaves")
    rig.settle()
    assert rig.pods("grows")[0]["status"]["containerStatuses"][0]["allocatedResources"]["cpu"] == "1500m"
    assert not condition(rig.pods("grows")[0], "PodResizePending")


def test_an_infeasible_resize_holds_no_room(rig):
    rig.apply(pod("grows", container=asking("500m"), nodeName="node-01"))
    rig.settle()
    patch = '{"spec": {"containers": [{"name": "web", "resources": {"requests": {"cpu": "64"}}}]}}'
    rig.kubectl("patch", "pod", "grows", "--subresource=resize", "-p", patch)
    rig.settle()
    assert condition(rig.pods("grows")[0], "PodResizePending")["reason"] == "Infeasible"
    rig.apply(pod("beside", container=asking("1"), nodeSelector={"kubernetes.io/hostname": "node-01"}))
    rig.kubectl("wait", "--for=condition=Ready", "pod/beside")


def test_a_node_that_runs_out_of_memory_evicts_and_is_tainted(rig):
    hog = {"image": "polinux/stress", "command": ["stress", "--vm", "1", "--vm-bytes", "8G"]}
    rig.apply(pod("hog", container=hog, nodeName="node-01"))
    eventually(lambda: rig.pods("hog")[0]["status"].get("reason") == "Evicted")
    assert "memory-pressure" in rig.kubectl("get", "node", "node-01", "-o=jsonpath={.spec.taints}")
    assert "low on resource: memory" in rig.event("hog", "Evicted")
    assert still_changing(rig.cluster.snapshot(), {"default"}) == "node-01 is recovering from memory pressure"
