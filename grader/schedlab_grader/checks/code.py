"""Checks on the learner's files and Python, and custom checks. The caller reads and runs the learner's files first."""

import json
from collections.abc import Callable
from copy import deepcopy
from typing import Annotated, Literal

from pydantic import Field, JsonValue, PrivateAttr, field_validator

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json
from schedlab_clusters.kube.yaml_reader import Rules, read_yaml
from schedlab_clusters.state.inquiry import Inquiry
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_clusters.strict import Strict

from .base import ON_REQUEST, BaseCheck, Finding, Subject, WorkloadCheck, met, unmet

_PLACEMENT = ("nodeSelector", "affinity", "tolerations", "topologySpreadConstraints", "nodeName")
# The file may come from an untrusted journal.
_RULES = Rules(max_characters=64 * 1024, max_aliases=12)
_FUNCTION = r"[A-Za-z_][A-Za-z0-9_]*"


class MatchesFile(WorkloadCheck):
    """The learner's file declares it with the replicas, images and placement settings that it has in the cluster.
    The file may be at most 64 KiB, with at most 12 YAML aliases.
    """

    check: Literal["matches-file"] = "matches-file"
    file: str

    def examine(self, subject: Subject) -> Finding:
        look_at, text = f"kubectl diff -f {self.file}", subject.snapshot.files.get(self.file, "")
        try:
            [declared] = [obj for obj in read_yaml(text, _RULES) if obj and self._is_workload(obj)]
            wanted, live = _deployed(declared), _deployed(subject.now.obj)
        except (ValueError, KeyError, TypeError, AttributeError):
            return unmet(f"{self.file} is not plain YAML that declares {subject.name} once, in its namespace.", look_at)
        if field := next((field for field in wanted if wanted[field] != live[field]), None):
            return unmet(f"The next deploy of {self.file} would change the {field} of {subject.name}.", look_at)
        return met(f"{self.file} matches the cluster.")

    def _is_workload(self, obj: Json) -> bool:
        ref, metadata = self.workload, obj["metadata"]
        return (obj["kind"], metadata.get("namespace"), metadata["name"]) == (ref.kind, ref.namespace, ref.name)


def _deployed(obj: Json) -> Json:
    pod = obj["spec"]["template"]["spec"]
    images = [container["image"] for container in pod["containers"]]
    placement = {field: pod.get(field) or None for field in _PLACEMENT}
    return {"replicas": obj["spec"].get("replicas", 1), "images": images, **placement}


class Case(Strict):
    about: str  # ends the sentence "When ...", and is all that the learner sees of the case
    given: list[JsonValue]
    returns: JsonValue


class Returns(BaseCheck):
    """That function, in the learner's Python file, gives the right answer in each case.
    `schedlab grade` runs no student's code, and reports the goal as not graded.
    """

    check: Literal["returns"] = "returns"
    file: str
    function: Annotated[str, Field(pattern=f"^{_FUNCTION}$")]
    cases: Annotated[list[Case], Field(min_length=1)]

    def key(self, case: Case) -> str:
        """Return the key of this case in `Snapshot.answers`."""
        return json.dumps([self.file, self.function, case.given])

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if snapshot.answers is None:
            return Finding(False, "Not graded: this tests the student's Python code, which was not run.", graded=False)
        for case in self.cases:
            answer = snapshot.answers[self.key(case)]
            if "error" in answer:
                return unmet(f"When {case.about}, {self.function} fails: {answer['error']}", self.file)
            if json.dumps(answer["value"]) != json.dumps(case.returns):
                seen = repr(answer["value"])[:80]
                return unmet(f"When {case.about}, {self.function} returns {seen}; wanted {case.returns!r}.", self.file)
        return met(f"{self.function} is right in all {len(self.cases)} cases.")


class Python(BaseCheck):
    """[Your own function](authoring.md#a-check-of-your-own), named as `FILE.py:FUNCTION`, returns None. Its lists
    also hold the kinds in `also-reads`, which are [read only on request](grading.md#what-the-grader-sees).
    """

    check: Literal["python"] = "python"
    call: Annotated[str, Field(pattern=rf"^[^:]+\.py:{_FUNCTION}$")]
    arguments: dict[str, JsonValue] = Field(default_factory=dict)
    look_at: str = ""
    also_reads: list[str] = Field(default_factory=list)
    _function: Callable[..., object] = PrivateAttr()

    @field_validator("also_reads")
    @classmethod
    def _can_be_read(cls, kinds: list[str]) -> list[str]:
        if not ON_REQUEST.issuperset(kinds):
            raise ValueError(f"give only kinds from this list: {', '.join(sorted(ON_REQUEST))}")
        return kinds

    def inquiry(self) -> Inquiry:
        return Inquiry(frozenset(self.also_reads))

    def bind(self, function: Callable[..., object]) -> None:
        self._function = function

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        try:
            problem = self._function(deepcopy(baseline.objects), deepcopy(snapshot.objects), **self.arguments)
        except Exception as error:  # An author's mistake must not become a learner's grade.
            raise SchedlabError(f"The lab's custom check {self.call} failed: {error!r}") from error
        if problem is None:
            return met("The lab's custom check passes.")
        if not isinstance(problem, str) or not problem:
            raise SchedlabError(
                f"The lab's custom check {self.call} returned {problem!r}. Return None, or say what is wrong."
            )
        return unmet(problem, self.look_at)
