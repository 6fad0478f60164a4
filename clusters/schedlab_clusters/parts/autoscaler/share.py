"""What the cloud and the autoscaler add to a snapshot."""

from pydantic import Field

from ...model.cloud.groups import STATE_CONFIG_MAP, NodeGroup, read_groups
from ...state.snapshot import Share, Snapshot


class Draining(Share):
    removing: list[str] = Field(default_factory=list)  # the nodes that the autoscaler has decided to remove


def node_groups(snapshot: Snapshot) -> list[NodeGroup]:
    """They are published in a ConfigMap, so that a dump has them too."""
    state = snapshot.named("ConfigMap", "kube-system", STATE_CONFIG_MAP)
    return read_groups(state) if state else []
