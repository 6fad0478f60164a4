"""What the learner has tried and passed. It outlasts clusters and releases."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from ..home import Home, damaged, read_record, write_record

FORMAT = 1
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


def read_progress(home: Home) -> dict[str, LabProgress]:
    """Return the progress by lab name. A lab that was never started is absent."""
    path = home.folder / "progress.json"
    record = read_record(path, FORMAT)
    try:
        by_lab = {} if record is None else {name: LabProgress(**entry) for name, entry in record["labs"].items()}
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(path, f"its labs are not as schedlab writes them ({error})") from error
    for name, entry in by_lab.items():
        if not all(isinstance(value, int) for value in asdict(entry).values()):
            raise damaged(path, f"{name} holds something other than numbers, true and false")
    return by_lab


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
        yield entry
        labs = {name: asdict(entry) for name, entry in by_lab.items()}
        write_record(home.folder / "progress.json", FORMAT, {"labs": labs})


def status_of(entry: LabProgress | None) -> str:
    if entry is None:
        return "new"
    return "passed" if entry.passed else "started"
