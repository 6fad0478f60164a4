"""The fields of scenario.yaml."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from schedlab_clusters.layout import Layout, Name, Strict
from schedlab_grader import Check, Goal, Guard, WorkloadRef

from .variants import Table

FORMAT = 1

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Checks = Annotated[list[Check], Field(min_length=1)]


class Action(Strict):
    """Something that the world does when the learner asks, such as a Job coming to its end."""

    title: Text
    requires: list[Name] = Field(default_factory=list)
    finish: WorkloadRef

    @field_validator("finish")
    @classmethod
    def _is_a_job(cls, workload: WorkloadRef) -> WorkloadRef:
        if workload.kind != "Job":
            raise ValueError("only a Job can finish: write NAMESPACE/job/NAME")
        return workload


class StepEntry(Strict):
    apply: Text | None = None
    join: Name | None = None
    wait: Checks | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(value is not None for value in (self.apply, self.join, self.wait)) != 1:
            raise ValueError("give a step exactly one of apply, join and wait")
        return self


class ScenarioFile(Strict):
    format: Literal[1]
    title: Text
    topics: Annotated[list[Text], Field(min_length=1)]
    minutes: Annotated[int, Field(ge=1, strict=True)]
    story: Text
    layout: Layout
    stage: Annotated[list[StepEntry], Field(min_length=1)]
    symptom: Checks
    goals: Annotated[list[Goal], Field(min_length=1)]
    guards: list[Guard] = Field(default_factory=list)
    hints: Annotated[list[Text], Field(max_length=3)] = Field(default_factory=list)
    debrief: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    files: list[Text] = Field(default_factory=list)
    assignment: str = ""
    simulator_only: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    actions: dict[Name, Action] = Field(default_factory=dict)
    variants: Table = Field(default_factory=dict)
