from typing import Literal

from ...journal.steps import Count, Step


class Ring(Step):
    do: Literal["ring"]
    times: Count

    @property
    def subject(self) -> str:
        return f"{self.times} times"


STEPS = (Ring,)
