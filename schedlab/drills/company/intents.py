"""What a company wants of its cluster. CPU is in millicores, and memory in MiB."""

from dataclasses import dataclass
from typing import Literal

from schedlab_clusters.kube.index import Key

IMAGE = "nginx:1.29-alpine"
NGINX_PORT, NGINX_PATHS = 80, ("/", "/index.html", "/50x.html")
SERVICE_PORT = 80
DATA_PATH = "/data"
COMMAND = ("nginx", "-g", "daemon off;")
CONTROL_PLANE_NODE = "control-plane"


def cpu_text(millicores: int) -> str:
    return f"{millicores}m" if millicores % 1000 else str(millicores // 1000)


def memory_text(mebibytes: int) -> str:
    return f"{mebibytes}Mi" if mebibytes % 1024 else f"{mebibytes // 1024}Gi"


@dataclass(frozen=True)
class Node:
    name: str
    zone: str


@dataclass(frozen=True)
class Group:
    name: str
    instance_type: str
    min: int
    max: int
    size: int


@dataclass(frozen=True)
class Pool:
    name: str
    key: str  # of the label whose value is the pool's name
    cpu: int
    memory: int
    nodes: tuple[Node, ...] = ()
    spare: Node | None = None  # cordoned on purpose
    taint_key: str = ""
    effect: str = "NoSchedule"
    group: Group | None = None  # a pool has either this or nodes

    @property
    def label(self) -> str:
        return f"{self.key}={self.name}"

    @property
    def taint(self) -> str:
        return f"{self.taint_key}={self.name}:{self.effect}" if self.taint_key else ""

    @property
    def names(self) -> list[str]:
        return [node.name for node in self.nodes]

    @property
    def machines(self) -> list[Node]:
        return [*self.nodes, *([self.spare] if self.spare else [])]

    @property
    def zones(self) -> list[str]:
        return sorted({node.zone for node in self.nodes})


@dataclass(frozen=True)
class Volume:
    name: str
    claim: str
    zone: str
    gibibytes: int
    storage_class: str


@dataclass(frozen=True)
class Setting:
    config_map: str
    variable: str
    value: str


@dataclass(frozen=True)
class Priority:
    name: str
    value: int


@dataclass(frozen=True)
class Runtime:
    name: str
    overhead: int  # CPU


@dataclass(frozen=True)
class SettingsFile:
    config_map: str
    folder: str
    name: str
    text: str

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}"


@dataclass(frozen=True)
class Program:
    """An image of the company's own, which only the simulator can run. It exits without its service's setting."""

    image: str
    port: int
    path: str
    memory: int  # that it uses
    start_seconds: int = 0
    file: SettingsFile | None = None


@dataclass(frozen=True)
class Service:
    name: str
    purpose: str  # continues a sentence that begins with the name
    namespace: str
    pool: Pool  # where it runs
    cpu: int
    memory: int
    replicas: int = 1
    kind: Literal["Deployment", "StatefulSet", "DaemonSet"] = "Deployment"
    requires_pool: bool = True  # if not, only the other pools' taints keep it there
    spread: Literal["", "one-per-node", "node", "zone"] = ""
    beside: "Service | None" = None
    volume: Volume | None = None
    setting: Setting | None = None
    priority: Priority | None = None
    runtime: Runtime | None = None
    init_container: str = ""
    has_budget: bool = False
    stays_up: int = 0  # ready pods, at all times
    is_probed: bool = False  # for readiness. The four below need it
    is_exposed: bool = False  # by a Service of its name
    has_command: bool = False  # the image's usual one, written out
    is_hardened: bool = False  # it is alone in a namespace that enforces Pod Security
    program: Program | None = None

    @property
    def image(self) -> str:
        return self.program.image if self.program else IMAGE

    @property
    def port(self) -> int:
        return self.program.port if self.program else NGINX_PORT

    @property
    def path(self) -> str:
        return self.program.path if self.program else NGINX_PATHS[0]

    @property
    def cpu_with_overhead(self) -> int:
        return self.cpu + (self.runtime.overhead if self.runtime else 0)

    @property
    def most_memory(self) -> int:
        """The highest limit that its own program may have."""
        return 2 * self.memory

    @property
    def reference(self) -> str:
        return f"{self.namespace}/{self.kind.lower()}/{self.name}"

    @property
    def key(self) -> Key:
        return Key(self.kind, self.namespace, self.name)

    @property
    def is_agent(self) -> bool:
        return self.kind == "DaemonSet"

    @property
    def left_after_zone_loss(self) -> int:
        return self.replicas + self.replicas // -len(self.pool.zones)

    @property
    def must_roll_out(self) -> bool:
        """Where replicas exclude each other, a rollout needs thought, and so the runbook speaks of it."""
        return self.kind == "Deployment" and self.spread == "one-per-node"


@dataclass(frozen=True)
class Quota:
    namespace: str
    name: str
    pods: int
    cpu: int
    memory: int

    @property
    def hard(self) -> dict[str, str]:
        return {"pods": str(self.pods), "requests.cpu": cpu_text(self.cpu), "requests.memory": memory_text(self.memory)}


@dataclass(frozen=True)
class Limits:
    namespace: str
    name: str
    least_memory: int
    default_memory_limit: int


@dataclass(frozen=True)
class Company:
    name: str
    business: str  # continues a sentence that begins with the name
    key: str  # draws its manifests' styles and its runbook's wording
    pools: tuple[Pool, ...]  # the first has no taint, and the others do
    services: tuple[Service, ...]
    quota: Quota | None = None
    limits: Limits | None = None
    finished_job: str = ""  # in the namespace `ops`
    standby: str = ""  # a Deployment there that has no replicas

    @property
    def default_pool(self) -> Pool:
        return self.pools[0]

    @property
    def reserved_pools(self) -> list[Pool]:
        """Those that have a taint and named nodes."""
        return [pool for pool in self.pools[1:] if pool.nodes]

    @property
    def workers(self) -> list[str]:
        return [node.name for pool in self.pools for node in pool.machines]

    @property
    def needs_simulator(self) -> bool:
        return any(service.program for service in self.services)

    def policies_of(self, service: Service) -> list[Quota | Limits]:
        return [policy for policy in (self.quota, self.limits) if policy and policy.namespace == service.namespace]
