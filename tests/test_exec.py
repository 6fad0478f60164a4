"""The learner inside a pod: with kubectl, a terminal and the Python client, and what is kept of it."""

import json
import shlex
import sys

import pexpect
import pytest

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import deployment, eventually, pod
from schedlab.runner.journal import read_journal

from .replaying import replay
from .running import SCHEDLAB, in_lab_shell, schedlab
from .test_console import failed, started

LAB = "selector-mismatch"
CLAIM = """
kubectl apply -f - <<'END'
{"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "zonal"},
 "provisioner": "sim.schedlab.test/zonal-disk", "volumeBindingMode": "WaitForFirstConsumer"}
{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"},
 "spec": {"storageClassName": "zonal", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}
END
"""
ON_THE_CLAIM = {
    "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
    "terminationGracePeriodSeconds": 0,
}


def run_pod(obj, *, waits=True):
    in_lab_shell(f"kubectl apply -f - <<< {shlex.quote(json.dumps(obj))}")
    if waits:
        in_lab_shell(f"kubectl wait --for=condition=Ready pod -l app={obj['metadata']['name']} --timeout=60s")


def inside(name, script):
    return in_lab_shell(f"kubectl exec {name} -- sh -c {shlex.quote(script)}").stdout


def terminal(command):
    return pexpect.spawn(
        "bash", ["-c", f'eval "$({shlex.join(SCHEDLAB)} env)"; {command}'], encoding="utf-8", timeout=60
    )


@pytest.mark.parametrize(
    ("command", "prompt"),
    [
        ("kubectl exec -it web -- bash", "root@web:/# "),
        ("kubectl run box --image=busybox -it --rm --restart=Never", "/ # "),
        ("ssh root@node-01", "root@node-01:~# "),
    ],
)
def test_a_prompt_has_editing_history_completion_and_interrupts(home, command, prompt):
    started(home, LAB)
    run_pod(pod("web"))
    with terminal(command) as shell:

        def enter(keys, answer=""):
            shell.send(keys)
            shell.expect_exact(answer)
            shell.expect_exact(prompt.strip())

        shell.expect_exact(prompt.strip())
        enter("cho $((6 * 7))\x01e\r", "42")
        enter("\x1b[A\x7f\x7f\x7f8))\r", "48")
        enter("a=5; echo $((a * 11)) > /tmp/completed\r", "completed")
        enter("ca\x7f\x7fcat /tmp/comp\t\r", "55")
        shell.send("echo $((a * 12)); tail -f /tmp/completed\r")
        shell.expect_exact("60")
        enter("\x03", "^C")
        enter("echo status=$?\r", "status=130")
        enter("fi\r", "syntax error")
        enter("cat <<END\r$((a * 13))\rEND\r", "65")
        shell.send("exit 3\r")
        shell.expect(pexpect.EOF)
    assert shell.exitstatus == 3


def test_a_cell_does_not_wait_for_keys_that_nobody_can_type(home):
    started(home, LAB)
    run_pod(pod("web"))
    with terminal("KUBE_EDITOR=no-editor kubectl exec -it web -- sh; echo status=$?") as shell:
        shell.expect_exact("status=0")


def test_a_large_file_is_copied_whole_in_both_directions(home, tmp_path):
    started(home, LAB)
    run_pod(pod("web"))
    in_lab_shell(
        "(echo; echo 'sh: line 1: a: command not found'; head -c 3000000 /dev/urandom) > a\n"
        "kubectl cp a web:/tmp/a; kubectl cp web:/tmp/a b; cmp a b",
        cwd=tmp_path,
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (
            "run t --rm -i --restart=Never --image=busybox -- sh -c 'nc -z absent 80 && echo OPEN'",
            "nc is not simulated",
        ),
        ("run t --rm -i --restart=Never --image=busybox -- nslookup absent", "nslookup is not simulated"),
        ("run t --rm -i --restart=Never --image=python -- python -V", "python is not simulated"),
        ("cp web:/absent here", "/absent: No such file"),
        ("cp /etc/passwd web:/absent/file", "/absent: No such file"),
    ],
)
def test_nobody_who_waits_for_an_answer_gets_a_made_up_success(home, tmp_path, command, words):
    started(home, LAB)
    run_pod(pod("web"))
    said = in_lab_shell(f"kubectl {command} 2>&1 || true", cwd=tmp_path).stdout
    assert words in said and "OPEN\n" not in said and "assumed" not in said


def test_the_python_client_gets_output_and_the_exit_code(home):
    started(home, LAB)
    run_pod(pod("web"))
    code = """
from kubernetes import client, config, stream
config.load_kube_config()
run = client.CoreV1Api().connect_get_namespaced_pod_exec
streams = dict(stdin=True, stdout=True, stderr=True, _preload_content=False)
call = stream.stream(run, "web", "default", command=["sh"], **streams)
call.write_stdin("hostname; echo wrong >&2; exit 4\\n")
call.run_forever(30)
print(repr(call.read_stdout()), repr(call.read_stderr()), call.returncode)
"""
    assert in_lab_shell(shlex.join([sys.executable, "-c", code])).stdout == "'web\\n' 'wrong\\n' 4\n"


def test_mounted_configuration_follows_its_secret_and_its_labels(home):
    started(home, LAB)
    in_lab_shell("kubectl create secret generic s --from-literal a=old")
    labels = {"items": [{"path": "a", "fieldRef": {"fieldPath": "metadata.labels['tier']"}}]}
    loop = "while true; do echo $(cat /s/a) $(cat /l/a); sleep 0.2; done"
    mounts = [{"name": name, "mountPath": f"/{name}"} for name in "sl"]
    volumes = [{"name": "s", "secret": {"secretName": "s"}}, {"name": "l", "downwardAPI": labels}]
    run_pod(pod("web", container={"command": ["sh", "-c", loop], "volumeMounts": mounts}, volumes=volumes))
    in_lab_shell("""kubectl patch secret s -p '{"stringData": {"a": "new"}}'; kubectl label pod web tier=front""")
    eventually(lambda: in_lab_shell("kubectl logs web --tail=1").stdout == "new front\n")
    assert in_lab_shell("kubectl logs web").stdout.startswith("old\n")


@pytest.mark.slow
def test_files_outlive_a_pod_and_a_resume_and_stay_out_of_the_copy_for_handing_in(home):
    session = started(home, LAB)
    in_lab_shell(f"{CLAIM}\nkubectl label node node-01 node-02 topology.kubernetes.io/zone=a --overwrite")
    command = ["sh", "-c", "echo $RANDOM$RANDOM >> /data/starts; sleep 3600"]
    writer = pod(
        "db", container={"command": command, "volumeMounts": [{"name": "data", "mountPath": "/data"}]}, **ON_THE_CLAIM
    )
    run_pod(writer)
    inside("db", "echo private-words > /data/notes; touch /tmp/lost")
    in_lab_shell("kubectl delete pod db")
    run_pod(writer)
    inside("db", "echo other-words > /tmp/kept; chmod 700 /tmp/kept; rm /etc/nginx/mime.types")
    look = "cat /data/* /tmp/*; ls /etc/nginx; stat -c %a /tmp/kept"
    before = inside("db", look)
    assert before.startswith("private-words\n") and before.count("\n") > 4 and "mime" not in before

    schedlab("stop")
    schedlab("start", LAB, "--seed=0")
    assert inside("db", look) == before
    shared = read_journal(session.work_dir.journal).shared()
    contents = [file.data for step in shared.steps if step.do == "exec" for file in step.content.values() if file]
    assert contents and not any(contents) and "disk-files" not in shared.as_text()
    assert not replay(session, shared.steps)

    schedlab("stop")
    session.work_dir.journal.write_text(shared.as_text())
    assert "lacks the content of files" in " ".join(schedlab("start", LAB, "--seed=0").stdout.split())


def test_a_disk_is_on_one_node_at_a_time(home):
    started(home, LAB)
    in_lab_shell(f"{CLAIM}\nkubectl label node node-01 node-02 topology.kubernetes.io/zone=a --overwrite")

    def on(name, node):
        mounts = {"volumeMounts": [{"name": "data", "mountPath": "/data"}]}
        return pod(name, container=mounts, nodeSelector={"kubernetes.io/hostname": node}, **ON_THE_CLAIM)

    run_pod(on("first", "node-01"))
    run_pod(on("far", "node-02"), waits=False)
    run_pod(on("near", "node-01"))
    eventually(lambda: "already used by pod(s) first" in in_lab_shell("kubectl describe pod far").stdout)
    assert "ContainerCreating" in in_lab_shell("kubectl get pod far").stdout
    inside("near", "echo moved > /data/a")
    in_lab_shell("kubectl delete pod first near; kubectl wait --for=condition=Ready pod/far --timeout=60s")
    assert inside("far", "cat /data/a") == "moved\n"


def test_a_replay_repeats_a_restart_that_took_new_variables(home):
    session = started(home, LAB)
    in_lab_shell("kubectl create configmap c --from-literal A=old")
    run_pod(deployment("web", 1, container={"envFrom": [{"configMapRef": {"name": "c"}}]}))
    in_lab_shell("""kubectl patch configmap c -p '{"data": {"A": "new"}}'""")
    assert inside("deployment/web", "echo $A; kill 1") == "old\n"
    eventually(lambda: in_lab_shell("kubectl exec deployment/web -- printenv A || true").stdout == "new\n")
    in_lab_shell("""kubectl patch configmap c -p '{"data": {"A": "later"}}'""")
    session.check()
    assert not replay(session, read_journal(session.work_dir.journal).shared().steps)
    assert inside("deployment/web", "echo $A") == "new\n"


@pytest.mark.parametrize(
    "container",
    [
        {"image": "ghcr.io/shop/anything:1"},
        {"image": "registry.made-up.test/web:1"},
        {"command": ["nc", "-l", "-p", "81"]},
    ],
)
def test_no_goal_is_met_by_a_guess_that_the_learner_brought_in(home, container):
    session = started(home, LAB)
    in_lab_shell(session.scenario.fixes()[0].text)
    assert session.check().passed
    patch = {"spec": {"template": {"spec": {"containers": [{"name": "more", "image": "alpine", **container}]}}}}
    in_lab_shell(f"kubectl patch deployment payments-api -n payments-prod -p {shlex.quote(json.dumps(patch))}")
    assert "The simulator cannot tell" in " ".join(result.message for result in session.check().results)
    assert session.check().score < 100


@pytest.mark.slow
def test_a_journal_of_scripts_that_run_away_is_graded_all_the_same(home):
    session = started(home, LAB)
    scripts = ["until false; do :; done", "f() { f & f & wait; }; f", "until false; do seq 99999; done", "( " * 9000]
    for number, text in enumerate(scripts):
        run_pod(deployment(f"bad-{number}", 3, container={"command": ["sh", "-c", text]}), waits=False)
    in_lab_shell(session.scenario.fixes()[0].text)
    assert not failed(session)
    steps = read_journal(session.work_dir.journal).shared().steps
    where = {"namespace": "default", "name": "absent", "node": "node-01", "container": "web"}
    forged = [step_of(do="exec", content={"/a": {}}, **where), step_of(do="restarted", count=999999, **where)]
    assert list(replay(session, [*steps, *forged])) == [len(steps), len(steps) + 1]
    assert not failed(session)


@pytest.mark.slow
def test_more_scripts_than_the_supervisor_can_run_slow_down_and_stop_nothing(home):
    session = started(home, LAB)
    probe = {"exec": {"command": ["test", "-f", "/tmp/a"]}, "periodSeconds": 1}
    busy = {"command": ["sh", "-c", "while sleep 0.01; do date > /tmp/a; done"], "readinessProbe": probe}
    run_pod(deployment("busy", 100, container=busy, terminationGracePeriodSeconds=0), waits=False)
    in_lab_shell("kubectl rollout status deployment/busy --timeout=300s")
    in_lab_shell(session.scenario.fixes()[0].text)
    assert not failed(session)
    first = inside("deployment/busy", "cat /tmp/a")
    eventually(lambda: inside("deployment/busy", "cat /tmp/a") != first)
