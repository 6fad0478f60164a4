"""The kubelets' steps in a journal."""

from typing import Literal

from ...journal.steps import PodEvent


class Outcome(PodEvent):
    """What became true of a pod in its own time. A replay brings it about, and only where time alone could have."""

    do: Literal["ready", "finished"]


STEPS = (Outcome,)
