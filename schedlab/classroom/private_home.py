"""A kernel that nbgrader runs gets a home of its own, so that it never touches the lab of whoever is grading."""

import atexit
import os
from contextlib import ExitStack
from functools import cache

# nbgrader sets it to "autograde" or "validate".
EXECUTION = "NBGRADER_EXECUTION"


def is_nbgrader_running() -> bool:
    return bool(os.environ.get(EXECUTION))


@cache
def use_private_home() -> None:
    if is_nbgrader_running():
        from ..runner.scratch import scratch_home

        cleanup = ExitStack()
        atexit.register(cleanup.close)
        os.environ["SCHEDLAB_HOME"] = str(cleanup.enter_context(scratch_home()).folder)
