"""The journal's steps that no simulated part owns: writes to the API server, and what real components chose.

Steps are untrusted input, so a name can never be more than one segment of a path.
"""

import json
from collections.abc import Collection, Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ..kube.index import Key
from ..kube.objects import Json
from ..strict import Strict

MAX_BYTES = 8 * 2**20
MAX_STEPS = 10_000
MAX_PODS = 3000
MAX_NESTING = 150  # of an object


def _is_no_folder(name: str) -> str:
    if name in (".", ".."):
        raise ValueError("that cannot be an object's name")
    return name


Segment = Annotated[str, Field(pattern=r"^([a-z0-9][a-z0-9.-]*)?$", max_length=253)]
# Roles and a few other kinds take any name that is one segment of a path.
Name = Annotated[str, Field(pattern=r"^[^/%\x00-\x1f\x7f-\x9f]*$", max_length=1000), AfterValidator(_is_no_folder)]
Subresource = Literal["", "status", "scale", "ephemeralcontainers", "approval", "finalize"]
Word = Annotated[str, Field(max_length=200)]
UnusualOwner = Literal["", "DaemonSet", "Job", "ReplicationController"]
Count = Annotated[int, Field(ge=0, lt=10**9, strict=True)]
Author = Literal["learner", "scheduler", "controller", "autoscaler", "kubelet"]
# A journal's id is a digest of its steps in this form, and instructors' decisions hold such ids. So it never changes.
_STORED_ORDER = (
    *("do", "by", "resource", "namespace", "name", "node", "volume", "content"),
    *("cascade", "grace", "min", "max", "size", "time"),
)


class Step(Strict):
    """Each type of step narrows `do` to its own verbs, by which a stored step finds its type."""

    do: str
    by: Author = "learner"
    # In seconds since 1970. A step of format 1 has none, and such a journal says nothing of when pods started.
    time: Annotated[float, Field(ge=0, lt=10**11)] | None = None
    # It was not recorded in this home. Resuming holds it to the rules for a stranger's journal, however often.
    imported: bool = False

    def to_json(self) -> Json:
        fields = self.model_dump(by_alias=True, exclude_defaults=True)
        return {name: fields[name] for name in _STORED_ORDER if name in fields} | fields

    def in_present_form(self) -> "Step":
        """A type that only earlier formats have gives the step that is written today."""
        return self

    def shared(self, graded_files: Collection[str]) -> "Step | None":
        """Without the files that may not leave the computer. `graded_files` are the names of those that checks read."""
        return self

    @property
    def is_a_choice(self) -> bool:
        """Whether it only says which way Kubernetes went by chance, and so writes nothing of its author's.

        A replay follows it only where Kubernetes could choose the same again.
        """
        return False

    @property
    def changed_node(self) -> str:
        """The node that may refuse a pod after this step, having accepted it before."""
        return ""

    @property
    def subject(self) -> str:
        raise NotImplementedError

    @property
    def title(self) -> str:
        return f"{self.do} {self.subject}"

    @property
    def summary(self) -> str:
        return self.title


class ObjectStep(Step):
    """A step about one object. For a pod, `node` helps to tell it from others whose names were generated too."""

    namespace: Segment = ""
    name: Segment = ""
    node: Segment = ""

    @property
    def subject(self) -> str:
        return "/".join(filter(None, [self.namespace, self.name]))


class Owner(Strict):
    """An owner reference. It has no UID, which differs from run to run."""

    api_version: Word
    kind: Word
    name: Name
    is_controller: bool = False
    blocks_deletion: bool = False


class Write(ObjectStep):
    do: Literal["create", "change", "replace", "delete", "evict"]
    name: Name = ""
    resource: Annotated[str, Field(max_length=400)] = ""
    version: Segment = ""  # of the API, unless it is the one in kinds.py
    subresource: Subresource = ""
    # An object for create and replace, and a JSON merge patch for change. For a subresource, the fields that were set.
    content: Json = Field(default_factory=dict)
    cascade: Literal["Background", "Foreground", "Orphan"] | None = None
    grace: Count | None = None
    # Kubernetes writes these three too. So they are given only where the write may have changed them.
    finalizers: list[Annotated[str, Field(max_length=400)]] | None = None  # all that an object in deletion has left
    owners: list[Owner] | None = None
    managed_fields: list[Json] | None = None  # if it was applied on the server

    @property
    def is_plain(self) -> bool:
        """Whether `content` is all that it writes, to the object itself."""
        return not self.subresource and self.finalizers is None and self.owners is None

    @property
    def key(self) -> Key:
        """With the resource in place of the kind."""
        return Key(self.resource, self.namespace, self.name)

    @property
    def is_a_choice(self) -> bool:
        """That is a preemption."""
        return (self.do, self.by, self.resource) == ("delete", "scheduler", "pods")

    @property
    def changed_node(self) -> str:
        return self.name if self.resource == "nodes" else ""

    @property
    def subject(self) -> str:
        return "/".join(filter(None, [self.resource, self.namespace, self.name, self.subresource]))


class Binding(ObjectStep):
    """The learner bound a pod by hand."""

    do: Literal["bind"]


class PodEvent(ObjectStep):
    """What a component did to a pod."""


class InPod(ObjectStep):
    """What happened in one container of a pod."""

    container: Segment = ""


class Placement(PodEvent):
    do: Literal["placed"]
    admitted: Word = ""  # a digest of what admission gave the pod, once the learner has changed what it gives
    owner: UnusualOwner = ""

    @property
    def is_a_choice(self) -> bool:
        return True


class Removal(PodEvent):
    do: Literal["removed"]

    @property
    def is_a_choice(self) -> bool:
        return True


class Action(Step):
    """One of the lab's actions took place."""

    do: Literal["act"]
    name: Segment = ""

    @property
    def subject(self) -> str:
        return self.name


class NotReplayed(Step):
    """A write that this copy of the journal does not hold."""

    do: Literal["not-replayed"]
    resource: Word = ""

    @property
    def subject(self) -> str:
        return self.resource


STEPS = (Write, Binding, Placement, Removal, Action, NotReplayed)


def journal_text(head: Json, steps: Sequence[Step]) -> str:
    """JSON, with a line for each step."""
    fields = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    lines = ",\n".join(f"  {json.dumps(step.to_json())}" for step in steps)
    return "\n".join(["{", *fields, ' "steps": [', *filter(None, [lines]), " ]", "}", ""])
