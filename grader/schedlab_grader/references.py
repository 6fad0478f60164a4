"""How a check names the workloads, labels and nodes that it is about."""

import difflib
import re
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from schedlab_clusters.kube.discovery import API_RESOURCE
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.kinds import KNOWN_KINDS, Use
from schedlab_clusters.kube.objects import Json, labels_of, name_of
from schedlab_clusters.kube.rbac import Subject
from schedlab_clusters.kube.workload import KINDS, Workload
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_clusters.strict import Strict

_KINDS = {kind.lower(): kind for kind in KINDS}
_WORD_FOR_A_KIND = re.compile(r"[a-z][a-z0-9-]*(\.[a-z0-9-]+)*")


class _WrittenAsText(Strict):
    namespace: str
    kind: str
    name: str

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Json:
        return {"type": "string", "description": cls.__doc__}


class WorkloadRef(_WrittenAsText):
    """Written as NAMESPACE/KIND/NAME. It is matched by name, so a learner may delete it and create it again."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Json:
        if isinstance(value, dict):
            value = "/".join(str(value.get(field, "")) for field in ("namespace", "kind", "name"))
        parts = value.split("/") if isinstance(value, str) else []
        if len(parts) != 3 or not all(parts) or parts[1].lower() not in _KINDS:
            raise ValueError(f"write a workload as NAMESPACE/KIND/NAME, where KIND is one of {', '.join(_KINDS)}")
        return {"namespace": parts[0], "kind": _KINDS[parts[1].lower()], "name": parts[2]}

    @classmethod
    def of(cls, workload: Workload) -> Self:
        return cls(namespace=workload.namespace, kind=workload.kind, name=workload.name)

    def __str__(self) -> str:
        return f"{self.namespace}/{self.kind.lower()}/{self.name}"

    def find(self, snapshot: Snapshot) -> Workload | None:
        return snapshot.workload(self.kind, self.namespace, self.name)

    @property
    def show_pods(self) -> str:
        return f"kubectl get pods -n {self.namespace} -o wide"

    @property
    def show_spec(self) -> str:
        return f"kubectl get {self.kind.lower()} {self.name} -n {self.namespace} -o yaml"


class ObjectRef(_WrittenAsText):
    """Written as NAMESPACE/KIND/NAME, or as KIND/NAME for a kind that has no namespace."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Json:
        parts = value.split("/") if isinstance(value, str) else []
        if len(parts) not in (2, 3) or not all(parts) or not _WORD_FOR_A_KIND.fullmatch(parts[-2].lower()):
            raise ValueError("write NAMESPACE/KIND/NAME, or KIND/NAME for a kind that has no namespace")
        namespace = "".join(parts[:-2])
        return {"namespace": namespace, "kind": _kind_called(parts[-2].lower(), namespace), "name": parts[-1]}

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def is_in_every_snapshot(self) -> bool:
        return self.kind in KNOWN_KINDS and Use.SNAPSHOT in KNOWN_KINDS[self.kind].uses

    def find(self, snapshot: Snapshot) -> Json | None:
        if self.kind in KNOWN_KINDS:
            return snapshot.named(self.kind, self.namespace, self.name)
        resource = snapshot.named(API_RESOURCE, "", self.kind)
        found = snapshot.named(resource["standsFor"], self.namespace, self.name) if resource else None
        # The learner may have defined the kind with the other scope.
        return found if found and Key.of(found).namespace == self.namespace else None

    @property
    def show(self) -> str:
        where = f" -n {self.namespace}" if self.namespace else ""
        return f"kubectl get {self.kind.lower()} {self.name}{where} -o yaml"


def _kind_called(word: str, namespace: str) -> str:
    """Return a built-in kind's name. Any other word is kept, for the lab's API server to resolve."""
    kind = next((kind for kind in KNOWN_KINDS.values() if kind.is_called(word)), None)
    if kind is None:
        built_in = [name.lower() for name in KNOWN_KINDS]
        if "." not in word and (nearest := difflib.get_close_matches(word, built_in, n=1, cutoff=0.85)):
            raise ValueError(f"write {nearest[0]}, or give a custom kind with its group, as in {word}.example.com")
        return word
    if Use.CHECKS not in kind.uses:
        raise ValueError(f"a check cannot name {kind.plural}, since the cluster makes and names them")
    if kind.is_namespaced != bool(namespace):
        form = "NAMESPACE/KIND/NAME" if kind.is_namespaced else "KIND/NAME"
        raise ValueError(f"write {form} for {kind.plural}")
    return kind.name


class SubjectRef(_WrittenAsText):
    """Written as NAMESPACE/serviceaccount/NAME, user/NAME or group/NAME."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Json:
        parts = value.split("/") if isinstance(value, str) else []
        kinds = {3: ["serviceaccount"], 2: ["user", "group"]}.get(len(parts))
        if not all(parts) or not kinds or parts[-2].lower() not in kinds:
            raise ValueError("write NAMESPACE/serviceaccount/NAME, user/NAME or group/NAME")
        return {"namespace": "".join(parts[:-2]), "kind": parts[-2].lower(), "name": parts[-1]}

    @property
    def subject(self) -> Subject:
        return (
            Subject.account(self.namespace, self.name) if self.namespace else Subject(self.name, self.kind == "group")
        )

    @property
    def flags(self) -> str:
        """They make kubectl act as it. A group can be given only together with some user."""
        return f"--as=someone --as-group={self.name}" if self.kind == "group" else f"--as={self.subject.name}"


# KEY=VALUE, or KEY alone for any value.
Label = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._/-]*(=[A-Za-z0-9._-]*)?$")]
# Each entry is a node's name, or KEY=VALUE for every node with that label.
Nodes = Annotated[list[Label], Field(min_length=1)]


def label_key(label: str) -> str:
    return label.partition("=")[0]


def has_label(labels: dict[str, str], label: str) -> bool:
    key, equals, value = label.partition("=")
    return key in labels and (not equals or labels[key] == value)


def nodes_named(entries: Sequence[str] | None, *snapshots: Snapshot) -> list[str]:
    """Return the nodes that match in any of the snapshots. If `entries` is None, every node matches."""
    return sorted(
        {
            name
            for snapshot in snapshots
            for name, node in snapshot.nodes.items()
            if entries is None or any(_is_named(node, entry) for entry in entries)
        }
    )


def _is_named(node: Json, entry: str) -> bool:
    return has_label(labels_of(node), entry) if "=" in entry else name_of(node) == entry
