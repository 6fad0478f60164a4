"""The supervisor of a kind cluster."""

import asyncio
from pathlib import Path

from ..controlplane.run_state import RunState
from ..errors import ClusterUnavailable
from ..kube.objects import CONTROL_PLANE, Json, uid_of
from ..layout import Layout
from ..parts.inside.part import Insides
from ..parts.kubelet.part import Kubelets
from ..supervisor.runtime import StandIns
from ..supervisor.server import Supervisor
from .containers import Containers, component_log
from .creating import inside_kubeconfig
from .insides import RealInsides
from .kubelets import RealKubelets
from .shape import Shape, has_real_nodes
from .tunnel import Tunnel

# Each lab gets its own nodes and system pods. kind's volume provisioner is left out: the supervisor's own runs.
_NOT_INITIAL = tuple(
    f"/registry/{resource}/"
    for resource in (
        *("minions", "csinodes", "leases/kube-node-lease", "certificatesigningrequests", "events", "storageclasses"),
        *("pods", "replicasets", "deployments", "daemonsets", "controllerrevisions"),
    )
)
_AUTOSCALER_ROUND_SECONDS = 15


def _to_make_again(workload: Json, kind: str) -> Json:
    spec = workload["spec"]
    if kind == "Deployment":
        # CoreDNS goes where it is on the simulator, so that the workers' room is the same.
        spec["template"]["spec"] |= {"affinity": None, "nodeSelector": {CONTROL_PLANE: ""}}
        for container in spec["template"]["spec"]["containers"]:
            container.get("readinessProbe", {})["periodSeconds"] = 1
    metadata = {key: value for key, value in workload["metadata"].items() if key in ("name", "labels")}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": spec}


class KindSupervisor(Supervisor):
    _forwarding: asyncio.Task[None]

    def __init__(self, folder: Path, state: RunState, shape: Shape) -> None:
        super().__init__(folder, state, "")
        self._shape, self._containers, self._tunnel = shape, Containers(shape), Tunnel(shape)
        self._system: list[Json] = []

    async def _finish_control_plane(self) -> None:
        self._forwarding = asyncio.create_task(self._tunnel.run())
        await asyncio.wait_for(self._tunnel.is_open.wait(), 60)
        self.release = (await self._api.request("GET", "/version"))["gitVersion"]
        for kind in ("DaemonSet", "Deployment"):
            found = await self._api.request("GET", f"/apis/apps/v1/namespaces/kube-system/{kind.lower()}s")
            self._system += [_to_make_again(workload, kind) for workload in found["items"]]
        # So that late events about them are removed.
        for path in ("/api/v1/nodes", "/api/v1/pods"):
            self._retired_uids |= set(map(uid_of, (await self._api.request("GET", path))["items"]))
        await self._register_metrics()
        await self._etcd.save_as_initial(lambda key: not key.startswith(_NOT_INITIAL) and "local-path" not in key)

    def _restart_ended_programs(self) -> None:
        # The engine has restarted, and its nodes come back with no kubelets. So the run ends, and its cluster with it.
        if self._forwarding.done():
            raise ClusterUnavailable("The control plane's container has stopped.") from self._forwarding.exception()

    async def set_running(self, *, scheduler: bool, controllers: bool) -> None:
        """The controller manager always runs: only a simulated control plane's manifests can be changed."""
        await self._containers.pause_scheduler(paused=not scheduler)

    async def _empty(self) -> None:
        await self._containers.pause_scheduler(paused=False)
        await self._containers.halt_all()
        if "horizontalpodautoscalers" in await self._wipe():
            # Their controller remembers its last recommendations by name, until a round in which that name is gone.
            await asyncio.sleep(_AUTOSCALER_ROUND_SECONDS + 1)
        await self._containers.forget_logs()

    def _stand_ins(self, layout: Layout) -> StandIns:
        if not has_real_nodes(layout):
            return {}
        kubeconfig = inside_kubeconfig(self._shape, self._state)
        return {
            Kubelets: lambda runtime: RealKubelets(runtime, self._containers, kubeconfig, self._system),
            Insides: RealInsides,
        }

    def log_of(self, component: str) -> str:
        return component_log(self._shape, component)
