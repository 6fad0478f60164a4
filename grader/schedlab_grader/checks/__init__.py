"""Every check that a scenario file can name, one module to a family."""

from typing import Annotated

from pydantic import Field

from .capacity import NodeGroupBounds, WouldSchedule
from .events import Event
from .integrity import NarrowTolerations, OthersUnchanged, WorkloadIntact
from .nodes import InService, NodeLabels, NodesUnchanged, NoHandmadeNodes
from .placement import CanRunOn, Confined, KeptOff, RunsOn, SchedulerPlaced
from .readiness import Pending, Ready
from .spread import SpreadRule, SurvivesNodeLoss

Check = Annotated[
    CanRunOn
    | Confined
    | Event
    | InService
    | KeptOff
    | NarrowTolerations
    | NodeGroupBounds
    | NodeLabels
    | NodesUnchanged
    | NoHandmadeNodes
    | OthersUnchanged
    | Pending
    | Ready
    | RunsOn
    | SchedulerPlaced
    | SpreadRule
    | SurvivesNodeLoss
    | WorkloadIntact
    | WouldSchedule,
    Field(discriminator="check"),
]
