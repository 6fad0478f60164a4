"""The exam's tasks: something to build, to a specification whose names and figures are drawn from a seed."""

from ..topics import CHOOSING_NODES, MAINTENANCE, PLACEMENT, RESOURCES, SPREADING, TAINTS
from . import operating, placing
from .base import TaskKind

TASKS = (
    TaskKind(TAINTS, "missing-toleration", placing.deploy_to_pool),
    TaskKind(CHOOSING_NODES, "label-a-pool", placing.reserve_nodes),
    TaskKind(CHOOSING_NODES, "required-or-preferred", placing.prefer_zone),
    TaskKind(TAINTS, "run-on-control-plane", placing.control_plane_pod),
    TaskKind(TAINTS, "agent-on-every-node", placing.cover_nodes),
    TaskKind(SPREADING, "survive-a-zone", placing.spread),
    TaskKind(SPREADING, "cache-beside-app", placing.keep_together),
    TaskKind(RESOURCES, "no-pod-at-all", operating.size),
    TaskKind(RESOURCES, "priority-and-preemption", operating.rank),
    TaskKind(RESOURCES, "hpa-outgrows-nodes", operating.autoscale),
    TaskKind(PLACEMENT, "pending-but-placed", operating.configure),
    TaskKind(MAINTENANCE, "drain-blocked", operating.drain),
)
