"""One simulated machine, and the Node that its kubelet reports."""

import hashlib
import ipaddress
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field

from ...kube.objects import AS_IMPORTED, Json, condition, dig, format_time, name_of, namespace_of
from ...layout import Machine
from ..machine.stock import COMPONENTS

KUBELET_PORT = 10250
SYSTEM_USAGE = {"cpu": 35, "memory": 410 * 2**20}
_PRESSURES = (
    ("MemoryPressure", "KubeletHasSufficientMemory", "kubelet has sufficient memory available"),
    ("DiskPressure", "KubeletHasNoDiskPressure", "kubelet has no disk pressure"),
    ("PIDPressure", "KubeletHasSufficientPID", "kubelet has sufficient PID available"),
)
_NO_NETWORK = (
    "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady "
    "message:Network plugin returns error: cni plugin not initialized"
)


@dataclass
class Host:
    machine: Machine
    address: str
    number: int
    release: str
    provider_id: str = ""
    is_up: bool = True  # whether its kubelet reports, and can run pods
    has_power: bool = True
    lacks_runtime: bool = False  # its kubelet reports that it cannot run pods
    has_rebooted: bool = False  # since its kubelet last ran
    has_network: bool = True
    short_of_memory_until: float = 0
    images: set[str] = field(default_factory=set)
    # The control plane's static pods that run as the machine came with them.
    components: set[str] = field(init=False)
    sizes: Json = field(default_factory=dict)  # of an imported Node, in the form in which the API server stored them
    evictions: deque[tuple[float, str]] = field(default_factory=lambda: deque(maxlen=200))  # for the kubelet's log
    _last_pod_address: int = 1

    def __post_init__(self) -> None:
        self.components = set(COMPONENTS if self.machine.control_plane else ())

    @property
    def name(self) -> str:
        return self.machine.name

    @property
    def pod_range(self) -> ipaddress.IPv4Network:
        return ipaddress.IPv4Network(f"10.244.{self.number}.0/24")

    def pod_address(self, taken: Collection[str]) -> str:
        """Assign addresses in turn, as a CNI plugin does, so that a replacement pod gets a new one."""
        for _ in range(253):
            self._last_pod_address = 2 + (self._last_pod_address - 1) % 253
            if str(self.pod_range[self._last_pod_address]) not in taken:
                break
        return str(self.pod_range[self._last_pod_address])

    def log_eviction(self, pod: Json, now: float) -> None:
        title = f'"{namespace_of(pod)}/{name_of(pod)}"'
        for line in (
            '"Eviction manager: attempting to reclaim" resourceName="memory"',
            '"Eviction manager: must evict pod(s) to reclaim" resourceName="memory"',
            f'"Eviction manager: pod is evicted successfully" pod={title}',
        ):
            self.evictions.append((now, f"Ieviction_manager.go] {line}"))

    def registration(self, now: float) -> Json:
        node = self.machine.node()
        node["metadata"]["annotations"] = {"volumes.kubernetes.io/controller-managed-attach-detach": "true"}
        node["spec"] |= {"podCIDR": str(self.pod_range), "providerID": self.provider_id}
        return node | {"status": self.status(node, now)}

    def _readiness(self) -> tuple[str, str, str]:
        if self.lacks_runtime:
            return "False", "KubeletNotReady", "container runtime is down"
        if not self.has_network:
            return "False", "KubeletNotReady", _NO_NETWORK
        return "True", "KubeletReady", "kubelet is posting ready status"

    def status(self, node: Json, now: float) -> Json:
        """Return the status to report. It equals the node's current status if nothing has changed."""
        identity = hashlib.sha256(self.name.encode()).hexdigest()[:32]
        states = {kind: ("False", reason, message) for kind, reason, message in _PRESSURES}
        if now < self.short_of_memory_until:
            states["MemoryPressure"] = (
                "True",
                "KubeletHasInsufficientMemory",
                "kubelet has insufficient memory available",
            )
        for kind in self.machine.imported.conditions if self.machine.imported else ():
            states[kind] = ("True", kind, AS_IMPORTED)
        states["Ready"] = self._readiness()
        # An extended resource is advertised by patching the node's capacity.
        own, listed = self.sizes or self.machine.resources(), dig(node, "status", "capacity") or {}
        extended = {name: size for name, size in listed.items() if "/" in name and size != own["capacity"].get(name)}
        return {
            **{field: sizes | extended for field, sizes in own.items()},
            "conditions": [_condition(node, kind, *state, now) for kind, state in states.items()],
            "addresses": [{"type": "InternalIP", "address": self.address}, {"type": "Hostname", "address": self.name}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": KUBELET_PORT}},
            "nodeInfo": {
                "architecture": self.machine.labels.get("kubernetes.io/arch", "amd64"),
                "bootID": identity[::-1],
                "containerRuntimeVersion": "containerd://2.1.4",
                "kernelVersion": "6.12.0-simulated",
                "kubeProxyVersion": "",
                "kubeletVersion": self.release,
                "machineID": identity,
                "operatingSystem": self.machine.labels.get("kubernetes.io/os", "linux"),
                "osImage": "Debian GNU/Linux 12 (bookworm)",
                "systemUUID": identity,
            },
        }


def _condition(node: Json, kind: str, status: str, reason: str, message: str, now: float) -> Json:
    before, stamp = condition(node, kind), format_time(now)
    state = {"type": kind, "status": status, "reason": reason, "message": message}
    if state.items() <= before.items():
        return before
    return {**state, "lastHeartbeatTime": stamp, "lastTransitionTime": stamp}
