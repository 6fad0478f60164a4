"""How systemd reads the kubelet's unit and its drop-ins."""

import re
import shlex
from collections.abc import Iterator, Mapping

from .kubeconfig import Read
from .stock import KUBELET_UNIT

_DROP_IN_FOLDERS = (f"{KUBELET_UNIT}.d/", "/etc/systemd/system/kubelet.service.d/")
_OWN_UNIT = "/etc/systemd/system/kubelet.service"


class NotExecutable(Exception):
    """systemd cannot run the unit's program. It says why."""


def unit_files(files: Mapping[str, str]) -> dict[str, str]:
    """What systemd loads for the kubelet, in order. A file in /etc replaces the one of the same name in /usr."""
    main = [path for path in (KUBELET_UNIT, _OWN_UNIT) if path in files][-1:]
    drop_ins = {
        path.removeprefix(folder): path
        for folder in _DROP_IN_FOLDERS
        for path in files
        if re.fullmatch(rf"{re.escape(folder)}[^/]+\.conf", path)
    }
    return {path: files[path] for path in [*main, *(drop_ins[name] for name in sorted(drop_ins))]} if main else {}


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        # systemd ignores a line whose quotes are not closed.
        return []


def _lines(text: str) -> Iterator[tuple[int, str | None, str, str]]:
    """The number, the section, the key and the value of each assignment. Each file begins outside any section."""
    section = None
    for number, line in enumerate((each.strip() for each in text.replace("\\\n", " ").splitlines()), 1):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1]
        elif line and not line.startswith(("#", ";")):
            key, _, value = line.partition("=")
            yield number, section, key.strip(), value.strip()


def _setting(units: Mapping[str, str], name: str) -> list[str]:
    """An empty assignment drops all earlier ones."""
    values: list[str] = []
    for text in units.values():
        for _, section, key, value in _lines(text):
            if (section, key) == ("Service", name):
                values = [*values, value] if value else []
    return values


def warnings_about(units: Mapping[str, str]) -> Iterator[str]:
    for path, text in units.items():
        for number, section, key, _ in _lines(text):
            if section is None:
                yield f"{path}:{number}: Assignment outside of section. Ignoring."
            elif section != "Service" and key.startswith(("Exec", "Environment")):
                yield f"{path}:{number}: Unknown key '{key}' in section [{section}], ignoring."


def bad_setting_in(units: Mapping[str, str]) -> str:
    """Why systemd refuses the unit, if it does."""
    if len(commands := _setting(units, "ExecStart")) > 1:
        return (
            "Service has more than one ExecStart= setting, which is only allowed for Type=oneshot services. Refusing."
        )
    return "Service has no ExecStart=, ExecStop=, or SuccessAction=. Refusing." if units and not commands else ""


def command_line(read: Read, units: Mapping[str, str]) -> list[str]:
    if refusal := bad_setting_in(units):
        raise NotExecutable(refusal)
    assignments = [word for value in _setting(units, "Environment") for word in _words(value)]
    for path in _setting(units, "EnvironmentFile"):
        if (text := read(path.removeprefix("-"))) is None and not path.startswith("-"):
            raise NotExecutable("Failed to load environment files: No such file or directory")
        assignments += (" ".join(_words(line)) for line in (text or "").splitlines())
    variables = {name: value for name, _, value in (each.partition("=") for each in assignments)}
    command: list[str] = []
    for word in _words("".join(_setting(units, "ExecStart")))[:100]:
        if re.fullmatch(r"\$\w+", word):
            command += _words(variables.get(word[1:], ""))
        else:
            command.append(re.sub(r"\$\{(\w+)\}", lambda found: variables.get(found[1], ""), word[:1000]))
    return command
