"""Kubernetes' own programs with nothing of the simulator, as a yardstick and as a judge of the filter model."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schedlab_clusters.client.blocking import Api
from schedlab_clusters.controlplane import programs
from schedlab_clusters.controlplane.run_state import RunState
from schedlab_clusters.sim.control_plane import ControlPlane
from schedlab_clusters.sim.supervisor import CONTROLLER_RIGHTS, wait_for


@contextmanager
def bare_control_plane(folder: Path, *, controllers: bool = False) -> Iterator[Api]:
    """etcd, API server and scheduler. Without the controller manager, nothing else changes what the caller writes."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    plane = ControlPlane(folder.absolute(), RunState.fresh(programs.ensure(lambda done, total: None), 0))
    try:
        plane.start_api()
        api = wait_for(plane, ["/readyz", "/api/v1/namespaces/default"])
        plane.spawn("kube-scheduler")
        if controllers:
            api.request("POST", *CONTROLLER_RIGHTS)
            plane.spawn("kube-controller-manager")
        yield api
    finally:
        for program in list(plane.processes):
            plane.halt(program)
