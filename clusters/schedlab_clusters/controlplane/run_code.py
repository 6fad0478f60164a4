"""Tells whether a run was started by the code that is installed now.

A supervisor outlives an upgrade. Its commands and answers are no stored format, so only its own code can talk to it.
The version would not tell, since an install from Git changes the code under one number.
"""

import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_FILE = "code-digest"


def _installed() -> str:
    digest = hashlib.sha256()
    for module in sorted(_PACKAGE.rglob("*.py")):
        digest.update(module.read_bytes())
    return digest.hexdigest()


def note_code(run_folder: Path) -> None:
    (run_folder / _FILE).write_text(_installed())


def has_installed_code(run_folder: Path) -> bool:
    try:
        return (run_folder / _FILE).read_text() == _installed()
    except FileNotFoundError:
        return False
