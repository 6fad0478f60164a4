"""What one try of a probe finds. Nothing is dialled."""

import re
from typing import NamedTuple

from ...kube.objects import Json, items
from ...shell.calls import NotSimulated, Request, WrongProtocol
from .guesses import Guess
from .known_images import PROFILES
from .life import Life
from .mounts import CONFIGURATION_VOLUMES, mount_of, volume_of
from .programs import runs_nginx

_AGENT = "kube-probe"


class Answer(NamedTuple):
    failure: str | None = None
    guess: str | None = None  # the cause, if it is only assumed to succeed
    is_error: bool = False  # the kubelet could not ask, and drops the result


def reads_files(probe: Json, life: Life) -> bool:
    servers = (each.server for each in life.sandbox.lives.values())
    return "exec" in probe or ("httpGet" in probe and any(server and server.reads_files for server in servers))


def answer(probe: Json, life: Life, now: float, *, is_trial: bool) -> Answer:
    """A trial is about a time that has not come, with the files as they are."""
    if "exec" in probe:
        return _run(probe, life, now, is_trial=is_trial)
    action = probe.get("httpGet") or probe.get("tcpSocket") or probe["grpc"]
    named = {port.get("name"): port["containerPort"] for port in items(life.spec, "ports")}
    if isinstance(port := named.get(action["port"], action["port"]), str):
        return Answer(f'strconv.Atoi: parsing "{port}": invalid syntax', is_error=True)
    if action.get("host"):
        return Answer(guess=action["host"])
    if reads_files(probe, life) and not is_trial:
        life.sandbox.timeline.run_until(now)
    try:
        failure = _ask(probe, life, port, now, is_trial=is_trial)
    except NotSimulated as unknown:
        return Answer(guess=unknown.cause)
    # A mounted file may hold another configuration, or other pages. Only nginx's are read.
    mounts = (each["mountPath"] for each in items(life.spec, "volumeMounts"))
    settings = next((path for path in mounts if path.startswith(("/etc", "/usr"))), None)
    if failure and settings and life.server and life.profile in PROFILES and not runs_nginx(life):
        return Answer(guess=settings)
    return Answer(failure)


def _ask(probe: Json, life: Life, port: int, now: float, *, is_trial: bool) -> str | None:
    target, get = f"{life.address}:{port}", probe.get("httpGet") or {}
    path, scheme = "/" + get.get("path", "/").removeprefix("/"), get.get("scheme", "HTTP").lower()
    prefix = f'Get "{scheme}://{target}{path}": ' if get else ""
    no_grpc = f'timeout: failed to connect service "{target}" within {probe.get("timeoutSeconds", 1)}s'
    try:
        listener = life.listener(port, now, from_outside=True)
        if "grpc" in probe and listener.profile not in PROFILES:
            raise NotSimulated("gRPC", cause="grpc")
        if not get:
            return no_grpc if "grpc" in probe else None
        hosts = [each["value"] for each in items(get, "httpHeaders") if each["name"].lower() == "host"]
        request = Request(port, path, scheme == "https", hosts[0] if hosts else life.address, _AGENT)
        status = listener.serve(request, "" if is_trial else life.sandbox.host_address, now).status
    except ConnectionRefusedError:
        return no_grpc if "grpc" in probe else f"{prefix}dial tcp {target}: connect: connection refused"
    except WrongProtocol:
        return f"{prefix}http: server gave HTTP response to HTTPS client"
    except ConnectionError:
        return f"{prefix}EOF"
    return None if 200 <= status < 400 else f"HTTP probe failed with statuscode: {status}"


def _run(probe: Json, life: Life, now: float, *, is_trial: bool) -> Answer:
    """A command may change files, so a trial repeats its last answer while that can still hold."""
    words, timeout = items(probe, "exec", "command") or ["true"], probe.get("timeoutSeconds", 1)
    is_starting = bool(life.profile and life.sandbox.timeline.now - life.started < life.profile.start_seconds)
    key = (tuple(words), life.sandbox.changes)
    if is_trial and not is_starting and key in life.last_answers:
        return Answer(*life.last_answers[key])
    if why := life.start_error(words[0]):
        return Answer(f"OCI runtime exec failed: unable to start container process: {why}", is_error=True)
    finished, guesses = life.run_at_once(words, now, timeout, catches_up=not is_trial)
    if guesses:
        found = Answer(guess=guesses[0].cause)
    elif finished.seconds >= timeout:
        found = Answer(f'command timed out: "{" ".join(words)}" timed out after {timeout}s')
    elif finished.outcome.status:
        found = _doubt(words, life) or Answer(finished.output.rstrip("\n"))
    else:
        found = Answer()
    life.last_answers = {each: last for each, last in life.last_answers.items() if each[1] == key[1]} | {key: found}
    return found


def _doubt(words: list[str], life: Life) -> Answer | None:
    """The command failed here. But it may look for a process or a file that only the real program would make."""
    guessed: Guess | None = life.guesses[0] if life.is_guessed and life.guesses else None
    if life.is_guessed and re.search(r"\bps\b", " ".join(words)):
        return Answer(guess=guessed.cause if guessed else "")
    for path in re.findall(r"(?<![\w:/])/[\w./-]+", " ".join(words[1:])):
        mount = mount_of(life.spec, path)
        is_configuration = mount and volume_of(life.sandbox.pod, mount).keys() & CONFIGURATION_VOLUMES
        if life.view.kind_of(path) or is_configuration or path.startswith("/dev/") or path in " ".join(life.words):
            continue
        if life.is_guessed:
            return Answer(guess=guessed.cause if guessed else "")
        if life.may_have_any_program and not mount and not path.startswith("/tmp/"):
            return Answer(guess=path)
    return None
