"""Starts a container's first process. Most need no shell, and a shell that is not made costs nothing."""

import math
import shlex
from datetime import UTC, datetime

from ...kube.file_paths import absolute
from ...kube.objects import Json, annotations_of, controller_of, items
from ...shell.calls import Failure
from ...shell.engine import builtins
from ...shell.programs.timing import duration
from ...shell.syntax import reads_input
from ..machine.components import Program
from ..scheduling.requests import is_sidecar
from .commands import expanded, is_interactive, is_misspelt, is_script, is_shell, without_shell
from .guesses import Guess
from .images import SHELLS
from .known_images import PROFILES
from .life import Ending, Life
from .logs import Log
from .mounts import mount_of
from .nginx import program as nginx
from .nginx.stock import PROGRAM
from .program_names import may_last
from .programs import is_invented, runs_nginx, start_described, stress_of
from .scripts import action_on_termination, never_ends, with_open_output
from .usage import ANNOTATION

_JOB_SECONDS = 5
_NOT_STARTED = 128
_SHELL_SYNTAX = set("$`<>*?~(){}=#")


def _is_init(pod: Json, container: Json) -> bool:
    return any(each["name"] == container["name"] for each in items(pod, "spec", "initContainers"))


def unknown_work_of(life: Life) -> float:
    """For how long a program that is not simulated is assumed to run."""
    if _is_init(life.sandbox.pod, life.spec):
        return math.inf if is_sidecar(life.spec) else 0
    return _JOB_SECONDS if controller_of(life.sandbox.pod).get("kind") == "Job" else math.inf


def _unknown_commands_work(life: Life) -> float:
    """A pod that is not to be restarted for ever is meant to end."""
    is_one_shot = life.sandbox.pod["spec"].get("restartPolicy", "Always") != "Always"
    return (
        min(unknown_work_of(life), _JOB_SECONDS) if is_one_shot and not is_sidecar(life.spec) else unknown_work_of(life)
    )


def launch(life: Life) -> None:
    _launch(life)
    notes = {} if _is_init(life.sandbox.pod, life.spec) else annotations_of(life.sandbox.pod)
    if (seconds := notes.get(f"{ANNOTATION}run-seconds")) and not life.planned.start_error:
        length = duration(seconds)
        life.planned = life.planned._replace(time=life.started + (math.inf if length is None else length))
        life.keeps_its_plan = True
    if text := notes.get(f"{ANNOTATION}log"):
        life.log = Log()
        life.say(text.rstrip("\n"))


def launch_imported(life: Life) -> None:
    """The cluster's brief says that this is a guess, so no pod needs an event for it."""
    life.say(f"Simulated container: {life.spec['image']} is not really run.")
    life.is_guessed = life.obeys_signals = True
    if _is_init(life.sandbox.pod, life.spec) and not is_sidecar(life.spec):
        life.planned = Ending(life.started)


def launch_component(life: Life, program: Program) -> None:
    life.words = items(life.spec, "command")
    life.is_guessed = life.obeys_signals = True
    if program.missing:
        _fail_to_start(life, f'exec: "{program.missing}": executable file not found in $PATH')
        return
    if program.error:
        # The flag parser writes its errors before logging is set up.
        stamp = datetime.fromtimestamp(life.started, UTC).strftime("E%m%d %H:%M:%S.000000       1 ")
        life.say(program.error if program.error.startswith("Error: ") else stamp + program.error)
    if program.exits:
        life.planned = Ending(life.started, 1)


def _fail_to_start(life: Life, why: str) -> None:
    life.planned = Ending(life.started, _NOT_STARTED, why)


def _exit(life: Life, code: int, line: str) -> None:
    life.say(line)
    life.planned = Ending(life.started, code)


def _launch(life: Life) -> None:
    command, arguments = (
        [expanded(word, life.variables) for word in items(life.spec, part)] for part in ("command", "args")
    )
    own = life.profile.program if life.profile else ""
    # These images have no entry point, so their arguments are a command.
    has_only_a_shell = life.image.official_name in SHELLS or life.image_files.system == "busybox"
    has_only_a_shell |= life.profile in PROFILES and not own
    if mount_of(life.spec, "/"):
        program = [*command, own or "the image's entry point"][0]
        _fail_to_start(life, f'exec: "{program}": executable file not found in $PATH')
    elif command or has_only_a_shell:
        _run(life, [*command, *arguments] or ["sh" if life.is_busybox else "bash"])
    elif runs_nginx(life):
        _enter_nginx(life, arguments or ["nginx", *nginx.IN_FRONT])
    elif arguments and (is_script(arguments) or arguments[0] in ("sleep", own) or is_interactive(arguments)):
        # The entry point of most images runs its arguments.
        _run(life, arguments)
    elif life.profile in PROFILES and arguments and not arguments[0].startswith("-"):
        _run(life, arguments)
    else:
        _run_own_program(life, arguments)


def _enter_nginx(life: Life, words: list[str]) -> None:
    if not life.view.kind_of("/bin/sh") or not life.view.kind_of(life.image_files.loader):
        _exit(life, 255, "exec /docker-entrypoint.sh: no such file or directory")
    elif life.start_error(words[0]) or not life.view.kind_of(PROGRAM):
        _exit(life, 127, f"/docker-entrypoint.sh: exec: {words[0]}: not found")
    else:
        if words[0] == "nginx":
            nginx.run_entry_point(life)
        _run(life, words)


def _run_own_program(life: Life, arguments: list[str]) -> None:
    life.words = [life.profile.program if life.profile and life.profile.program else life.spec["image"], *arguments]
    life.planned = Ending(life.started + unknown_work_of(life))
    if not life.profile:
        if is_invented(life):
            life.say(f"Simulated container: {life.spec['image']} is not really run.")
        _assume(life, f"The image {life.spec['image']}", _repository(life), unknown_work_of(life))
    elif unmet := start_described(life, arguments, life.started):
        life.planned = Ending(life.started, unmet.exit_code)


def _repository(life: Life) -> str:
    return str(life.spec["image"].partition("@")[0].removesuffix(f":{life.image.tag}"))


def _assume(life: Life, what: str, cause: str, seconds: float) -> None:
    life.planned = Ending(life.started + seconds)
    outcome = "keep running" if life.planned.time == math.inf else "succeed"
    life.guess(
        Guess(f"{what} is not really run. It is assumed to exist and to {outcome}.", cause, not is_invented(life))
    )
    life.is_guessed = life.obeys_signals = True


def _run(life: Life, words: list[str]) -> None:
    life.words = words
    has_usual_programs = life.image.official_name in SHELLS or life.profile in PROFILES
    if why := life.start_error(words[0]):
        _fail_to_start(life, why)
    elif has_usual_programs and life.may_have_any_program and is_misspelt(words[0]):
        _fail_to_start(life, f'exec: "{words[0]}": executable file not found in $PATH')
    elif not life.may_have_any_program and not life.view.kind_of(life.image_files.loader) and words != ["/pause"]:
        _exit(life, 255, f"exec {words[0]}: no such file or directory")
    elif life.spec.get("stdin") and (is_interactive(words) or reads_input(shlex.join(words))):
        life.awaits_input = True
    elif is_interactive(words):
        life.planned = Ending(life.started)
    else:
        is_plain = not is_script(words) or not _SHELL_SYNTAX & set(words[2])
        inner = without_shell(words) if is_plain else words
        if (inner is not words and life.start_error(inner[0])) or not _run_without_a_shell(life, inner):
            _run_in_a_shell(life, words)


def _run_without_a_shell(life: Life, words: list[str]) -> bool:
    """Returns whether it could."""
    is_a_file = "/" in words[0] and life.view.mount_of(absolute(words[0], life.folder)).path != "/"
    name, arguments = "" if is_a_file else words[0].rpartition("/")[2], words[1:]
    if name == "sleep" and len(arguments) == 1 and (seconds := duration(arguments[0])) is not None:
        life.planned = Ending(life.started + seconds)
    elif name == "stress":
        life.memory, seconds = stress_of(arguments)
        life.planned = Ending(life.started + seconds)
    elif name == "nginx" and runs_nginx(life) and not {"-t", "-T", "-v", "-V", "-s"} & set(arguments):
        _run_nginx(life, arguments)
    elif name and life.profile and name == life.profile.program.rpartition("/")[2] and not runs_nginx(life):
        _run_own_program(life, arguments)
    elif name and not is_shell(name) and name not in life.programs and name not in builtins() - life.unsimulated:
        if life.is_by_hand or (name == "docker-entrypoint.sh" and runs_nginx(life)):
            return False
        _assume(life, f"The command {words[0]}", words[0], _unknown_commands_work(life) if may_last(name) else 0)
    else:
        return [name, *arguments] == ["tail", "-f", "/dev/null"]
    return True


def _run_nginx(life: Life, arguments: list[str]) -> None:
    try:
        stays_in_front = nginx.start(life, arguments)
    except Failure as error:
        _exit(life, 1, f"nginx: {error}")
    else:
        life.obeys_signals = True
        life.planned = Ending(life.started + unknown_work_of(life) if stays_in_front else life.started)


def _run_in_a_shell(life: Life, words: list[str]) -> None:
    life.obeys_signals = action_on_termination(words) is not None
    if limit := life.sandbox.surroundings.runaways.get(tuple(words)):
        note_limit(life, limit)
        return
    # What it writes to a disk must be there for the next pod, so that cannot wait until somebody looks.
    is_lazy = never_ends(words) and not life.sandbox.has_disks
    life.process = life.start(with_open_output(words), _unknown_commands_work(life), is_lazy=is_lazy)


def note_limit(life: Life, limit: str) -> None:
    """No replica runs the same script again."""
    life.sandbox.surroundings.runaways[tuple(life.words)] = limit
    text = f"The command was stopped at a limit of the simulator: {limit}. It is assumed to keep running."
    life.guess(Guess(text, life.words[-1]))


def follow_process(life: Life) -> None:
    """Turn the end of its shell, if that has come, into the container's."""
    if not (process := life.process) or not (outcome := process.outcome):
        return
    life.process = None
    said = "".join(text for _, text in life.log.until(math.inf)[-3:])
    if outcome.limit and process.is_lazy:
        # That it keeps running is known, so a grade does not depend on whether somebody looked.
        life.say(f"schedlab: The rest of this loop is not simulated. It has reached a limit: {outcome.limit}.")
    elif outcome.limit:
        note_limit(life, outcome.limit)
    elif (
        outcome.status
        and life.may_have_any_program
        and not life.is_by_hand
        and ("No such file" in said or "is not simulated" in said)
    ):
        what = f"The image {life.spec['image']} may have files that the simulator lacks. So its command"
        _assume(life, what, _repository(life), _unknown_commands_work(life))
    elif life.keeps_its_plan:
        life.planned = life.planned._replace(code=outcome.status)
    else:
        life.planned = min(life.planned, Ending(process.ended, outcome.status))
