"""Writes the scripts and credentials that lab shells and kernels use."""

import json
import logging
import os
import shlex
import shutil
import signal
import sys
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from schedlab_clusters.controlplane import conda
from schedlab_clusters.files import write_file
from schedlab_clusters.kube.yaml_reader import Dialect, Rules, read_yaml

from ..home import Home
from . import aws_cli
from .environment import as_shell_script

if TYPE_CHECKING:
    from schedlab_clusters.cluster import Access

_PROGRAMS = {"bin/kubectl": "kubectl", "bin/k": "kubectl", "bin/aws": "aws", "bin/schedlab": "schedlab"}
_SCRIPTS = {
    **_PROGRAMS,
    **dict.fromkeys(("bin/ssh", "bin/scp", "bin/sftp"), "ssh"),
    **{name: name for name in ("no-editor", "require-lab", "bashrc", "completion")},
    "zsh/.zshenv": "zshenv",
    "zsh/.zshrc": "zshrc",
}
_SHELLS = "shells"  # each lab shell leaves a file here, whose name is its process id
# Nothing can listen on port 0. With no address at all, the tools would fall back on their defaults.
_NOWHERE = "127.0.0.1:0"
_NO_CLUSTER = {
    "apiVersion": "v1",
    "kind": "Config",
    "clusters": [{"name": "no-lab", "cluster": {"server": f"https://{_NOWHERE}"}}],
    "users": [{"name": "nobody", "user": {"token": "none"}}],
    "contexts": [{"name": "no-lab", "context": {"cluster": "no-lab", "user": "nobody"}}],
    "current-context": "no-lab",
}


class RunningLab(NamedTuple):
    name: str
    variant: str = ""  # tells it from every other variant of any lab
    start_command: str = ""


def install(home: Home) -> None:
    home.create()
    values = {"@TOOLS@": str(home.tools), "@PYTHON@": sys.executable}
    values |= {"@AWS_PYTHON@": str(aws_cli.python()), "@CACHE@": str(conda.cache_folder())}
    for target, source in _SCRIPTS.items():
        text = files(__package__).joinpath("scripts", f"{source}.sh").read_text()
        for marker, value in values.items():
            text = text.replace(marker, shlex.quote(value))
        write_file(home.tools / target, text, mode=0o700 if text.startswith("#!") else 0o600)
    write_file(home.tools / "environment", as_shell_script(home))
    (home.tools / _SHELLS).mkdir(exist_ok=True)
    if not home.kubeconfig.exists():
        disconnect(home)


def connect(home: Home, access: "Access", lab: RunningLab, *, keep_kubeconfig: bool = False) -> None:
    """Point the tools at the lab. `keep_kubeconfig` preserves a default namespace that the learner has set."""
    server = access.kubeconfig["clusters"][0]["cluster"]["server"]
    if not keep_kubeconfig or server not in home.kubeconfig.read_text(errors="replace"):
        remember_namespace(home)
        # The last lab may have defined a kind of the same name in another way.
        shutil.rmtree(home.tools / "kubectl-cache/discovery", ignore_errors=True)
        (context,), remembered = access.kubeconfig["contexts"], _namespace_file(home, lab.variant)
        if lab.variant and remembered.exists():
            context["context"]["namespace"] = remembered.read_text()
        write_file(home.kubeconfig, json.dumps(access.kubeconfig, indent=1))
    _write_aws_config(home, access.cloud_url, access.cloud_key)
    write_file(home.tools / "kubectl-path", f"{access.kubectl}\n")
    write_file(home.tools / "console-folder", f"{access.console_folder}\n")
    write_file(home.tools / "process-group", f"{access.process_group}\n")
    write_file(home.tools / "start-command", f"{lab.start_command}\n")
    write_file(home.running_variant, f"{lab.variant}\n")
    write_file(home.running_lab, f"{lab.name}\n")
    home.last_use.touch()
    home.idle_marker.unlink(missing_ok=True)
    _redraw_prompts(home)


def _redraw_prompts(home: Home) -> None:
    """The signal of a resized window is harmless to any process that has since got a shell's id."""
    for shell in (home.tools / _SHELLS).glob("[1-9]*"):
        try:
            os.kill(int(shell.name), signal.SIGWINCH)
        except (ProcessLookupError, PermissionError, ValueError):
            shell.unlink(missing_ok=True)


def _namespace_file(home: Home, variant: str) -> Path:
    return home.tools / "namespaces" / variant


def remember_namespace(home: Home) -> None:
    """Keep the default namespace that the learner set in the running lab, and note that none runs any more."""
    _keep_namespace(home)
    if home.running_variant.exists():
        home.running_variant.write_text("\n")


def _keep_namespace(home: Home) -> None:
    if not home.running_variant.exists() or not (variant := home.running_variant.read_text().strip()):
        return
    try:
        [config] = read_yaml(home.kubeconfig.read_text(encoding="utf-8-sig"), Rules(Dialect.TEXT))
        (current,) = (each["context"] for each in config["contexts"] if each["name"] == config["current-context"])
        write_file(_namespace_file(home, variant), current.get("namespace") or "default")
    except (OSError, LookupError, TypeError, ValueError) as error:
        logging.getLogger(__name__).warning("The default namespace is not kept: %r", error)


def default_namespace(home: Home, variant: str) -> str:
    """The one that the learner set in that lab."""
    _keep_namespace(home)
    path = _namespace_file(home, variant)
    return path.read_text() if path.exists() else ""


def set_default_namespace(home: Home, variant: str, namespace: str) -> None:
    """For the next time that lab is connected."""
    remember_namespace(home)
    if namespace:
        write_file(_namespace_file(home, variant), namespace)
    else:
        _namespace_file(home, variant).unlink(missing_ok=True)


def disconnect(home: Home) -> None:
    remember_namespace(home)
    home.running_lab.unlink(missing_ok=True)
    home.journal_warning.unlink(missing_ok=True)
    write_file(home.kubeconfig, json.dumps(_NO_CLUSTER, indent=1))
    _write_aws_config(home, f"http://{_NOWHERE}", "NOLAB")
    _redraw_prompts(home)


def _write_aws_config(home: Home, url: str, key: str) -> None:
    settings = {
        "region": "us-east-1",
        "endpoint_url": url,
        "aws_access_key_id": key,
        "aws_secret_access_key": "simulated",
        "max_attempts": 1,
        "cli_pager": "",
    }
    write_file(home.tools / "aws-config", "[default]\n" + "".join(f"{k} = {v}\n" for k, v in settings.items()))
