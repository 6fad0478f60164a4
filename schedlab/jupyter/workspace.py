"""The learner's own copies of the notebooks."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..home import read_record, write_record
from ..scenario.catalog import DRILLS

FIRST_NOTEBOOK = "start-here.ipynb"
OPENED_BY_SCHEDLAB = "SCHEDLAB_WORKSPACE"
SERVED_HOME = "SCHEDLAB_SERVED_HOME"  # in a kernel whose Jupyter server serves the panel of that home
FORMAT = 1


def fill_workspace(workspace: Path, first: Path, labs: Iterable[Path]) -> None:
    """Copy what is missing, and update a notebook only if it is still as it was copied.

    `first` holds the first notebook, and the folder of the one for drills.
    """
    ledger = workspace / ".schedlab.json"
    try:
        copied = (read_record(ledger, FORMAT) or {}).get("copied", {})
        folders = [*labs, first / DRILLS]
        notebooks = {f"{lab.name}/lab.ipynb": lab / "lab.ipynb" for lab in folders if (lab / "lab.ipynb").is_file()}
        for name, source in ({FIRST_NOTEBOOK: first / FIRST_NOTEBOOK} | notebooks).items():
            target = workspace / name
            if not target.exists() or _digest(target) == copied.get(name):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(source.read_bytes())
                copied[name] = _digest(target)
        write_record(ledger, FORMAT, {"copied": copied})
    except OSError as error:
        raise SchedlabError(f"Cannot copy the notebooks to {workspace}: {error.strerror}.") from error


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
