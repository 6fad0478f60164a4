"""Whether the scheduler or the controller manager starts with a manifest. The real program never gets its flags."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from ...kube.image import parse_image
from ...kube.objects import Json, dig, items
from .kubeconfig import NO_CONFIGURATION, Read, connection_problem, require_file
from .parsing import StartError, command_failed, first_document, parse_flags
from .stock import CONTROLLER_MANAGER, SCHEDULER, Site, component_flags

# The simulator cannot run without etcd and the API server.
STOPPABLE = (SCHEDULER, CONTROLLER_MANAGER)
FlagTypes = Callable[[str], Mapping[str, str]]  # a real program's flags with their types, by its name


@dataclass(frozen=True)
class Program:
    """What a control plane component's container does."""

    component: str
    error: str = ""  # the line in its log that says why it does not work
    exits: bool = False
    missing: str = ""  # a command that its image does not have
    ignored_flags: tuple[str, ...] = ()

    @property
    def works(self) -> bool:
        return not (self.error or self.missing)


def program_of(pod: Json, files: Mapping[str, str], site: Site, flag_types: FlagTypes) -> Program | None:
    """None if the pod is no such component. The API server has validated it."""
    container = pod["spec"]["containers"][0]
    image = parse_image(container["image"])
    if not image or image.registry != "registry.k8s.io" or (name := image.path) not in STOPPABLE:
        return None
    if not (words := [*items(container, "command"), *items(container, "args")]):
        return Program(name, "not enough arguments to run", exits=True)
    if words[0] not in (name, f"/usr/local/bin/{name}"):
        return Program(name, missing=words[0])
    try:
        flags, arguments = parse_flags(words[1:], flag_types(name))
        if arguments:
            raise StartError(f'"{name}" does not take any arguments, got {json.dumps(arguments)}')
    except StartError as error:
        return Program(name, f"Error: {error}", exits=True)
    if flags.keys() & {"help", "version", "write-config-to"}:
        return Program(name, "It printed what it was asked for, and ended.", exits=True)
    try:
        problem = _connect(partial(_read_through_mounts, pod, files), flags, site, f"system:{name}")
    except StartError as error:
        return Program(name, command_failed(error), exits=True)
    ignored = (flag for flag, value in flags.items() if value != component_flags(name).get(flag))
    line = f'reflector.go:205] "Failed to watch" err={json.dumps(problem)}' if problem else ""
    return Program(name, line, ignored_flags=tuple(f"--{flag}" for flag in ignored if "kubeconfig" not in flag))


def _read_through_mounts(pod: Json, files: Mapping[str, str], path: str) -> str | None:
    """A container sees only those of its machine's files that are mounted into it."""
    sources = {volume["name"]: volume.get("hostPath") for volume in items(pod, "spec", "volumes")}
    mounts = items(pod["spec"]["containers"][0], "volumeMounts")
    for mount in sorted(mounts, key=lambda mount: -len(mount["mountPath"])):
        inside, source = mount["mountPath"].rstrip("/"), sources.get(mount["name"])
        if f"{path}/".startswith(f"{inside}/"):
            if not source:
                return None
            is_created = path == inside and source.get("type") == "FileOrCreate"
            return files.get(source["path"].rstrip("/") + path.removeprefix(inside), "" if is_created else None)
    return None


def _connect(read: Read, flags: Mapping[str, str], site: Site, user: str) -> str:
    kubeconfig = _kubeconfig_in(read, flags["config"]) if flags.get("config") else flags.get("kubeconfig")
    if not kubeconfig:
        raise StartError(NO_CONFIGURATION)
    problem = connection_problem(read, kubeconfig, site, user)
    for flag, path in flags.items():
        if path and flag.endswith("-kubeconfig"):
            failed = f"failed to get delegated {flag.replace('-', ' ')}: "
            require_file(read, path, failed + failed, "stat")  # the real program says it twice
        elif path and flag == "client-ca-file":
            require_file(read, path, "unable to load client CA provider: ")
        elif path and flag.endswith("-file"):
            require_file(read, path)
    return problem


def _kubeconfig_in(read: Read, path: str) -> str:
    try:
        config = first_document(require_file(read, path))
    except ValueError as error:
        raise StartError(str(error)) from None
    if not isinstance(config, dict) or config.get("kind") != "KubeSchedulerConfiguration":
        raise StartError(f"couldn't decode {path} as KubeSchedulerConfiguration")
    is_a_map = isinstance(config.get("clientConnection"), dict)
    return str(dig(config, "clientConnection", "kubeconfig") or "") if is_a_map else ""
