"""A node group with its instances running, and the cluster that they make."""

from schedlab_clusters.layout import MachineType
from schedlab_clusters.model.cloud.groups import NodeGroup
from schedlab_clusters.model.scheduling import ClusterView


def group(name="general", *, size=0, low=0, high=5, zones=("us-east-1a",), joined=True, **machine):
    made = NodeGroup(
        name=name,
        instance_type="m5.xlarge",
        machine=MachineType(**machine),
        zones=list(zones),
        min=low,
        max=high,
        size=size,
        created=0,
    )
    for second in range(size):
        instance = made.launch(second, [other.address for other in made.instances])
        if joined:
            made.mark_joined(instance, second + 1)
    return made


def nodes_of(*groups):
    nodes = [each.machine_in(instance.zone, instance.node).node() for each in groups for instance in each.instances]
    for node in nodes:
        node["status"]["conditions"] = [{"type": "Ready", "status": "True"}]
    return nodes


def view_of(groups, *objects):
    return ClusterView.of([*nodes_of(*groups), *objects])
