"""The console's `crictl`, `df` and `free`."""

import re
import time

from ....kube.objects import Json, parse_time
from ....shell.calls import Call, Failure, NotSimulated, table, whole_number
from .login import Login

_ID_LENGTH = 13
_POD_COLUMNS: tuple[str, ...] = ("POD ID", "CREATED", "STATE", "NAME", "NAMESPACE", "ATTEMPT", "RUNTIME")
_COLUMNS = ("CONTAINER", "IMAGE", "CREATED", "STATE", "NAME", "ATTEMPT", "POD ID", "POD", "NAMESPACE")
_INSTALLED_BYTES = 6 * 2**30


def _ago(stamp: str) -> str:
    seconds = max(int(time.time() - parse_time(stamp)), 0)
    return f"{seconds} seconds ago" if seconds < 120 else f"{seconds // 60} minutes ago"


async def crictl(login: Login, call: Call) -> None:
    options, words = call.options("aqr:", "all quiet name= tail= runtime-endpoint=")
    if words not in (["ps"], ["pods"], ["images"]) and not (words[:1] == ["logs"] and len(words) == 2):
        raise NotSimulated(f"`{' '.join(['crictl', *words[:1]])}`")
    machine = await login.machine()
    if not login.is_root or machine["units"]["containerd"]["state"] != "active":
        why = "no such file or directory" if login.is_root else "permission denied"
        raise Failure(f"validate service connection: dial unix /run/containerd/containerd.sock: connect: {why}")
    containers = sorted(machine["containers"], key=lambda each: each["created"], reverse=True)
    if words[0] == "logs":
        if len(found := [each["id"] for each in containers if each["id"].startswith(words[1])]) != 1:
            raise Failure(f'an error occurred when try to find container "{words[1]}": not found')
        lines = login.session.inspection.container_log(login.hostname, found[0])
        count = whole_number(options.get("tail", str(len(lines))))
        await call.write("".join(lines[max(len(lines) - count, 0) :]).encode())
        return
    if words[0] == "images":
        images = sorted(name.rpartition(":") for name in login.session.host.images)
        await call.print(*table([("IMAGE", "TAG"), *((name, tag) for name, _, tag in images)], 3))
        return
    wanted = options.get("name", "")
    if words[0] == "pods":
        columns, rows = _POD_COLUMNS, _pod_rows([each for each in containers if wanted in each["pod"]])
    else:
        shown = (each for each in containers if each["is_running"] or options.keys() & {"a", "all"})
        columns, rows = _COLUMNS, {each["id"]: _container_row(each) for each in shown if wanted in each["name"]}
    await call.print(*(rows if options.keys() & {"q", "quiet"} else table([columns, *rows.values()], 3)))


def _pod_id(container: Json) -> str:
    return str(container["pod_id"].replace("-", ""))


def _container_row(each: Json) -> list[object]:
    return [
        *(each["id"][:_ID_LENGTH], each["image"][:_ID_LENGTH], _ago(each["created"])),
        *("Running" if each["is_running"] else "Exited", each["name"], each["attempt"]),
        *(_pod_id(each)[:_ID_LENGTH], each["pod"], each["namespace"]),
    ]


def _pod_rows(containers: list[Json]) -> dict[str, list[object]]:
    return {
        _pod_id(each): [
            *(_pod_id(each)[:_ID_LENGTH], _ago(each["pod_created"]), "NotReady" if each["has_pod_ended"] else "Ready"),
            *(each["pod"], each["namespace"], 0, "(default)"),
        ]
        for each in containers
    }


def _size(size: int, options: dict[str, str], suffix: str = "") -> str:
    if "h" not in options:
        return str(size >> (30 if "g" in options else 20 if "m" in options else 10))
    number, unit = (size / 2**30, "G") if size >= 2**30 else (size / 2**20, "M")
    return re.sub(r"(?<=\d\d)\.\d", "", f"{number:.1f}") + unit + suffix if size else "0" + "B" * bool(suffix)


async def df(login: Login, call: Call) -> None:
    options, names = call.options("hk")
    for name in names:
        call.files.stat(call.path(name))
    size = (await login.machine())["disk"]
    used = min(_INSTALLED_BYTES, size)
    sizes = (_size(each, options) for each in (size, used, size - used))
    headings = ("Size", "Used", "Avail") if "h" in options else ("1K-blocks", "Used", "Available")
    rows = [["Filesystem", *headings, "Use%", "Mounted on"], ["/dev/vda1", *sizes, f"{-(-100 * used // size)}%", "/"]]
    await call.print(*table(rows, 2))


async def free(login: Login, call: Call) -> None:
    options = call.options("hmgk")[0]
    total, used = (await login.machine())["memory"]
    left = max(total - used, 0)
    rows = [
        ["", "total", "used", "free", "shared", "buff/cache", "available"],
        ["Mem:", *(_size(each, options, "i") for each in (total, total - left, left, 0, 0, left))],
        ["Swap:", *[_size(0, options, "i")] * 3],
    ]
    await call.print(*(f"{row[0]:8}" + "".join(f"{cell:>12}" for cell in row[1:]) for row in rows))
