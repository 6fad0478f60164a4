"""A real JupyterHub on loopback, installed as the manual says, with two Unix accounts that last as long as the test."""

import json
import os
import pwd
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
import requests
import websocket

from clusters.tests.sim.rig import eventually, listening, live_processes
from schedlab.scenario.catalog import find_lab

from ..jupyter import Terminal
from ..running import committed_copy, run

pytestmark = [pytest.mark.install, pytest.mark.timeout(1200)]
LABS = ("selector-mismatch", "missing-toleration")


def _lend_libraries(prefix):
    """Where the Pythons match, pip then finds most of what it needs in place, which saves two minutes."""
    own = Path(sysconfig.get_path("purelib"))
    if (theirs := prefix / own.relative_to(sys.prefix)).is_dir() and sys.prefix != sys.base_prefix:
        unwanted = shutil.ignore_patterns("*schedlab*", "pip", "pip-*", "setuptools*", "playwright*", "mypy*")
        shutil.copytree(own, theirs, ignore=unwanted, dirs_exist_ok=True)
        for data in ("share", "etc"):
            shutil.copytree(Path(sys.prefix, data), prefix / data, ignore=unwanted, dirs_exist_ok=True)


@pytest.fixture
def installation():
    """From a git URL, with the system's Python, in a folder that all may read."""
    assert os.geteuid() == 0 and shutil.which("npm"), "this test needs root and npm"
    with tempfile.TemporaryDirectory(prefix="schedlab-hub-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        repository, prefix = committed_copy(folder / "repository"), folder / "schedlab"
        run(["/usr/bin/python3", "-m", "venv", prefix])
        _lend_libraries(prefix)
        run([prefix / "bin/pip", "install", "--quiet", f"schedlab[hub] @ git+file://localhost{repository}"])
        run(["npm", "install", "--silent", "--global", "--prefix", prefix, "configurable-http-proxy"])
        run([prefix / "bin/schedlab", "prepare"], env=os.environ | {"SCHEDLAB_CACHE": str(prefix / "cache")})
        shutil.copy(repository / "docs/hub/jupyterhub_config.py", prefix)
        shutil.rmtree(repository)
        yield prefix


@pytest.fixture
def accounts(installation):
    """The learners' group, and each learner's password."""
    group = f"sl{secrets.token_hex(3)}"
    passwords = {f"{group}-{name}": secrets.token_hex(8) for name in ("ann", "bob")}
    with ExitStack() as cleanup:
        run(["groupadd", group])
        cleanup.callback(run, ["groupdel", group])
        for name, password in passwords.items():
            run(["useradd", "-m", "-b", installation.parent, "-s", "/bin/bash", "-G", group, name])
            cleanup.callback(run, ["userdel", "--force", name])
            cleanup.callback(end_processes_of, name)
            subprocess.run(["chpasswd"], input=f"{name}:{password}".encode(), check=True)
        yield group, passwords


def processes_of(name, program=None):
    return live_processes(lambda p: p.uids().real == pwd.getpwnam(name).pw_uid and program in (None, p.name()))


def end_processes_of(name):
    for process in processes_of(name):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def hub(installation, accounts, board):
    url = f"http://127.0.0.1:{free_port()}"
    with (installation / "jupyterhub_config.py").open("a") as config:
        config.write(f"c.JupyterHub.bind_url = {url!r}\nc.JupyterHub.hub_port = {free_port()}\n")
        config.write(f"c.ConfigurableHTTPProxy.api_url = 'http://127.0.0.1:{free_port()}'\n")
        config.write(f"c.PAMAuthenticator.allowed_groups = {{{accounts[0]!r}}}\n")
    environment = {"PATH": f"{installation}/bin:{os.environ['PATH']}", "SCHEDLAB_BOARD": board.link}
    with subprocess.Popen(["jupyterhub"], cwd=installation, env=environment) as process:

        def answers():
            assert process.poll() is None
            with suppress(requests.ConnectionError), Learner.browser() as browser:
                return browser.get(f"{url}/hub/login").ok

        try:
            eventually(answers, 180)
            yield url
        finally:
            process.terminate()


class Learner:
    @staticmethod
    def browser():
        session = requests.Session()
        session.trust_env = False
        return session

    def __init__(self, hub, name, password):
        self.hub, self.name, self.web = hub, name, self.browser()
        self.web.get(f"{hub}/hub/login")
        self.web.post(f"{hub}/hub/login", {"username": name, "password": password, "_xsrf": self.web.cookies["_xsrf"]})
        eventually(lambda: "jupyter-config-data" in self.web.get(f"{hub}/user/{name}/lab").text, 300)
        self.home = Path(pwd.getpwnam(name).pw_dir)

    def ask(self, method, path, **options):
        headers = {"X-XSRFToken": self.web.cookies.get("_xsrf", path=f"/user/{self.name}/")}
        return self.web.request(method, f"{self.hub}/user/{self.name}/{path}", headers=headers, **options)

    def terminal(self):
        address = f"{self.hub}/user/{self.name}/terminals/websocket/{self.ask('POST', 'api/terminals').json()['name']}"
        cookie = self.web.prepare_request(requests.Request("GET", address)).headers["Cookie"]
        return Terminal(websocket.create_connection(f"ws{address[4:]}", 240, cookie=cookie, http_no_proxy=["*"]))

    def solve(self, lab):
        assert self.ask("GET", "api/contents/start-here.ipynb").ok
        assert self.ask("POST", "api/kernels", json={"name": "schedlab"}).ok
        self.shell = self.terminal()
        self.shell.run(f"schedlab start {lab}")
        fix = sorted(find_lab(lab).glob("fixes/*.sh"))[0].read_text()
        assert self.ask("PUT", "api/contents/fix.sh", json={"type": "file", "format": "text", "content": fix}).ok
        assert "Passed" in self.shell.run("bash -e ~/labs/fix.sh && schedlab check")
        return self


PROBE = """
import json, os, socket, ssl, sys, urllib3
run, *ports = sys.argv[1:]
own = json.load(open(os.environ["SCHEDLAB_HOME"] + "/sim/run/state.json"))
for name in ("etcd.sock:0", "egress.sock", "state.json"):
    try:
        socket.socket(socket.AF_UNIX).connect(f"{run}/{name}") if "sock" in name else open(f"{run}/{name}")
    except PermissionError:
        print("denied")
urllib3.disable_warnings()
pool, (api, control) = urllib3.PoolManager(cert_reqs=ssl.CERT_NONE), ports
for url, header in (
    (f"https://127.0.0.1:{api}/api/v1/nodes", "Bearer " + own["tokens"]["kubernetes-admin"]),
    (f"http://127.0.0.1:{control}/control/usage", "Bearer " + own["control_token"]),
    (f"http://127.0.0.1:{control}/", f"AWS4-HMAC-SHA256 Credential={own['cloud_key']}/"),
):
    print("answer", pool.request("POST", url, body="{}", headers={"Authorization": header}).status)
"""


def test_two_learners_solve_labs_at_once_and_cannot_reach_each_other(installation, accounts, hub, board):
    with ThreadPoolExecutor() as pool:
        ann, bob = pool.map(lambda login, lab: Learner(hub, *login).solve(lab), accounts[1].items(), LABS)
    passed = [(learner.name, lab, "True") for learner, lab in zip((ann, bob), LABS, strict=True)]
    eventually(lambda: [(row["name"], row["lab"], row["passed"]) for row in board.sheet()] == passed)

    assert ann.web.get(f"{hub}/user/{bob.name}/api/contents").status_code == 403
    folder = bob.home / ".local/share/schedlab/sim/run"
    state = json.loads((folder / "state.json").read_text())
    (ann.home / "probe.py").write_text(PROBE)
    screen = ann.shell.run(f"python ~/probe.py {folder} {state['api_port']} {state['control_port']}")
    assert screen.count("denied") == 3 and re.findall(r"answer (\d+)", screen) == ["401", "401", "403"]
    # Beside those two ports there are Jupyter's, and one where the kernel takes its children's output, by a secret.
    eventually(lambda: len(listening(processes_of(bob.name))) == 4)
    assert {address.ip for address in listening(processes_of(bob.name))} == {"127.0.0.1"}
    [server] = processes_of(bob.name, "kube-apiserver")
    assert server.exe().startswith(str(installation))
    ann.shell.run(f"test ! -w {server.exe()} && ! env | grep -q {board.link.rpartition('/')[2]}")

    ann.web.get(f"{hub}/hub/logout")
    eventually(lambda: not processes_of(ann.name))
    assert "Passed" in bob.shell.run("schedlab check")

    # With no network at all, her work comes back.
    again = f"SCHEDLAB_CACHE={installation}/cache PATH={installation}/bin:$PATH; export SCHEDLAB_CACHE; "
    again += f"schedlab start {LABS[0]} && schedlab check; status=$?; schedlab stop; exit $status"
    run(["unshare", "--net", "sh", "-ec", f"ip link set lo up; su - {ann.name} -c {shlex.quote(again)}"])
