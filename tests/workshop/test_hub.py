"""A real JupyterHub on loopback, installed as the manual says, with two Unix accounts that last as long as the test."""

import csv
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
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import requests
import websocket

from clusters.tests.sim.rig import eventually, listening, live_processes
from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from ..jupyter import Terminal
from ..running import FIX, committed_copy, run
from .test_plain_jupyter import NEWS_SETTINGS

pytestmark = [pytest.mark.install, pytest.mark.timeout(1200)]
LABS = ("selector-mismatch", "missing-toleration")


def _lend_libraries(prefix):
    """Where the Pythons match, pip then finds most of what it needs in place, which saves two minutes."""
    own = Path(sysconfig.get_path("purelib"))
    if (theirs := prefix / own.relative_to(sys.prefix)).is_dir() and sys.prefix != sys.base_prefix:
        # pip writes a library's commands only if it installs the library itself.
        with_commands = ("*schedlab*", "nbgrader-*")
        unwanted = shutil.ignore_patterns(*with_commands, "pip", "pip-*", "setuptools*", "playwright*", "mypy*")
        shutil.copytree(own, theirs, ignore=unwanted, dirs_exist_ok=True)
        for data in ("share", "etc"):
            shutil.copytree(Path(sys.prefix, data), prefix / data, ignore=unwanted, dirs_exist_ok=True)


@pytest.fixture(scope="module")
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
        shutil.copy(repository / "docs/hub/jupyterhub_config.py", prefix / "from_the_manual.py")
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
    manual = (installation / "from_the_manual.py").read_text()
    config = f"{manual}c.PAMAuthenticator.allowed_groups = {{{accounts[0]!r}}}\n"
    with running_hub(installation, config, {"SCHEDLAB_BOARD": f"{board.link}/"}) as url:
        yield url


@contextmanager
def running_hub(installation, config, settings):
    url = f"http://127.0.0.1:{free_port()}"
    config += f"c.JupyterHub.bind_url = {url!r}\nc.JupyterHub.hub_port = {free_port()}\n"
    config += f"c.ConfigurableHTTPProxy.api_url = 'http://127.0.0.1:{free_port()}'\nc.JupyterHub.db_url = 'sqlite://'\n"
    (installation / "jupyterhub_config.py").write_text(config)
    environment = {"PATH": f"{installation}/bin:{os.environ['PATH']}"} | settings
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

    def __init__(self, hub, name, password, account=None):
        self.hub, self.name, self.web = hub, name, self.browser()
        self.web.get(f"{hub}/hub/login")
        self.web.post(f"{hub}/hub/login", {"username": name, "password": password, "_xsrf": self.web.cookies["_xsrf"]})
        eventually(lambda: "jupyter-config-data" in self.web.get(f"{hub}/user/{name}/lab").text, 300)
        self.home = Path(pwd.getpwnam(account or name).pw_dir)

    def ask(self, method, path, **options):
        headers = {"X-XSRFToken": self.web.cookies.get("_xsrf", path=f"/user/{self.name}/")}
        return self.web.request(method, f"{self.hub}/user/{self.name}/{path}", headers=headers, **options)

    def terminal(self):
        address = f"{self.hub}/user/{self.name}/terminals/websocket/{self.ask('POST', 'api/terminals').json()['name']}"
        cookie = self.web.prepare_request(requests.Request("GET", address)).headers["Cookie"]
        return Terminal(websocket.create_connection(f"ws{address[4:]}", 240, cookie=cookie, http_no_proxy=["*"]))

    def solve(self, lab):
        assert all(self.ask("GET", f"api/contents/{name}.ipynb").ok for name in ("start-here", "drills/lab"))
        assert self.ask("GET", NEWS_SETTINGS).json()["schema"]["properties"]["fetchNews"]["default"] == "false"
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

    board.start_a_new_room()
    bob.shell.run(f"! schedlab hand && schedlab join {board.link} && schedlab hand")
    assert [(row["name"], row["hand_up"]) for row in board.sheet()] == [(bob.name, "True")]

    ann.web.get(f"{hub}/hub/logout")
    eventually(lambda: not processes_of(ann.name))
    assert "Passed" in bob.shell.run("schedlab check")

    # With no network at all, her work comes back.
    again = f"SCHEDLAB_CACHE={installation}/cache PATH={installation}/bin:$PATH; export SCHEDLAB_CACHE; "
    again += f"schedlab start {LABS[0]} && schedlab check; status=$?; schedlab stop; exit $status"
    run(["unshare", "--net", "sh", "-ec", f"ip link set lo up; su - {ann.name} -c {shlex.quote(again)}"])


# The login ann runs as the Unix account GROUP-ann.
OTHER_ACCOUNTS = """
from jupyterhub.spawner import LocalProcessSpawner, set_user_setuid

class Spawner(LocalProcessSpawner):
    def make_preexec_fn(self, name):
        return set_user_setuid(f"{GROUP}-{name}")

    def user_env(self, env):
        account = pwd.getpwnam(f"{GROUP}-{self.user.name}")
        return env | {"USER": account.pw_name, "HOME": account.pw_dir, "SHELL": account.pw_shell}

c.JupyterHub.spawner_class, c.JupyterHub.authenticator_class = Spawner, "dummy"
c.Authenticator.allow_all = True
c.Spawner.environment, c.Spawner.post_stop_hook, c.Spawner.args = SETTINGS, None, []
"""


def test_an_assignment_on_a_hub_whose_accounts_are_not_named_like_the_logins(installation, accounts, tmp_path):
    group, exchange, course = accounts[0], installation.parent / "exchange", tmp_path / "k8s"
    exchange.mkdir(0o755)
    settings = installation / "etc/jupyter/nbgrader_config.py"
    settings.write_text(f"c.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'k8s'\n")
    environment = os.environ | {"PATH": f"{installation}/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}

    def as_instructor(script):
        return run(["sh", "-ec", script], cwd=tmp_path, env=environment).stdout

    def hand_in(hub, login):
        student = Learner(hub, login, "any", f"{group}-{login}")
        shell = student.terminal()
        shell.run("cd ~/labs && nbgrader fetch_assignment ps1")
        if login == "ann":
            fix = load_scenario(find_lab(LABS[0]), seed_for(f"{group}-ann", "ps1", "task-1")).variant.text(FIX)
            student.ask("PUT", "api/contents/fix.sh", json={"type": "file", "format": "text", "content": fix})
            shell.run("schedlab start ps1/labs/task-1 && bash -e fix.sh && schedlab check && schedlab stop")
        shell.run("nbgrader submit ps1")

    as_instructor(f"schedlab assign {LABS[0]} --name ps1 --course k8s --hide-names")
    as_instructor("cd k8s; nbgrader generate_assignment ps1; nbgrader release_assignment ps1")
    config = f"{(installation / 'from_the_manual.py').read_text()}GROUP = {group!r}\n{OTHER_ACCOUNTS}"
    with running_hub(installation, config, {}) as hub, ThreadPoolExecutor() as pool:
        list(pool.map(lambda login: hand_in(hub, login), ("ann", "bob")))
    as_instructor("cd k8s; nbgrader collect ps1; nbgrader autograde ps1; nbgrader export")
    with (course / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {f"{group}-ann": 100, f"{group}-bob": 0}
    rows = json.loads(as_instructor("schedlab grade k8s --json"))
    assert [(row["status"], row["score"]) for row in rows] == [("graded", 100), ("missing", None)]
