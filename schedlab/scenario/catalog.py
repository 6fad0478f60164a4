"""Which labs there are. It imports nothing heavy, so that listing them is instant."""

import difflib
import glob
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.yaml_reader import YamlError, read_yaml

from ..home import Home
from .files import LAB_YAML, read_text
from .folder import SCENARIO_FILE, Level, Style, lab_name

LABS_SETTING = "SCHEDLAB_LABS"

DRILLS = "drills"  # the folder, among the labs, of the notebook for drills


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    topics: list[str]
    minutes: int
    folder: Path
    simulator_only: str
    style: str
    level: str
    cka: bool


def labs_folder() -> Path:
    beside = Path(__file__).resolve().parents[2]
    # In site-packages, a folder called labs would be some other package's.
    is_checkout = (beside / "labs").is_dir() and (beside / "pyproject.toml").is_file()
    return beside / ("labs" if is_checkout else "schedlab_labs")


def list_labs() -> list[Entry]:
    return [entry_of(folder) for folder in lab_folders()]


def find_lab(name_or_folder: str) -> Path:
    """A lab's name wins over a folder of that name, since a workspace has such folders with only a notebook."""
    folders = lab_folders()
    for folder in folders:
        if name_or_folder in (lab_name(folder), folder.name):
            return folder
    if re.fullmatch(r"[\w-]{1,80}", name_or_folder) and (drill := Home.default().drills / name_or_folder).is_dir():
        return drill.resolve()
    # Unlike Path's methods, these two take any text without raising.
    given = os.path.expanduser(name_or_folder)  # noqa: PTH111
    if name_or_folder and os.path.isfile(Path(given, SCENARIO_FILE)):  # noqa: PTH113
        return Path(given).resolve()
    # A lab's notebook names its lab, and its author runs it in the lab's own folder.
    if name_or_folder == lab_name(Path.cwd()) and Path(SCENARIO_FILE).is_file():
        return Path.cwd()
    names, typed = [lab_name(folder) for folder in folders], lab_name(Path(given)).lower()
    nearest = [name for name in names if typed and typed in name] or difflib.get_close_matches(typed, names)
    advice = f"Did you mean {' or '.join(nearest)}?" if nearest else "See them all with: schedlab list"
    raise SchedlabError(f"There is no lab {name_or_folder!r}, and no such folder with a {SCENARIO_FILE}. {advice}")


def find_labs(names_or_folders: Iterable[str]) -> list[Path]:
    """A folder of labs means all the labs in it."""
    names = {name for folder in lab_folders() for name in (lab_name(folder), folder.name)}
    return [
        lab
        for given in names_or_folders
        for lab in (given and given not in names and _labs_in(given)) or [find_lab(given)]
    ]


def _labs_in(folder: str | Path) -> list[Path]:
    pattern = os.path.join(glob.escape(os.path.expanduser(folder)), "*", SCENARIO_FILE)  # noqa: PTH111, PTH118
    return sorted(Path(path).resolve().parent for path in glob.glob(pattern))  # noqa: PTH207


def lab_folders() -> list[Path]:
    """The built-in labs, and then the user's own."""
    found = {lab_name(folder): folder for folder in _labs_in(labs_folder())}
    for place in filter(None, os.environ.get(LABS_SETTING, "").split(os.pathsep)):
        if not os.path.isdir(os.path.expanduser(place)):  # noqa: PTH111, PTH112
            raise SchedlabError(f"{LABS_SETTING} names {place}, which is not a folder. Fix that setting, or unset it.")
        for folder in _labs_in(place):
            if (other := found.setdefault(lab_name(folder), folder)) != folder:
                raise SchedlabError(f"Two labs are called {lab_name(folder)}: {other} and {folder}. Rename the second.")
    return list(found.values())


def entry_of(folder: Path) -> Entry:
    try:
        head = next(read_yaml(read_text(folder / SCENARIO_FILE), LAB_YAML), None)
    except (SchedlabError, YamlError):
        head = None
    defaults = {"simulator-only": "", "style": "incident", "level": "beginner", "cka": False}
    match defaults | head if isinstance(head, dict) else None:
        case {
            "title": str(title),
            "topics": [str(), *_] as listed,
            "minutes": int(minutes),
            "simulator-only": str(reason),
            "style": str(style),
            "level": str(level),
            "cka": bool(cka),
        } if style in get_args(Style) and level in get_args(Level):
            topics, reason = list(map(str, listed)), reason.strip()
        case _:
            # The full reader is slow to import, and it can say what is wrong and where.
            from .loading import scenario_document
            from .validation import validated

            document = scenario_document(folder / SCENARIO_FILE)
            file = validated(document, document.data)
            title, topics, minutes, reason = file.title, file.topics, file.minutes, file.simulator_only
            style, level, cka = file.style, file.level, file.cka
    return Entry(lab_name(folder), title, topics, minutes, folder, reason, style, level, cka)
