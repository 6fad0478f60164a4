"""What a client can ask of the journal's writer."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from ..commands import Commands
from ..kube.objects import Json
from ..strict import Strict


@dataclass(frozen=True)
class Saving:
    """How writing the journal went."""

    failures: list[str]  # a sentence for each file that could not be written
    is_saved: bool  # to at least one of them
    warning: str  # if it is near a limit


class Copies(Strict):
    """Where a journal is written."""

    own: Path  # it holds everything, and only its owner can read it
    shared: list[Path] = Field(default_factory=list)  # they may be handed in
    # Those whose values the shared copies hold, each as NAMESPACE/NAME.
    graded_secrets: list[str] = Field(default_factory=list)
    graded_files: list[str] = Field(default_factory=list)  # the names of the files in containers that checks read


class Closing(Commands):
    @abstractmethod
    async def close(self) -> Saving:
        """Refuse the learner's writes, and save all that came before. The next staging ends the refusal."""

    @abstractmethod
    async def reopen(self) -> None: ...


class Journaling(Commands):
    """It records from the end of staging, after the steps of any replay."""

    @abstractmethod
    async def save_to(self, head: Json, copies: Copies | None, files: dict[str, Path], warning_file: Path) -> None:
        """Keep each journal file current, with the text of the learner's files in it, until the next staging."""

    @abstractmethod
    async def stop_saving_at(self, deadline_file: Path) -> None:
        """Save nothing after the time in that file, in seconds since 1970, while the file exists."""

    @abstractmethod
    async def update_head(self, fields: Json) -> None: ...

    @abstractmethod
    async def note_result(self, seen: Json, as_of: float, texts: Mapping[str, str]) -> None:
        """The journal holds this as `seen`, until the learner takes a step after that time or edits those files."""

    @abstractmethod
    async def flush(self) -> Saving:
        """Write all that has happened to the journal files."""
