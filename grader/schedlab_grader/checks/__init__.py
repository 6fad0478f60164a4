"""Every check that a scenario file can name. Each module holds one family of checks."""

from typing import Annotated, get_args

from pydantic import Field

from .affinity import Beside, OnePerNode, Prefers, Tolerates
from .base import BaseCheck
from .capacity import Movable, NodeGroupBounds, WouldSchedule, WouldShrink
from .code import MatchesFile, Python, Returns
from .content import Fields, RunsImage, RunsRevision, Unchanged, Variable
from .disruption import Budget, Drained, NotDeletedByHand, Played, Undisturbed
from .events import Event
from .integrity import NarrowTolerations, OthersUnchanged, WorkloadIntact
from .nodes import InService, NodeLabels, NodesReady, NodesUnchanged, NoHandmadeNodes, Tainted
from .placement import CanRunOn, Confined, KeptOff, RunsOn, SchedulerPlaced
from .readiness import OnEveryNode, Pending, PodState, Ready
from .resilience import CanRollOut, RecoversFromZoneLoss, SurvivesZoneLoss
from .resources import Autoscaled, Priority, Requests
from .spread import SpreadRule, SurvivesNodeLoss
from .unscheduled import BoundByHand, SchedulerRuns, StaticPod

Check = Annotated[
    Autoscaled
    | Beside
    | BoundByHand
    | Budget
    | CanRollOut
    | CanRunOn
    | Confined
    | Drained
    | Event
    | Fields
    | InService
    | KeptOff
    | MatchesFile
    | Movable
    | NarrowTolerations
    | NoHandmadeNodes
    | NodeGroupBounds
    | NodeLabels
    | NodesReady
    | NodesUnchanged
    | NotDeletedByHand
    | OnEveryNode
    | OnePerNode
    | OthersUnchanged
    | Pending
    | Played
    | PodState
    | Prefers
    | Priority
    | Python
    | Ready
    | RecoversFromZoneLoss
    | Requests
    | Returns
    | RunsImage
    | RunsOn
    | RunsRevision
    | SchedulerPlaced
    | SchedulerRuns
    | SpreadRule
    | StaticPod
    | SurvivesNodeLoss
    | SurvivesZoneLoss
    | Tainted
    | Tolerates
    | Unchanged
    | Undisturbed
    | Variable
    | WorkloadIntact
    | WouldSchedule
    | WouldShrink,
    Field(discriminator="check"),
]
CHECKS: tuple[type[BaseCheck], ...] = get_args(get_args(Check)[0])
