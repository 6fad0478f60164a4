"""`ssh NODE` in a lab's shell."""

import os
import pty
import shlex
import subprocess

import pytest

from clusters.tests.journal.entries import step_of
from clusters.tests.sim.rig import eventually
from schedlab.runner.journal import read_journal
from schedlab.session_factory import lab_session
from schedlab_clusters.parts.machine.commands import Scripts

from .replaying import replay
from .running import SCHEDLAB, in_lab_shell

CONFIG = "/var/lib/kubelet/config.yaml"
SCHEDULER = "/etc/kubernetes/manifests/kube-scheduler.yaml"


def started(home, lab):
    session = lab_session(home, lab, 0, "sim")
    session.take_over()
    return session


def typed(session, node, text):
    """What the console prints, and its exit status."""
    ran = session.cluster.call(Scripts.run_on, node, text, False)
    return ran.output + ran.errors, ran.status


def failed(session):
    return [result.id for result in session.check().results if not result.passed]


def test_the_text_commands_print_what_the_real_ones_do(home, tmp_path):
    session = started(home, "node-not-ready")
    make = "cat > f <<'END'\nalpha: 1\n  beta: (two)\ngamma: a+b\nAlpha: 1.5\n\nlast/one\nEND\n"
    scripts = [
        "sed 's/a/[&]/g' f",
        r"sed -E 's/^( *)([a-z]+): (.*)/\1\3=\2/' f",
        r"sed 's,\(last\)/one,\1,; /^$/d' f",
        "sed -n '2,/Alpha/p' f",
        "sed -e '1i top' -e '$a end' -e '/beta/c gone' f",
        "sed -i.bak 's/(two)/2/' f && cat f.bak f",
        "grep -in alpha f",
        "grep 'a+b' f; grep -E 'a+b' f || echo none",
        "grep -c '^[[:space:]]' f; grep -v : f | wc -l",
        "grep -A1 beta f | tail -1",
        "head -2 f | tee -a f > /dev/null; cat -n f",
        "echo 'a  b' \"c | d\" e\\ f # no more",
        "mkdir -p d/e && cp f d/e/g.yaml && mv d/e d/h && cat d/*/*.yaml | head -n 1",
        "rm -r d; ls d 2>/dev/null || echo gone",
    ]
    for script in scripts:
        real = subprocess.run(["bash", "-c", make + script], cwd=tmp_path, capture_output=True, text=True)
        assert typed(session, "node-01", f"cd /tmp\n{make}{script}") == (real.stdout, real.returncode), script


def test_what_the_console_lacks_is_refused_by_name_and_the_computer_is_not_touched(home, tmp_path):
    session, own = started(home, "node-not-ready"), tmp_path / "own"
    own.write_text("mine")
    refusals = {
        "curl example.test": "The network, which curl needs to reach example.test, is not simulated",
        "kubeadm init": "The program kubeadm is not simulated",
        "kubctl get pods": "kubctl: command not found",
        "kubectl get pods": "use the lab's terminal",
        f"sudo bash -c 'python3 {own}'": "python3 is not simulated",
        f"a=$(cat {own})": "No such file",
        f"sudo cat {own}": "No such file",
        f"sudo rm ../../..{own}": "No such file",
        "cat /etc/kubernetes/kubelet.conf": "Permission denied",
        "sudo rm -rf /tmp": "Device or resource busy",
        "sudo ln -s /tmp /etc/link": "a link on a node is not simulated",
        "seq 20000 | sudo tee /etc/large": "at most 64 KiB",
        "while :; do :; done": "stopped at a limit",
        f"sudo echo x > {CONFIG}": "Permission denied",
        "systemctl stop kubelet": "Access denied",
        "sudo systemctl mask kubelet": "`systemctl mask` is not simulated",
        "sudo rm /etc/kubernetes/manifests/etcd.yaml": "cannot run without it",
        "sudo reboot": "Reboot a worker",
    }
    for command, reason in refusals.items():
        shown, status = typed(session, "control-plane", command)
        assert status and reason in shown, (command, shown)
    assert typed(session, "node-01", f"sudo mkdir -p {tmp_path} && echo x | sudo tee {own}")[1] == 0
    assert own.read_text() == "mine"


def test_a_candidates_habits_work(home):
    session = started(home, "evicted-under-pressure")
    habits = {
        "for unit in kubelet containerd; do echo $unit=$(systemctl is-active $unit); done": "containerd=active",
        "ps aux | grep [k]ubelet": "--config=/var/lib/kubelet/config.yaml",
        "whereis kubelet; kubelet --version": "kubelet: /usr/bin/kubelet\nKubernetes v1.",
        "sudo service kubelet stop; ss -tln | grep -c 10250; sudo service kubelet start": "0\n",
        "sudo journalctl -u kubelet --since '5 min ago' | grep -i evict": "pod is evicted successfully",
        "sudo journalctl -u kubelet --since '2999-01-01 10:00'": "-- No entries --",
        "sudo crictl pods": "kube-proxy",
        "curl -s localhost:10248/healthz": "ok",
        "sudo openssl x509 -noout -subject -in /etc/kubernetes/pki/ca.crt": "subject=CN=kubernetes",
        "sudo sh -c 'cat /var/log/pods/kube-system_kube-proxy*/*/0.log'": " stdout F ",
        "cat /var/log/containers/kube-proxy*": " stdout F ",
        "ls /etc/cni/net.d": ".conflist",
        "seq 3 | while read n; do sudo echo -n $n; done": "123",
        "sudo mv /etc/cni /tmp && ls /tmp/cni/net.d && sudo mv /tmp/cni /etc/": ".conflist",
        r"sudo journalctl -u kubelet | grep -E '(\w+ ?)+ error$' || echo none": "none",
    }
    for command, words in habits.items():
        shown, status = typed(session, "node-01", command)
        assert words in shown and not status, (command, shown)
    assert (
        in_lab_shell("yes | ssh node-01 head -1; seq 100000 | ssh node-01 'grep -v zzz | wc -l'").stdout
        == "y\n100000\n"
    )
    too_long = "{ echo \"cat > /tmp/f <<'END'\"; seq 100000; echo END; } | ssh node-01"
    assert "at most 128 KiB" in in_lab_shell(too_long, expect=2).stderr


@pytest.mark.parametrize(
    ("drop_in", "logged"),
    [
        ("[Service]\nExecStart=/usr/bin/kubelet --config=/var/lib/kubelet/config.yaml", "more than one ExecStart="),
        ("[Service]\nExecStart=", "has no ExecStart="),
        ("[Service]\nEnvironmentFile=/etc/absent", "Failed to load environment files"),
    ],
)
def test_a_drop_in_that_systemd_refuses_starts_no_kubelet(home, drop_in, logged):
    session = started(home, "kubelet-will-not-start")
    in_lab_shell(session.scenario.fixes()[0].text)
    folder = "/etc/systemd/system/kubelet.service.d"
    typed(
        session, "node-02", f"sudo -i\nmkdir -p {folder}\necho '{drop_in}' > {folder}/20.conf\nsystemctl daemon-reload"
    )
    typed(session, "node-02", "sudo systemctl restart kubelet")
    assert logged in typed(session, "node-02", "sudo journalctl -u kubelet")[0]
    assert "lasting" in failed(session)


def test_a_name_like_a_nodes_never_reaches_the_users_own_ssh(home, tmp_path, monkeypatch):
    started(home, "node-not-ready")
    for program in ("ssh", "scp", "sftp"):
        (tmp_path / program).write_text(f'#!/bin/sh\necho "own {program} $*"\n')
        (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    refused = [
        "ssh node01 true",
        "ssh root@10.89.0.77 true",
        "ssh ip-10-0-1-5.ec2.internal true",
        "ssh -J node-01 example.com true",
        "ssh -o HostName=node-01 example.com true",
        "scp file node-01:/tmp",
        "sftp NODE-01",
    ]
    done = in_lab_shell("\n".join([*(f"if {line}; then exit 1; fi" for line in refused), "ssh git@example.com ls"]))
    assert done.stdout == "own ssh git@example.com ls\n"
    assert "node01 is not a node of this lab" in done.stderr
    assert in_lab_shell("ssh -o StrictHostKeyChecking=no root@node-01 'hostname; whoami'").stdout == "node-01\nroot\n"


def test_a_kubelet_is_repaired_with_the_learners_editor_and_the_journal_repeats_it(home, tmp_path, monkeypatch):
    session = started(home, "kubelet-will-not-start")
    assert "client-ca.crt: no such file" in typed(session, "node-02", "sudo journalctl -u kubelet | tail")[0]
    monkeypatch.setenv("VISUAL", "sed -i s/client-ca.crt/ca.crt/")
    keyboard, terminal = pty.openpty()
    command = f'eval "$({shlex.join(SCHEDLAB)} env)"; ssh node-02'
    with subprocess.Popen(["bash", "-c", command], stdin=terminal, stdout=subprocess.PIPE, text=True) as console:
        os.write(keyboard, f"sudo -i\nvi {CONFIG}\nsystemctl restart kubelet\nexit\nexit\n".encode())
        assert "root@node-02:~# " in console.communicate(timeout=120)[0]
    os.close(keyboard)
    os.close(terminal)
    assert failed(session) == ["lasting"]

    in_lab_shell("ssh node-02 sudo systemctl enable kubelet")
    assert not failed(session)
    assert not replay(session, read_journal(session.work_dir.journal).steps)
    assert not failed(session)
    in_lab_shell("schedlab fail-node node-02; ! ssh node-02 true; schedlab restore-node node-02")
    assert not failed(session)


@pytest.mark.parametrize(
    ("edit", "logged"),
    [
        ("s/--leader-elect=/--leader-elects=/", "unknown flag: --leader-elects"),
        ("s,--kubeconfig=.*,--kubeconfig=/etc/kubernetes/none.conf,", "stat /etc/kubernetes/none.conf: no such file"),
    ],
)
def test_a_scheduler_with_a_wrong_flag_crash_loops_and_schedules_nothing(home, edit, logged):
    session = started(home, "scheduler-down")
    in_lab_shell(f"ssh control-plane \"sudo sed -i.good '{edit}' /etc/kubernetes/kube-scheduler.yaml\"")
    in_lab_shell(session.scenario.fixes()[0].text)
    pod = "kube-scheduler-control-plane -n kube-system"
    eventually(lambda: "CrashLoopBackOff" in in_lab_shell(f"kubectl get pod {pod} -o yaml --ignore-not-found").stdout)
    assert logged in in_lab_shell(f"kubectl logs {pod}").stdout
    assert session.check().score == 30
    in_lab_shell(f"ssh control-plane sudo mv /etc/kubernetes/kube-scheduler.yaml.good {SCHEDULER}")
    assert session.check().passed


def test_no_lab_passes_while_the_controller_manager_is_stopped(home):
    session = started(home, "node-not-ready")
    in_lab_shell(session.scenario.fixes()[0].text)
    assert session.check().passed
    in_lab_shell("ssh control-plane sudo mv /etc/kubernetes/manifests/kube-controller-manager.yaml /tmp")
    assert "control-plane-runs" in failed(session)
    in_lab_shell("ssh control-plane sudo mv /tmp/kube-controller-manager.yaml /etc/kubernetes/manifests")
    assert session.check().passed
    assert not replay(session, read_journal(session.work_dir.journal).steps)
    assert session.check().passed

    in_lab_shell("ssh control-plane sudo rm /etc/kubernetes/manifests/kube-controller-manager.yaml")
    assert started(home, "selector-mismatch").check().score == 0


def test_a_journals_steps_cannot_do_what_the_console_refuses(home):
    steps = [
        step_of(do="node-files", node="nowhere", content={"/tmp/a": ""}),
        step_of(do="node-files", node="node-01", content={"/../a": ""}),
        step_of(do="node-files", node="control-plane", content={"/etc/kubernetes/manifests/etcd.yaml": None}),
        step_of(do="systemctl", node="node-01", resource="mask", name="kubelet"),
        step_of(do="systemctl", node="control-plane", resource="reboot"),
    ]
    assert len(replay(started(home, "node-not-ready"), steps)) == len(steps)
