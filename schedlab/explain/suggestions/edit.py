"""One change towards seating the pod, in a form that the model can try and a command can carry out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

from schedlab_clusters.kube.objects import Json
from schedlab_clusters.scheduling import ClusterView


class Cost(IntEnum):
    """How much of somebody's intent a change gives up. The cheapest changes are suggested."""

    TYPO = 2  # mends what was mistyped
    PERMIT = 5  # lets the pod in, and takes nothing away
    REDUCE = 7  # asks for less
    CLUSTER = 8  # changes what other pods also depend on
    RELAX = 9  # drops a rule that the author wrote
    EVICT = 100  # stops something that runs, and so is a last resort


@dataclass(frozen=True)
class Edit:
    title: str  # starts in lower case, to be joined with others
    cost: int
    # Changes a pod's spec in place. It is given a template's spec too, so it finds things by content, not position.
    to_spec: Callable[[Json], object] | None = field(default=None, compare=False)
    to_view: Callable[[ClusterView], object] | None = field(default=None, compare=False)
    arguments: tuple[str, ...] = ()  # kubectl's, for a change that is not to the pod's spec
    follow_up: tuple[str, ...] = ()  # those of a second call
    dedup_key: str = ""  # shared by edits that do the same for different nodes, of which one is suggested
