"""Docker or Podman, and what kind needs of the machine."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ..controlplane import programs
from ..errors import SchedlabError

_ENGINES = ("docker", "podman")
_MEMORY_NEEDED = 3 * 2**30
_INOTIFY_NEEDED = {
    "max_user_instances": (256, 512),
    "max_user_watches": (65536, 524288),
}  # the least, and kind's advice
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


def examine(inotify: Path = Path("/proc/sys/fs/inotify")) -> Iterator[tuple[bool, str]]:
    try:
        engine, memory = find_engine()
    except SchedlabError as error:
        yield False, str(error)
    else:
        has = f"{engine} answers, with {memory / 2**30:.1f} GiB of memory"
        is_enough = memory >= _MEMORY_NEEDED
        yield is_enough, has if is_enough else f"{has}. kind needs 3 GiB: raise it in the engine's settings."
    for name, (least, advised) in _INOTIFY_NEEDED.items():
        if (inotify / name).exists() and (limit := int((inotify / name).read_text())) < least:
            advice = f"sudo sysctl fs.inotify.{name}={advised}"
            yield (
                False,
                f"fs.inotify.{name} is {limit}, so kind's pods may fail with too many open files. Run: {advice}",
            )
    kind = programs.find_kind()
    yield True, f"kind is {kind}" if kind else "kind is not installed yet. The first lab on it gets it from conda-forge"
