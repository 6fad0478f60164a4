"""The programs that say who and where one is, and what runs there."""

from ..calls import Call, Failure, table

_KERNEL = {"s": "Linux", "n": "", "r": "6.8.0", "v": "#1 SMP", "m": "x86_64", "o": "GNU/Linux"}


def _named(number: int, name: str) -> str:
    return f"{number}({name})" if name else str(number)


async def show_id(call: Call) -> None:
    options, user = call.options("ugGn")[0], call.place.user
    groups = list(dict.fromkeys([user.group, *user.other_groups]))
    groups = sorted(groups) if call.place.is_busybox and not options else groups
    names = {user.number: user.name, 0: "root"}
    if "u" in options:
        await call.print(user.name if "n" in options else str(user.number))
    elif options.keys() & {"g", "G"}:
        shown = [names.get(each) or each if "n" in options else each for each in groups]
        await call.print(" ".join(map(str, shown if "G" in options else shown[:1])))
    else:
        own, *named = (_named(each, names.get(each, "")) for each in (user.group, *groups))
        await call.print(f"uid={_named(user.number, user.name)} gid={own} groups={','.join(named)}")


async def whoami(call: Call) -> None:
    if not (user := call.place.user).name:
        raise Failure(f"{'unknown uid' if call.place.is_busybox else 'cannot find name for user ID'} {user.number}")
    await call.print(user.name)


async def hostname(call: Call) -> None:
    options, names = call.options("iIsf")
    if names:
        raise Failure("sethostname: Operation not permitted")
    await call.print(call.place.address if options.keys() & {"i", "I"} else call.place.hostname)


async def uname(call: Call) -> None:
    options = call.options("asnrvmo")[0] or {"s": ""}
    parts = _KERNEL | {"n": call.place.hostname}
    await call.print(" ".join(value for letter, value in parts.items() if letter in options or "a" in options))


def paths_of(call: Call, name: str) -> list[str]:
    paths = (f"{folder}/{name}" for folder in call.context.env.get("PATH", "").split(":"))
    return [path for path in paths if call.files.kind_of(path) == "file"]


async def which(call: Call) -> int:
    found = [paths[0] for name in call.options("a")[1] if (paths := paths_of(call, name))]
    await call.print(*found)
    return int(len(found) < len(call.arguments))


async def ps(call: Call) -> None:
    running, itself = call.place.processes(), " ".join(["ps", *call.arguments])
    if running[-1][1] != itself:
        running = [*running, (max(number for number, _ in running) + 6, itself)]
    user = call.place.user.name or str(call.place.user.number)
    owners = [call.place.owner_of("/proc/1")] * (len(running) - 1) + [user]
    if call.place.is_busybox:
        rows = (f"{number:5} {user:8}  0:00 {command}" for number, command in running)
        await call.print("PID   USER     TIME  COMMAND", *rows)
        return
    lines = [(owner, number, "0:00", command) for owner, (number, command) in zip(owners, running, strict=True)]
    await call.print(*table([("USER", "PID", "TIME", "COMMAND"), *lines], 2))


async def sockets(call: Call) -> None:
    """`ss` and `netstat`. No connection lasts, so there are only listeners."""
    options = call.options("tulnpa4")[0]
    has_tcp = options.keys() & {"l", "a"} and ("t" in options or "u" not in options)
    ports = call.place.ports() if has_tcp else []
    rows: list[tuple[object, ...]]
    if call.name == "ss":
        rows = [("State", "Recv-Q", "Send-Q", "Local Address:Port", "Peer Address:Port", "Process")]
        rows += [("LISTEN", 0, 4096, f"{at}:{port}", "0.0.0.0:*", f'users:(("{name}"))') for at, port, name in ports]
    else:
        await call.print("Active Internet connections (only servers)")
        rows = [("Proto", "Recv-Q", "Send-Q", "Local Address", "Foreign Address", "State", "Program name")]
        rows += [("tcp", 0, 0, f"{at}:{port}", "0.0.0.0:*", "LISTEN", name) for at, port, name in ports]
    await call.print(*table([row if "p" in options else row[:-1] for row in rows], 2))
