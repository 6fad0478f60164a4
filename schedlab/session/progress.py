"""What the learner has tried and passed. It outlasts clusters and releases."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from ..home import Home, damaged, read_record, write_record

FORMAT = 1
# Time is counted between a start, hint or check and the next. A longer gap is taken to hold a break.
_LONGEST_GAP_SECONDS = 20 * 60


@dataclass
class Standing:
    passed: bool = False
    best_score: int = 0
    hints: int = 0
    saw_solution: bool = False
    attempts: int = 0  # how often it was begun with no work on it
    seconds: int = 0  # up to the first pass
    last_seen: int = 0  # in seconds since 1970


def read_progress(home: Home) -> dict[str, Standing]:
    """By lab name. A lab that was never started is absent."""
    path = home.folder / "progress.json"
    record = read_record(path, FORMAT)
    try:
        standings = {} if record is None else {name: Standing(**entry) for name, entry in record["labs"].items()}
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(path, f"its labs are not as schedlab writes them ({error})") from error
    for name, standing in standings.items():
        if not all(isinstance(value, int) for value in asdict(standing).values()):
            raise damaged(path, f"{name} holds something other than numbers, true and false")
    return standings


@contextmanager
def updating(home: Home, lab: str) -> Iterator[Standing]:
    from filelock import FileLock

    with FileLock(home.folder / "progress.lock"):
        standings = read_progress(home)
        standing, now = standings.setdefault(lab, Standing()), int(time.time())
        is_latest = standing.last_seen == max(other.last_seen for other in standings.values())
        if standing.last_seen and is_latest and not standing.passed:
            standing.seconds += min(max(now - standing.last_seen, 0), _LONGEST_GAP_SECONDS)
        standing.last_seen = now
        yield standing
        labs = {name: asdict(standing) for name, standing in standings.items()}
        write_record(home.folder / "progress.json", FORMAT, {"labs": labs})


def status_of(standing: Standing | None) -> str:
    return "new" if standing is None else "passed" if standing.passed else "started"
