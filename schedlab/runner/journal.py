"""The file that holds a learner's work on one lab: whose it is, and the steps to do it again."""

import json
from pathlib import Path
from typing import IO, Annotated, Literal

from pydantic import Field, ValidationError

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.steps import MAX_STEPS, Step
from schedlab_clusters.strict import Strict

FORMAT = 1
SUFFIX = ".journal.json"
MAX_BYTES = 2 * 2**20

Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]*$", max_length=200)]


class Journal(Strict):
    format: Literal[1] = 1
    lab: Line
    seed: Annotated[int, Field(ge=0, lt=2**63, strict=True)]
    student: Line = ""
    assignment: Line = ""
    files: dict[Line, str] = Field(default_factory=dict)
    steps: Annotated[list[Step], Field(max_length=MAX_STEPS)]


def parse_journal(stream: IO[bytes]) -> Journal:
    """Parse a journal. An error says what is wrong, and the caller adds the file's name."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise SchedlabError(f"it is larger than {MAX_BYTES // 2**20} MiB")
    try:
        content = json.loads(data)
        if not isinstance(content, dict) or type(content.get("format")) is not int:
            raise SchedlabError("it is JSON, but not a schedlab journal")
        if content["format"] > FORMAT:
            raise SchedlabError(f"it is in format {content['format']}, from a newer schedlab. Upgrade schedlab")
        # Read as JSON, pydantic also bounds the nesting and refuses text that no file could hold.
        return Journal.model_validate_json(json.dumps(content))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80] or "its content"
        raise SchedlabError(f"{where}: {first['msg']}") from None
    except RecursionError:
        raise SchedlabError("it is nested more than 200 deep") from None
    except ValueError as error:
        raise SchedlabError(f"it is not JSON, or is incomplete ({error})") from None


def read_journal(path: Path) -> Journal:
    try:
        with path.open("rb") as stream:
            return parse_journal(stream)
    except SchedlabError as error:
        raise SchedlabError(f"{path} cannot be read: {error}. Move it away to start the lab again.") from None
