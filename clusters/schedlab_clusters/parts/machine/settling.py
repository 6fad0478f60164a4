"""Whether a Node is about to show what happened to its machine."""

from collections.abc import Iterator

from ...kube.objects import (
    MEMORY_PRESSURE,
    NOT_READY,
    UNREACHABLE,
    UNSCHEDULABLE,
    Json,
    condition,
    dig,
    is_ready,
    is_tainted_as_failed,
    taints_of,
)
from ...state.settling import Scope, Settling
from ...state.snapshot import Snapshot
from ..kubelet.share import Leases


class MachineSettling(Settling):
    def changes(self, snapshot: Snapshot, scope: Scope) -> Iterator[str]:
        if not snapshot.controllers_run:
            return
        for name, is_up in snapshot.machines.items():
            if not (node := snapshot.nodes.get(name)) or name in snapshot.share(Leases).unnoticed:
                continue
            taints = {taint["key"] for taint in taints_of(node)}
            has_its_taints = taints.isdisjoint((NOT_READY, UNREACHABLE)) if is_up else is_tainted_as_failed(node)
            if is_up != is_ready(node) or not has_its_taints:
                yield f"{name} is becoming {'Ready' if is_up else 'NotReady'}"
            elif bool(dig(node, "spec", "unschedulable")) != (UNSCHEDULABLE in taints):
                yield f"{name} is being cordoned or uncordoned"
            elif is_up and (MEMORY_PRESSURE in taints or _reports_pressure(node)) and not scope.waits_in_vain(node):
                yield f"{name} is recovering from memory pressure"


def _reports_pressure(node: Json) -> bool:
    return condition(node, "MemoryPressure").get("status") == "True"


SETTLING = MachineSettling()
