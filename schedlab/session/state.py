"""Which lab a home is running, as a file that kernel, terminal and command line share."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Annotated

from filelock import FileLock
from pydantic import Field, TypeAdapter, ValidationError

from ..home import Home, damaged, read_record, write_record
from ..scenario.revision import PATTERN
from .spec import LabSpec

FORMAT = 2


@dataclass(frozen=True)
class SessionState:
    spec: LabSpec
    staging: str = ""  # names this staging of the lab, and is empty until it is complete
    hints: int = 0
    beside: str = ""  # the folder of the notebook that last started it
    revision: Annotated[str, Field(pattern=PATTERN)] = ""  # of the lab as it was staged. Format 1 has none

    @classmethod
    def of(cls, home: Home) -> "SessionState | None":
        path = home.folder / "session.json"
        content = read_record(path, FORMAT)
        try:
            return None if content is None else _reader().validate_python(content | {"spec": content.get("plan")})
        except ValidationError as error:
            raise damaged(path, "it does not name a lab") from error

    def save(self, home: Home) -> None:
        content = asdict(self)
        # The file keeps the name that the field was released with.
        content["plan"] = content.pop("spec")
        write_record(home.folder / "session.json", FORMAT, content)

    def save_as_staged(self, home: Home) -> None:
        replace(self, staging=uuid.uuid4().hex).save(home)


@cache
def _reader() -> TypeAdapter[SessionState]:
    return TypeAdapter(SessionState)


@contextmanager
def session_lock(home: Home) -> Iterator[None]:
    home.create()
    with FileLock(home.folder / "session.lock"):
        yield
