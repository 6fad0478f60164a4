"""Chooses the Kubernetes programs, and installs them when this environment lacks them."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from ..errors import SchedlabError
from ..kube.version import DEFAULT, TESTED, Minor, minor_in
from . import conda, platform_support
from .conda import Progress

PROGRAMS = ("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl")
SETTING = "SCHEDLAB_KUBERNETES"
# The reset uses etcd's JSON gateway, and the start its flags. Both were checked as far as 3.7.
_ETCD = "etcd>=3.4.16,<3.8"
_UNUSED = ("kube-aggregator", "kubectl-convert", "etcdctl")
_FLAG_IN_HELP = re.compile(r"^ +(?:-\w, )?--([\w-]+)(?: (\S+))?", re.MULTILINE)


def chosen() -> Minor | Path | None:
    """A version, a folder of programs, or nothing for the default."""
    if not (text := os.environ.get(SETTING, "").strip()):
        return None
    if re.fullmatch(r"v?1\.\d{1,4}", text) and (version := minor_in(text)):
        return _supported(version)
    folder = Path(text).expanduser().absolute()
    if not folder.is_dir():
        raise SchedlabError(f"{SETTING} is {text!r}. Give a minor version such as {DEFAULT}, or a folder of programs.")
    folder = folder / "bin" if (folder / "bin/kube-apiserver").exists() else folder
    if missing := _missing_in(folder):
        raise SchedlabError(f"{SETTING} names {folder}, which lacks these programs: {', '.join(missing)}")
    _supported(version_of(folder))
    return folder


def _supported(version: Minor) -> Minor:
    if version < TESTED[0]:
        raise SchedlabError(f"{SETTING} gives Kubernetes {version}, and schedlab needs {TESTED[0]} or later.")
    return version


def _missing_in(folder: Path) -> list[str]:
    return [program for program in PROGRAMS if not os.access(folder / program, os.X_OK)]


def _installed_version(prefix: Path) -> Minor | None:
    return next((minor_in(record.name) for record in prefix.glob("conda-meta/kubernetes-server-*.json")), None)


def version_of(folder: Path) -> Minor:
    if version := _installed_version(folder.parent) or minor_in(output_of(folder / "kube-scheduler", "--version")):
        return version
    raise SchedlabError(f"{folder / 'kube-scheduler'} does not say which version it is.")


@cache
def output_of(program: Path, flag: str) -> str:
    try:
        return subprocess.run([program, flag], env={}, capture_output=True, text=True, errors="replace").stdout
    except OSError as error:
        raise SchedlabError(f"{program} does not run on {platform_support.name()}: {error.strerror}") from error


@cache
def flag_types(folder: Path, program: str) -> dict[str, str]:
    """Ask the real program which flags it takes."""
    shown = subprocess.run([folder / program, "--help"], capture_output=True, text=True, check=True, env={}).stdout
    return {name: kind or "bool" for name, kind in _FLAG_IN_HELP.findall(shown)}


def cached_prefix(version: Minor = DEFAULT) -> Path:
    return conda.cache_folder() / f"kubernetes-{version}"


def _substitute() -> Path:
    """A link to the version that is used because this platform lacks the default."""
    return conda.cache_folder() / f"instead-of-{DEFAULT}"


def find() -> Path | None:
    """The folder that holds all the programs. PATH is never searched: what is there may be of any version."""
    if isinstance(choice := chosen(), Path):
        return choice
    wanted = choice or DEFAULT
    prefixes = [prefix for prefix in (Path(sys.prefix), cached_prefix(wanted)) if _installed_version(prefix) == wanted]
    prefixes += [] if choice else [_substitute()]
    return next((prefix / "bin" for prefix in prefixes if not _missing_in(prefix / "bin")), None)


def wanted_version() -> Minor:
    """The version that a cluster would have if it started now, as far as is known with no network."""
    if found := find():
        return version_of(found)
    return choice if isinstance(choice := chosen(), Minor) else DEFAULT


def notice_about(folder: Path) -> str:
    """For a version that has not been tested."""
    if (version := version_of(folder)) in TESTED:
        return ""
    why = "" if chosen() else f"conda-forge has no Kubernetes {DEFAULT} for {platform_support.name()}. "
    return f"{why}This is Kubernetes {version}, which schedlab is not tested on. Try it: schedlab doctor --self-test"


def ensure(progress: Progress) -> Path:
    if found := find():
        return found
    platform_support.require_supported(wanted := wanted_version())
    with conda.installing():
        if found := find():
            return found
        prefix = cached_prefix(version := _nearest_available(wanted))
        if _installed_version(prefix) != version or _missing_in(prefix / "bin"):
            conda.install(prefix, _packages(version), _described(version), progress)
            for program in _UNUSED:
                (prefix / "bin" / program).unlink(missing_ok=True)
        if version == wanted:
            return prefix / "bin"
        _substitute().unlink(missing_ok=True)
        _substitute().symlink_to(prefix.name)
    return _substitute() / "bin"


def _packages(version: Minor) -> list[str]:
    return [f"kubernetes-server={version}", f"kubernetes-client={version}", _ETCD]


def _described(version: Minor) -> str:
    return f"{', '.join(PROGRAMS)} (Kubernetes {version}, about 160 MB)"


def _nearest_available(wanted: Minor) -> Minor:
    with conda.needing_the_network(cached_prefix(wanted), _packages(wanted), _described(wanted)):
        listed = conda.versions_of("kubernetes-server")
    available = sorted({version for version in map(minor_in, listed) if version and version >= TESTED[0]})
    newer = [version for version in available if version > wanted]
    if wanted in available or (newer and not chosen()):
        return wanted if wanted in available else newer[0]
    others = f"one of {', '.join(map(str, available))}, or to " if available else ""
    raise SchedlabError(
        f"conda-forge has no Kubernetes {wanted} for {platform_support.name()}. "
        f"Set {SETTING} to {others}a folder that holds {', '.join(PROGRAMS)}."
    )
