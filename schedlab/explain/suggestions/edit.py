"""One change that may help to schedule the pod. The model can try it, and a command can apply it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

from schedlab_clusters.kube.objects import Json
from schedlab_clusters.model.scheduling import ClusterView


class Cost(IntEnum):
    """How far a change departs from what the author intended. The cheapest changes are suggested."""

    TYPO = 2  # fixes a typing mistake
    PERMIT = 5  # allows the pod onto a node, and removes nothing
    REDUCE = 7  # asks for less
    CLUSTER = 8  # changes what other pods also depend on
    RELAX = 9  # drops or weakens a constraint that the author wrote
    EVICT = 100  # stops a running pod, so it is tried last


@dataclass(frozen=True)
class Edit:
    title: str  # starts in lower case, to be joined with others
    cost: int
    # Changes a pod's spec in place. It is given a template's spec too, so it finds things by content, not position.
    to_spec: Callable[[Json], object] | None = field(default=None, compare=False)
    to_view: Callable[[ClusterView], object] | None = field(default=None, compare=False)
    arguments: tuple[str, ...] = ()  # kubectl's, for a change that is not to the pod's spec
    follow_up: tuple[str, ...] = ()  # the arguments of a second kubectl call
    dedup_key: str = ""  # shared by edits that do the same thing for different nodes; only one is suggested
