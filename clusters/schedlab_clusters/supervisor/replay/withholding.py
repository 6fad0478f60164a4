"""Keeps the unsafe writes of a journal from elsewhere out of the cluster, until a later write has made them safe.

So the rules judge the state that a journal ends in, and a slip that was corrected costs nothing.
"""

from dataclasses import dataclass, field

from ...journal.safety import unsafe_beside_containers, unsafe_content, unsafe_target
from ...journal.steps import Write
from ...journal.user_fields import user_fields
from ...kube.index import Key
from ...kube.kinds import Kind
from ...kube.objects import Json
from ...parts.replaying import Impossible


@dataclass
class _Held:
    fields: Json | None  # the object as the journal has it. None if it was deleted there
    steps: list[Write] = field(default_factory=list)


class Withheld:
    def __init__(self, *, runs_containers: bool) -> None:
        self._runs_containers = runs_containers
        self._held: dict[Key, _Held] = {}
        self.made_up_for: list[Write] = []  # steps that were refused, and whose object is as the journal has it now

    def __contains__(self, step: Write) -> bool:
        return step.key in self._held

    def fields_before(self, step: Write) -> Json | None:
        held = self._held.get(step.key)
        return held.fields if held else None

    def require_safe(self, kind: Kind, step: Write, obj: Json | None, current: Json) -> None:
        """`obj` is None for a deletion, and `current` is empty if there is no such object."""
        if reason := self._risk(kind, step, obj, current):
            held = self._held.setdefault(step.key, _Held(None))
            if not step.subresource:
                held.fields = obj
            held.steps.append(step)
            raise Impossible(reason)

    def _risk(self, kind: Kind, step: Write, obj: Json | None, current: Json) -> str | None:
        namespace = step.namespace or "default"
        if not step.subresource and step.owners is None and _is_the_same(kind, obj, current):
            return None
        reason = unsafe_target(kind, namespace, step.name)
        if reason or obj is None or step.subresource == "scale":
            return reason
        reason = unsafe_content(kind, namespace, obj, current)
        return reason or (unsafe_beside_containers(kind, obj, current) if self._runs_containers else None)

    def release(self, step: Write) -> None:
        """The step has been done."""
        if not step.subresource and (held := self._held.pop(step.key, None)):
            self.made_up_for += held.steps


def _is_the_same(kind: Kind, obj: Json | None, current: Json) -> bool:
    if not obj or not current:
        return not obj and not current
    return user_fields(kind.qualified_name, obj) == user_fields(kind.qualified_name, current)
