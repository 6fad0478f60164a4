"""Writes a first lab for an author to change."""

import re
import shlex
import shutil
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..scenario.catalog import lab_folders
from ..scenario.folder import lab_name
from ..scenario.reference import SCHEMA_FILE, json_schema

_MODEL = Path(__file__).with_name("scaffold")


def require_free(folder: Path) -> None:
    name = lab_name(folder)
    if not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,58}[a-z0-9])?", name):
        raise SchedlabError(f"{name!r} cannot be a lab's name. Use lower-case letters, digits and -, as in wrong-disk.")
    if folder.exists():
        raise SchedlabError(f"{folder} exists already, and is left as it is. Choose another name.")
    if name in map(lab_name, lab_folders()):
        raise SchedlabError(f"There is a lab called {name} already. Choose another name.")


def scaffold(folder: Path) -> str:
    require_free(folder := folder.expanduser())
    shutil.copytree(_MODEL, folder, ignore=shutil.ignore_patterns("__pycache__"), copy_function=shutil.copyfile)
    notebook = folder / "lab.ipynb"
    notebook.write_text(notebook.read_text(encoding="utf-8").replace("@NAME@", lab_name(folder)), encoding="utf-8")
    (folder / SCHEMA_FILE).write_text(json_schema(), encoding="utf-8")
    return f"Wrote {folder}\n{next_commands(folder)}"


def next_commands(folder: Path) -> str:
    typed = shlex.quote(str(folder))
    return f"Try it:    schedlab start {typed}\nProve it:  schedlab verify {typed}"
