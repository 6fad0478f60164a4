"""The steps in a journal that are work on a machine."""

import json
from typing import Literal

from pydantic import Field

from ...journal.steps import ObjectStep, Segment, Step, Word
from ...kube.objects import Json
from ...model.machine.stock import MANIFESTS


class NodeFiles(Step):
    do: Literal["node-files"]
    node: Segment = ""
    content: dict[str, str | None] = Field(default_factory=dict)  # by path. None removes a file

    @property
    def subject(self) -> str:
        return " ".join([*self.content, "on", self.node])


class Systemctl(Step):
    do: Literal["systemctl"]
    verb: Word = Field("", alias="resource")
    unit: Segment = Field("", alias="name")
    node: Segment = ""

    @property
    def subject(self) -> str:
        return " ".join(filter(None, [self.verb, self.unit, "on", self.node]))


class PowerSwitch(Step):
    do: Literal["fail-node", "restore-node"]
    node: Segment = ""

    @property
    def changed_node(self) -> str:
        return self.node if self.do == "fail-node" else ""

    @property
    def subject(self) -> str:
        return self.node


class _StaticPod(ObjectStep):
    """Format 1 holds a pod, and not the file that it was in. With no content, the file was removed."""

    do: Literal["static-pod"]
    content: Json = Field(default_factory=dict)

    def in_present_form(self) -> Step:
        metadata = self.content.get("metadata", {})
        if not isinstance(metadata, dict):
            raise ValueError("its content does not have the structure of a Pod")
        metadata = metadata | {"name": self.name, "namespace": self.namespace}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": self.content.get("spec", {})}
        # A kubelet reads it as YAML, which refuses the two escapes by which JSON would write an emoji.
        text = json.dumps(pod, indent=2, ensure_ascii=False) if self.content else None
        path = f"{MANIFESTS}{self.namespace}-{self.name}.yaml"
        return NodeFiles(do="node-files", by=self.by, time=self.time, node=self.node, content={path: text})


STEPS = (NodeFiles, Systemctl, PowerSwitch, _StaticPod)
