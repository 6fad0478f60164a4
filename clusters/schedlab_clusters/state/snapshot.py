"""One reading of a cluster: all that the grader and the panel ever see of it."""

from collections import defaultdict
from functools import cached_property
from typing import TypeVar, cast

from pydantic import ConfigDict, Field

from ..kube.index import Index
from ..kube.objects import Json, controller_of, event_time, name_of, namespace_of, parse_time, uid_of
from ..kube.workload import KINDS, Workload
from ..model.scheduling import ClusterView
from ..strict import Strict
from .inquiry import Seen


class HandWrite(Strict):
    """A write that Kubernetes' components usually make, made by someone else."""

    resource: str  # "events", "pods/delete", "pods/edit", or with a subresource: "pods/status", "pods/binding"
    namespace: str
    name: str
    time: float
    labels: dict[str, str] = Field(default_factory=dict)  # after a "pods/edit"


class Share(Strict):
    """Fields that a part adds to every snapshot. Each has a default, for a snapshot that was taken without the part."""

    model_config = ConfigDict(extra="ignore")


SomeShare = TypeVar("SomeShare", bound=Share)


class Snapshot(Strict):
    # The other fields are the parts' shares.
    model_config = ConfigDict(extra="allow")

    time: float
    objects: list[Json]
    # A Node that is not named here was made by hand, and nothing can run on it.
    machines: dict[str, bool] = Field(default_factory=dict)  # name -> whether it is up
    hand_writes: list[HandWrite] = Field(default_factory=list)
    # Older events may have expired or been deleted, so their absence proves nothing.
    events_since: float = 0
    scheduler_runs: bool = True
    controllers_run: bool = True
    played: list[str] = Field(default_factory=list)  # the lab's actions
    # These three are filled only as far as a lab's checks ask: see inquiry.py.
    extra_kinds: list[str] = Field(default_factory=list)
    allowed: dict[str, bool] = Field(default_factory=dict)  # the API server's answer, by a question's key
    inside: dict[str, Seen] = Field(default_factory=dict)  # by a look's key
    # The rest is the learner's, and is added for grading.
    files: dict[str, str] = Field(default_factory=dict)
    # For each call of their Python, what it returned or raised. None if their code is not to be run.
    answers: dict[str, Json] | None = None

    def share(self, kind: type[SomeShare]) -> SomeShare:
        if kind not in self._shares:
            self._shares[kind] = kind.model_validate(self.model_extra)
        return cast(SomeShare, self._shares[kind])

    def add(self, kinds: list[str], objects: list[Json]) -> None:
        """Take in all objects of these kinds, which are read on request."""
        self.objects, self.extra_kinds = [*self.objects, *objects], [*self.extra_kinds, *kinds]
        vars(self).pop("index", None)

    def of_kind(self, kind: str) -> list[Json]:
        return self.index.of_kind(kind)

    def named(self, kind: str, namespace: str, name: str) -> Json | None:
        return self.index.named(kind, namespace, name)

    @cached_property
    def index(self) -> Index:
        return Index(self.objects)

    @cached_property
    def nodes(self) -> dict[str, Json]:
        return {name_of(node): node for node in sorted(self.of_kind("Node"), key=name_of)}

    @cached_property
    def view(self) -> ClusterView:
        """For the filter model. Copy it before you change it."""
        return ClusterView.of(self.objects)

    @cached_property
    def workloads(self) -> list[Workload]:
        found = []
        for obj in (obj for kind in KINDS for obj in self.of_kind(kind)):
            if obj["kind"] == "Pod":
                found += [Workload(obj, [], [obj])] if _stands_alone(obj) else []
                continue
            replica_sets = self.index.owned("ReplicaSet", obj)
            pods = [pod for owner in [obj, *replica_sets] for pod in self.index.owned("Pod", owner)]
            found.append(Workload(obj, replica_sets, pods))
        return found

    def workload(self, kind: str, namespace: str, name: str) -> Workload | None:
        return next((w for w in self.workloads if (w.kind, w.namespace, w.name) == (kind, namespace, name)), None)

    @cached_property
    def events(self) -> list[Json]:
        """Components' events, oldest first."""
        return sorted((e for e in self.of_kind("Event") if not self.written_by_hand("events", e)), key=event_time)

    def events_about(self, obj: Json, reason: str) -> list[Json]:
        return self._events_by_subject.get((uid_of(obj), reason), [])

    def written_by_hand(self, resource: str, obj: Json) -> bool:
        written = self._last_hand_writes.get((resource, obj["metadata"].get("namespace", ""), name_of(obj)))
        # An earlier write was to another object of the same name.
        return written is not None and written >= parse_time(obj["metadata"]["creationTimestamp"])

    @cached_property
    def _shares(self) -> dict[type[Share], Share]:
        return {}

    @cached_property
    def _last_hand_writes(self) -> dict[tuple[str, str, str], float]:
        return {(write.resource, write.namespace, write.name): write.time for write in self.hand_writes}

    @cached_property
    def _events_by_subject(self) -> dict[tuple[str, str], list[Json]]:
        grouped = defaultdict(list)
        for event in self.events:
            grouped[event["involvedObject"].get("uid", ""), event.get("reason", "")].append(event)
        return dict(grouped)


def is_of_the_control_plane(pod: Json) -> bool:
    """Its static pods belong to no lab."""
    return controller_of(pod).get("kind") == "Node" and namespace_of(pod) == "kube-system"


def _stands_alone(pod: Json) -> bool:
    """Whether the pod is its own workload. A static pod is."""
    return controller_of(pod).get("kind") in (None, "Node") and not is_of_the_control_plane(pod)
