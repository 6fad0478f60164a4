"""The steps in a journal that change a node group."""

import json
from typing import Literal

from ...journal.steps import Count, Segment, Step


class Resize(Step):
    do: Literal["resize"]
    name: Segment = ""
    min: Count | None = None
    max: Count | None = None
    size: Count | None = None

    @property
    def subject(self) -> str:
        return self.name

    @property
    def summary(self) -> str:
        return f"{self.title} {json.dumps(self.model_dump(include={'min', 'max', 'size'}, exclude_none=True))}"


class ScaleDown(Step):
    do: Literal["scale-down"]
    node: Segment = ""

    @property
    def subject(self) -> str:
        return self.node


STEPS = (Resize, ScaleDown)
