"""Finds the cells of a lab's notebook that name something which the lab does not have."""

import json
import re

from ..scenario.files import suggestion
from ..scenario.loading import Scenario

_USE = re.compile(r"""^[^#\n]*?(?:\.(ask|act)\(\s*(?:\w+\s*=\s*)?["']|schedlab (act) )([\w-]+)""", re.MULTILINE)


def objection_to_notebooks(scenario: Scenario) -> str | None:
    for path in sorted(scenario.folder.glob("*.ipynb")):
        try:
            cells = json.loads(path.read_bytes())["cells"]
            code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        except (ValueError, KeyError, TypeError, RecursionError):
            return f"{path.name} cannot be read as a notebook"
        for method, _, name in _USE.findall(code):
            kind, known = ("question", scenario.questions) if method == "ask" else ("action", scenario.actions)
            if name not in known:
                return f"{path.name} uses the {kind} {name!r}, which the lab does not have. {suggestion(name, known)}"
    return None
