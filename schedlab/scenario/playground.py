"""The playground: a scenario that has machines, and no workloads or goals."""

from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.layout import MAX_NODES, Layout, Machine

from .loading import Scenario

PLAYGROUND = "playground"
_MOST_ZONES = 26


def playground(nodes: int, zones: int) -> Scenario:
    if not 1 <= nodes < MAX_NODES:
        raise SchedlabError(f"A playground has from 1 to {MAX_NODES - 1} worker nodes, not {nodes}.")
    if not 0 <= zones <= min(nodes, _MOST_ZONES):
        raise SchedlabError(f"{nodes} nodes can be in from 0 to {min(nodes, _MOST_ZONES)} zones, not {zones}.")
    workers = [
        Machine(name=f"node-{number + 1:02}", zone=f"zone-{chr(ord('a') + number % zones)}" if zones else None)
        for number in range(nodes)
    ]
    layout = Layout(nodes=[Machine(name="control-plane", control_plane=True), *workers])
    shape = f"{nodes} worker{'s' * (nodes > 1)}" + (f" in {zones} zone{'s' * (zones > 1)}" if zones else "")
    return Scenario(PLAYGROUND, Path(), "Playground", [], 0, f"A control plane and {shape}. Nothing is graded.", layout)
