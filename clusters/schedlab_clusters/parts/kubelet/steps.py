"""The kubelets' steps in a journal."""

from typing import Literal

from ...journal.steps import PodEvent


class Outcome(PodEvent):
    """What became true of a pod in its own time. A replay brings it about, and only where time alone could have.

    A pod is `unready` only by the learner's doing, and only after that can it be `ready` a second time.
    """

    do: Literal["ready", "unready", "finished"]


STEPS = (Outcome,)
