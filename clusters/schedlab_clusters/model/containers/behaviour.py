"""What a container would do once it is started, judged from its spec and from what is known of its image."""

import math
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ...kube.image import Image
from ...kube.objects import Json, annotations_of, controller_of, dig, items
from ...kube.quantity import amount
from ...layout import ImageProfile, Requirement
from ..machine.components import Program
from ..scheduling.requests import container_requests, is_sidecar
from . import nginx
from .commands import Effect, duration, interpret, is_misspelt
from .images import SHELLS
from .known_images import MINIMAL, NOT_IN_MINIMAL, PROFILES
from .mounts import mount_of

ANNOTATION = "sim.schedlab.test/"
_JOB_SECONDS = 5
_IDLE_USAGE = {"cpu": 2, "memory": 12 * 2**20}


@dataclass
class Behaviour(Effect):
    profile: ImageProfile | None = None
    missing_program: str = ""  # the runtime cannot start it at all
    guesses: list[str] = field(default_factory=list)

    @property
    def is_guessed(self) -> bool:
        """Whether it may listen on ports and write files that are not known."""
        return bool(self.unknown) or (self.runs_the_image and not self.profile)

    @property
    def ignores_sigterm(self) -> bool:
        """Process 1 gets only the signals that it has a handler for. A server has one. `sleep` and `sh` have none."""
        return not self.runs_the_image and not self.unknown


def security_setting(pod: Json, container: Json, name: str) -> object:
    own = dig(container, "securityContext", name)
    return dig(pod, "spec", "securityContext", name) if own is None else own


def is_mounted(container: Json, path: str) -> bool:
    return mount_of(container, path) is not None


def behaviour_of(pod: Json, container: Json, image: Image, profile: ImageProfile | None) -> Behaviour:
    if is_mounted(container, "/"):
        # The volume covers the whole image.
        program = items(container, "command")[:1] or [profile.program if profile else ""]
        return Behaviour(exit_code=128, missing_program=program[0] or "the image's entry point")
    is_init = container in items(pod, "spec", "initContainers")
    if is_init:
        unknown_work = math.inf if is_sidecar(container) else 0.0
    else:
        unknown_work = _JOB_SECONDS if controller_of(pod).get("kind") == "Job" else math.inf
    behaviour = _of_command(container, image, profile, unknown_work)
    if behaviour.runs_the_image and profile:
        behaviour = _of_own_program(pod, container, behaviour, profile)
    # Images under .test are a lab's own inventions, and its text says what they stand for.
    if behaviour.is_guessed and not image.registry.partition(":")[0].endswith(".test"):
        what = f"The command {behaviour.unknown[0]}" if behaviour.unknown else f"The image {container['image']}"
        assumed = "keep running" if behaviour.seconds == math.inf else "succeed"
        behaviour.guesses.append(f"{what} is not really run. It is assumed to exist and to {assumed}.")
    notes = {} if is_init else annotations_of(pod)
    if seconds := notes.get(f"{ANNOTATION}run-seconds"):
        behaviour.seconds = duration(seconds)
    if text := notes.get(f"{ANNOTATION}log"):
        behaviour.lines = [(0, line) for line in text.splitlines()]
    return behaviour


def behaviour_of_imported(pod: Json, container: Json) -> Behaviour:
    """The cluster's brief says that this is a guess, so no pod needs an event for it."""
    ends = container in items(pod, "spec", "initContainers") and not is_sidecar(container)
    lines = [(0.0, f"Simulated container: {container['image']} is not really run.")]
    return Behaviour(0 if ends else math.inf, lines=lines, runs_the_image=True)


def behaviour_of_component(program: Program, now: float) -> Behaviour:
    if program.missing:
        return Behaviour(exit_code=128, missing_program=program.missing)
    # The flag parser writes its errors before logging is set up.
    stamp = datetime.fromtimestamp(now, UTC).strftime("E%m%d %H:%M:%S.000000       1 ")
    header = "" if program.error.startswith("Error: ") else stamp
    lines = [(0.0, header + program.error)] if program.error else []
    return Behaviour(0 if program.exits else math.inf, int(program.exits), lines, runs_the_image=True)


def _of_command(container: Json, image: Image, profile: ImageProfile | None, unknown_work: float) -> Behaviour:
    def is_missing(program: str) -> bool:
        is_absent = image.official_name in MINIMAL and program.rpartition("/")[2] in NOT_IN_MINIMAL
        has_usual_programs = image.official_name in SHELLS or profile in PROFILES
        return is_absent or (has_usual_programs and is_misspelt(program))

    command, arguments = items(container, "command"), items(container, "args")
    is_shell = image.official_name in SHELLS
    # Arguments alone go to the image's entry point, which may be any program unless the image is a known one.
    has_only_options = not command and not is_shell and arguments and (not profile or arguments[0].startswith("-"))
    words = [*command, *arguments]
    if not words and is_shell:
        return Behaviour(math.inf if container.get("stdin") else 0, profile=profile)
    if words and (command or is_shell) and (" " in words[0] or is_missing(words[0])):
        return Behaviour(exit_code=128, missing_program=words[0])
    if words:
        effect = interpret(words, unknown_work, profile.program if profile else "", is_missing)
        if not has_only_options or not (effect.unknown or effect.exit_code == 127):
            return Behaviour(**vars(effect), profile=profile)
    lines = [(0.0, f"Simulated container: {container['image']} is not really run.")]
    own = Behaviour(unknown_work, lines=lines, runs_the_image=True, profile=profile)
    return replace(own, unknown=[" ".join(words)]) if words and profile else own


def _of_own_program(pod: Json, container: Json, behaviour: Behaviour, profile: ImageProfile) -> Behaviour:
    needs = [] if behaviour.unknown else profile.needs
    if profile.program == "nginx" and (hidden := nginx.hidden_file_failure(pod, container)):
        exit_code, line = hidden
        return Behaviour(exit_code=exit_code, lines=[(0, line)], profile=profile)
    if profile.name == "nginx" and (failure := nginx.write_failure(pod, container, _write_error(pod, container))):
        if not nginx.has_own_configuration(container):
            return Behaviour(exit_code=1, lines=[(0, failure)], profile=profile)
        behaviour.guesses.append("The mounted nginx.conf is assumed to name only paths that nginx can write.")
    if unmet := next((need for need in needs if not _has(container, need)), None):
        return Behaviour(exit_code=unmet.exit_code, lines=[(0, unmet.log)], profile=profile)
    if any(need.env for need in needs) and container.get("envFrom"):
        behaviour.guesses.append("The variables that its program needs are assumed to be among those of envFrom.")
    behaviour.lines += [(profile.start_seconds, line) for line in profile.log]
    return replace(behaviour, memory=max(behaviour.memory, amount("memory", profile.memory or 0)))


def _write_error(pod: Json, container: Json) -> str:
    if security_setting(pod, container, "readOnlyRootFilesystem"):
        return nginx.READ_ONLY
    return nginx.NOT_PERMITTED if security_setting(pod, container, "runAsUser") else ""


def _has(container: Json, need: Requirement) -> bool:
    if need.file:
        return is_mounted(container, need.file)
    named = {entry["name"] for entry in items(container, "env") if entry.get("value") or entry.get("valueFrom")}
    return bool(named & set(need.env) or container.get("envFrom"))


def usage_of(pod: Json, container: Json, known_memory: int = 0) -> dict[str, int]:
    """An annotation's figure is for the whole pod. Without one, a container idles."""
    usage, requests = {}, container_requests(container)
    for resource, idle in _IDLE_USAGE.items():
        try:
            stated = amount(resource, annotations_of(pod)[f"{ANNOTATION}{resource}-usage"])
            usage[resource] = stated // len(pod["spec"]["containers"])
        except (KeyError, ValueError):
            usage[resource] = min(idle, requests[resource] or idle)
    return usage | ({"memory": known_memory} if known_memory else {})
