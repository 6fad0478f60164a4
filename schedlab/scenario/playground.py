"""The playground: a scenario that has machines and a default storage class, and no workloads or goals."""

from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.layout import MAX_NODES, Layout, Machine
from schedlab_clusters.model.volumes.provisioning import NODE_DISK
from schedlab_grader.wording import counted

from .loading import Scenario, StagingStep
from .revision import Revision

PLAYGROUND = "playground"
_MOST_ZONES = 26
_REVISION = Revision("00000001", "0" * 8, "0" * 8)
# As kind's class of this name.
_STANDARD = {
    "apiVersion": "storage.k8s.io/v1",
    "kind": "StorageClass",
    "metadata": {"name": "standard", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
    "provisioner": NODE_DISK,
    "reclaimPolicy": "Delete",
    "volumeBindingMode": "WaitForFirstConsumer",
}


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
    shape = counted(nodes, "worker") + (f" in {counted(zones, 'zone')}" if zones else "")
    story = f"A control plane and {shape}. Nothing is graded."
    storage = StagingStep([_STANDARD])
    return Scenario(PLAYGROUND, Path(), "Playground", [], 0, story, layout, stage=[storage], revision=_REVISION)
