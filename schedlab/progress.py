"""What the learner has tried and passed. It outlasts clusters and releases."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from .home import Home, damaged, read_record, write_record

FORMAT = 1


@dataclass
class Standing:
    passed: bool = False
    best_score: int = 0
    hints: int = 0
    saw_solution: bool = False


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
        yield standings.setdefault(lab, Standing())
        labs = {name: asdict(standing) for name, standing in standings.items()}
        write_record(home.folder / "progress.json", FORMAT, {"labs": labs})


def status_of(standing: Standing | None) -> str:
    return "new" if standing is None else "passed" if standing.passed else "started"
