"""The console's `crictl`, `df` and `free`."""

import re
import time
from collections.abc import Sequence

from schedlab_clusters.kube.objects import parse_time
from schedlab_clusters.parts.machine.commands import Inspection

from .login import Call, Failure
from .text_commands import line_count

_ID_LENGTH = 13
_COLUMNS = ("CONTAINER", "IMAGE", "CREATED", "STATE", "NAME", "ATTEMPT", "POD ID", "POD", "NAMESPACE")
_INSTALLED_BYTES = 6 * 2**30


def _table(rows: Sequence[Sequence[object]], gap: int) -> list[str]:
    widths = [max(len(str(cell)) for cell in column) + gap for column in zip(*rows, strict=True)]
    return ["".join(f"{cell!s:{width}}" for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


def _ago(stamp: str) -> str:
    seconds = max(int(time.time() - parse_time(stamp)), 0)
    return f"{seconds} seconds ago" if seconds < 120 else f"{seconds // 60} minutes ago"


def crictl(call: Call) -> None:
    options, words = call.options("aq", "all quiet name= tail=")
    if words != ["ps"] and not (words[:1] == ["logs"] and len(words) == 2):
        raise Failure("in this console it has: ps [-a] [-q] [--name NAME], and logs [--tail N] ID")
    call.require_simulated()
    if not call.is_root or call.machine["units"]["containerd"]["state"] != "active":
        why = "no such file or directory" if call.is_root else "permission denied"
        raise Failure(f"validate service connection: dial unix /run/containerd/containerd.sock: connect: {why}")
    containers = sorted(call.machine["containers"], key=lambda each: each["created"], reverse=True)
    if words[0] == "logs":
        if len(found := [each["id"] for each in containers if each["id"].startswith(words[1])]) != 1:
            raise Failure(f'an error occurred when try to find container "{words[1]}": not found')
        lines = call.login.cluster.call(Inspection.container_log, call.login.node, found[0])
        call.print(*lines[max(len(lines) - line_count(options.get("tail", str(len(lines)))), 0) :])
        return
    shown = [each for each in containers if each["is_running"] or options.keys() & {"a", "all"}]
    shown = [each for each in shown if options.get("name", "") in each["name"]]
    if options.keys() & {"q", "quiet"}:
        call.print(*(each["id"] for each in shown))
        return
    rows = [
        [
            *(each["id"][:_ID_LENGTH], each["image"][:_ID_LENGTH], _ago(each["created"])),
            *("Running" if each["is_running"] else "Exited", each["name"], each["attempt"]),
            *(each["pod_id"].replace("-", "")[:_ID_LENGTH], each["pod"], each["namespace"]),
        ]
        for each in shown
    ]
    call.print(*_table([_COLUMNS, *rows], 3))


def _size(size: int, options: dict[str, str], suffix: str = "") -> str:
    if "h" not in options:
        return str(size >> (30 if "g" in options else 20 if "m" in options else 10))
    number, unit = (size / 2**30, "G") if size >= 2**30 else (size / 2**20, "M")
    return re.sub(r"(?<=\d\d)\.\d", "", f"{number:.1f}") + unit + suffix if size else "0" + "B" * bool(suffix)


def df(call: Call) -> None:
    options, names = call.options("hk")
    call.require_simulated()
    for name in names:
        call.tree(name)
    size = call.machine["disk"]
    used = min(_INSTALLED_BYTES, size)
    sizes = (_size(each, options) for each in (size, used, size - used))
    headings = ("Size", "Used", "Avail") if "h" in options else ("1K-blocks", "Used", "Available")
    rows = [["Filesystem", *headings, "Use%", "Mounted on"], ["/dev/vda1", *sizes, f"{-(-100 * used // size)}%", "/"]]
    call.print(*_table(rows, 2))


def free(call: Call) -> None:
    options = call.options("hmgk")[0]
    call.require_simulated()
    total, used = call.machine["memory"]
    left = max(total - used, 0)
    rows = [
        ["", "total", "used", "free", "shared", "buff/cache", "available"],
        ["Mem:", *(_size(each, options, "i") for each in (total, total - left, left, 0, 0, left))],
        ["Swap:", *[_size(0, options, "i")] * 3],
    ]
    call.print(*(f"{row[0]:8}" + "".join(f"{cell:>12}" for cell in row[1:]) for row in rows))
