"""Asks the real Kubernetes programs which flags they take."""

import re
import subprocess
from functools import cache
from pathlib import Path

_FLAG_IN_HELP = re.compile(r"^ +(?:-\w, )?--([\w-]+)(?: (\S+))?", re.MULTILINE)


@cache
def flag_types(folder: Path, program: str) -> dict[str, str]:
    shown = subprocess.run([folder / program, "--help"], capture_output=True, text=True, check=True, env={}).stdout
    return {name: kind or "bool" for name, kind in _FLAG_IN_HELP.findall(shown)}
