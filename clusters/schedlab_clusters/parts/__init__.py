"""The simulated components: what a laptop lacks, played in Python.

Each has a folder here, and its name in `NAMES`. These modules of the folder are found by their names:

part.py      its subclass of `Part`, as `PART`, which runs in the supervisor
routes.py    a function `routes`, which gives the HTTP routes that it serves
steps.py     its types of journal steps, as `STEPS`
settling.py  its subclass of `Settling`, as `SETTLING`

Only the first is required. The last two are loaded by every command, so they do no I/O and import no server. The same
holds for share.py, with its fields of a snapshot, and commands.py, with what a client can ask of it.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

# A part is made after those that it uses.
NAMES = ("kubelet", "machine", "inside", "autoscaler", "provisioner", "twin")


@cache
def declared(module: str, name: str) -> list[Any]:
    """The value of this name in that module of each part that has the module."""
    modules = (f"{__name__}.{part}.{module}" for part in NAMES)
    return [getattr(import_module(found), name) for found in modules if find_spec(found)]
