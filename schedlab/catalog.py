"""Which labs there are. It imports nothing heavy, so that listing them is instant."""

import difflib
import os
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from schedlab_clusters.errors import SchedlabError

SCENARIO_FILE = "scenario.yaml"


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    topics: list[str]
    minutes: int
    folder: Path
    simulator_only: str


def labs_folder() -> Path:
    beside = Path(__file__).resolve().parent.parent
    # In site-packages, a folder called labs would be some other package's.
    is_checkout = (beside / "labs").is_dir() and (beside / "pyproject.toml").is_file()
    return beside / ("labs" if is_checkout else "schedlab_labs")


def lab_name(folder: Path) -> str:
    return re.sub(r"^\d+-(?=.)", "", folder.name)


def list_labs() -> list[Entry]:
    return [_entry(folder) for folder in _lab_folders()]


def find_lab(name_or_folder: str) -> Path:
    """A lab's name wins over a folder of that name, since a workspace has such folders with only a notebook."""
    folders = _lab_folders()
    for folder in folders:
        if name_or_folder in (lab_name(folder), folder.name):
            return folder
    # Unlike Path's methods, these two take any text without raising.
    given = os.path.expanduser(name_or_folder)  # noqa: PTH111
    if name_or_folder and os.path.isfile(Path(given, SCENARIO_FILE)):  # noqa: PTH113
        return Path(given).resolve()
    names, typed = [lab_name(folder) for folder in folders], lab_name(Path(given)).lower()
    nearest = difflib.get_close_matches(typed, names) or [name for name in names if typed and typed in name]
    advice = f"Did you mean {' or '.join(nearest)}?" if nearest else f"The labs are: {', '.join(names)}."
    raise SchedlabError(f"There is no lab {name_or_folder!r}, and no such folder with a {SCENARIO_FILE}. {advice}")


def _lab_folders() -> list[Path]:
    return sorted(path.parent for path in labs_folder().glob(f"*/{SCENARIO_FILE}"))


def _entry(folder: Path) -> Entry:
    try:
        head = yaml.load((folder / SCENARIO_FILE).read_bytes(), yaml.CSafeLoader)
    except (OSError, ValueError, yaml.YAMLError):
        head = None
    match head:
        case {"title": str(title), "topics": list(topics), "minutes": int(minutes)}:
            return Entry(
                lab_name(folder), title, topics, minutes, folder, str(head.get("simulator-only") or "").strip()
            )
    # The full reader is slow to import, and it can say what is wrong and where.
    from .scenario import load_scenario

    scenario = load_scenario(folder)
    return Entry(scenario.name, scenario.title, scenario.topics, scenario.minutes, folder, scenario.simulator_only)
