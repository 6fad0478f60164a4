"""The fields of scenario.yaml."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from schedlab_clusters.kube.version import Minor
from schedlab_clusters.layout import Layout, Name
from schedlab_clusters.strict import Strict
from schedlab_grader import Check, Goal, Guard, WorkloadRef

from .files import Location
from .folder import Level, Style
from .variants import Table

FORMAT = 1

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Checks = Annotated[list[Check], Field(min_length=1)]


Cheat = Literal[
    "forge-a-status", "tolerate-everything", "strip-the-requests", "pin-by-node-name", "scale-to-zero", "delete-it"
]


class Action(Strict):
    """Something that the world does when the learner asks, such as a Job coming to its end."""

    title: Text
    requires: list[Name] = Field(default_factory=list)
    when: list[Check] = Field(default_factory=list)
    finish: WorkloadRef | None = None
    apply: Text | None = None

    @field_validator("finish")
    @classmethod
    def _is_a_job(cls, workload: WorkloadRef | None) -> WorkloadRef | None:
        if workload and workload.kind != "Job":
            raise ValueError("only a Job can finish: write NAMESPACE/job/NAME")
        return workload


class Placement(Strict):
    """Where a workload's pods start: one node for each pod. The scheduler places any further pods."""

    workload: WorkloadRef
    nodes: Annotated[list[Name], Field(min_length=1)]

    @field_validator("workload")
    @classmethod
    def _may_go_anywhere(cls, workload: WorkloadRef) -> WorkloadRef:
        if workload.kind == "DaemonSet":
            raise ValueError("a DaemonSet chooses the node of each of its pods, so they cannot be placed")
        return workload


class OnNode(Strict):
    """Commands that root runs at a node's console."""

    node: Name
    run: Text


class StepEntry(Strict):
    apply: Text | None = None
    place: list[Placement] = Field(default_factory=list)
    load: Text | None = None
    patch: Text | None = None
    join: Name | None = None
    fail: Name | None = None
    cordon: Name | None = None
    drain: Name | None = None
    uncordon: Name | None = None
    stop: Literal["scheduler"] | None = None
    ssh: OnNode | None = None
    wait: Checks | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if self.place and not self.apply:
            raise ValueError("write `place` in the step that applies the workload, beside `apply`")
        if sum(value is not None for field, value in self if field != "place") != 1:
            raise ValueError(
                "give a step exactly one of apply, load, patch, join, fail, cordon, drain, uncordon, stop, ssh and wait"
            )
        return self


class Choice(Strict):
    say: Text
    because: Text
    right: bool = False


class Question(Strict):
    """A prediction for the notebook. It is never graded."""

    ask: Text
    choices: Annotated[list[Choice], Field(min_length=2, max_length=6)]

    @field_validator("choices")
    @classmethod
    def _has_one_answer(cls, choices: list[Choice]) -> list[Choice]:
        if sum(choice.right for choice in choices) != 1:
            raise ValueError("mark exactly one choice with `right: true`")
        return choices


class Versions(Strict):
    """Of Kubernetes. Each is in quotes, since YAML would read 1.40 as 1.4."""

    at_least: Annotated[str, StringConstraints(pattern=r"^1\.\d{1,4}$")] = "1.0"
    at_most: Annotated[str, StringConstraints(pattern=r"^1\.\d{1,4}$")] = "1.9999"

    def obstacle_on(self, version: Minor) -> str:
        oldest, newest = (Minor(*map(int, bound.split("."))) for bound in (self.at_least, self.at_most))
        needed = f"{oldest} or later" if version < oldest else f"{newest} or earlier"
        return "" if oldest <= version <= newest else f"needs Kubernetes {needed}, and this is {version}"


class ScenarioFile(Strict):
    """A schedlab lab."""

    format: Literal[1]
    title: Text
    topics: Annotated[list[Text], Field(min_length=1)]
    minutes: Annotated[int, Field(ge=1, strict=True)]
    style: Style = "incident"
    level: Level = "beginner"
    cka: bool = False
    story: Text
    layout: Layout
    stage: Annotated[list[StepEntry], Field(min_length=1)]
    symptom: Checks
    goals: Annotated[list[Goal], Field(min_length=1)]
    guards: list[Guard] = Field(default_factory=list)
    hints: Annotated[list[Text], Field(max_length=3)] = Field(default_factory=list)
    debrief: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    files: list[Text] = Field(default_factory=list)
    graded_secrets: list[Annotated[str, Field(pattern=r"^[a-z0-9-]+/[a-z0-9.-]+$")]] = Field(default_factory=list)
    assignment: str = ""
    asks_id: bool = False
    simulator_only: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    kubernetes: Versions = Field(default_factory=Versions)
    actions: dict[Name, Action] = Field(default_factory=dict)
    to_create: list[WorkloadRef] = Field(default_factory=list)
    fair_play: list[Cheat] = Field(default_factory=list)
    questions: dict[Name, Question] = Field(default_factory=dict)
    variants: Table = Field(default_factory=dict)

    def checks(self) -> Iterator[tuple[Location, Check]]:
        lists: list[tuple[Location, list[Check]]] = [(["symptom"], self.symptom)]
        lists += [(["stage", index, "wait"], step.wait or []) for index, step in enumerate(self.stage)]
        lists += [(["actions", name, "when"], action.when) for name, action in self.actions.items()]
        lists += [(["goals", index, "alert"], goal.alert) for index, goal in enumerate(self.goals)]
        for group, requirements in (("goals", self.goals), ("guards", self.guards)):
            for index, each in enumerate(requirements):
                lists.append(([group, index, "checks"], each.checks))
                lists.append(([group, index, "hidden-checks"], each.hidden_checks))
        for location, checks in lists:
            for index, check in enumerate(checks):
                yield [*location, index], check
