"""The file that holds a learner's work on one lab: whose it is, and the steps to do it again."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import IO, Annotated, Any, Literal

from pydantic import AfterValidator, Field, PrivateAttr, ValidationError
from pydantic_core import to_json

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.sharing import shared_head, shared_step
from schedlab_clusters.journal.steps import MAX_BYTES, MAX_STEPS, Count, Step, journal_text
from schedlab_clusters.kube.objects import Json
from schedlab_clusters.parts.steps import StoredStep
from schedlab_clusters.strict import Strict
from schedlab_grader import Report

from ..scenario.loading import Scenario
from ..scenario.revision import PATTERN, Revision

FORMAT = 3
SUFFIX = ".journal.json"

Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]*$", max_length=200)]


class NotAJournal(SchedlabError):
    """The file is of another kind, as opposed to a journal that is damaged."""


def _is_a_choice(step: Step) -> Step:
    if not step.is_a_choice:
        raise ValueError("staging records only where pods were placed, which were removed, and which volumes were made")
    return step


class Seen(Strict):
    """The result that the learner saw after their last step. It is their claim, and never earns a point."""

    score: Count
    checks: Annotated[dict[Line, bool], Field(max_length=1000)]
    is_settled: bool = True

    @classmethod
    def of(cls, report: Report) -> "Seen":
        checks = {result.id: result.passed for result in report.results}
        return cls(score=report.score, checks=checks, is_settled=not report.unsettled)


class Help(Strict):
    hints: Count = 0
    solution: bool = False


class Journal(Strict):
    """Format 1 has only the first five fields and the last two."""

    format: Literal[1, 2, 3] = 2  # the default is a part of every id
    lab: Line
    seed: Annotated[int, Field(ge=0, lt=2**63, strict=True)]
    student: Line = ""
    assignment: Line = ""
    revision: Annotated[str, Field(pattern=PATTERN)] = ""
    schedlab: Line = ""
    kubernetes: Line = ""
    home: Line = ""  # only in the copy that the home keeps for itself
    help: Help | None = None
    seen: Seen | None = None
    # For each staging step, what the scheduler chose, if chance had a part in it.
    staging: list[list[Annotated[StoredStep, AfterValidator(_is_a_choice)]]] = Field(default_factory=list)
    files: dict[Line, str] = Field(default_factory=dict)
    steps: list[StoredStep]
    _before_conversion: dict[int, Json] = PrivateAttr(default_factory=dict)  # steps of an older form, by number

    @property
    def id(self) -> str:
        """Decisions and the record of imported grades hold it, so a stored journal keeps it in every release."""
        content = self.model_dump(exclude_defaults=True)
        for number, stored in self._before_conversion.items():
            content["steps"][number] = stored
        return hashlib.sha256(to_json(content)).hexdigest()[:8]

    def as_text(self) -> str:
        head: dict[str, Any] = {"format": self.format} | self.model_dump(exclude_defaults=True, exclude={"steps"})
        return journal_text(head, self.steps)

    def shared(self, graded_secrets: Collection[str] = (), graded_files: Collection[str] = ()) -> "Journal":
        """The copy that may be handed in."""
        head = shared_head(self.model_dump(exclude_defaults=True, exclude={"steps"}))
        steps = (shared_step(step, graded_secrets, graded_files) for step in self.steps)
        return Journal.model_validate(head | {"steps": list(filter(None, steps))})

    def is_of(self, scenario: Scenario) -> bool:
        """Whether the scenario stages what the learner worked on, as far as the journal tells."""
        return not self.revision or scenario.revision.stages_like(Revision.parse(self.revision))


def parse_journal(stream: IO[bytes], *, is_own: bool = False) -> Journal:
    """An error says what is wrong, and the caller adds the file's name. The user's own journal has no limit of size."""
    data = stream.read(-1 if is_own else MAX_BYTES + 1)
    if len(data) > MAX_BYTES and not is_own:
        raise SchedlabError(f"it is larger than {MAX_BYTES // 2**20} MiB")
    try:
        content = json.loads(data)
        if not isinstance(content, dict) or type(content.get("format")) is not int:
            raise NotAJournal("it is JSON, but not a schedlab journal")
        if content["format"] > FORMAT:
            raise SchedlabError(f"it is in format {content['format']}, from a newer schedlab. Upgrade schedlab")
        if not is_own and _count_steps(content) > MAX_STEPS:
            raise SchedlabError(f"it has more than {MAX_STEPS} steps")
        # Read as JSON, pydantic also bounds the nesting. A lone surrogate, from a stray byte, becomes `?`.
        journal = Journal.model_validate_json(json.dumps(content, ensure_ascii=False).encode(errors="replace"))
        for number, stored in enumerate(content["steps"]):
            if stored["do"] != journal.steps[number].do:
                journal._before_conversion[number] = stored
        return journal
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80] or "its content"
        raise SchedlabError(f"{where}: {first['msg']}") from None
    except RecursionError:
        raise SchedlabError("it is nested more than 200 deep") from None
    except ValueError as error:
        kind = SchedlabError if b"{" in data[:8] else NotAJournal
        if isinstance(error, UnicodeDecodeError):
            raise kind("it is not UTF-8 text, as a journal is") from None
        raise kind(f"it is not JSON, or is incomplete ({error})") from None


def _count_steps(content: dict[str, Any]) -> int:
    staging = content.get("staging")
    lists = [content.get("steps"), *(staging if isinstance(staging, list) else [])]
    return sum(len(steps) for steps in lists if isinstance(steps, list))


def read_journal(path: Path, *, is_own: bool = False) -> Journal:
    try:
        with path.open("rb") as stream:
            return parse_journal(stream, is_own=is_own)
    except SchedlabError as error:
        raise SchedlabError(f"{path} cannot be read: {error}.") from None
