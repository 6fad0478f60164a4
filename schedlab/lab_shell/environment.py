"""The lab's environment variables.

They depend on the home alone, never on the running cluster. So a shell or kernel that was opened before any lab
started, or that outlives one, is as safe as any other.
"""

import importlib
import os
import shlex
import sys
from collections.abc import Mapping

from ..home import Home

# Each of these could name other credentials or another endpoint, or run a script that does.
_DROPPED_PREFIXES = ("AWS_", "KUBERNETES_", "BASH_ENV")
_LOOPBACK = "127.0.0.1"


def _settings(home: Home) -> dict[str, str]:
    return {
        "SCHEDLAB_HOME": str(home.folder),
        "KUBECONFIG": str(home.kubeconfig),
        "KUBECACHEDIR": str(home.tools / "kubectl-cache"),
        "KUBERC": "off",
        "AWS_CONFIG_FILE": str(home.tools / "aws-config"),
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_EC2_METADATA_DISABLED": "true",
        "BOTO_CONFIG": os.devnull,
    }


def lab_environment(home: Home, base: Mapping[str, str]) -> dict[str, str]:
    environment = {name: value for name, value in base.items() if not name.startswith(_DROPPED_PREFIXES)}
    if base.get("KUBECONFIG") != str(home.kubeconfig):
        environment["SCHEDLAB_OWN_KUBECONFIG"] = base.get("KUBECONFIG", "")
    unproxied = base.get("no_proxy") or base.get("NO_PROXY") or ""
    for name in ("no_proxy", "NO_PROXY"):
        environment[name] = unproxied if unproxied == "*" else _put_first(_LOOPBACK, unproxied, ",")
    environment["PATH"] = _put_first(str(home.tools / "bin"), base.get("PATH", os.defpath), os.pathsep)
    return environment | _settings(home)


def _put_first(entry: str, entries: str, separator: str) -> str:
    return separator.join([entry, *(other for other in entries.split(separator) if other and other != entry)])


def as_shell_script(home: Home) -> str:
    """The same changes, worked out by the shell that runs them, since its rc files may have set anything."""
    kubeconfig, tools = shlex.quote(str(home.kubeconfig)), shlex.quote(str(home.tools / "bin"))
    dropped = " ".join(rf"-e 's/^\({prefix}[A-Za-z0-9_]*\)=.*/\1/p'" for prefix in _DROPPED_PREFIXES)
    lines = [
        f'[ "${{KUBECONFIG-}}" = {kubeconfig} ] || export SCHEDLAB_OWN_KUBECONFIG="${{KUBECONFIG-}}"',
        f'for schedlab_name in $(env | sed -n {dropped}); do unset "$schedlab_name"; done; unset schedlab_name',
        *(f"export {name}={shlex.quote(value)}" for name, value in _settings(home).items()),
        'no_proxy="${no_proxy:-${NO_PROXY-}}"',
        f'case "$no_proxy" in "*" | {_LOOPBACK} | {_LOOPBACK},*) ;;',
        f'    *) no_proxy="{_LOOPBACK}${{no_proxy:+,$no_proxy}}" ;; esac',
        'export no_proxy NO_PROXY="$no_proxy"',
        f'case "$PATH" in {tools}:*) ;; *) export PATH={tools}:"$PATH" ;; esac',
        "unalias kubectl k aws ssh scp sftp 2>/dev/null || true",
        "unset -f kubectl k aws ssh scp sftp 2>/dev/null || true",
    ]
    return "".join(f"{line}\n" for line in lines)


def enter(home: Home, *, in_notebook: bool) -> None:
    """Give this process the lab's environment, including libraries that have already read the old one."""
    environment = lab_environment(home, os.environ)
    if in_notebook:
        environment["KUBE_EDITOR"] = shlex.quote(str(home.tools / "no-editor"))
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment)
    for name, module in list(sys.modules.items()):
        if name.startswith("kubernetes") and "KUBE_CONFIG_DEFAULT_LOCATION" in vars(module):
            vars(module)["KUBE_CONFIG_DEFAULT_LOCATION"] = str(home.kubeconfig)
    if "kubernetes" in sys.modules:
        importlib.import_module("kubernetes.config").load_kube_config(str(home.kubeconfig))
    if "boto3" in sys.modules:
        vars(sys.modules["boto3"])["DEFAULT_SESSION"] = None
