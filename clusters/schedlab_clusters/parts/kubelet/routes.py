"""What the API server can ask of the kubelets."""

from collections.abc import Callable

from ...controlplane.run_state import RunState
from ..base import Routes, Runtime
from .kubelet_api import KubeletRoutes
from .metrics_api import MetricsRoutes
from .part import Kubelets


def routes(runtime: Callable[[], Runtime], state: RunState) -> Routes:
    def kubelets() -> Kubelets:
        return runtime().part(Kubelets)

    return Routes(for_the_api_server=[*KubeletRoutes(kubelets).table(), *MetricsRoutes(kubelets).table()])
