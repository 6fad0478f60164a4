"""Checks on the fields of objects and pod templates, for tasks that ask for exact values."""

import json
import shlex
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from schedlab_clusters.kube.objects import Json, dig, is_deleting, is_ready, items, labels_of, name_of, uid_of
from schedlab_clusters.kube.quantity import QUANTITY, thousandths
from schedlab_clusters.kube.workload import revision_of, without_hash
from schedlab_clusters.layout import Quantity
from schedlab_clusters.model.admission import quotas
from schedlab_clusters.model.containers.commands import without_shell
from schedlab_clusters.state.inquiry import Inquiry, Inside, Look
from schedlab_clusters.state.snapshot import Snapshot

from ..references import ObjectRef
from ..wording import listed
from .base import BaseCheck, Count, Finding, Subject, WorkloadCheck, met, unmet
from .paths import FieldPath, field_name, in_words, values_at
from .pods import command_of, same_images, template_and_pods


class Fields(BaseCheck):
    """The object exists, with those values at those paths. An absent field is `null`. A plain path, such as
    `metadata.labels.app.kubernetes.io/name`, also finds keys that have dots, and looks in every item of a list. Any
    other path is [JSONPath](https://www.rfc-editor.org/rfc/rfc9535), with or without the `$`, such as
    `spec.containers[0].image` or `spec.containers[?@.name=='web'].image`. There, write a key that has dots as
    `['example.com/team']`. If a path finds several values, give them as a list, in order. A message never
    shows a JSONPath. If yours has a filter, say what it demands in `wanted`, which continues "wanted ...".
    """

    check: Literal["fields"] = "fields"
    object: ObjectRef
    equal: Annotated[dict[FieldPath, JsonValue], Field(min_length=1)]
    wanted: Annotated[str, Field(min_length=1)] | None = None

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if (found := self.object.find(snapshot)) is None:
            return unmet(f"There is no {self.object}.", self.object.show)
        for path, wanted in self.equal.items():
            values = values_at(path, found)
            value = values[0] if len(values) == 1 else values or None
            if value != wanted and not (values and values == wanted):
                seen, meant = ("none" if each is None else json.dumps(each) for each in (value, wanted))
                field = field_name(path) if self.wanted else in_words(path)
                return unmet(f"{self.object} has {seen} for {field}; wanted {self.wanted or meant}.", self.object.show)
        return met(f"{self.object} has the required values.")


class Quantities(BaseCheck):
    """The object exists, with those quantities at those paths, in any unit. Paths are written as for `fields`. In a
    ResourceQuota, another key for the same thing counts too: `cpu` for `requests.cpu`, or `count/pods` for `pods`.
    """

    check: Literal["quantities"] = "quantities"
    object: ObjectRef
    equal: Annotated[dict[FieldPath, Quantity], Field(min_length=1)]

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if (found := self.object.find(snapshot)) is None:
            return unmet(f"There is no {self.object}.", self.object.show)
        for path, wanted in self.equal.items():
            values = list(map(str, values_at(path, _in_every_spelling(found))))
            if not values or not all(QUANTITY.fullmatch(v) and thousandths(v) == thousandths(wanted) for v in values):
                return unmet(
                    f"{self.object} has {listed(values) or 'none'} for {in_words(path)}; wanted {wanted}.",
                    self.object.show,
                )
        return met(f"{self.object} has the required quantities.")


def _in_every_spelling(obj: Json) -> Json:
    if obj["kind"] != "ResourceQuota":
        return obj
    return obj | {"spec": {**obj["spec"], "hard": quotas.limits_by_every_key(obj)}}


class Unchanged(BaseCheck):
    """Each object is the one that was staged, with the same UID and the same content. With `never-edited: true`, an
    edit that was undone fails too, for kinds that count their edits in `metadata.generation`.
    """

    check: Literal["unchanged"] = "unchanged"
    objects: Annotated[list[ObjectRef], Field(min_length=1)]
    never_edited: bool = False

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for ref in self.objects:
            staged, now = ref.find(baseline), ref.find(snapshot)
            if not staged:
                return unmet(f"The lab staged no {ref}.", ref.show)
            if not now or uid_of(now) != uid_of(staged) or is_deleting(now):
                return unmet(f"{ref} was deleted; wanted it kept. Only a reset undoes that.", ref.show)
            if self.never_edited and dig(now, "metadata", "generation") != dig(staged, "metadata", "generation"):
                return unmet(f"{ref} was edited; wanted it left alone. Only a reset undoes that.", ref.show)
            if _content(now) != _content(staged):
                return unmet(f"{ref} was edited; wanted it unchanged.", ref.show)
        return met("Those objects are unchanged.")


def _content(obj: Json) -> Json:
    return {key: value for key, value in obj.items() if key not in ("apiVersion", "metadata", "status")}


class RunsImage(WorkloadCheck):
    """Its template and pods have a container with that image."""

    check: Literal["runs-image"] = "runs-image"
    image: str

    def examine(self, subject: Subject) -> Finding:
        for title, pod in template_and_pods(subject.now):
            images = [container["image"] for container in pod["spec"]["containers"]]
            if not any(same_images(image, self.image) for image in images):
                return unmet(f"{title} runs {listed(images)}; wanted {self.image}.", self.workload.show_spec)
        return met(f"{subject.name} runs {self.image}.")


class RunsCommand(WorkloadCheck):
    """In its template and pods, a container with that image states that command. The words may be in `command` or in
    `args`, or be all that `sh -c` runs.
    """

    check: Literal["runs-command"] = "runs-command"
    image: str
    command: Annotated[list[str], Field(min_length=1)]

    def examine(self, subject: Subject) -> Finding:
        for title, pod in template_and_pods(subject.now):
            stated = [command_of(each) for each in pod["spec"]["containers"] if same_images(each["image"], self.image)]
            if self.command not in map(without_shell, stated):
                seen = f"the command `{shlex.join(stated[0])}`" if stated and stated[0] else "no command"
                return unmet(
                    f"{title} states {seen} for {self.image}; wanted `{shlex.join(self.command)}`.",
                    self.workload.show_spec,
                )
        return met(f"{subject.name} has its command.")


class Variable(WorkloadCheck):
    """Its first container takes that environment variable, with that value, from a ConfigMap. Each pod that runs has
    started with that value.
    """

    check: Literal["variable"] = "variable"
    name: str
    value: str

    @property
    def _inside(self) -> Inside:
        return Inside(
            (self.workload.kind, self.workload.namespace, self.workload.name), Look("", "variable", self.name)
        )

    def inquiry(self) -> Inquiry:
        return Inquiry(insides=frozenset([self._inside]))

    def examine(self, subject: Subject) -> Finding:
        def data(source: Json | None) -> Json:
            found = subject.snapshot.named("ConfigMap", subject.now.namespace, dig(source, "name") or "")
            return dig(found, "data") or {}

        container, value = subject.now.template["spec"]["containers"][0], None
        for entry in items(container, "envFrom"):
            prefixed = {entry.get("prefix", "") + key: text for key, text in data(entry.get("configMapRef")).items()}
            value = prefixed.get(self.name, value)
        for entry in items(container, "env"):
            if entry["name"] == self.name:
                source = dig(entry, "valueFrom", "configMapKeyRef")
                value = data(source).get(dig(source, "key"))
        if value != self.value:
            seen = f"no {self.name}" if value is None else f"another {self.name}"
            return unmet(
                f"{subject.name} gets {seen} from a ConfigMap; wanted the team's value.", self.workload.show_spec
            )
        for pod in filter(is_ready, subject.now.active_pods):
            running = subject.snapshot.inside.get(self._inside.into(pod).key(uid_of(pod)))
            if running and running.text != self.value:
                return unmet(
                    f"Pod {name_of(pod)} started with another {self.name}; wanted the team's value.",
                    f"kubectl exec {name_of(pod)} -n {subject.now.namespace} -- printenv {self.name}",
                )
        return met(f"{subject.name} gets its {self.name}.")


class RunsRevision(WorkloadCheck):
    """The Deployment has the pod spec and labels of the revision that had that number when the lab was staged."""

    check: Literal["runs-revision"] = "runs-revision"
    revision: Count

    def examine(self, subject: Subject) -> Finding:
        numbered = {revision_of(found): found for found in subject.staged.replica_sets}
        wanted = numbered.get(self.revision)
        if not wanted or _labels_and_spec(wanted["spec"]["template"]) != _labels_and_spec(subject.now.template):
            return unmet(
                f"The pod template of {subject.name} does not match the required revision.",
                f"kubectl rollout history deployment {subject.name} -n {self.workload.namespace}",
            )
        return met(f"{subject.name} is back at that revision.")


def _labels_and_spec(template: Json) -> tuple[Json, Json]:
    return labels_of(without_hash(template)), template["spec"]
