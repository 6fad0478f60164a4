"""Looks for what could keep a lab from running on this machine."""

import os
import platform
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from schedlab_clusters.backends import open_cluster
from schedlab_clusters.controlplane import conda, platform_support, programs
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.version import release_in

from ..home import Home
from ..lab_shell import aws_cli
from ..session.progress import read_progress
from ..session.spec import chosen_cluster
from ..session.stopping import has_cluster
from ..session_factory import latest_session
from .shared import get_programs, versions

_SPACE_NEEDED = 1000 * 2**20


def examine(home: Home, cluster: str | None = None, *, self_test: bool = False) -> Iterator[tuple[bool, str]]:
    """Yield, for each check, whether it passed and what was found."""
    examinations: list[Callable[[Home], str]] = [_system, _home, _programs, _tools, _kernel, _cluster]
    for examination in examinations:
        try:
            yield True, examination(home)
        except (SchedlabError, OSError) as error:
            yield False, str(error)
            if examination is _system:
                return
    yield from open_cluster(chosen_cluster(cluster), home.folder).examine()
    if self_test:
        from ..authoring.self_test import prove_this_machine

        get_programs()
        for finding in prove_this_machine(chosen_cluster(cluster)):
            if finding.objection:
                yield False, f"{finding.subject}: {finding.objection}"
            else:
                yield True, finding.subject


def _system(home: Home) -> str:
    if not isinstance(programs.chosen(), Path):
        platform_support.require_supported(programs.wanted_version())
    machine = f"{platform_support.name()} {platform.release()}, with {os.cpu_count()} CPUs"
    return f"{versions()}. Python {platform.python_version()} on {machine}"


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
        return f"Kubernetes is not installed yet. The first lab downloads it to {conda.cache_folder()}"
    found = []
    for program in programs.PROGRAMS:
        flags = ["version", "--client", f"--kubeconfig={os.devnull}"] if program == "kubectl" else ["--version"]
        done = subprocess.run([folder / program, *flags], env={"KUBERC": "off"}, capture_output=True, text=True)
        if done.returncode:
            is_ours = folder.is_relative_to(conda.cache_folder())
            advice = f" Delete {folder.parent.resolve()}, and start a lab again." if is_ours else ""
            raise SchedlabError(f"{folder / program} does not run.{advice}")
        found.append(f"{program} {'.'.join(map(str, release_in(done.stdout) or '?'))}")
    return f"These run, from {folder}: {', '.join(found)}. {programs.notice_about(folder)}".strip()


def _tools(home: Home) -> str:
    if not shutil.which("bash"):
        raise SchedlabError("bash is missing, and lab terminals need it. Install it with your package manager.")
    if not aws_cli.python().exists():
        return "bash is installed. The first lab with node groups downloads aws"
    return "bash and aws are installed"


def _kernel(home: Home) -> str:
    from jupyter_client.kernelspec import find_kernel_specs

    if "schedlab" not in find_kernel_specs():
        raise SchedlabError("Jupyter does not find the schedlab kernel. Install schedlab again with pip.")
    return "Jupyter has the schedlab kernel"


def _cluster(home: Home) -> str:
    if not has_cluster(home):
        return "No cluster is running"
    try:
        session = latest_session(home)
        return f"The cluster runs {session.spec.lab} and answers, with {len(session.snapshot().nodes)} nodes"
    except SchedlabError as error:
        raise SchedlabError(
            f"The cluster is up but not usable. Its logs are under {home.folder}. Stop it with: schedlab stop"
        ) from error
