"""Which lab a home is running, as a file that kernel, terminal and command line share."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Annotated, Any

from filelock import FileLock, Timeout
from pydantic import Field, TypeAdapter, ValidationError

from schedlab_clusters.kube.objects import Json

from ..home import Home, damaged, read_record, write_record
from ..scenario.revision import PATTERN
from .spec import TWIN, AssignmentSpec, LabSpec, PlaygroundSpec, Spec, TaskSpec, TwinSpec

FORMAT = 3


@dataclass(frozen=True)
class SessionState:
    spec: Spec
    staging: str = ""  # names this staging of the lab, and is empty until it is complete
    hints: int = 0
    notebook_folder: str = ""  # of the notebook that last started it
    revision: Annotated[str, Field(pattern=PATTERN)] = ""  # of the lab as it was staged. Format 1 has none
    other_hints: dict[str, int] = field(default_factory=dict)  # the hints shown in other labs, by variant key

    @classmethod
    def after(cls, last: "SessionState | None", spec: Spec, notebook_folder: str) -> "SessionState":
        """The state of a lab that is about to be staged. Every lab keeps its place in its hints."""
        hints = last.other_hints | {last.spec.variant_key: last.hints} if last else {}
        own = hints.pop(spec.variant_key, 0)
        others = {key: shown for key, shown in hints.items() if shown}
        return cls(spec, hints=own, notebook_folder=notebook_folder, other_hints=others)

    @classmethod
    def of(cls, home: Home) -> "SessionState | None":
        path = home.folder / "session.json"
        if (content := read_record(path, FORMAT)) is None:
            return None
        if "plan" in content:  # formats 1 and 2
            content |= {"spec": content["plan"], "notebook_folder": content.get("beside", "")}
        try:
            fields = _reader(Json).validate_python(content.get("spec"))
            spec = _reader(_type_of(fields)).validate_python(fields)
            state: SessionState = _reader(cls).validate_python(content | {"spec": spec})
        except ValidationError as error:
            raise damaged(path, "it does not name a lab") from error
        return state

    def save(self, home: Home) -> None:
        write_record(home.folder / "session.json", FORMAT, asdict(self))

    def save_as_staged(self, home: Home) -> None:
        replace(self, staging=uuid.uuid4().hex).save(home)


_reader: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _type_of(fields: Json) -> type[Spec]:
    """Formats 1 and 2 have the fields of every type, and leave those of the others empty."""
    if fields.get("task"):
        return TaskSpec
    if fields.get("assignment"):
        return AssignmentSpec
    if fields.get("folder"):
        return LabSpec
    return TwinSpec if str(fields.get("lab")).startswith(TWIN) else PlaygroundSpec


@contextmanager
def session_lock(home: Home) -> Iterator[None]:
    home.create()
    with FileLock(home.folder / "session.lock"):
        yield


def is_locked(home: Home) -> bool:
    """Whether some process is starting, resetting or stopping a lab."""
    try:
        with FileLock(home.folder / "session.lock", timeout=0):
            return False
    except Timeout:
        return True
