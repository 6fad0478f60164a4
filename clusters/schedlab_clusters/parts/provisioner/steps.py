"""The steps in a journal that give a claim its volume."""

from typing import Literal

from ...journal.steps import ObjectStep, Segment


class Provisioned(ObjectStep):
    """A volume was made for the claim, for the node that the scheduler had chosen, if any."""

    do: Literal["provisioned"]
    volume: Segment = ""

    @property
    def is_a_choice(self) -> bool:
        return True


class Bound(ObjectStep):
    do: Literal["bound"]
    volume: Segment = ""


STEPS = (Provisioned, Bound)
