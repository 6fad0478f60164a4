"""What the supervisor does to the containers that are kind's machines."""

import asyncio
import re
import time
from importlib.resources import files

from ..errors import ClusterUnavailable
from .engine import run
from .shape import Shape

_STATIC_LOGS = "/var/log/pods/kube-system_$0-*/$0/*.log"
_BOOTED = re.compile("Reached target .*Multi-User System|detected cgroup v1")
_BOOT_SECONDS = 120


def script(name: str) -> str:
    return files(__package__).joinpath("scripts", name).read_text()


def component_log(shape: Shape, component: str) -> str:
    """Return a control plane component's log, without the time and stream that containerd adds to each line."""
    return run(shape.engine, "exec", shape.containers[0], "sh", "-c", f"cut -d ' ' -f 4- {_STATIC_LOGS}", component)


class Containers:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._switched_off: set[str] = set()
        self._booted = set(shape.containers)
        self._is_scheduler_paused = False

    async def _engine(self, *arguments: str, given: str = "") -> str:
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            self.shape.engine, *arguments, stdin=pipe, stdout=pipe, stderr=pipe
        )
        printed, said = await process.communicate(given.encode())
        if process.returncode:
            reason = said.decode(errors="replace").strip()[-400:]
            raise ClusterUnavailable(
                f"{self.shape.engine} {arguments[0]} failed: {reason}\nStop the cluster with: schedlab stop"
            )
        return printed.decode(errors="replace")

    async def _shell(self, container: str, text: str, *arguments: str, given: str = "") -> str:
        return await self._engine(
            "exec", "--interactive", container, "bash", "-c", text, "bash", *arguments, given=given
        )

    async def boot(self, container: str, *arguments: str, kubeconfig: str) -> None:
        await self._switch_on(container)
        self._booted.add(container)
        await self._shell(container, script("boot.sh"), *arguments, given=kubeconfig)

    async def stop_kubelet(self, container: str) -> None:
        await self._shell(container, "systemctl stop kubelet")

    async def read_kubelet(self, container: str) -> dict[str, str]:
        # The status of a stopped unit is an error.
        commands = ("systemctl status kubelet --no-pager --full || true", "journalctl -u kubelet --no-pager -n 400")
        status, log = await asyncio.gather(*(self._shell(container, command) for command in commands))
        return {"status": status, "log": log}

    async def halt_all(self) -> None:
        async def halt(container: str) -> None:
            if container in self._switched_off:
                await self._switch_on(container)
            elif container in self._booted:
                await self._shell(container, script("halt.sh"))
            self._booted.discard(container)

        await asyncio.gather(*map(halt, self.shape.containers))

    async def switch_off(self, container: str) -> None:
        if container not in self._switched_off:
            self._switched_off.add(container)
            await self._engine("kill", container)

    async def _switch_on(self, container: str) -> None:
        if container in self._switched_off:
            earlier = await self._count_boots(container)
            await self._engine("start", container)
            self._switched_off.discard(container)
            # On cgroup v2, an `exec` that comes before systemd has arranged the cgroups can break the kubelet.
            deadline = time.monotonic() + _BOOT_SECONDS
            while await self._count_boots(container) == earlier:
                if time.monotonic() > deadline:
                    raise ClusterUnavailable(f"{container} did not boot. Stop the cluster with: schedlab stop")
                await asyncio.sleep(0.2)

    async def _count_boots(self, container: str) -> int:
        return len(_BOOTED.findall(await self._engine("logs", container)))

    async def pause_scheduler(self, *, paused: bool) -> None:
        if paused != self._is_scheduler_paused:
            its_task = """$(ctr -n k8s.io containers list -q 'labels."io.kubernetes.container.name"==kube-scheduler')"""
            # Of these, only the one that runs can be paused.
            text = f'for task in {its_task}; do ctr -n k8s.io tasks "$1" "$task" && exit; done; [ "$1" = resume ]'
            await self._shell(self.shape.containers[0], text, "pause" if paused else "resume")
            self._is_scheduler_paused = paused

    async def forget_logs(self) -> None:
        """Those of the control plane, which would show the last lab's errors and the scheduler's scores."""
        await self._shell(self.shape.containers[0], "truncate --no-create -s 0 /var/log/pods/kube-system_*/*/*.log")
