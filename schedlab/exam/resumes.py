"""What a task's cluster had when it was left, and how faithfully its replays have brought that back."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from schedlab_clusters.strict import Strict

from ..home import damaged, read_record, write_record
from ..runner.journal import Journal, Seen

FORMAT = 1


def digest_of(journal: Journal | None, files: Mapping[str, str]) -> str:
    """Of what the candidate did. What Kubernetes did in answer may go on after they have left."""
    steps = [step.to_json() for step in journal.steps if step.by == "learner"] if journal else []
    return hashlib.sha256(json.dumps([steps, files], sort_keys=True).encode()).hexdigest()


class Resumes(Strict):
    """It is not in the journal, which the candidate may hand in. A reset of the task discards it."""

    live: Seen | None = None  # the grade of the live cluster, when the task was last left with one
    work: str = ""  # the digest of the work that had that grade
    has_differed: bool = False  # a replay did not bring back what the candidate had
    is_unconfirmed: bool = False  # a replay had no grade to be compared with
    warning: str = ""  # about the last replay that was not exact. It tells nothing of the score

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate(read_record(path, FORMAT) or {})
        except ValidationError as error:
            raise damaged(path, error.errors()[0]["msg"]) from None

    def save(self, path: Path, **changes: object) -> None:
        write_record(path, FORMAT, self.model_copy(update=changes).model_dump())

    def live_grade_of(self, work: str) -> Seen | None:
        return self.live if work == self.work else None
