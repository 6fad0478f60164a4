"""What the catalog and the full reader both know of a lab's folder. It imports nothing heavy."""

import re
from pathlib import Path
from typing import Literal

SCENARIO_FILE = "scenario.yaml"
Style = Literal["tour", "incident", "task"]
Level = Literal["beginner", "intermediate", "advanced"]


def lab_name(folder: Path) -> str:
    return re.sub(r"^\d+-(?=.)", "", folder.name)
