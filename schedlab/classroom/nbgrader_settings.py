"""What nbgrader must be told about a course."""

import re
import secrets
from pathlib import Path

_CONFIG = "nbgrader_config.py"
_SETTINGS = """\
# Staging a lab and replaying a journal can outlast the default of 30 s on a busy machine.
c.Execute.timeout = 180
# A test cell that is skipped gets full marks, and a student can add the usual tag to one.
c.Execute.skip_cells_with_tag = "{secret}"
# The usual stub raises an error, and a student who works in a terminal leaves their cell as it is.
c.ClearSolutions.code_stub = dict(python="# YOUR CODE HERE")
"""


def configure(course: Path) -> list[str]:
    config, settings = course / _CONFIG, _SETTINGS.format(secret=secrets.token_hex(8))
    if config.exists():
        is_set = all(name in config.read_bytes() for name in (b"skip_cells_with_tag", b"code_stub"))
        return [] if is_set else [f"Add these lines to {config}:\n\n{settings}"]
    course.mkdir(parents=True, exist_ok=True)
    course_id = re.sub(r"[^\w.-]+", "-", course.name)
    config.write_text(f"c = get_config()\nc.CourseDirectory.course_id = {course_id!r}\n{settings}", encoding="utf-8")
    return [f"Wrote {config}"]
