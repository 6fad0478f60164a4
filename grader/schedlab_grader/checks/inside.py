"""Checks on what a running container has: in a variable, in a file, or in its log."""

from abc import abstractmethod
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from schedlab_clusters.kube.objects import Json, name_of, uid_of
from schedlab_clusters.kube.templates import containers_of
from schedlab_clusters.state.inquiry import Inquiry, Inside, Look, Seen

from .base import Finding, Subject, WorkloadCheck, met, unmet

Text = Annotated[str, Field(min_length=1)]


class InsideCheck(WorkloadCheck):
    container: str = ""
    equal: str | None = None
    contains: Text | None = None

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if (self.equal is None) == (self.contains is None):
            raise ValueError("give either equal or contains")
        return self

    @property
    @abstractmethod
    def look(self) -> Look: ...

    @abstractmethod
    def wording(self) -> tuple[str, str, str]:
        """What is looked at, the kubectl verb that shows it, and what follows the pod's name there."""

    @property
    def _inside(self) -> Inside:
        return Inside((self.workload.kind, self.workload.namespace, self.workload.name), self.look)

    def inquiry(self) -> Inquiry:
        return Inquiry(insides=frozenset([self._inside]))

    def examine(self, subject: Subject) -> Finding:
        what, namespace = self.wording()[0], self.workload.namespace
        if not (pods := subject.now.active_pods):
            return unmet(f"{subject.name} has no pod; wanted one with {what}.", f"kubectl get pods -n {namespace}")
        for pod in pods:
            look = self._inside.into(pod)
            if problem := self._problem(pod, look, subject.snapshot.inside.get(look.key(uid_of(pod)), Seen(None))):
                return problem
        return met(f"In each pod of {subject.name}, {what} is as it should be.")

    def _problem(self, pod: Json, look: Look, seen: Seen) -> Finding | None:
        (what, verb, rest), name, namespace = self.wording(), name_of(pod), self.workload.namespace
        if all(each["name"] != look.container for each in containers_of(pod["spec"])):
            return unmet(f"Pod {name} has no container {look.container}; wanted one.", self.workload.show_spec)
        # Only a variable is compared with the line break at its end.
        text = seen.text if look.at == "variable" or seen.text is None else seen.text.rstrip("\n")
        wanted = self.equal if look.at == "variable" or self.equal is None else self.equal.rstrip("\n")
        if text is not None and (text == wanted if self.contains is None else self.contains in text):
            return None
        fault = "is missing, or the container does not run" if text is None else "does not have the required text"
        look_at = f"kubectl {verb} {name} -n {namespace} -c {look.container}{rest}"
        return Finding(False, f"In {look.container} of pod {name}, {what} {fault}.", look_at, early=seen.may_change)


class HasVariable(InsideCheck):
    """In each of its pods, the `container` runs with the variable `name`, whose value is `equal` to a text or
    `contains` one. That is the value from the container's start. With no `container`, it is the pod's first. A message
    never shows a value. If that comes from a Secret that the learner writes, name it under `graded-secrets`.
    """

    check: Literal["has-variable"] = "has-variable"
    name: Text

    @property
    def look(self) -> Look:
        return Look(self.container, "variable", self.name)

    def wording(self) -> tuple[str, str, str]:
        return f"the variable {self.name}", "exec", f" -- printenv {self.name}"


class HasFile(InsideCheck):
    """As `has-variable`, for the file at `path` as that container sees it now. Line breaks at the end do not count."""

    check: Literal["has-file"] = "has-file"
    path: Annotated[str, Field(pattern=r"^/\S*[^/\s]$")]

    @property
    def look(self) -> Look:
        return Look(self.container, "file", self.path)

    def wording(self) -> tuple[str, str, str]:
        return f"the file {self.path}", "exec", f" -- cat {self.path}"


class HasLog(InsideCheck):
    """As `has-file`, for the log of the container's present run. Ask only for what it writes in its first seconds,
    since a journal is graded as soon as it has been replayed.
    """

    check: Literal["has-log"] = "has-log"

    @property
    def look(self) -> Look:
        return Look(self.container, "log")

    def wording(self) -> tuple[str, str, str]:
        return "the log", "logs", ""
