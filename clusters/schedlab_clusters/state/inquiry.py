"""What a lab's checks need to know besides the usual snapshot. Only a lab that asks pays for the reading."""

import json
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Literal, NamedTuple

from ..kube.objects import Json
from ..kube.rbac import Right, Subject


@dataclass(frozen=True)
class Question:
    """Whether the API server would allow a request."""

    subject: Subject
    right: Right

    @property
    def key(self) -> str:
        """In `Snapshot.allowed`."""
        return json.dumps(astuple(self))


class Look(NamedTuple):
    """What one container of a pod has."""

    container: str
    at: Literal["variable", "file", "log"]
    name: str = ""  # of the variable, or the file's path

    def key(self, pod_uid: str) -> str:
        """In `Snapshot.inside`."""
        return json.dumps([pod_uid, *self])


@dataclass(frozen=True)
class Seen:
    text: str | None  # None if there is no such thing, or the container does not run
    may_change: bool = False  # its script has only just begun


@dataclass(frozen=True)
class Inside:
    """A look into each pod of a workload. With no container's name, it is into the pod's first."""

    workload: tuple[str, str, str]  # its kind, namespace and name
    look: Look

    def into(self, pod: Json) -> Look:
        return self.look._replace(container=self.look.container or pod["spec"]["containers"][0]["name"])


@dataclass(frozen=True)
class Inquiry:
    kinds: frozenset[str] = frozenset()
    questions: frozenset[Question] = frozenset()
    insides: frozenset[Inside] = frozenset()

    @classmethod
    def merged(cls, inquiries: Iterable["Inquiry"]) -> "Inquiry":
        parts = list(inquiries)
        kinds = frozenset(kind for part in parts for kind in part.kinds)
        questions = frozenset(question for part in parts for question in part.questions)
        return cls(kinds, questions, frozenset(inside for part in parts for inside in part.insides))
