"""Looks for what could keep a lab from running on this machine."""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator

from schedlab_clusters.backends import every_cluster, open_cluster
from schedlab_clusters.controlplane import programs
from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..session.progress import read_progress
from ..session.spec import chosen_cluster
from ..session_factory import latest_session

_SPACE_NEEDED = 1000 * 2**20


def examine(home: Home, cluster: str | None = None) -> Iterator[tuple[bool, str]]:
    """Yield, for each check, whether it passed and what was found."""
    examinations: list[Callable[[Home], str]] = [_system, _home, _programs, _tools, _kernel, _cluster]
    for examination in examinations:
        try:
            yield True, examination(home)
        except (SchedlabError, OSError) as error:
            yield False, str(error)
    yield from open_cluster(chosen_cluster(cluster), home.folder).examine()


def _system(home: Home) -> str:
    system = f"{platform.system()} {platform.machine()}"
    if sys.platform != "linux" and system != "Darwin arm64":
        raise SchedlabError(f"The Kubernetes servers are built for Linux and Apple silicon, not for {system}.")
    return f"Python {platform.python_version()} on {system}"


def _home(home: Home) -> str:
    home.create()
    read_progress(home)
    free = shutil.disk_usage(home.folder).free
    if free < _SPACE_NEEDED:
        raise SchedlabError(f"{home.folder} has {free // 2**20} MB free. It needs 1000 MB.")
    return f"State is kept in {home.folder}"


def _programs(home: Home) -> str:
    folder = programs.find()
    if folder is None:
        return f"Kubernetes is not installed yet. The first lab downloads it to {programs.cached_prefix()}"
    for program in programs.PROGRAMS:
        flags = ["version", "--client", f"--kubeconfig={os.devnull}"] if program == "kubectl" else ["--version"]
        if subprocess.run([folder / program, *flags], env={"KUBERC": "off"}, capture_output=True).returncode:
            raise SchedlabError(f"{folder / program} does not run. Delete {folder.parent}, and start a lab again.")
    return f"etcd, kubectl and the Kubernetes servers run, from {folder}"


def _tools(home: Home) -> str:
    if not shutil.which("bash"):
        raise SchedlabError("bash is missing, and lab terminals need it. Install it with your package manager.")
    if not importlib.util.find_spec("awscli"):
        raise SchedlabError("The aws command is missing. Install it with: pip install awscli")
    return "bash and aws are installed"


def _kernel(home: Home) -> str:
    from jupyter_client.kernelspec import find_kernel_specs

    if "schedlab" not in find_kernel_specs():
        raise SchedlabError("Jupyter does not find the schedlab kernel. Install schedlab again with pip.")
    return "Jupyter has the schedlab kernel"


def _cluster(home: Home) -> str:
    if not any(cluster.is_running() for cluster in every_cluster(home.folder)):
        return "No cluster is running"
    try:
        session = latest_session(home)
        return f"The cluster runs {session.spec.lab} and answers, with {len(session.snapshot().nodes)} nodes"
    except SchedlabError as error:
        raise SchedlabError(
            f"The cluster is up but not usable. Its logs are under {home.folder}. Stop it with: schedlab stop"
        ) from error
