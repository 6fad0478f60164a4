"""What the learner has tried and passed. It outlasts clusters and releases."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

from ..home import Home, damaged, read_record, write_record

if TYPE_CHECKING:
    from ..scenario.catalog import Entry

FORMAT = 2
# Time is counted between a start, hint or check and the next. A longer gap is assumed to include a break.
_LONGEST_GAP_SECONDS = 20 * 60


@dataclass
class LabProgress:
    passed: bool = False
    best_score: int = 0
    hints: int = 0
    saw_solution: bool = False
    attempts: int = 0  # how often a variant was started for the first time, or reset
    seconds: int = 0  # up to the first pass
    last_seen: int = 0  # in seconds since 1970
    # Mastery rests on these. Opening, checking or resetting a lab again leaves them alone, and a pass is final.
    hint_before_pass: bool = False
    solution_before_pass: bool = False
    result_at: int = 0  # when help was last taken; or else the pass; or else a drill's first change. 0 before those
    goals_met: list[str] = field(default_factory=list)  # in a drill, at any check


def read_progress(home: Home) -> dict[str, LabProgress]:
    """Return the progress by lab name, in the order of the first starts. A lab that was never started is absent."""
    path = home.folder / "progress.json"
    record = read_record(path, FORMAT)
    try:
        by_lab = {} if record is None else {name: LabProgress(**entry) for name, entry in record["labs"].items()}
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(path, f"its labs are not as schedlab writes them ({error})") from error
    for name, entry in by_lab.items():
        if not _is_well_formed(entry):
            raise damaged(path, f"{name} holds a value of the wrong type")
        if record and "result_at" not in record["labs"][name]:  # format 1
            _note_result(entry, LabProgress(), entry.last_seen)
    return by_lab


def _is_well_formed(entry: LabProgress) -> bool:
    numbers = asdict(entry)
    goals = numbers.pop("goals_met")
    are_names = isinstance(goals, list) and all(isinstance(goal, str) for goal in goals)
    return are_names and all(isinstance(number, int) for number in numbers.values())


def _note_result(entry: LabProgress, before: LabProgress, now: int) -> None:
    """A pass with help keeps the time of that help, so it does not outweigh what the learner has shown since."""
    if before.passed:
        return
    entry.hint_before_pass, entry.solution_before_pass = entry.hints > 0, entry.saw_solution
    took_help = (entry.hints, entry.saw_solution) != (before.hints, before.saw_solution)
    if took_help or (entry.passed and not entry.hints and not entry.saw_solution):
        entry.result_at = now


@contextmanager
def updating(home: Home, lab: str) -> Iterator[LabProgress]:
    from filelock import FileLock

    with FileLock(home.folder / "progress.lock"):
        by_lab = read_progress(home)
        entry, now = by_lab.setdefault(lab, LabProgress()), int(time.time())
        is_latest = entry.last_seen == max(other.last_seen for other in by_lab.values())
        if entry.last_seen and is_latest and not entry.passed:
            entry.seconds += min(max(now - entry.last_seen, 0), _LONGEST_GAP_SECONDS)
        entry.last_seen = now
        before = replace(entry)
        yield entry
        _note_result(entry, before, now)
        labs = {name: asdict(entry) for name, entry in by_lab.items()}
        write_record(home.folder / "progress.json", FORMAT, {"labs": labs})


def status_of(entry: LabProgress | None) -> str:
    if entry is None:
        return "new"
    return "passed" if entry.passed else "started"


def next_lab(labs: "Sequence[Entry]", progress: Mapping[str, LabProgress]) -> "Entry | None":
    """The first that is not passed, onwards from the passed lab that was open last. After the end comes the start."""
    passed = {lab.name for lab in labs if status_of(progress.get(lab.name)) == "passed"}
    visits = [(progress[lab.name].last_seen, place) for place, lab in enumerate(labs, 1) if lab.name in passed]
    _, place = max(visits, default=(0, 0))
    return next((lab for lab in (*labs[place:], *labs[:place]) if lab.name not in passed), None)
