"""What can be read at a node's console."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial

from ...kube.objects import Json, name_of, namespace_of, uid_of
from ...kube.quantity import amount
from ...model.kubelet.host import SYSTEM_USAGE
from ..kubelet.part import Kubelets
from .commands import Inspection
from .consoles import Consoles


class NodeInspection(Inspection):
    def __init__(self, kubelets: Kubelets, consoles: Consoles) -> None:
        self._kubelets, self._consoles = kubelets, consoles

    async def addresses(self) -> dict[str, str]:
        return {name: host.address for name, host in self._kubelets.nodes.hosts.items()}

    async def machine(self, node: str) -> Json:
        await self._consoles.catch_up()
        host = self._consoles.reachable(node)
        system = self._consoles.system_of(host)
        system.catch_up(time.time())
        used = [each["memory"] for containers in self._kubelets.usage_on(node).values() for each in containers.values()]
        return {
            "files": system.files,
            "units": {
                name: asdict(unit) | {"log": list(unit.log), "title": unit.title} for name, unit in system.units.items()
            },
            "unit_files": system.loaded_units,
            "needs_reload": system.needs_reload,
            "has_bad_unit": bool(system.bad_setting),
            "kubelet_command": system.kubelet.command if system.kubelet else [],
            "containers": [shown for shown, _ in self._containers(node)],
            "memory": [amount("memory", host.machine.memory), SYSTEM_USAGE["memory"] + sum(used)],
            "disk": amount("memory", host.machine.resources()["capacity"]["ephemeral-storage"]),
            "real": await self._kubelets.nodes.read_real_kubelet(host),
        }

    def container_log(self, node: str, container: str) -> list[str]:
        found = (read() for shown, read in self._containers(node) if shown["id"] == container)
        return [text for _, text in next(found, None) or []]

    def _containers(self, node: str) -> Iterator[tuple[Json, Callable[[], list[tuple[float, str]] | None]]]:
        """A runtime keeps each container's last run too."""
        # A reboot ended them all, and only a kubelet starts them again.
        for run in [] if self._kubelets.nodes.hosts[node].has_rebooted else self._kubelets.pods.runs(node):
            for container in run.containers:
                status = container.status(ready=False)
                shown = {"name": status["name"], "image": status["imageID"].removeprefix("sha256:")}
                shown |= {"pod": name_of(run.pod), "namespace": namespace_of(run.pod), "pod_id": uid_of(run.pod)}
                shown |= {
                    "pod_created": run.pod["metadata"]["creationTimestamp"],
                    "has_pod_ended": bool(run.final_phase),
                }
                now = status["state"].get("running") or status["state"].get("terminated") or {}
                if now.get("startedAt"):
                    shown |= {"attempt": status["restartCount"], "is_running": container.is_running}
                    yield shown | _run(status["containerID"], now), partial(self._kubelets.log_lines, run, container)
                if last := status["lastState"].get("terminated"):
                    shown |= {"attempt": status["restartCount"] - bool(now), "is_running": False}
                    yield (
                        shown | _run(last["containerID"], last),
                        partial(container.previous_log, self._kubelets.pods.time_of(run)),
                    )


def _run(identity: str, state: Json) -> Json:
    return {"id": identity.removeprefix("containerd://"), "created": state["startedAt"]}
