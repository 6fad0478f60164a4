"""Reads from the API server's audit log which of the learner's writes imitate a component."""

import json
from pathlib import Path

from ..objects import Json, dig, parse_time
from ..snapshot import HandWrite


def read_audit(log: Path) -> tuple[list[HandWrite], float]:
    """The imitating writes, and the time when an event was last deleted."""
    writes, events_since = [], 0.0
    # The last line is empty, or still being written.
    for line in log.read_bytes().split(b"\n")[:-1] if log.exists() else []:
        entry = json.loads(line)
        target, code = entry.get("objectRef"), dig(entry, "responseStatus", "code") or 500
        if not target or code >= 300 or "dryRun=" in entry["requestURI"]:
            continue
        time = parse_time(entry["stageTimestamp"])
        if target["resource"] == "events" and entry["verb"].startswith("delete"):
            events_since = time
        elif resource := _imitation(entry):
            name = dig(entry, "responseObject", "metadata", "name") or target.get("name", "")
            writes.append(HandWrite(resource=resource, namespace=target.get("namespace", ""), name=name, time=time))
    return writes, events_since


def _imitation(entry: Json) -> str | None:
    resource, subresource = entry["objectRef"]["resource"], entry["objectRef"].get("subresource")
    if resource == "bindings" or dig(entry, "requestObject", "spec", "nodeName"):
        return "pods/binding"
    if subresource in ("status", "binding"):
        return f"{resource}/{subresource}"
    return "events" if resource == "events" else None
