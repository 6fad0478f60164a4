"""Docker or Podman, and what kind needs of the machine."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..controlplane import programs
from ..errors import SchedlabError
from ..kube.version import Minor
from . import release

_ENGINES = ("docker", "podman")
_MEMORY_NEEDED = 3 * 2**30
# The least, and kind's advice.
_INOTIFY_NEEDED = {"max_user_instances": (256, 512), "max_user_watches": (65536, 524288)}
_ANSWER_SECONDS = 30


def run(*command: str, seconds: float | None = None) -> str:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise SchedlabError(f"{command[0]} timed out after {seconds:g} s") from None
    if done.returncode:
        raise SchedlabError(done.stderr.strip()[-600:] or f"{command[0]} exited with {done.returncode}")
    return done.stdout


def find_engine() -> tuple[str, int]:
    """The first engine that answers, and the bytes of memory that it has."""
    chosen = os.environ.get("KIND_EXPERIMENTAL_PROVIDER")
    if chosen and chosen not in _ENGINES:
        raise SchedlabError(f"KIND_EXPERIMENTAL_PROVIDER is {chosen!r}. Set it to docker or podman, or unset it.")
    obstacles = []
    for engine in filter(shutil.which, [chosen] if chosen else _ENGINES):
        try:
            facts = json.loads(run(engine, "info", "--format", "{{json .}}", seconds=_ANSWER_SECONDS))
            # Docker's client can exit with 0 and report there that it has no server.
            if errors := facts.get("ServerErrors"):
                raise SchedlabError(errors[0])
        except SchedlabError as error:
            obstacles.append(_obstacle(engine, str(error)))
        else:
            # A command called docker may be a wrapper for Podman.
            return ("podman", facts["host"]["memTotal"]) if "host" in facts else (engine, facts["MemTotal"])
    missing = f"kind needs {chosen or 'Docker or Podman'}, and it is not installed. Install it"
    raise SchedlabError(" ".join(obstacles) or f"{missing}, or use the simulator: --cluster sim")


def _obstacle(engine: str, said: str) -> str:
    if engine == "podman":
        return f"Podman does not work: {said.splitlines()[-1]} On a Mac, run: podman machine start"
    if "permission denied" in said.lower():
        return "You have no permission to use Docker. Run `sudo usermod -aG docker $USER`, and log in again."
    return "Docker is installed and not running. Start Docker Desktop, or run: sudo systemctl start docker"


def has_image(engine: str, image: str) -> bool:
    return not subprocess.run([engine, "image", "inspect", "--", image], capture_output=True).returncode


def require_shared(engine: str, image: str, folder: Path) -> None:
    """The control plane reads its settings from this folder. An engine elsewhere would mount an empty one."""
    with tempfile.NamedTemporaryFile(dir=folder) as marker:
        looking = ["--network=none", "--security-opt=label=disable", "--entrypoint=test", f"--volume={folder}:/shared"]
        try:
            run(engine, "run", "--rm", "--pull=never", *looking, image, "-e", f"/shared/{Path(marker.name).name}")
        except SchedlabError as error:
            raise SchedlabError(
                f"A container of {engine} cannot read {folder} ({error}). Use an engine on this computer. In Docker "
                "Desktop, add the folder under File sharing, or set SCHEDLAB_HOME to a folder that is shared."
            ) from error


def _examine_sharing(engine: str, version: Minor, folder: Path) -> tuple[bool, str]:
    try:
        if not has_image(engine, image := release.node_image(version)):
            return True, "The node image is not pulled yet. The first lab on kind pulls it"
        require_shared(engine, image, folder)
    except SchedlabError as error:
        return False, str(error)
    return True, f"A container can read {folder}"


def examine(folder: Path, inotify: Path = Path("/proc/sys/fs/inotify")) -> Iterator[tuple[bool, str]]:
    version = programs.wanted_version()
    try:
        engine, memory = find_engine()
    except SchedlabError as error:
        yield False, str(error)
    else:
        has = f"{engine} answers, with {memory / 2**30:.1f} GiB of memory"
        is_enough = memory >= _MEMORY_NEEDED
        yield is_enough, has if is_enough else f"{has}. kind needs 3 GiB: raise it in the engine's settings."
        yield _examine_sharing(engine, version, folder)
    for name, (least, advised) in _INOTIFY_NEEDED.items():
        if (inotify / name).exists() and (limit := int((inotify / name).read_text())) < least:
            advice = f"sudo sysctl fs.inotify.{name}={advised}"
            problem = f"fs.inotify.{name} is {limit}, so kind's pods may fail with too many open files."
            yield False, f"{problem} Run: {advice}"
    absent = f"kind {release.oldest_kind(version)} or later is not installed. The first lab gets it from conda-forge"
    yield True, f"kind is {kind}" if (kind := release.find_kind(version)) else absent
