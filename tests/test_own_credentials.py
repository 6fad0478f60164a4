"""The user's own kubeconfig and AWS settings lead to a decoy on loopback, which nothing may ever call."""

import json
import os
import shutil
import socketserver
import subprocess
import sys
import threading

import pytest

from schedlab.lab_shell import aws_cli
from schedlab_clusters.controlplane import programs

from .jupyter import PLAIN_JUPYTER_LAB, jupyter_server, run_cells
from .running import SCHEDLAB, in_lab_shell, schedlab

START = 'from schedlab import Lab\nlab = Lab.start("asg-limit")'
KUBECTL = "kubectl get nodes -L eks.amazonaws.com/nodegroup"
AWS = "aws autoscaling describe-auto-scaling-groups --query 'AutoScalingGroups[].AutoScalingGroupName'"
CLIENT = """
import kubernetes
kubernetes.config.load_kube_config()
print([node.metadata.labels for node in kubernetes.client.CoreV1Api().list_node().items])
"""
BOTO = 'import boto3\nprint(boto3.client("autoscaling").describe_auto_scaling_groups())'
EVERY_WAY = [f"!{KUBECTL}", f"%%bash\n{KUBECTL}", CLIENT, f"!{AWS}", BOTO]
IN_THE_LAB = "eks-ml-training"


class Decoy(socketserver.TCPServer):
    calls = 0

    def verify_request(self, request, address):
        self.calls += 1
        return False


@pytest.fixture
def decoy(tmp_path, monkeypatch):
    with Decoy(("127.0.0.1", 0), socketserver.BaseRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url, user = f"http://127.0.0.1:{server.server_address[1]}", tmp_path / "user"
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "production", "cluster": {"server": url}}],
            "users": [{"name": "admin", "user": {"token": "decoy"}}],
            "contexts": [{"name": "production", "context": {"cluster": "production", "user": "admin"}}],
            "current-context": "production",
        }
        settings = f"region = us-east-1\nendpoint_url = {url}\nmax_attempts = 1\n"
        keys = "aws_access_key_id = DECOY\naws_secret_access_key = decoy\n"
        rc = (
            f"export KUBECONFIG=$HOME/.kube/config AWS_PROFILE=production AWS_ENDPOINT_URL={url}\n"
            "alias k='kubectl --kubeconfig ~/.kube/config'\nPS1='mine> '\n"
        )
        files = {
            ".kube/config": json.dumps(kubeconfig),
            ".aws/config": f"[default]\n{settings}[profile production]\n{settings}",
            ".aws/credentials": f"[default]\n{keys}[production]\n{keys}",
            ".bashrc": rc,
            ".zshrc": rc,
        }
        for name, text in files.items():
            (user / name).parent.mkdir(parents=True, exist_ok=True)
            (user / name).write_text(text)
        for name in [name for name in os.environ if name.startswith(("AWS_", "KUBE", "ZDOTDIR"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(user))
        monkeypatch.setenv("AWS_PROFILE", "production")
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")

        def credentials():
            return {path: path.is_file() and path.read_bytes() for path in user.glob(".[ka][uw][bs]*/**/*")}

        before = credentials()
        server.is_untouched = lambda: server.calls == 0 and credentials() == before
        yield server
        server.shutdown()


def test_outside_a_lab_each_tool_does_call_the_decoy(decoy):
    kubectl = programs.ensure(lambda done, total: None) / "kubectl"
    aws = [aws_cli.ensure(), "-m", "awscli", "autoscaling", "describe-auto-scaling-groups"]
    for command in ([kubectl, "get", "--raw=/"], aws, [sys.executable, "-c", CLIENT], [sys.executable, "-c", BOTO]):
        decoy.calls = 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as tool:
            while tool.poll() is None and not decoy.calls:
                threading.Event().wait(0.05)
            tool.kill()
        assert not decoy.is_untouched(), command


def test_every_aws_protocol_gets_a_refusal_that_it_can_read(home, tmp_path):
    calls = {"eks": "list_clusters", "ecs": "list_clusters", "ec2": "describe_instances", "s3": "list_buckets"}
    calls |= {"route53": "list_hosted_zones", "cloudwatch": "list_metrics", "iam": "list_roles"}
    tries = "import boto3\ntry:\n    boto3.client({!r}).{}()\nexcept Exception as error:\n    print(error)".format
    _, *answers = run_cells(START, *(tries(*call) for call in calls.items()), folder=tmp_path)
    assert [said for said in answers if "(InvalidAction)" not in said or "offers only" not in said or "<" in said] == []


def test_in_any_kernel_with_the_libraries_set_up_first_and_after_a_restart(home, decoy, tmp_path):
    first = "import boto3, kubernetes\nkubernetes.config.load_kube_config()\nboto3.setup_default_session()"
    unloaded = "print(kubernetes.client.CoreV1Api().list_node())"
    _, _, *answers = run_cells(first, START, unloaded, *EVERY_WAY, folder=tmp_path, kernel="python3")
    # A restarted kernel, in which the first cell has not been run again.
    answers += run_cells(*EVERY_WAY, folder=tmp_path)
    assert [answer for answer in answers if IN_THE_LAB not in answer] == []
    assert "InvalidAction" in in_lab_shell("aws sts get-caller-identity || true").stderr
    assert decoy.is_untouched()


def test_before_any_lab_has_started(own_home, decoy, tmp_path):
    failing = "try:\n    exec({!r})\nexcept Exception as error:\n    print('failed:', error)".format
    kubectl, aws, client, boto = run_cells(f"!{KUBECTL}", f"!{AWS}", failing(CLIENT), failing(BOTO), folder=tmp_path)
    assert "No lab is running" in kubectl and "No lab is running" in aws
    assert "failed:" in client and "failed:" in boto
    assert decoy.is_untouched()


@pytest.mark.parametrize(
    ("server", "shell"),
    [
        pytest.param(PLAIN_JUPYTER_LAB, "bash", id="plain-jupyter-bash"),
        pytest.param([*SCHEDLAB, "--no-browser", "--port=0"], "zsh", id="schedlab-zsh", marks=pytest.mark.slow),
    ],
)
def test_in_a_terminal_whose_rc_file_exports_them(home, decoy, tmp_path, monkeypatch, server, shell):
    assert shutil.which(shell), f"install {shell}"
    monkeypatch.setenv("SHELL", shutil.which(shell))
    schedlab("start", "asg-limit")
    with jupyter_server(server, tmp_path) as jupyter, jupyter.terminal() as terminal:
        terminal.type("", until=r"\(asg-limit\) mine> ")
        for command in (
            KUBECTL,
            KUBECTL.replace("kubectl", "k"),
            AWS,
            f"{sys.executable} -c '{BOTO.replace(chr(10), ';')}'",
        ):
            assert IN_THE_LAB in terminal.run(command)
        terminal.type("k get deployment -n analytics que\t", until="ry-engine")
    assert decoy.is_untouched()
