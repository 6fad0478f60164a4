"""The steps in a journal that are about the inside of a container. They hold what changed, and never a command."""

import posixpath
from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from ...journal.steps import InPod, Step
from ...strict import Strict

FilePath = Annotated[str, Field(pattern=r"^/[^\x00]*$", max_length=4096)]


class StoredFile(Strict):
    data: Annotated[str, Field(pattern=r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")] = ""  # base64
    kind: Literal["file", "directory", "symlink"] = "file"
    mode: Annotated[int, Field(ge=0, le=0o7777)] = 0o644


class ContainerWork(InPod):
    """What a command of the learner's did in a container."""

    do: Literal["exec"]
    content: dict[FilePath, StoredFile | None] = Field(default_factory=dict)  # None removes a file
    signals: Annotated[list[Literal["stop", "reload"]], Field(max_length=10)] = Field(default_factory=list)
    exit_code: Annotated[int, Field(ge=0, le=255)] | None = None  # if it was the container's own, and has ended

    @property
    def has_empty_files(self) -> bool:
        return any(file and file.kind == "file" and not file.data for file in self.content.values())

    def shared(self, graded_files: Collection[str]) -> Step:
        """A file may hold a Secret's value, or have come from the learner's computer."""

        def kept(path: str, file: StoredFile | None) -> StoredFile | None:
            if file and file.kind == "file" and posixpath.basename(path) not in graded_files:
                return file.model_copy(update={"data": ""})
            return file

        return self.model_copy(update={"content": {path: kept(path, file) for path, file in self.content.items()}})


class Restart(InPod):
    """A container ended and started again, after something had changed the files that it sees."""

    do: Literal["restarted"]
    count: Annotated[int, Field(ge=1, le=10**6)] = 1  # of its restarts so far


class DiskFiles(Step):
    """All that is on one disk. A journal has only the last of these for each."""

    do: Literal["disk-files"]
    name: Annotated[str, Field(max_length=5000)] = ""
    content: dict[FilePath, StoredFile] = Field(default_factory=dict)

    @property
    def subject(self) -> str:
        return self.name

    def shared(self, graded_files: Collection[str]) -> None:
        """Whoever grades runs the pods that wrote them."""


STEPS = (ContainerWork, Restart, DiskFiles)
