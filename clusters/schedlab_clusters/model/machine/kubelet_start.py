"""Whether the kubelet starts with a machine's files, in the order in which the real one would find each fault."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...kube.objects import Json
from .kubeconfig import Read, connection_problem, require_file
from .kubelet_flags import FLAG_TYPES
from .parsing import DURATION, StartError, first_document, is_true, parse_flags
from .stock import CA, CA_FILE, PROGRAM, RUNTIME_SOCKET, Site
from .unit_files import NotExecutable, command_line

CLIENT_CA = "authentication.x509.clientCAFile"
_VERSION = "kubelet.config.k8s.io/v1beta1"
_SOCKETS = (RUNTIME_SOCKET, f"/var{RUNTIME_SOCKET}")
# A flag overrides the setting in the file.
_SETTING_OF_FLAG = {
    "anonymous-auth": "authentication.anonymous.enabled",
    "authorization-mode": "authorization.mode",
    "client-ca-file": CLIENT_CA,
    "container-runtime-endpoint": "containerRuntimeEndpoint",
    "max-pods": "maxPods",
    "pod-manifest-path": "staticPodPath",
}
# They say where things are, and what they lead to is compared.
_PATH_FLAGS = ("config", "kubeconfig", "bootstrap-kubeconfig")
_CONVERTERS: dict[str, Callable[[str], object]] = {"bool": is_true, "int32": int, "string": str}
_TYPES: dict[type, tuple[str, str]] = {
    bool: ("bool", "bool"),
    int: ("number", "int32"),
    float: ("number", "float64"),
    str: ("string", "string"),
    list: ("array", "[]string"),
    dict: ("object", "struct"),
}


@dataclass(frozen=True)
class Kubelet:
    """One that has started."""

    command: list[str]
    settings: dict[str, Any]  # by dotted name, and other flags by `--name`
    connection_problem: str

    def differences_from(self, other: "Kubelet") -> list[str]:
        names = self.settings.keys() | other.settings.keys()
        return sorted(name for name in names if self.settings.get(name) != other.settings.get(name))


def start_kubelet(read: Read, units: Mapping[str, str], site: Site, usual: Json, *, has_runtime: bool) -> Kubelet:
    """`usual` is the configuration that the machine came with. It gives the type of each field that it has."""
    command = command_line(read, units)
    if not command or read(command[0] if "/" in command[0] else f"/usr/bin/{command[0]}") != PROGRAM:
        raise NotExecutable(f"Failed at step EXEC spawning {''.join(command[:1])}: No such file or directory")
    try:
        flags, arguments = parse_flags(command[1:], FLAG_TYPES)
    except StartError as error:
        raise StartError(f"failed to parse kubelet flag: {error}") from None
    if arguments:
        raise StartError(f"unknown command {arguments[0]}")
    settings = dict(_leaves(_configuration(read, flags["config"], usual))) if "config" in flags else {}
    for flag, value in flags.items():
        if flag not in _PATH_FLAGS:
            convert = _CONVERTERS[FLAG_TYPES[flag]]
            settings[_SETTING_OF_FLAG.get(flag, f"--{flag}")] = convert(value)
    if path := settings.get(CLIENT_CA):
        settings[CLIENT_CA] = CA_FILE if _client_authority(read, str(path)) == CA else f"another CA, in {path}"
    try:
        problem = _connect(read, flags, site)
        if (mode := settings.get("authorization.mode", "Webhook")) not in ("Webhook", "AlwaysAllow"):
            raise StartError(f"unknown authorization mode {mode}")
        _require_runtime(str(settings.get("containerRuntimeEndpoint") or f"unix://{RUNTIME_SOCKET}"), has_runtime)
    except StartError as error:
        raise StartError(f"failed to run Kubelet: {error}") from None
    settings["containerRuntimeEndpoint"] = f"unix://{RUNTIME_SOCKET}"
    settings["staticPodPath"] = str(settings.get("staticPodPath") or "").rstrip("/")
    settings["maxPods"] = settings.get("maxPods") or 110
    return Kubelet(command, settings, problem)


def _configuration(read: Read, path: str, usual: Json) -> Json:
    prefix = f"failed to load kubelet config file, path: {path}, error: "
    prefix += f"failed to load Kubelet config file {path}, error "
    if not (text := require_file(read, path, f'{prefix}failed to read kubelet config file "{path}", error: ')):
        raise StartError(f'{prefix}kubelet config file "{path}" was empty')
    try:
        config = first_document(text)
        for field in ("kind", "apiVersion"):
            if not isinstance(config, dict) or not config.get(field):
                raise ValueError(f"Object '{'Kind' if field == 'kind' else field}' is missing in '...'")
        if (config["kind"], config["apiVersion"]) != ("KubeletConfiguration", _VERSION):
            raise ValueError(f'no kind "{config["kind"]}" is registered for version "{config["apiVersion"]}" in scheme')
        _require_types(config, usual, "KubeletConfiguration")
    except ValueError as error:
        raise StartError(f"{prefix}failed to decode: {error}") from None
    return {key: value for key, value in config.items() if key not in ("kind", "apiVersion")}


def _require_types(config: Json, usual: Json, where: str) -> None:
    for key, example in usual.items():
        if (value := config.get(key)) is None:
            continue
        if type(value) is not type(example):
            found, wanted = _TYPES[type(value)][0], _TYPES[type(example)][1]
            raise ValueError(f"json: cannot unmarshal {found} into Go struct field {where}.{key} of type {wanted}")
        if isinstance(example, dict):
            _require_types(value, example, f"{where}.{key}")
        elif example == "0s" and not DURATION.fullmatch(value):
            raise ValueError(f'time: invalid duration "{value}"')


def _leaves(config: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        elif value is not None and "." not in key and not key.startswith("-"):
            yield f"{prefix}{key}", value


def _client_authority(read: Read, path: str) -> str:
    prefix = f"failed to construct kubelet dependencies: unable to load client CA file {path}: "
    if "-----BEGIN CERTIFICATE-----\n(simulated, for " not in (text := require_file(read, path, prefix)):
        problem = "data does not contain any valid RSA or ECDSA certificates"
        raise StartError(f"{prefix}error creating pool from {path}: {problem}")
    return text


def _connect(read: Read, flags: Mapping[str, str], site: Site) -> str:
    if not (path := flags.get("kubeconfig")):
        return "Standalone mode, no API client"
    try:
        return connection_problem(read, path, site, site.kubelet_user)
    except StartError as error:
        # With no usable kubeconfig, it tries to join the cluster again. kubeadm has deleted the file for that.
        if bootstrap := flags.get("bootstrap-kubeconfig"):
            require_file(read, bootstrap, "unable to load bootstrap kubeconfig: ", "stat")
        raise StartError(f"invalid kubeconfig: {error}") from None


def _require_runtime(endpoint: str, has_runtime: bool) -> None:
    if (socket := endpoint.removeprefix("unix://")) not in _SOCKETS or not has_runtime:
        raise StartError(
            f'validate service connection: validate CRI v1 runtime API for endpoint "{endpoint}": rpc error: '
            'code = Unavailable desc = connection error: desc = "transport: Error while dialing: '
            f'dial unix {socket}: connect: no such file or directory"'
        )
