"""A lab's right and wrong answers, as scripts that a learner might have typed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from .files import fault, read_text, suggestion
from .variants import Variant

_HEADER = re.compile(r"#\s*(caught-by|score)\s*:\s*(.*?)\s*")


@dataclass(frozen=True)
class Attempt:
    path: Path
    text: str
    caught_by: str | None = None  # the goal or guard that a non-fix must fail
    score: int | None = None


def read_attempts(folder: Path, variant: Variant) -> list[Attempt]:
    paths = sorted(path for path in folder.glob("[!.]*") if not path.is_dir())
    for path in paths:
        if path.suffix not in (".sh", ".py"):
            raise fault(path, None, "an answer must be a .sh or a .py file. Rename it, or move it elsewhere.")
    return [Attempt(path, variant.commands(read_text(path))) for path in paths]


def with_headers(attempt: Attempt, ids: Collection[str], max_score: int) -> Attempt:
    path, caught_by, score = attempt.path, None, None
    opening = takewhile(lambda line: line.startswith("#") or not line.strip(), attempt.text.splitlines())
    for number, line in enumerate(opening, start=1):
        match header.groups() if (header := _HEADER.fullmatch(line)) else None:
            case ("caught-by", name):
                if name not in ids:
                    raise fault(path, number, f"caught-by: {name} is not a goal or a guard. {suggestion(name, ids)}")
                caught_by = name
            case ("score", points):
                if not re.fullmatch("[0-9]{1,9}", points) or int(points) >= max_score:
                    raise fault(path, number, f"score: write a whole number from 0 to {max_score - 1}.")
                score = int(points)
    if caught_by is None:
        raise fault(path, 1, f"start a non-fix with `# caught-by: ID`, where ID is one of: {', '.join(ids)}.")
    return Attempt(path, attempt.text, caught_by, score)
