"""Getting the Kubernetes programs, when the network lets one down."""

import hashlib
import io
import json
import os
import platform
import shutil
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from schedlab_clusters.controlplane import programs
from schedlab_clusters.errors import SchedlabError

from .running import SCHEDLAB, in_lab_shell, run, schedlab


def test_with_no_network_it_says_what_is_missing_and_how_to_bring_it(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_CACHE", str(tmp_path / "cache"))
    if programs.find():
        pytest.skip("this environment has the programs itself, so nothing is downloaded")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        channel = f"http://127.0.0.1:{refusing.getsockname()[1]}/conda-forge"
        environment = os.environ | {"SCHEDLAB_CHANNEL": channel, "no_proxy": "*", "NO_PROXY": "*"}
        message = schedlab("start", "selector-mismatch", expect=2, env=environment).stderr
    assert "kube-apiserver" in message and "micromamba create" in message and str(programs.cached_prefix()) in message
    assert programs.find() is None


@pytest.fixture
def channel(request, tmp_path, monkeypatch):
    """Serves a package for each one that schedlab asks for. While `cuts` is set, it hangs up halfway through them."""
    files, index = {}, {}
    packages = [
        (f"kubernetes-{part}", version)
        for part in ("server", "client")
        for version in getattr(request, "param", ["1.34.0"])
    ]
    for name, version in [*packages, ("etcd", "3.5.0"), ("awscli", "2.30.0")]:
        about = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": "noarch"}
        own = [f"bin/{program}" for program in programs.PROGRAMS if name == "kubernetes-server"]
        own += ["bin/python"] * (name == "awscli")
        members = {"info/index.json": json.dumps(about), "info/files": "\n".join(own)} | dict.fromkeys(own, "whole")
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
            for path, text in members.items():
                member = tarfile.TarInfo(path)
                member.size, member.mode = len(text), 0o755
                archive.addfile(member, io.BytesIO(text.encode()))
        body = files[f"/noarch/{name}-{version}-0.tar.bz2"] = packed.getvalue()
        index[f"{name}-{version}-0.tar.bz2"] = about | {"size": len(body), "sha256": hashlib.sha256(body).hexdigest()}
    files["/noarch/repodata.json"] = json.dumps({"info": {"subdir": "noarch"}, "packages": index}).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if server.cuts and ".tar." in self.path else body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        server.cuts = False
        monkeypatch.delenv("SCHEDLAB_KUBERNETES", raising=False)
        monkeypatch.setenv("SCHEDLAB_CHANNEL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SCHEDLAB_CACHE", str(tmp_path / "cache"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "*")
        yield server
        server.shutdown()


def test_a_download_that_is_cut_short_is_never_used_and_the_next_one_works(own_home, channel):
    if programs.find():
        pytest.skip("this environment has the programs itself, so nothing is downloaded")
    channel.cuts = True
    assert "try again" in schedlab("prepare", expect=2).stderr
    assert programs.find() is None
    channel.cuts = False
    schedlab("prepare")
    assert (programs.find() / "etcd").read_text() == "whole"


def test_prepare_fails_without_aws_unless_it_fills_a_workspace_as_on_a_hub(own_home, channel, tmp_path):
    schedlab("prepare")
    shutil.rmtree(tmp_path / "cache/awscli-2")
    for path in (tmp_path / "cache", *(tmp_path / "cache").iterdir()):
        path.chmod(0o555)
    # Otherwise root could write there.
    as_a_learner = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    prepare = [*as_a_learner, *SCHEDLAB, "prepare"]
    assert "aws command is missing" in run(prepare, expect=2).stderr
    assert "aws command is missing" in run([*prepare, "--workspace", tmp_path / "labs"]).stdout


@pytest.mark.parametrize("channel", [["1.33.4", "1.36.2", "1.37.3"]], indirect=True)
def test_a_platform_that_lacks_the_default_gets_the_nearest_newer_version(own_home, channel, monkeypatch):
    if programs.find():
        pytest.skip("this environment has the programs itself, so nothing is downloaded")
    said = schedlab("prepare").stderr
    assert "has no Kubernetes 1.34" in said and "This is Kubernetes 1.36" in said
    assert schedlab("--version").stdout.endswith("for Kubernetes 1.36\n")
    monkeypatch.setenv("SCHEDLAB_KUBERNETES", "1.35")
    said = schedlab("prepare", expect=2).stderr
    assert "one of 1.33, 1.36, 1.37" in said and "network" not in said


@pytest.mark.parametrize(
    ("system", "machine", "answers", "advice"),
    [
        ("Darwin", "arm64", "exit 1", "softwareupdate --install-rosetta"),
        ("Darwin", "x86_64", "echo 1", "a Python for Apple silicon"),
        ("Darwin", "x86_64", "exit 1", "Linux virtual machine"),
        ("Linux", "armv7l", "", "no Kubernetes servers for Linux armv7l"),
        ("Windows", "AMD64", "", "WSL2"),
    ],
)
def test_an_unsupported_platform_is_told_before_any_download(
    channel, tmp_path, monkeypatch, system, machine, answers, advice
):
    if programs.find():
        pytest.skip("this environment has the programs itself, so nothing is downloaded")
    for program in ("arch", "sysctl"):
        (tmp_path / program).write_text(f"#!/bin/sh\n{answers}\n")
        (tmp_path / program).chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    with pytest.raises(SchedlabError, match=advice):
        programs.ensure(lambda done, total: None)
    assert not (tmp_path / "cache").exists()


@pytest.mark.slow
def test_aws_is_fetched_when_it_is_first_typed_and_a_lab_starts_without_it(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEDLAB_KUBERNETES", str(programs.ensure(lambda done, total: None)))
    monkeypatch.setenv("SCHEDLAB_CACHE", str(tmp_path / "cache"))
    nowhere = os.environ | {"SCHEDLAB_CHANNEL": (tmp_path / "no-channel").as_uri()}
    assert "The aws command is not installed" in schedlab("start", "asg-limit", env=nowhere).stderr
    done = in_lab_shell("aws --version; aws autoscaling describe-auto-scaling-groups")
    assert "Getting the aws command" in done.stderr
    assert done.stdout.startswith("aws-cli/2.") and "MaxSize" in done.stdout
