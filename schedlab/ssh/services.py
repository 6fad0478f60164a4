"""The console's `systemctl` and `journalctl`."""

import posixpath
import time

from schedlab_clusters.kube.objects import Json
from schedlab_clusters.parts.machine.commands import Console

from .login import Call, Failure
from .text_commands import line_count

_READS = ("status", "is-active", "is-enabled", "cat")
_WRITES = ("start", "stop", "restart", "enable", "disable", "daemon-reload", "reboot")
_STATES = {"active": "active (running)", "inactive": "inactive (dead)"}
_NOT_RUNNING = 3
_STALE = (
    "Warning: The unit file, source configuration file or drop-ins of kubelet.service changed on disk. "
    "Run 'systemctl daemon-reload' to reload units."
)


def _unit(call: Call, typed: str) -> Json:
    units = call.machine["units"]
    if (name := typed.removesuffix(".service")) not in units:
        raise Failure(f"Unit {name}.service could not be found. This console has: {', '.join(units)}", 4)
    return dict(units[name])


def systemctl(call: Call) -> int:
    options, words = call.options("l", "now no-pager full")
    if not words or words[0] not in _READS + _WRITES:
        raise Failure(f"{' '.join(words[:1])}: in this console it has: {', '.join(_READS + _WRITES)}".lstrip(": "))
    verb, *names = words
    if not names and verb not in ("daemon-reload", "reboot"):
        raise Failure(f"name a unit: {' or '.join(call.machine['units'])}")
    if verb in _READS:
        return max(_show(call, verb, _unit(call, name)) for name in names)
    call.require_root(f"Failed to {verb}: Access denied")
    cluster, node = call.login.cluster, call.login.node
    for name in [_unit(call, name)["name"] for name in names] or [""]:
        if name == "kubelet" and call.machine["needs_reload"]:
            call.print(_STALE)
        call.report(cluster.call(Console.systemctl, node, verb, name))
        if "now" in options and verb in ("enable", "disable"):
            call.report(cluster.call(Console.systemctl, node, "start" if verb == "enable" else "stop", name))
    if verb == "reboot":
        call.login.say(f"The connection is closed. {node} has booted again, which here takes no time.")
        call.login.is_over = True
    return 0


def reboot(call: Call) -> int:
    call.options()
    call.arguments = ["reboot"]
    return systemctl(call)


def _show(call: Call, verb: str, unit: Json) -> int:
    is_kubelet, is_active = unit["name"] == "kubelet", unit["state"] == "active"
    if verb == "is-enabled":
        call.print("enabled" if unit["is_enabled"] else "disabled")
        return int(not unit["is_enabled"])
    if verb == "cat":
        if not is_kubelet:
            raise Failure("this console has no files of containerd")
        call.print(*(f"# {path}\n{call.files.get(path, '')}" for path in call.machine["unit_files"]))
        call.print(*[_STALE] * call.machine["needs_reload"])
        return 0
    if verb == "is-active":
        call.print(unit["state"] if unit["state"] in _STATES else "activating")
    elif is_kubelet and call.machine["real"]:
        call.write(call.machine["real"]["status"])
    else:
        call.print(*_status(call, unit), "", *(_log_lines(call, [unit])[-10:] if call.is_root else []))
    return 0 if is_active else _NOT_RUNNING


def _status(call: Call, unit: Json) -> list[str]:
    name, machine = unit["name"], call.machine
    is_kubelet = name == "kubelet"
    main, *drop_ins = (list(machine["unit_files"]) if is_kubelet else []) or [f"/usr/lib/systemd/system/{name}.service"]
    state = _STATES.get(unit["state"], "activating (auto-restart) (Result: exit-code)")
    minutes, seconds = divmod(max(int(time.time() - unit["since"]), 0), 60)
    since = f"{time.strftime('%a %F %T UTC', time.gmtime(unit['since']))}; {f'{minutes}min ' * bool(minutes)}{seconds}s"
    ending = f"({name})" if unit["state"] == "active" else f"(code=exited, status={unit['exit_status']})"
    lines = [
        *[_STALE] * (is_kubelet and machine["needs_reload"]),
        f"{'○' if unit['state'] == 'inactive' else '●'} {unit['title']}",
        f"     Loaded: loaded ({main}; {'enabled' if unit['is_enabled'] else 'disabled'}; preset: enabled)",
        *(f"    Drop-In: {posixpath.dirname(path)}\n             └─{posixpath.basename(path)}" for path in drop_ins),
        f"     Active: {state} since {since} ago",
        f"   Main PID: {unit['pid']} {ending}",
    ]
    if is_kubelet and machine["kubelet_command"]:
        lines += ["     CGroup: /system.slice/kubelet.service"]
        lines += [f"             └─{unit['pid']} {' '.join(machine['kubelet_command'])}"]
    return lines


def _log_lines(call: Call, units: list[Json]) -> list[str]:
    lines = []
    for at, writer, text in sorted((entry for unit in units for entry in unit["log"]), key=lambda entry: entry[0]):
        clock = time.gmtime(at)
        if writer != "systemd[1]":
            stamp = f"{time.strftime('%m%d %T', clock)}.{int(at % 1 * 10**6):06}"
            text = f"{text[0]}{stamp} {writer.partition('[')[2][:-1]:>7} {text[1:]}"
        lines.append(f"{time.strftime('%b %d %T', clock)} {call.login.node} {writer}: {text}")
    return lines


def journalctl(call: Call) -> None:
    pairs, rest = call.option_list("u:n:fexrbl", "unit= lines= follow reverse no-pager")
    options = {name[0] if name != "no-pager" else name: value for name, value in pairs}
    if rest:
        raise Failure(f"Failed to add match '{rest[0]}': name a unit with -u")
    names = [value for name, value in pairs if name in ("u", "unit")] or list(call.machine["units"])
    units = [_unit(call, name) for name in names]
    if not call.is_root:
        call.print("Hint: You are currently not seeing messages from other users and the system.", "-- No entries --")
        return
    lines = call.machine["real"]["log"].splitlines() if call.machine["real"] else _log_lines(call, units)
    count = line_count(options.get("n", "10" if "f" in options else str(len(lines))))
    call.print(*lines[max(len(lines) - count, 0) :][:: -1 if "r" in options else 1])
    if "f" in options:
        call.login.say("This console does not follow a log. Run the command again to see new lines.")
