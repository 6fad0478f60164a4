"""One user on one node."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ....kube.file_paths import is_within
from ....kube.objects import Json
from ....model.containers.image_files import MISLEADING
from ....model.containers.program_names import DEBIAN
from ....shell.calls import Call, NotSimulated, Place, Program, Request, Response, User, WrongProtocol
from ....shell.engine import builtins
from ....shell.programs import COMMON
from .disk import HOME, USER

if TYPE_CHECKING:
    from .session import ConsoleSession

# What a kubeadm node usually has besides Debian's required packages.
_INSTALLED = (
    "conntrack containerd ctr dig etcdctl etcdutl htop ip iptables kubeadm lsmod lsof modprobe nc nslookup ping "
    "python3 runc scp ssh sysctl systemd-analyze timedatectl hostnamectl top shutdown poweroff"
)
UNSIMULATED = ((DEBIAN | set(_INSTALLED.split())) - builtins()) | (MISLEADING - {"less"}) | {"kill"}
_PORTS = {
    "etcd": (2379, 2380),
    "kube-apiserver": (6443,),
    "kube-controller-manager": (10257,),
    "kube-scheduler": (10259,),
}
_ON_EVERY_ADDRESS = (22, 2380, 6443, 10250)
_HEALTH_PORT = 10248
_COMPLETIONS = {
    "systemctl": "status start stop restart enable disable daemon-reload cat is-active is-enabled kubelet containerd",
    "journalctl": "kubelet containerd --since --no-pager",
    "crictl": "ps pods logs images",
}


class Login(Place):
    unsimulated, absent = UNSIMULATED, ()

    def __init__(self, session: "ConsoleSession", *, is_root: bool) -> None:
        self.session, self.is_root = session, is_root
        self.hostname, self.address = session.host.name, session.host.address
        self.installed = session.consoles.booted
        self.user = User() if is_root else User(1000, USER, 1000)
        self.folder = "/root" if is_root else HOME
        self.view = session.disk.of_root if is_root else session.disk.of_user
        self.environment = {"PATH": "/usr/local/bin:/usr/bin", "HOME": self.folder, "USER": self.user.name}
        self.environment |= {"HOSTNAME": self.hostname}
        self.programs = COMMON | {name: partial(program, self) for name, program in session.programs.items()}

    async def machine(self) -> Json:
        return await self.session.inspection.machine(self.hostname)

    async def around(self, program: Program, call: Call) -> int | None:
        """The machine must have the files as they are now, and the program may change it."""
        with call.shell.rest():
            was_kept = await self.session.keep()
        status = await program(call)
        with call.shell.rest():
            is_kept = await self.session.keep()
        return status or int(not (was_kept and is_kept))

    def owner_of(self, path: str) -> str:
        return USER if is_within(path, HOME) else "root"

    def words_after(self, words: Sequence[str]) -> Sequence[str]:
        return [word for program, offered in _COMPLETIONS.items() if program in words for word in offered.split()]

    def processes(self) -> list[tuple[int, str]]:
        system, running = self.session.system, [(1, "/sbin/init"), (512, "sshd: /usr/sbin/sshd -D")]
        if system.has_runtime:
            running.append((system.units["containerd"].pid - 37, "/usr/bin/containerd"))
        if system.kubelet:
            running.append((system.units["kubelet"].pid, " ".join(system.kubelet.command)))
        commands = (life.processes()[-1][1] or life.spec["image"] for life in self.session.lives())
        return running + [(running[-1][0] + 200 + 7 * number, command) for number, command in enumerate(commands)]

    def ports(self) -> list[tuple[str, int, str]]:
        listeners = {22: "sshd"} | dict.fromkeys(
            (_HEALTH_PORT, 10250) if self.session.system.kubelet else (), "kubelet"
        )
        for life in self.session.lives():
            is_component = (program := self.session.program_of(life)) and program.works
            listeners |= dict.fromkeys(_PORTS[program.component], program.component) if program and is_component else {}
        return [
            ("0.0.0.0" if port in _ON_EVERY_ADDRESS else "127.0.0.1", port, name)
            for port, name in sorted(listeners.items())
        ]

    def answer(self, request: Request) -> Response:
        program = next((name for _, port, name in self.ports() if port == request.port), None)
        if not program and request.port in (
            _HEALTH_PORT,
            10250,
            *(port for ports in _PORTS.values() for port in ports),
        ):
            raise ConnectionRefusedError
        if program in (None, "sshd", "etcd"):
            raise NotSimulated(f"A request to port {request.port} of a node")
        if request.port == _HEALTH_PORT and request.is_tls:
            raise WrongProtocol
        if request.port != _HEALTH_PORT and not request.is_tls:
            return Response(400, b"Client sent an HTTP request to an HTTPS server.\n")
        if request.port == 10250:
            return Response(401, b"Unauthorized")
        if request.path not in (("/healthz",) if program == "kubelet" else ("/healthz", "/livez", "/readyz")):
            raise NotSimulated(f"A request for {request.path} to {program}")
        return Response(200, b"ok")
