"""A kernel that nbgrader runs gets a home of its own, so that it never touches the lab of whoever is grading."""

import atexit
import os
from contextlib import ExitStack
from functools import cache

# nbgrader sets it to "autograde" or "validate".
EXECUTION = "NBGRADER_EXECUTION"


@cache
def use_private_home() -> None:
    if os.environ.get(EXECUTION):
        from ..runner.scratch import scratch_home

        cleanup = ExitStack()
        atexit.register(cleanup.close)
        os.environ["SCHEDLAB_HOME"] = str(cleanup.enter_context(scratch_home()).folder)
