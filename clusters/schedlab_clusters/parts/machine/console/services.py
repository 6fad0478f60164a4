"""The console's `systemctl`, `service` and `journalctl`."""

import posixpath
import re
import time
from datetime import UTC, datetime

from ....kube.objects import Json
from ....shell.calls import Call, Failure, NotSimulated, whole_number
from .login import Login

_READS = ("status", "is-active", "is-enabled", "cat")
_WRITES = ("start", "stop", "restart", "enable", "disable", "daemon-reload", "reboot")
_STATES = {"active": "active (running)", "inactive": "inactive (dead)"}
_NOT_RUNNING = 3
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_STALE = (
    "Warning: The unit file, source configuration file or drop-ins of kubelet.service changed on disk. "
    "Run 'systemctl daemon-reload' to reload units."
)


def _unit(machine: Json, typed: str) -> Json:
    units = machine["units"]
    if (name := typed.removesuffix(".service")) not in units:
        raise Failure(f"Unit {name}.service could not be found. This console has: {', '.join(units)}", 4)
    return dict(units[name])


async def systemctl(login: Login, call: Call) -> int:
    options, words = call.options("lq", "now no-pager full quiet")
    if not words or words[0] not in _READS + _WRITES:
        raise NotSimulated(f"`{' '.join(['systemctl', *words[:1]])}`")
    is_quiet = bool(options.keys() & {"q", "quiet"})
    return await _manage(login, call, words[0], words[1:], is_now="now" in options, is_quiet=is_quiet)


async def service(login: Login, call: Call) -> int:
    if len(call.arguments) != 2 or call.arguments[1] not in ("status", "start", "stop", "restart"):
        raise Failure("use: service NAME status|start|stop|restart")
    return await _manage(login, call, call.arguments[1], call.arguments[:1])


async def reboot(login: Login, call: Call) -> int:
    call.options()
    return await _manage(login, call, "reboot", [])


async def _manage(
    login: Login, call: Call, verb: str, names: list[str], *, is_now: bool = False, is_quiet: bool = False
) -> int:
    machine, session = await login.machine(), login.session
    if not names and verb not in ("daemon-reload", "reboot"):
        raise Failure(f"name a unit: {' or '.join(machine['units'])}")
    if verb in _READS:
        shown = [_shown(login, machine, verb, _unit(machine, name)) for name in names]
        await call.print(*(line for lines, _ in shown for line in lines if not is_quiet))
        return max(status for _, status in shown)
    if not login.is_root:
        raise Failure(f"Failed to {verb}: Access denied")
    also = {"enable": ["start"], "disable": ["stop"]}.get(verb, []) if is_now else []
    for name in [_unit(machine, name)["name"] for name in names] or [""]:
        if name == "kubelet" and machine["needs_reload"]:
            await call.print(_STALE)
        for each in (verb, *also):
            with call.shell.rest():
                await session.report(await session.consoles.systemctl(login.hostname, each, name))
    if verb == "reboot":
        await session.report(
            [f"The connection is closed. {login.hostname} has booted again, which here takes no time."]
        )
        session.is_over = True
    return 0


def _shown(login: Login, machine: Json, verb: str, unit: Json) -> tuple[list[str], int]:
    """Its lines, and its exit status."""
    is_kubelet, status = unit["name"] == "kubelet", 0 if unit["state"] == "active" else _NOT_RUNNING
    if verb == "is-enabled":
        return ["enabled" if unit["is_enabled"] else "disabled"], int(not unit["is_enabled"])
    if verb == "cat":
        if not is_kubelet or machine["real"]:
            raise NotSimulated(f"The unit file of {unit['name']}")
        files = [f"# {path}\n{machine['files'].get(path, '')}" for path in machine["unit_files"]]
        return [*files, *([_STALE] if machine["needs_reload"] else [])], 0
    if verb == "is-active":
        return [unit["state"] if unit["state"] in _STATES else "activating"], status
    if is_kubelet and machine["real"]:
        return machine["real"]["status"].splitlines(), status
    return [*_status(machine, unit), "", *(_log_lines(login, [unit])[-10:] if login.is_root else [])], status


def _status(machine: Json, unit: Json) -> list[str]:
    name = unit["name"]
    is_kubelet = name == "kubelet"
    main, *drop_ins = (list(machine["unit_files"]) if is_kubelet else []) or [f"/usr/lib/systemd/system/{name}.service"]
    state = _STATES.get(unit["state"], "activating (auto-restart) (Result: exit-code)")
    minutes, seconds = divmod(max(int(time.time() - unit["since"]), 0), 60)
    since = f"{time.strftime('%a %F %T UTC', time.gmtime(unit['since']))}; {f'{minutes}min ' * bool(minutes)}{seconds}s"
    ending = f"({name})" if unit["state"] == "active" else f"(code=exited, status={unit['exit_status']})"
    lines = [
        *[_STALE] * (is_kubelet and machine["needs_reload"]),
        f"{'○' if unit['state'] == 'inactive' else '●'} {unit['title']}",
        f"     Loaded: {'bad-setting' if is_kubelet and machine['has_bad_unit'] else 'loaded'} ({main}; "
        f"{'enabled' if unit['is_enabled'] else 'disabled'}; preset: enabled)",
        *(f"    Drop-In: {posixpath.dirname(path)}\n             └─{posixpath.basename(path)}" for path in drop_ins),
        f"     Active: {state} since {since} ago",
        f"   Main PID: {unit['pid']} {ending}",
    ]
    if is_kubelet and machine["kubelet_command"]:
        lines += ["     CGroup: /system.slice/kubelet.service"]
        lines += [f"             └─{unit['pid']} {' '.join(machine['kubelet_command'])}"]
    return lines


def _log_lines(login: Login, units: list[Json], since: float = 0) -> list[str]:
    entries = [entry for unit in units for entry in unit["log"]]
    for unit in (unit for unit in units if unit["name"] == "kubelet"):
        entries += [(at, f"kubelet[{unit['pid']}]", text) for at, text in login.session.host.evictions]
    lines = []
    for at, writer, text in sorted((entry for entry in entries if entry[0] >= since), key=lambda entry: entry[0]):
        clock = time.gmtime(at)
        if writer != "systemd[1]":
            stamp = f"{time.strftime('%m%d %T', clock)}.{int(at % 1 * 10**6):06}"
            text = f"{text[0]}{stamp} {writer.partition('[')[2][:-1]:>7} {text[1:]}"
        lines.append(f"{time.strftime('%b %d %T', clock)} {login.hostname} {writer}: {text}")
    return lines


def _time_of(text: str) -> float:
    now, today = time.time(), time.strftime("%F", time.gmtime())
    if found := re.fullmatch(r"-(\d{1,9}) ?([smhd])[a-z]*|(\d{1,9}) ?([smhd])[a-z]* ago", text):
        return now - int(found[1] or found[3]) * _SECONDS[found[2] or found[4]]
    if text in ("now", "today", "yesterday"):
        return {"now": now, "today": now - now % 86400, "yesterday": now - now % 86400 - 86400}[text]
    try:
        moment = datetime.fromisoformat(text if "-" in text else f"{today} {text}")
    except ValueError:
        raise Failure(f"Failed to parse timestamp: {text}") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


async def journalctl(login: Login, call: Call) -> None:
    pairs, rest = call.option_list("u:n:S:fexrbl", "unit= lines= since= follow reverse no-pager")
    letters = {"unit": "u", "lines": "n", "since": "S", "follow": "f", "reverse": "r"}
    pairs = [(letters.get(name, name), value) for name, value in pairs]
    options = dict(pairs)
    if rest:
        raise Failure(f"Failed to add match '{rest[0]}': name a unit with -u")
    since = _time_of(options["S"]) if "S" in options else 0

    async def read() -> list[str]:
        machine = await login.machine()
        units = [_unit(machine, name) for name in [value for name, value in pairs if name == "u"] or machine["units"]]
        if machine["real"] and since:
            raise NotSimulated("On kind, `--since`")
        return machine["real"]["log"].splitlines() if machine["real"] else _log_lines(login, units, since)

    lines = await read()
    if not login.is_root:
        await call.print("Hint: You are currently not seeing messages from other users and the system.")
        await call.print("-- No entries --")
        return
    count = whole_number(options.get("n", "10" if "f" in options else str(len(lines))))
    await call.print(*(lines[max(len(lines) - count, 0) :][:: -1 if "r" in options else 1] or ["-- No entries --"]))
    if "f" in options and not login.session.channel.is_terminal:
        await login.session.report(["Only a terminal follows a log. Run the command again to see new lines."])
    while "f" in options and login.session.channel.is_terminal:
        await call.shell.sleep(1)
        known, lines = set(lines), await read()
        await call.print(*(line for line in lines if line not in known))
