"""Getting the Kubernetes programs, when the network lets one down."""

import hashlib
import io
import json
import os
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from schedlab_clusters.controlplane import programs

from .running import schedlab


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
def channel(tmp_path, monkeypatch):
    """Serves a package for each one that schedlab asks for. While `cuts` is set, it hangs up halfway through them."""
    files, index = {}, {}
    for name, version in (("kubernetes-server", "1.34.0"), ("kubernetes-client", "1.34.0"), ("etcd", "3.5.0")):
        about = {"name": name, "version": version, "build": "0", "build_number": 0, "subdir": "noarch"}
        own = [f"bin/{program}" for program in programs.PROGRAMS if name == "kubernetes-server"]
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
